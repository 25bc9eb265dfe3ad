"""Google's Fact Check Tools: fact-checkers' reviews of claims like ours."""

from typing import Self

import httpx
from pydantic import ConfigDict, model_validator

from claimline.documents.text import one_line
from claimline.evidence.extract.values import iso_date
from claimline.evidence.providers._text import language_code, plain_query
from claimline.evidence.providers.api import Access, Api, Service
from claimline.method.constants import MAX_CLAIM_CHARS
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report.earlier_checks import EarlierCheck
from claimline.method.report.source import Scope
from claimline.method.text import shorten
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query

_RESULTS = 5
_PER_SECOND = 4.0
_BAD_KEY = message(
    "search.factcheck_key",
    "Check CLAIMLINE_FACTCHECK_API_KEY, and that its project has the API turned on.",
)


class _Review(Model):
    url: str = ""
    title: str = ""
    reviewDate: str | None = None
    textualRating: str = ""


class _Claim(Model):
    text: str = ""
    claimReview: tuple[_Review, ...] = ()


class _Reply(Model):
    model_config = ConfigDict(extra="allow")

    claims: tuple[_Claim, ...] = ()
    nextPageToken: str = ""

    @model_validator(mode="after")
    def _empty_or_claims(self) -> Self:
        # Google leaves an empty list out, so `{}` means no match. Any other object does not.
        if self.model_extra and "claims" not in self.model_fields_set:
            raise ValueError("not a list of claims")
        return self


class FactCheck:
    name = "factcheck"
    scope: Scope = "specialist"

    def __init__(self, access: Access, base_url: str, key: str) -> None:
        service = Service(self.name, _PER_SECOND, advice=dict.fromkeys((400, 401, 403), _BAD_KEY))
        self._api = Api(service, access, base_url)
        self._url = f"{base_url}/v1alpha1/claims:search"
        self._headers = {"X-Goog-Api-Key": key}

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        params = {"query": plain_query(query.text), "pageSize": str(_RESULTS)}
        if language := language_code(query.language):
            params["languageCode"] = language
        request = httpx.Request("GET", self._url, params=params, headers=self._headers)
        claims = self._api.call(request, _Reply, budget).claims
        reviews = {one.url: (claim, one) for claim in claims for one in claim.claimReview}
        return [_candidate(*pair) for url, pair in reviews.items() if url]


def _candidate(claim: _Claim, review: _Review) -> Candidate:
    """Turn a review into a candidate.

    It has no excerpt: the only text in the reply is the claim under review, often a myth.
    """
    url, title, date = review.url, one_line(review.title), iso_date(review.reviewDate)
    checked, rating = (
        shorten(each, MAX_CLAIM_CHARS) for each in (claim.text, review.textualRating)
    )
    # The publisher's name comes from the source policy, not from the reply.
    said = EarlierCheck(url=url, title=title, date=date, publisher="", claim=checked, rating=rating)
    return Candidate(
        url=url, title=title, date=date, checks_claim=True, review=said if checked else None
    )
