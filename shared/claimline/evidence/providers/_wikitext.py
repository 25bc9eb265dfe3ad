"""What a Wikipedia article cites for the statements that match a claim.

Not mwparserfromhell, which takes fifty times as long on an article, and seconds that cannot be
interrupted on a few pages of unclosed markup.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from claimline.documents.text import one_line
from claimline.evidence.extract.values import bare_doi
from claimline.language.stems import stems

_REF_TAG = re.compile(r"<ref(\s[^<>]{0,300})?/?>|</ref\s{0,3}>", re.I)
_NAME = re.compile(r"""name\s{0,3}=\s{0,3}(?:"([^"]*)"|'([^']*)'|([^\s/]+))""", re.I)
_URL = re.compile(r"https?://[^\s|\]}<>\"]{4,2000}")
_DOI = re.compile(r"\|\s{0,9}doi\s{0,9}=([^|}]{1,200})", re.I)
_TITLE = re.compile(r"\|\s{0,9}(?:title|titre|titel|t[ií]tulo|titolo)\s{0,9}=([^|}]{1,300})", re.I)
_BETWEEN_WORDS = re.compile(r"[\s'’\"“(\[|-]+")
_STATEMENT_CHARS = 400


@dataclass(frozen=True)
class Citation:
    urls: tuple[str, ...]
    """Each way to reach the work, as the note gives them, then its DOI."""
    title: str
    matches: int
    """How many of the claim's words are in the statement that it is cited for."""


def citations(wikitext: str, terms: list[str]) -> list[Citation]:
    notes = list(_notes(wikitext))
    named = {name: body for _, name, body in notes if name and body}
    wanted = set(filter(None, map(stems, terms)))
    best: dict[str, int] = {}
    for statement, name, body in notes:
        said = stems(_BETWEEN_WORDS.sub(" ", statement))
        matches = sum(term <= said for term in wanted)
        if matches >= min(2, len(wanted)):
            note = body or named.get(name, "")
            best[note] = max(matches, best.get(note, 0))
    return [_citation(note, matches) for note, matches in best.items()]


def _notes(wikitext: str) -> Iterator[tuple[str, str, str]]:
    """Yield each footnote in a Wikipedia article, as the statement that it backs, its name and its
    content.

    A reused note has no content of its own.
    """
    statement, name, position = "", "", 0
    for tag in _REF_TAG.finditer(wikitext):
        before, position = wikitext[position : tag.start()], tag.end()
        if tag.group().startswith("</"):
            yield statement, name, before
            continue
        # Notes in a row are all cited for the same statement.
        if before.strip(" "):
            statement = before.rpartition("\n")[2][-_STATEMENT_CHARS:]
        named = _NAME.search(tag.group(1) or "")
        name = "".join(named.groups("")) if named else ""
        if tag.group().endswith("/>"):
            yield statement, name, ""


def _citation(note: str, matches: int) -> Citation:
    urls = [url.replace("&amp;", "&") for url in _URL.findall(note)]
    if (field := _DOI.search(note)) and (doi := bare_doi(field.group(1))):
        urls.append(f"https://doi.org/{quote(doi)}")
    title = _TITLE.search(note)
    plain = re.sub(r"\[\[|\]\]|''+", "", html.unescape(title.group(1))) if title else ""
    return Citation(tuple(urls), one_line(plain), matches)
