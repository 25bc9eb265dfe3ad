"""The index as one source policy sees it."""

import heapq
from collections import ChainMap, Counter, defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

from claimline.evidence.library._formats import Part, fault_in
from claimline.evidence.library._index import Index
from claimline.evidence.library._retrieval import (
    Vectors,
    best_of_each,
    fused,
    stems,
    terms,
    title_likeness,
)
from claimline.evidence.library._series import SeriesView
from claimline.evidence.statistics.matching import Claim
from claimline.evidence.urls import canonical_url, doi_in, is_doi_link
from claimline.method.messages import Message, in_turn, plural, sentences, table
from claimline.method.report.own_documents import is_own_document
from claimline.method.report.source import Reason
from claimline.ports.evidence import Document, Query, SavedFile, SourcePolicy, Table

_MAX_CANDIDATES = 8
_MAX_SET_ASIDE = 3
_REJECTED_AS: dict[Reason, Message] = table("library.policy", {
    "not_approved": "not from an approved publisher",
    "audio_or_video": "audio or video",
    "social_media": "social media",
    "user_content": "user content",
    "no_publisher": "no work with its own title",
})  # fmt: skip


Languages = Literal["english", "other", "all"]


class Coverage(NamedTuple):
    """An embedder, by name, and the chunks that it is to compare a query with."""

    embedder: str
    languages: Languages


class View:
    """Searches the part of the library's index that the source policy accepts.

    It is good until the index changes.
    """

    def __init__(self, index: Index, policy: SourcePolicy, *, trusted: bool = False) -> None:
        self._index = index
        self.generation = index.generation
        chunks = list(index.chunks())
        self.series = SeriesView(index)
        held = {url for _, url, _ in chunks} | self.series.addresses
        addresses = {url for url in held if not is_own_document(url)}
        admissions = {url: policy.admission(url, trusted=trusted) for url in addresses}
        listed = {url: policy.admission(url) for url in addresses} if trusted else admissions
        self.trusted = {
            url for url in addresses if admissions[url].publisher != listed[url].publisher
        }
        """The addresses that count only because the user trusts the library."""
        self._rejected = {
            url: admission.reason for url, admission in admissions.items() if admission.reason
        }
        self._usable = {chunk: url for chunk, url, _ in chunks if url not in self._rejected}
        self._refused = {chunk: url for chunk, url, _ in chunks if url in self._rejected}
        accepted = {url for url in addresses if listed[url].accepted}
        self._accepted = accepted
        self._public = {chunk: url for chunk, url in self._usable.items() if url in accepted}
        languages = {chunk: language for chunk, _, language in chunks if chunk in self._usable}
        english = {chunk for chunk, language in languages.items() if language == "en"}
        self.chunks: dict[Languages, set[int]] = {
            "english": english,
            "other": languages.keys() - english,
            "all": set(languages),
        }
        counts = Counter(languages.values())
        self.language = max(counts, key=counts.__getitem__, default="en")
        """That of most of the text."""
        self.embedded: set[Coverage] = set()
        """Those whose chunks are known to have their vectors."""
        self.series_are_embedded = not self.series.addresses
        self._vectors: dict[Coverage, Vectors] = {}

    def about(self, query: Query, vectors: Mapping[Coverage, bytes]) -> list[Part]:
        documents = self._documents_for(query)
        stemmed = list(dict.fromkeys(stems(" ".join(terms(query.text)), query.language).split()))
        with self._index.matches(terms(query.text), stemmed, in_title=False) as ranked:
            by_words = best_of_each(ranked, documents)
        nearest = (self._stored(coverage).nearest(vector) for coverage, vector in vectors.items())
        by_meaning = best_of_each(heapq.merge(*nearest, key=lambda hit: -hit[1]), documents)
        found = fused(by_words, by_meaning)[:_MAX_CANDIDATES]
        return self._index.excerpts([*found, *self._set_aside(query, stemmed)])

    def tables_about(self, query: Query, meaning: tuple[str, bytes] | None) -> list[Table]:
        def may_cite(url: str) -> bool:
            return url not in self._rejected if query.own_documents else url in self._accepted

        return self.series.about(Claim.of(query), meaning, may_cite)

    def _set_aside(self, query: Query, stemmed: list[str]) -> list[int]:
        """Find the best-matching chunks that the source policy refuses, so that their owner's trail
        can name them.
        """
        if not (query.own_documents and self._refused):
            return []
        with self._index.matches(terms(query.text), stemmed, in_title=False) as ranked:
            best = best_of_each(ranked, ChainMap(self._usable, self._refused))
        leading = (chunk for chunk, _ in list(best.values())[:_MAX_SET_ASIDE])
        return [chunk for chunk in leading if chunk in self._refused]

    def titled(self, query: Query) -> list[Part]:
        with self._index.matches(terms(query.text), [], in_title=True) as ranked:
            best = best_of_each(ranked, self._documents_for(query))
        found = self._index.excerpts(chunk for chunk, _ in best.values())
        likeness = {part: title_likeness(query.text, part.title) for part in found}
        alike = [part for part in found if likeness[part]]
        return sorted(alike, key=lambda part: -likeness[part])[:_MAX_CANDIDATES]

    def _documents_for(self, query: Query) -> dict[int, str]:
        return self._usable if query.own_documents else self._public

    def _stored(self, coverage: Coverage) -> Vectors:
        if coverage not in self._vectors:
            wanted, stored = self.chunks[coverage.languages], self._index.vectors(coverage.embedder)
            self._vectors[coverage] = Vectors({c: vector for c, vector in stored if c in wanted})
        return self._vectors[coverage]

    def document(self, url: str) -> Document | None:
        canonical, doi = url if is_own_document(url) else canonical_url(url), doi_in(url)
        if canonical is None:
            return None
        addresses = self._index.addresses_of_doi(doi) if doi and is_doi_link(url) else [canonical]
        for address in addresses:
            if address not in self._rejected and (stored := self._index.parts(address)):
                parts = [each.part for each in stored]
                alone = len(parts) == 1
                files = dict.fromkeys((each.file_name, each.file_digest) for each in stored)
                return Document(
                    url=parts[0].url,
                    title=parts[0].title,
                    text="\n".join(dict.fromkeys(part.text for part in parts)),
                    date=next((part.date for part in parts if part.date), None),
                    doi=next((part.doi for part in parts if part.doi), None),
                    retrieved_at=max(each.indexed_at for each in stored),
                    language=parts[0].language,
                    page_starts=parts[0].page_starts if alone else (),
                    scanned_pages=tuple(page for part in parts for page in part.scanned_pages),
                    files=tuple(SavedFile(name=name, sha256=sha256) for name, sha256 in files),
                    trusted=address in self.trusted,
                )
        return None

    def rejections(self) -> list[str]:
        """Return one line for each file with documents that the policy refuses."""
        by_file: dict[str, Counter[str]] = defaultdict(Counter)
        for name, url in self._index.addresses_by_file():
            if reason := self._rejected.get(url):
                by_file[name][_REJECTED_AS.get(reason, reason)] += 1
        return [fault_in(name, _summary(reasons)) for name, reasons in by_file.items()]


def _summary(reasons: Counter[str]) -> str:
    total = reasons.total()
    counts = [sentences(str(n), why) if total > 1 else why for why, n in reasons.most_common()]
    return plural(
        "library.refused",
        "The source policy leaves out {n} document: {why}.",
        "The source policy leaves out {n} documents: {why}.",
        n=total,
        why=in_turn(counts),
    )
