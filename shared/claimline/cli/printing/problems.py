"""A report as an editor needs it in a terminal: the totals, then what is wrong or open."""

from collections import defaultdict

from claimline.cli.console import out
from claimline.cli.printing.layout import MARGIN, heading, row, text
from claimline.cli.printing.timeline import (
    reading_aids,
    show_changes,
    show_ending,
    show_head,
    show_history,
    show_totals,
)
from claimline.method.messages import code_of
from claimline.method.report.own_documents import is_own_document
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.source import Nearest, Receipt, Source
from claimline.method.scoring.tally import tally
from claimline.render import words
from claimline.render.locales import speaking, t, told

# These notes stand in nearly every report, and say nothing of this run. The last one stays, since
# a saved report is known by it, and so kept from being its own source.
_ROUTINE_NOTES = frozenset(
    "coverage searched watched not_assessed note.estimated note.frames note.words_only "
    "note.synthetic".split()
)


def show_problems(report: Report, language: str = "en", *, file: str = "") -> None:
    """Print the claims that need work, and only count the others."""
    counts, repeats = tally(report.passages), defaultdict(list)
    with speaking(language):
        for repeat in counts.repeats:
            repeats[repeat.repeat_of].append(words.where(repeat, file))
        show_totals(report)
        groups = {
            t("Contradicted"): counts.contradicted,
            t("Disputed"): counts.disputed,
            t("Open"): counts.open,
            t("Closed, with a remark"): [
                each for each in (*counts.signed_off, *counts.backed) if each.remarks
            ],
        }
        for title, passages in groups.items():
            if passages:
                heading(f"{title} ({len(passages)})")
            if passages is counts.open and any(each.nearest for each in passages):
                row("", text(t(words.NEAREST), "dim"))
            for passage in passages:
                _show_problem(passage, file, repeats[passage.id], report.video.language)
        show_changes(words.changes(report, with_open=False), file)
        show_ending(report, _brief_notes(report))
        if counts.open:
            heading(t("To close the open claims, save the report with --json, then:"))
            row("", text("claimline review REPORT.json"))


def _show_problem(passage: Passage, file: str, again: list[str], spoken_in: str | None) -> None:
    show_head(passage, file)
    row("", *reading_aids(passage))
    if again:
        row("", text(t("Said again: {places}", places=", ".join(again)), "dim"))
    if passage.colour == "grey" and passage.grey_reason != "judge_unsure":
        row("", text(told(passage.explanation), "dim"))
    row("", *(text(told(remark), "bold") for remark in passage.remarks))
    for source in words.deciding(passage) if passage.colour != "grey" else passage.sources[:1]:
        if source.receipt:
            facts = [t(words.STANCES[source.stance]), *words.standing(source)]
            _show_sentence(source, source.receipt, facts, spoken_in)
    for nearest in passage.nearest[:1]:
        _show_sentence(nearest, nearest, [], spoken_in)
    show_history(passage)


def _show_sentence(
    work: Source | Nearest, receipt: Receipt, facts: list[str], spoken_in: str | None
) -> None:
    """Print a source's quotation, and one line that says where it is from.

    A nearest one has its number for `accept`.
    """
    number, bar = ("[1]", "┆") if work is receipt else ("", "│")
    row(number, text(words.quoted(" ".join(receipt.whole.split())), "italic"), bar=bar)
    if work.figures and work is not receipt:
        row("", text(told(work.figures.working)), bar=bar)
    link = [] if is_own_document(work.url) else [work.url]
    facts = [*facts, words.publisher(work), *words.whereabouts(receipt, spoken_in), *link]
    # Unwrapped, so that the address can be clicked or copied.
    out.print(text(f"{' ' * MARGIN}{bar} {' · '.join(facts)}", "dim"), soft_wrap=True)


def _brief_notes(report: Report) -> list[str]:
    particular = (
        note
        for note in report.uncertainty
        if code_of(note) not in _ROUTINE_NOTES and note not in report.engine.limits
    )
    return [*particular, t("A grey claim may still be true. --all prints the whole report.")]
