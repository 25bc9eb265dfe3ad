"""A SearXNG instance that the operator runs."""

import httpx

from claimline.documents.text import one_line
from claimline.errors import Unavailable
from claimline.evidence.extract.values import iso_date
from claimline.evidence.providers._text import language_code, plain_query
from claimline.evidence.providers.api import Access, Api, Service
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report.source import Scope
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query

_RESULTS = 20
_JSON_IS_OFF = message(
    "search.searxng_json", "Add json to search.formats in the instance's settings.yml."
)


class _Result(Model):
    url: str | None = None
    title: str | None = None
    publishedDate: str | None = None


class _Reply(Model):
    results: list[_Result]
    unresponsive_engines: tuple[object, ...] = ()


class Searxng:
    name = "searxng"
    scope: Scope = "web"

    def __init__(self, access: Access, base_url: str, per_second: float) -> None:
        service = Service(self.name, per_second, advice={403: _JSON_IS_OFF})
        self._api = Api(service, access, base_url)
        self._url = f"{base_url}/search"

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        language = language_code(query.language) or "all"
        params = {"q": plain_query(query.text), "format": "json", "language": language}
        reply = self._api.call(
            httpx.Request("GET", self._url, params=params), _Reply, budget, vital=not query.title
        )
        # No excerpt: engines splice their snippets, and a cut can drop a "not".
        found = [
            Candidate(
                url=one.url, title=one_line(one.title or ""), date=iso_date(one.publishedDate)
            )
            for one in reply.results
            if one.url
        ]
        if not found and (reply.unresponsive_engines or reply.results):
            raise Unavailable(
                message(
                    "search.searxng_failed",
                    "searxng found nothing usable, and some of its engines failed.",
                )
            )
        return found[:_RESULTS]
