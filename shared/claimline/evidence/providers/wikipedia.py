"""Wikipedia: its articles as context, and as a route to the publications that they cite."""

from contextlib import suppress
from urllib.parse import quote

import httpx
from pydantic import AliasPath, Field

from claimline.errors import RateLimited, Unavailable
from claimline.evidence.providers._text import keywords, language_code
from claimline.evidence.providers._wikitext import citations
from claimline.evidence.providers.api import Access, Api, Service
from claimline.method.constants import MAX_COUNTING_TIER, MINUTE
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report.source import Scope
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query, SourcePolicy

_ARTICLES = 3
_CONTEXT_ARTICLES = 1
_CITED = 6
_SEARCH_WORDS = 6
_MATCH_WORDS = 20
_MAX_QUERY_CHARS = 300
_EDITIONS = {"nb": "no", "fil": "tl", "cmn": "zh", "yue": "zh", "iw": "he", "jw": "jv"}


class _Article(Model):
    title: str
    index: int = 0
    wikitext: str = Field(
        "", validation_alias=AliasPath("revisions", 0, "slots", "main", "content")
    )


class _Reply(Model):
    """Wikipedia's reply to a search.

    An error comes with status 200, and no match with no `query` at all.
    """

    batchcomplete: bool = False
    articles: tuple[_Article, ...] = Field((), validation_alias=AliasPath("query", "pages"))


class Wikipedia:
    name = "wikipedia"
    scope: Scope = "specialist"

    def __init__(self, access: Access, base_url: str, policy: SourcePolicy) -> None:
        """Set up searches of Wikipedia. `{language}` in `base_url` stands for the edition."""
        a_minute = 180 if access.contact else 10
        service = Service(self.name, a_minute / MINUTE, at_once=3)
        self._api = Api(service, access, base_url.replace("{language}", "en"))
        self._base_url = base_url
        self._policy = policy

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        language = language_code(query.language) or "en"
        edition = _EDITIONS.get(language, language)
        terms = keywords(query.text, _SEARCH_WORDS)
        articles = self._articles(edition, " ".join(terms), budget, searches=1)
        if not articles and len(terms) > 1 and not query.title:
            with suppress(RateLimited):
                articles = self._articles(edition, " OR ".join(terms), budget, searches=0)
        context = [
            Candidate(url=_address(edition, article.title), title=article.title)
            for article in articles[:_CONTEXT_ARTICLES]
        ]
        return context + self._cited(articles, keywords(query.text, _MATCH_WORDS))

    def _articles(self, edition: str, text: str, budget: Budget, searches: int) -> list[_Article]:
        # The search and the articles' text come in one request, as the allowance is small.
        params = {
            "action": "query",
            "format": "json",
            "formatversion": "2",
            "generator": "search",
            "gsrsearch": text[:_MAX_QUERY_CHARS],
            "gsrnamespace": "0",
            "gsrlimit": str(_ARTICLES),
            "prop": "revisions",
            "rvprop": "content",
            "rvslots": "main",
        }
        url = self._base_url.replace("{language}", edition) + "/w/api.php"
        request = httpx.Request("GET", url, params=params)
        reply = self._api.call(request, _Reply, budget, searches=searches)
        if not reply.articles and not reply.batchcomplete:
            raise Unavailable(
                message("search.wikipedia_failed", "wikipedia could not carry out the search.")
            )
        return sorted(reply.articles, key=lambda article: article.index)

    def _cited(self, articles: list[_Article], terms: list[str]) -> list[Candidate]:
        found = [one for article in articles for one in citations(article.wikitext, terms)]
        titles: dict[str, str] = {}
        for citation in sorted(found, key=lambda one: -one.matches):
            if url := next(filter(self._may_count, citation.urls), None):
                titles.setdefault(url, citation.title)
            if len(titles) == _CITED:
                break
        return [Candidate(url=url, title=title) for url, title in titles.items()]

    def _may_count(self, url: str) -> bool:
        if url.startswith("https://doi.org/"):
            return True  # Its publisher is known only once the reader has followed it.
        publisher = self._policy.admission(url).publisher
        return publisher is not None and publisher.tier <= MAX_COUNTING_TIER


def _address(edition: str, title: str) -> str:
    return f"https://{edition}.wikipedia.org/wiki/{quote(title.replace(' ', '_'), safe='/:(),')}"
