"""Google Search grounding as a search provider. Opt-in: Google's terms restrict this use."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import httpx
from pydantic import SecretStr

from claimline.engines.chat import asks
from claimline.engines.chat.model import Tokens
from claimline.engines.gemini.model import GeminiModel
from claimline.errors import BadInput, BadReply, EngineRefused, RateLimited, Unavailable
from claimline.method.messages import message
from claimline.method.report.report import Usage
from claimline.method.report.source import Scope
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query, RateLimiter
from claimline.settings.engines import Gemini
from claimline.system.tls import trusted_roots

if TYPE_CHECKING:
    from claimline.engines.gemini.connection import Grounded

_REDIRECTS = "https://vertexaisearch.cloud.google.com"
_MAX_LINKS = 8
_TITLE_WAIT_SECONDS = 3.0
_SEARCH_SECONDS = 25.0
_REDIRECT_SECONDS = 5.0
_USUAL_TOKENS = Tokens(sent=600, written=1300)
_USUAL_QUERIES = 2


class Grounding:
    name = "grounding"
    scope: Scope = "web"

    def __init__(self, settings: Gemini, key: SecretStr, limiter: RateLimiter) -> None:
        self._settings = settings
        self._model = GeminiModel(settings, key)
        self._limiter = limiter

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        budget.afford(self._cost(_USUAL_TOKENS, _USUAL_QUERIES))
        self._wait_for_a_slot(budget, _TITLE_WAIT_SECONDS if query.title else _SEARCH_SECONDS)
        grounded = self._ask(query, budget)
        self._spend(grounded.tokens or _USUAL_TOKENS, grounded.queries, budget)
        if grounded.links:
            # The title that comes with a link is only a domain, and the prose is the model's.
            return [Candidate(url=url) for url in self._resolved(grounded.links, budget)]
        if grounded.failure:
            raise Unavailable(str(grounded.failure), code=grounded.failure.code)
        if not grounded.queries:
            raise Unavailable(
                message(
                    "gemini.no_search",
                    "Gemini answered without searching. Try another model for grounding.",
                )
            )
        return []

    def _cost(self, tokens: Tokens, queries: int) -> float:
        return self._model.price.of(tokens) + queries * self._settings.grounding_query_usd

    def _spend(self, tokens: Tokens, queries: int, budget: Budget) -> None:
        cost = self._cost(tokens, queries)
        budget.spend(Usage(searches=1, tokens=tokens.sent + tokens.written, cost_usd=cost))

    def _wait_for_a_slot(self, budget: Budget, longest: float) -> None:
        per_second = self._settings.grounding_per_second
        wait = self._limiter.reserve(self.name, per_second, min(longest, budget.timeout() / 2))
        if wait is None:
            raise RateLimited(
                message(
                    "gemini.search_limited",
                    "Grounded search is at its limit, CLAIMLINE_GROUNDING_PER_SECOND.",
                )
            )
        time.sleep(wait)

    def _ask(self, query: Query, budget: Budget) -> "Grounded":
        step = budget.within(_SEARCH_SECONDS)
        try:
            return self._model.connection.search(*asks.search(query), step)
        except (EngineRefused, BadInput, BadReply) as error:
            # To its caller this is one provider among several, whose failure fails no passage.
            spent = error.code in ("daily_quota", "no_quota", "spending_cap", "no_credit")
            raise (RateLimited if spent else Unavailable)(str(error), code=error.code) from None
        except Unavailable:
            if step.remaining <= 0:
                # Google bills a search that we stopped waiting for.
                self._spend(_USUAL_TOKENS, _USUAL_QUERIES, budget)
            budget.timeout()
            raise

    def _resolved(self, links: list[str], budget: Budget) -> list[str]:
        wanted = list(dict.fromkeys(links))[:_MAX_LINKS]
        timeout = budget.timeout(_REDIRECT_SECONDS)
        client = httpx.Client(timeout=timeout, verify=trusted_roots())
        with client, ThreadPoolExecutor(len(wanted)) as pool:
            targets = list(pool.map(lambda link: self._target(client, link), wanted))
        urls = list(dict.fromkeys(target for target in targets if target))
        if not urls:
            budget.timeout()
            raise Unavailable(
                message(
                    "gemini.dead_links",
                    "None of grounded search's links could be resolved. Try again.",
                )
            )
        return urls

    def _target(self, client: httpx.Client, link: str) -> str | None:
        """Resolve one of Google's redirect links to the page's own address, or return None.

        Only Google's redirector is asked; pages are the reader's job.
        """
        if not link.startswith(f"{_REDIRECTS}/"):
            return link
        base = str(self._settings.grounding_redirect_base_url).rstrip("/")
        try:
            with client.stream("GET", base + link.removeprefix(_REDIRECTS)) as response:
                target: str = response.headers.get("location", "") if response.is_redirect else ""
            return target if urlsplit(target).scheme in ("http", "https") else None
        except (httpx.HTTPError, httpx.InvalidURL, ValueError):
            return None
