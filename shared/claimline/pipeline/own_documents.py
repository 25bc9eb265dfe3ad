"""Letting a private check use the user's own documents. No other check searches or reads them."""

from dataclasses import dataclass, replace

from claimline.method.source import Scope
from claimline.pipeline.second_pass import Verifier
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query, SearchProvider


def with_own_documents(verifier: Verifier) -> Verifier:
    """Only for a result that is neither public nor kept for other people."""
    providers = [
        _WithOwnDocuments(provider) if provider.scope == "library" else provider
        for provider in verifier.providers
    ]
    reading = replace(verifier.reading, own_documents=True)
    return replace(verifier, providers=providers, reading=reading)


@dataclass(frozen=True)
class _WithOwnDocuments:
    library: SearchProvider

    @property
    def name(self) -> str:
        return self.library.name

    @property
    def scope(self) -> Scope:
        return self.library.scope

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        return self.library.search(query.but(own_documents=True), budget)
