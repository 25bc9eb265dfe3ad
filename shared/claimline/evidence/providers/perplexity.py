"""Perplexity's Search API: ranked pages with extracts, and no model's answer."""

import httpx

from claimline.documents.text import one_line
from claimline.evidence.extract.values import iso_date
from claimline.evidence.providers._text import plain_query
from claimline.evidence.providers.api import Access, Api, Service
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report.source import Scope
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query

# A search costs the same whatever it returns, and the policy will reject many of them.
_RESULTS = 20
_TOKENS_A_PAGE = 512
_BAD_KEY = message("search.perplexity_key", "Check PERPLEXITY_API_KEY and the account's credit.")


class _Page(Model):
    url: str
    title: str = ""
    snippet: str = ""
    date: str | None = None


class _Reply(Model):
    results: list[_Page]


class Perplexity:
    name = "perplexity"
    scope: Scope = "web"

    def __init__(
        self, access: Access, base_url: str, key: str, price_usd: float, per_second: float
    ) -> None:
        advice = dict.fromkeys((401, 402, 403), _BAD_KEY)
        service = Service(self.name, per_second, price_usd=price_usd, advice=advice)
        self._api = Api(service, access, base_url)
        self._url = f"{base_url}/search"
        self._headers = {"Authorization": f"Bearer {key}"}

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        body = {
            "query": plain_query(query.text),
            "max_results": _RESULTS,
            "max_tokens_per_page": _TOKENS_A_PAGE,
        }
        request = httpx.Request("POST", self._url, headers=self._headers, json=body)
        return [
            Candidate(
                url=page.url,
                title=one_line(page.title),
                date=iso_date(page.date),
                excerpt="\n".join(filter(None, map(one_line, page.snippet.splitlines()))),
            )
            for page in self._api.call(request, _Reply, budget, vital=not query.title).results[
                :_RESULTS
            ]
        ]
