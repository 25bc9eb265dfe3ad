"""The search step of the second pass: addresses worth reading for one claim, best first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

from claimline.errors import EngineRefused, NotConfigured, OutOfTime, RateLimited, Unavailable
from claimline.evidence.urls import canonical_url, is_doi_link
from claimline.language.text import words
from claimline.method.constants import MAX_COUNTING_TIER
from claimline.method.report.own_documents import is_own_document
from claimline.method.report.passage import Passage, Proposal
from claimline.method.report.source import Origin, Rejection, Search
from claimline.method.text import shorten
from claimline.pipeline.second_pass.parallel import side_by_side
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query, SearchProvider, SourcePolicy

_SEARCH_SECONDS = 15
_QUERY_CHARS = 300
_LEAST_CONTEXT_CHARS = 80
_SAME_TITLE = 0.8
_CONTEXT_LEADS = 2


@dataclass(frozen=True)
class Lead:
    candidate: Candidate
    origin: Origin = "analysis"
    guessed: bool = False
    """A model wrote this address, so it is shown nowhere unless a page answers at it."""
    own_document: bool = False
    """The library's search found it among the user's files. Nothing else may name one."""

    def rejected(self, rejection: Rejection) -> Rejection:
        url = self.candidate.url if self.own_document else canonical_url(self.candidate.url)
        url = None if self.guessed else url
        return rejection.but(url=url, title=shorten(self.candidate.title, _QUERY_CHARS))


class Found(NamedTuple):
    leads: list[Lead]
    searches: list[Search]
    rejected: list[Rejection]


def find_leads(
    passage: Passage,
    language: str | None,
    providers: Sequence[SearchProvider],
    policy: SourcePolicy,
    budget: Budget,
) -> Found:
    step = search_budget(budget)
    asks = [(p, query) for p in providers for query in _queries(passage, language, p)]
    answers = side_by_side(lambda each: ask(*each, step), asks)
    by_title = [found for (_, q), (_, found) in zip(asks, answers, strict=True) if q.title]
    by_claim = [found for (_, q), (_, found) in zip(asks, answers, strict=True) if not q.title]
    # Each provider's best, then each one's second best: no provider crowds the others out.
    results = [lead for rank in zip_longest(*by_claim) for lead in rank if lead]
    titled = (lead for found in by_title for lead in found)
    leads = [
        *(lead for lead in results if lead.candidate.checks_claim),
        *(lead for lead in titled if proposal_titled(lead.candidate.title, passage)),
        *(Lead(Candidate(url=url), origin="creator") for url in passage.creator_links),
        *(Lead(Candidate(url=p.url), guessed=True) for p in passage.proposals if p.url),
        *results,
        # Its page, too, gives a colour only with a receipt.
        *(
            Lead(Candidate(url=check.url, title=check.title, checks_claim=True))
            for check in passage.checked_before[:1]
            if not is_own_document(check.url)
        ),
    ]
    allowed, rejected = _screen(_each_once(leads), policy)
    return Found(allowed, [search for search, _ in answers], rejected)


def search_budget(budget: Budget) -> Budget:
    """Return the budget for a claim's searches, long enough to queue for a provider.

    Each call has a shorter limit of its own.
    """
    return budget.within(max(_SEARCH_SECONDS, budget.remaining / 2))


def may_read(url: str, policy: SourcePolicy) -> bool:
    """Return whether the source policy lets us fetch an address.

    A DOI link is judged later, by where it leads.
    """
    return is_doi_link(url) or policy.admission(url).accepted


def proposal_titled(title: str, passage: Passage) -> Proposal | None:
    """Find the passage's proposed source that has about this title, or None."""
    found = set(words(title))
    for proposal in passage.proposals:
        wanted = set(words(proposal.title))
        shared = len(found & wanted)
        # Pages add a subtitle or the site's name, so the title found may be longer.
        if wanted and shared >= _SAME_TITLE * len(wanted) and shared >= len(found) / 3:
            return proposal
    return None


def _queries(passage: Passage, language: str | None, provider: SearchProvider) -> Iterator[Query]:
    claim = passage.claim or ""
    steered = list(passage.queries[:1]) or [with_context(claim, passage.context)]
    if provider.scope == "library":
        texts = [*steered, claim] if passage.context else [claim, *steered]
    else:
        # Web searches cost money and the open indexes are slow to allow another.
        texts = steered
    for text in dict.fromkeys(texts):
        yield Query(text=shorten(text, _QUERY_CHARS), language=language)
    for proposal in passage.proposals:
        if words(proposal.title):
            yield Query(text=shorten(proposal.title, _QUERY_CHARS), language=language, title=True)


def with_context(claim: str, context: str) -> str:
    """Return a query for the claim, after as much of its context as there is room for."""
    room = max(_QUERY_CHARS - len(claim) - 1, _LEAST_CONTEXT_CHARS)
    return f"{shorten(context, room)} {claim}".strip()


def ask(provider: SearchProvider, query: Query, budget: Budget) -> tuple[Search, list[Lead]]:
    search = Search(
        provider=provider.name,
        scope=provider.scope,
        query=query.text,
        by_title=query.title,
        outcome="ok",
    )
    try:
        candidates = provider.search(query, budget)
    except RateLimited as error:
        return search.but(outcome="skipped", detail=str(error)), []
    except (Unavailable, OutOfTime, NotConfigured, EngineRefused) as error:
        return search.but(outcome="failed", detail=str(error)), []
    local = provider.scope == "library"
    leads = [Lead(each, own_document=local and is_own_document(each.url)) for each in candidates]
    return search.but(found=len(leads)), leads


def _each_once(leads: Sequence[Lead]) -> list[Lead]:
    """Merge leads to one address.

    It keeps its first place and origin, with the most that any provider knew of it.
    """
    merged: dict[tuple[str, bool], Lead] = {}
    for lead in leads:
        key = canonical_url(lead.candidate.url) or lead.candidate.url, lead.own_document
        first = merged.setdefault(key, lead)
        knows_more = lead.candidate.title and not first.candidate.title
        if knows_more or lead.candidate.trusted > first.candidate.trusted:
            merged[key] = replace(lead, origin=first.origin)
    return list(merged.values())


def _screen(leads: Sequence[Lead], policy: SourcePolicy) -> tuple[list[Lead], list[Rejection]]:
    """Split search results into those that the source policy lets us read and those that it
    rejects.

    Of those that could be no more than context, only the best few are read. The user's own
    documents are not held to those few: they may be all that there is.
    """
    allowed, context, rejected = [], 0, []
    for lead in leads:
        admission = policy.admission(lead.candidate.url, trusted=lead.candidate.trusted)
        is_context = (
            admission.publisher is not None and admission.publisher.tier > MAX_COUNTING_TIER
        )
        context += is_context
        if not (lead.own_document or admission.accepted or may_read(lead.candidate.url, policy)):
            rejected.append(lead.rejected(Rejection(reason=admission.reason or "not_approved")))
        elif is_context and context > _CONTEXT_LEADS:
            rejected.append(lead.rejected(Rejection(reason="not_read")))
        else:
            allowed.append(lead)
    return allowed, rejected
