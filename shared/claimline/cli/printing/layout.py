"""Rows, headings and quotations in a terminal. Colour is never the only signal."""

from rich.text import Text

from claimline.cli.console import out, plain
from claimline.method.report.own_documents import is_own_document
from claimline.method.report.passage import Colour
from claimline.method.report.source import Nearest, Receipt, Source
from claimline.render import words
from claimline.render.locales import t, told

STYLES: dict[Colour, str] = {"green": "green", "orange": "dark_orange", "grey": "grey58"}
MARGIN = 8
_WIDTH = 100


def show_source(source: Source, spoken_in: str | None) -> None:
    facts = [t("Tier {n}", n=source.tier), *filter(None, [source.date])]
    facts += words.standing(source) if source.receipt else []
    stance = t(words.STANCES[source.stance]) if source.receipt else t("Proposed, not checked")
    credit = words.publisher(source) + f" ({', '.join(facts)}), {stance}".lower()
    row("", text(words.pair(credit, source.title)), bar="│")
    if source.figures:
        row("", text(told(source.figures.working)), bar="│")
    show_quotation(source.url, source.receipt, spoken_in, "│")


def show_nearest(nearest: Nearest, number: int, spoken_in: str | None) -> None:
    """Print a nearest sentence beside the number by which `accept` takes it."""
    row(f"[{number}]", text(words.pair(words.publisher(nearest), nearest.title), "dim"), bar="┆")
    show_quotation(nearest.url, nearest, spoken_in, "┆")


def show_quotation(url: str, receipt: Receipt | None, spoken_in: str | None, bar: str) -> None:
    for each in receipt.quotations if receipt else ():
        row("", text(words.quoted(" ".join(each.quote.split())), "italic"), bar=bar)
    if facts := words.whereabouts(receipt, spoken_in):
        row("", text(" · ".join(facts), "dim"), bar=bar)
    if not is_own_document(url):
        # Unwrapped, so that the address can be clicked or copied.
        out.print(text(" " * MARGIN + f"{bar} {url}", "dim"), soft_wrap=True)


def marked_text(colour: Colour, phrase: str) -> Text:
    return Text.assemble((f"{words.MARKS[colour]} {phrase}", f"bold {STYLES[colour]}"))


def heading(title: str) -> None:
    out.print()
    out.print(text(title, "bold"))


def row(margin: str, *lines: Text, bar: str = "") -> None:
    """Print wrapped lines of text, indented, with a label in the left margin."""
    prefix = bar and f"{bar} "
    room = width() - MARGIN - len(prefix)
    for part in (part for line in lines for part in line.wrap(out, room)):
        part.rstrip()
        out.print(Text.assemble((f"{margin:>{MARGIN - 1}} {prefix}", "dim"), part), soft_wrap=True)
        margin = ""


def width() -> int:
    return max(4 * MARGIN, min(out.width, _WIDTH))


def text(content: str, style: str = "") -> Text:
    return Text.assemble((plain(content), style))
