"""Letting a private check use the user's own documents. No other check searches or reads them."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePosixPath

from claimline.evidence.urls import canonical_url
from claimline.method.claims.versions import Wording, is_a_version
from claimline.method.report.own_documents import is_own_document
from claimline.method.report.passage import Passage
from claimline.method.report.report import Video
from claimline.method.report.source import Scope
from claimline.pipeline.second_pass.verifying import Research, Verifier
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query, SearchProvider, SourcePolicy


def with_own_documents(verifier: Verifier) -> Verifier:
    """Return a copy of the verifier that may also use the user's own documents.

    Its results must not be public, or kept for other people.
    """
    private: set[str | None] = set()
    providers = [
        _WithOwnDocuments(each, verifier.reading.policy, private)
        if each.scope == "library"
        else each
        for each in verifier.providers
    ]
    reading = replace(verifier.reading, own_documents=True)
    changed = replace(verifier, providers=providers, reading=reading)
    return _PrivateVerifier(**{**vars(changed), "private": private})


def apart_from(draft: Wording, verifier: Verifier) -> Verifier:
    """Return a verifier that sets aside the other versions of this draft in the library."""
    library = verifier.reading.library
    if library is None:
        return verifier

    @cache
    def is_one(url: str) -> bool:
        document = library(url)
        # An answer may well repeat, word for word, the passage that it was written from.
        if document is None or document.text_kind == "given":
            return False
        names = [PurePosixPath(each.name).stem for each in document.files] or [document.title]
        copies = [Wording(name, document.text) for name in names]
        if not (is_own_document(url) or document.trusted):
            # What an approved publisher printed stays a source, even if a video reads it out. But
            # a draft that ends with a source's address passes for a saved copy of that source.
            copies = [each for each in copies if each.is_named_as_a_version_of(draft)]
        return any(is_a_version(each, draft) for each in copies)

    return replace(verifier, reading=replace(verifier.reading, is_a_version=is_one))


@dataclass(frozen=True)
class _PrivateVerifier(Verifier):
    """A verifier that marks the user's saved pages in a trail as private, so that only their owner
    is told of them.
    """

    private: set[str | None] = field(default_factory=set)

    def research(self, passage: Passage, video: Video | None, budget: Budget) -> Research:
        found = super().research(passage, video, budget)
        trail = found.passage.trail
        marked = tuple(
            each.but(private=True) if each.url and canonical_url(each.url) in self.private else each
            for each in trail.rejected
        )
        return found._replace(passage=found.passage.but(trail=trail.but(rejected=marked)))


@dataclass(frozen=True)
class _WithOwnDocuments:
    library: SearchProvider
    policy: SourcePolicy
    private: set[str | None]
    """Gains each saved page that a public check would not have been given."""

    @property
    def name(self) -> str:
        return self.library.name

    @property
    def scope(self) -> Scope:
        return self.library.scope

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        found = self.library.search(query.but(own_documents=True), budget)
        unlisted = (c for c in found if c.trusted or not self.policy.admission(c.url).accepted)
        self.private.update(filter(None, (canonical_url(each.url) for each in unlisted)))
        return found
