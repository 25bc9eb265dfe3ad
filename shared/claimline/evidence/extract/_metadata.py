"""What a page says about itself: headline, date, DOI and address."""

import html
import json
import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

from lxml.html import HtmlElement

from claimline.documents.text import one_line
from claimline.evidence.extract.dates import bare_date, names_other_event, published_on
from claimline.evidence.extract.values import bare_doi, iso_date, web_address

_TITLES = ("citation_title", "og:title", "twitter:title", "dc.title")
_SCHOLARLY_DATES = ("citation_publication_date", "citation_date", "prism.publicationdate")
_DATES = (
    "article:published_time",
    "og:article:published_time",
    "dc.date.issued",
    "dcterms.issued",
    "datepublished",
    "govuk:first-published-at",
    "parsely-pub-date",
)
# These may as well be the day of the last edit, or of an early online version.
_VAGUE_DATES = ("citation_online_date", "dc.date", "dcterms.date", "dcterms.created", "date")
_LINES_BEFORE, _LINES_AFTER = 2, 20
_DOIS = ("citation_doi", "prism.doi", "doi", "dc.identifier", "dc.identifier.doi")
_PARTS = re.compile(r" ?[|｜] ?| [-–—·•»] | :: ")
_SAVED_FROM = re.compile(
    r"<!--\s{0,9}(?:saved from url=\(\d{4}\)|Page saved with SingleFile\s{1,9}url: )(\S{1,2000})"
)
_MAX_TITLE = 300


class Metadata:
    def __init__(self, tree: HtmlElement) -> None:
        self._tree = tree
        self._meta: dict[str, list[str]] = {}
        for tag in tree.iter("meta"):
            for name in {tag.get(key, "").lower() for key in ("name", "property", "itemprop")}:
                if name and (content := one_line(tag.get("content", ""))):
                    self._meta.setdefault(name, []).append(content)
        self._things = list(_linked_data(tree))
        self.tab_title = one_line(tree.findtext("head/title") or "")[:_MAX_TITLE]

    def meta(self, *names: str) -> list[str]:
        return [value for name in names for value in self._meta.get(name, [])]

    def linked(self, key: str) -> list[str]:
        """Return the values of one property in the page's top-level JSON-LD."""
        values = [thing.get(key) for thing in self._things]
        flat = [one for value in values for one in (value if isinstance(value, list) else [value])]
        return [
            one_line(html.unescape(str(value))) for value in flat if isinstance(value, str | bool)
        ]

    def title(self, headings: list[str]) -> str:
        """Choose the page's title: the heading that its labels agree with, or else its
        best label.
        """
        labels = [*self.meta(*_TITLES), *self.linked("headline"), self.tab_title]
        labels = [label[:_MAX_TITLE] for label in labels if label]
        site = {name.casefold() for name in self.meta("og:site_name", "application-name")}
        headings = [heading for heading in headings if heading.casefold() not in site]
        for label in labels:
            # Half the label at least, or a masthead's heading would pass for the headline.
            longest = len(_headline(label, site))
            for heading in headings:
                if heading.casefold() in label.casefold() and 2 * len(heading) > longest:
                    return heading
        headlines = [headline for label in labels if (headline := _headline(label, site))]
        return next(iter(headlines + headings + labels), "")[:_MAX_TITLE]

    def date(self, headline: HtmlElement | None) -> str | None:
        """Find the page's date of publication.

        Of the dates on view only those by the headline count: the others belong to teasers.
        """
        before, after = ([], []) if headline is None else _around(headline)
        # A label and its date are often in separate elements.
        labelled = [f"{one} {two}" for one, two in pairwise(after)]
        stated = [*self.meta(*_SCHOLARLY_DATES), *self.linked("datePublished"), *self.meta(*_DATES)]
        exact = list(map(iso_date, stated))
        vague = list(map(iso_date, self.meta(*_VAGUE_DATES)))
        seen = [bare_date(line) for label, line in pairwise(after) if not names_other_event(label)]
        seen += map(bare_date, before)
        dates = chain(
            map(published_on, after + labelled),
            # Where the metadata gives several days, the one that a visitor sees is the page's.
            (date for date in seen if date in exact + vague),
            exact,
            seen,
            vague,
            map(bare_date, self.tab_title.split("|")[1:]),
        )
        return next(filter(None, dates), None)

    def doi(self) -> str | None:
        return next(filter(None, map(bare_doi, self.meta(*_DOIS))), None)

    def address(self, markup: str, url: str | None) -> str | None:
        saved = _SAVED_FROM.search(markup, 0, 4096)
        saved_from = web_address(saved.group(1).removesuffix("-->")) if saved else None
        canonical = [
            link.get("href")
            for link in self._tree.iter("link")
            if "canonical" in link.get("rel", "").lower().split()
        ]
        stated = (web_address(one, url or saved_from) for one in canonical + self.meta("og:url"))
        return next(filter(None, stated), saved_from)


def _around(headline: HtmlElement) -> tuple[list[str], list[str]]:
    """Return the visible lines just before the headline, and those after it."""
    before = headline.xpath(f"preceding::text()[normalize-space()][position() <= {_LINES_BEFORE}]")
    after = headline.xpath(f"following::text()[normalize-space()][position() <= {_LINES_AFTER}]")
    return list(map(_as_dated, before)), ["", *map(_as_dated, after)]


def _as_dated(text: Any) -> str:
    """Return a line with its date added, where a `time` element shows only "Thursday"."""
    line, holder = one_line(text), text.getparent()
    if holder.tag == "time" and text.is_text:
        return line if bare_date(line) else f"{line} {iso_date(holder.get('datetime')) or ''}"
    return line


def _headline(label: str, site: set[str]) -> str:
    """Return a label without the site's name and section."""
    parts = [part for part in _PARTS.split(label) if part and part.casefold() not in site]
    if not parts or "|" in label or "｜" in label:
        return max(parts, key=len, default="")
    # A dash may be the headline's own, so only the site's name is cut at one.
    return label[label.index(parts[0]) : label.rindex(parts[-1]) + len(parts[-1])]


def _linked_data(tree: HtmlElement) -> Iterator[dict[str, Any]]:
    for script in tree.xpath("//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        for thing in data if isinstance(data, list) else [data]:
            if isinstance(thing, dict):
                graph = thing.get("@graph")
                things = graph if isinstance(graph, list) else [thing]
                yield from (one for one in things if isinstance(one, dict))
