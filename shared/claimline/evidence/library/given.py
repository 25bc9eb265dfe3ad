"""Sources that a caller hands over in memory, to stand in for the library during one call."""

import threading
from collections.abc import Iterable, Mapping
from datetime import date, datetime

from claimline.documents.text import one_line
from claimline.errors import BadInput
from claimline.evidence.extract.values import iso_date
from claimline.evidence.library._text import unwrapped
from claimline.evidence.ranking import word_shares
from claimline.evidence.split_text import SplitText
from claimline.evidence.urls import canonical_url
from claimline.method.constants import MAX_PAGE_BYTES, MB
from claimline.method.report.own_documents import given_publisher, own_address
from claimline.method.report.source import Admission, Publisher, Scope
from claimline.method.text import shorten
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Document, Query, SourcePolicy

MAX_SOURCES = 1000
_MAX_CANDIDATES = 6
_NAME_CHARS = 200
_SHAPE = '{"title": ..., "text": ...}, with "url" and "date" if known'


class GivenSources:
    """Searches the caller's sources, and is the policy under which each of them counts.

    Passages with one address, or else one title, are one document, and so count once.
    """

    name = "given_sources"
    scope: Scope = "library"

    def __init__(self, sources: object, policy: SourcePolicy, now: datetime) -> None:
        self._policy = policy
        self._documents: dict[str, Document] = {}
        self._cut: list[SplitText] = []
        self._cutting = threading.Lock()
        for each in _documents(sources, now):
            key = _key(each.url)
            if earlier := self._documents.get(key):
                each = earlier.but(
                    text=f"{earlier.text}\n{each.text}", date=earlier.date or each.date
                )
            self._documents[key] = each

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        """Return the caller's sources as candidates: all of them, or the few that best match the
        claim's words.
        """
        found = [] if query.title else list(self._documents.values())
        if len(found) > _MAX_CANDIDATES:
            shares = word_shares(query.text, self._sentences(), [each.title for each in found])
            ranked = sorted(shares, key=shares.__getitem__, reverse=True)
            found = [found[n] for n in dict.fromkeys(document for document, _ in ranked)]
        return [
            Candidate(url=each.url, title=each.title, date=each.date, trusted=True)
            for each in found[:_MAX_CANDIDATES]
        ]

    def _sentences(self) -> list[SplitText]:
        """Split each source into sentences, once for all claims.

        The cache that pages share holds too few.
        """
        with self._cutting:
            self._cut = self._cut or [SplitText(each.text) for each in self._documents.values()]
            return self._cut

    def document(self, url: str) -> Document | None:
        return self._documents.get(_key(url))

    def admission(self, url: str, *, trusted: bool = False) -> Admission:
        if (canonical := canonical_url(url)) and canonical in self._documents:
            return Admission(canonical_url=canonical, publisher=given_publisher(canonical))
        return self._policy.admission(url, trusted=trusted)

    def named(self, name: str) -> Publisher | None:
        return self._policy.named(name)


def _key(url: str) -> str:
    return canonical_url(url) or url


def _documents(sources: object, now: datetime) -> Iterable[Document]:
    if isinstance(sources, str | bytes | Mapping) or not isinstance(sources, Iterable):
        raise BadInput(f"`sources` must be a list of {_SHAPE}.")
    size = 0
    for index, source in enumerate(sources):
        where = f"`sources[{index}]`"
        fields = {"text": source} if isinstance(source, str) else source
        if not isinstance(fields, Mapping) or fields.get("text") is None:
            raise BadInput(f'{where} has no "text". Give {_SHAPE}.')
        text, title, url = (_string(fields, name, where) for name in ("text", "title", "url"))
        size += len(text)
        if index >= MAX_SOURCES or size > MAX_PAGE_BYTES:
            limit = f"{MAX_SOURCES:,} passages or {MAX_PAGE_BYTES // MB} MB"
            raise BadInput(f"`sources` is over the limit of {limit}.", code="too_large")
        # A retriever's "url" is often a path or a key, which can name a document but not link it.
        title, url = shorten(one_line(title), _NAME_CHARS), one_line(url)
        untitled = f"Source {index + 1}"
        name = shorten(url, _NAME_CHARS) or title or untitled
        day = _date(fields.get("date"), where)
        if text := unwrapped(text):
            yield Document(
                url=url.partition("#")[0] if canonical_url(url) else own_address(name),
                title=title or untitled,
                text=text,
                date=day,
                text_kind="given",
                retrieved_at=now,
                trusted=True,
            )


def _string(fields: Mapping[str, object], name: str, where: str) -> str:
    value = fields.get(name)
    if not isinstance(value, str | None):
        raise BadInput(f'In {where}, "{name}" must be a string, not {type(value).__name__}.')
    return value or ""


def _date(value: object, where: str) -> str | None:
    if value is None or value == "":
        return None
    if day := iso_date(value.isoformat() if isinstance(value, date) else str(value)):
        return day
    raise BadInput(f'In {where}, "date" is not one that can be read. Write it as 2024-03-31.')
