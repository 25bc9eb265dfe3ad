"""Builds the page reader, the downloader and the search providers from the settings."""

from collections.abc import Callable
from typing import TYPE_CHECKING, get_args

from claimline.ports.clock import Clock
from claimline.ports.download import Downloader
from claimline.ports.evidence import PageReader, RateLimiter, Records, SearchProvider, SourcePolicy
from claimline.ports.storage import Blobs
from claimline.settings.base import General
from claimline.settings.web import Pages, ProviderName, Providers

if TYPE_CHECKING:
    from claimline.evidence.providers.api import Access
    from claimline.evidence.reader.http import Http


def reader(general: General, policy: SourcePolicy) -> PageReader:
    from claimline.evidence.reader import WebReader

    settings = Pages.load()
    return WebReader(policy, _http(general, settings), settings.page_seconds)


def downloader(general: General) -> Downloader:
    from claimline.evidence.reader import WebDownloader

    return WebDownloader(_http(general, Pages.load()))


def providers(general: General, policy: SourcePolicy, limiter: RateLimiter) -> list[SearchProvider]:
    """Build the search providers that are chosen and configured, in the order of
    `CLAIMLINE_PROVIDERS`.
    """
    from claimline.evidence.providers.crossref import Crossref
    from claimline.evidence.providers.europepmc import EuropePmc
    from claimline.evidence.providers.factcheck import FactCheck
    from claimline.evidence.providers.perplexity import Perplexity
    from claimline.evidence.providers.searxng import Searxng
    from claimline.evidence.providers.wikipedia import Wikipedia

    settings = Providers.load()
    access = _access(general, settings, limiter)
    built: list[SearchProvider] = []
    for name in settings.providers:
        if name == "factcheck" and (key := settings.factcheck_api_key):
            built.append(FactCheck(access, settings.factcheck_base_url, key.get_secret_value()))
        elif name == "perplexity" and (key := settings.perplexity_api_key):
            url, price = settings.perplexity_base_url, settings.perplexity_price_usd
            rate = settings.perplexity_per_second
            built.append(
                Perplexity(
                    access=access,
                    base_url=url,
                    key=key.get_secret_value(),
                    price_usd=price,
                    per_second=rate,
                )
            )
        elif name == "searxng" and settings.searxng_base_url:
            built.append(Searxng(access, settings.searxng_base_url, settings.searxng_per_second))
        elif name == "europepmc":
            built.append(EuropePmc(access, settings.europepmc_base_url))
        elif name == "crossref":
            built.append(Crossref(access, settings.crossref_base_url, policy))
        elif name == "wikipedia":
            built.append(Wikipedia(access, settings.wikipedia_base_url, policy))
    return built


def offices(
    general: General, limiter: RateLimiter, blobs: Callable[[], Blobs], clock: Clock
) -> list[SearchProvider]:
    """Build the statistics offices that are chosen. `blobs` keeps their catalogues."""
    from claimline.evidence.providers.eurostat import Eurostat
    from claimline.evidence.providers.office import Client, Office
    from claimline.evidence.providers.worldbank import WorldBank

    settings = Providers.load()
    access = _access(general, settings, limiter)
    clients: list[Client] = []
    if "worldbank" in settings.providers:
        clients.append(WorldBank(access, settings.worldbank_base_url))
    if "eurostat" in settings.providers:
        clients.append(Eurostat(access, settings.eurostat_base_url))
    return [Office(client, blobs, clock) for client in clients]


def records(general: General, limiter: RateLimiter) -> Records | None:
    """Build the look-up of papers' records, or return None if Crossref is not among the
    providers.
    """
    from claimline.evidence.providers.crossref import CrossrefRecords

    settings = Providers.load()
    if "crossref" not in settings.providers:
        return None
    return CrossrefRecords(_access(general, settings, limiter), settings.crossref_base_url)


def provider_status() -> list[tuple[str, bool, str]]:
    """List each provider's name, whether it is on, and if not how to turn it on."""
    settings = Providers.load()
    needs = {
        "factcheck": (settings.factcheck_api_key, "CLAIMLINE_FACTCHECK_API_KEY"),
        "perplexity": (settings.perplexity_api_key, "PERPLEXITY_API_KEY"),
        "searxng": (settings.searxng_base_url, "CLAIMLINE_SEARXNG_BASE_URL"),
    }
    status = []
    for name in get_args(ProviderName):
        steps = []
        if name in needs and needs[name][0] is None:
            steps.append(f"Set {needs[name][1]}.")
        if name not in settings.providers:
            steps.append(f"Add {name} to CLAIMLINE_PROVIDERS.")
        status.append((name, not steps, " ".join(steps)))
    return status


def _http(general: General, settings: Pages) -> "Http":
    from claimline.evidence.reader import guarded_http

    proxy = settings.page_proxy
    return guarded_http(general.contact, proxy.get_secret_value() if proxy else None)


def _access(general: General, settings: Providers, limiter: RateLimiter) -> "Access":
    from claimline.evidence.providers.api import Access

    return Access(limiter, general.contact, settings.search_seconds, settings.search_wait_seconds)
