"""Settings of the page reader and the search providers."""

from typing import Annotated, Literal, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, SecretStr
from pydantic_settings import NoDecode

from claimline.settings.base import Settings

ProviderName = Literal[
    "factcheck",
    "perplexity",
    "searxng",
    "europepmc",
    "crossref",
    "wikipedia",
    "worldbank",
    "eurostat",
]


def _names(value: object) -> object:
    if not isinstance(value, str):
        return value
    names = value.lower().replace(",", " ").split()
    return () if names == ["none"] else tuple(dict.fromkeys(names))


def _address(value: str) -> str:
    value = value.strip().rstrip("/")
    try:
        parts = urlsplit(value)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not value.isprintable():
        raise ValueError("it should be an address that starts with http:// or https://")
    return value


def _secret_address(value: SecretStr) -> SecretStr:
    return SecretStr(_address(value.get_secret_value()))


def _key(value: SecretStr) -> SecretStr:
    key = value.get_secret_value().strip()
    if not (key and key.isascii() and key.isprintable()):
        raise ValueError("it holds a character that no key has")
    return SecretStr(key)


_Address = Annotated[str, AfterValidator(_address)]
_Key = Annotated[SecretStr, AfterValidator(_key)]


class Pages(Settings):
    page_seconds: float = Field(
        15.0, gt=0, le=600, description="The most that reading one page may take."
    )
    page_proxy: Annotated[SecretStr, AfterValidator(_secret_address)] | None = Field(
        None,
        description="An HTTP proxy for pages and media. It must itself refuse private addresses.",
    )


class Providers(Settings):
    providers: Annotated[tuple[ProviderName, ...], NoDecode, BeforeValidator(_names)] = Field(
        get_args(ProviderName),
        description="The search providers to use where configured, with commas, or `none`.",
    )
    search_seconds: float = Field(
        10.0, gt=0, le=600, description="The most that one search may take."
    )
    search_wait_seconds: float = Field(
        6.0, ge=0, le=600, description="How long a search waits for its turn before it is skipped."
    )
    perplexity_api_key: _Key | None = Field(
        None,
        validation_alias=AliasChoices("CLAIMLINE_PERPLEXITY_API_KEY", "PERPLEXITY_API_KEY"),
        description="Turns on Perplexity Search. `PERPLEXITY_API_KEY` works too.",
    )
    perplexity_base_url: _Address = Field(
        "https://api.perplexity.ai", description="The address of Perplexity's API."
    )
    perplexity_price_usd: float = Field(
        0.005, ge=0, allow_inf_nan=False, description="The price of one Perplexity search."
    )
    perplexity_per_second: float = Field(
        3.0, gt=0, description="Perplexity searches a second, over all workers."
    )
    searxng_base_url: _Address | None = Field(
        None, description="Turns on SearXNG: the address of an instance that answers in JSON."
    )
    searxng_per_second: float = Field(
        1.0, gt=0, description="SearXNG searches a second, over all workers."
    )
    factcheck_api_key: _Key | None = Field(None, description="Turns on Google Fact Check Tools.")
    factcheck_base_url: _Address = Field(
        "https://factchecktools.googleapis.com", description="The address of Fact Check Tools."
    )
    europepmc_base_url: _Address = Field(
        "https://www.ebi.ac.uk/europepmc/webservices/rest",
        description="The address of Europe PMC's API.",
    )
    crossref_base_url: _Address = Field(
        "https://api.crossref.org", description="The address of Crossref's API."
    )
    worldbank_base_url: _Address = Field(
        "https://api.worldbank.org/v2", description="The address of the World Bank's API."
    )
    eurostat_base_url: _Address = Field(
        "https://ec.europa.eu/eurostat/api/dissemination",
        description="The address of Eurostat's API.",
    )
    wikipedia_base_url: _Address = Field(
        "https://{language}.wikipedia.org",
        description="Wikipedia's address, where `{language}` stands for the claim's language.",
    )
