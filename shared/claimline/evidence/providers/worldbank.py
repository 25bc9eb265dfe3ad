"""The World Bank's World Development Indicators."""

from urllib.parse import quote

import httpx
from pydantic import RootModel

from claimline.errors import Unavailable
from claimline.evidence.extract.values import iso_date
from claimline.evidence.providers.api import Access, Api, Service
from claimline.evidence.providers.office import Listing, Reply, first_year_to_rank
from claimline.evidence.statistics.headings import name_and_unit
from claimline.evidence.statistics.matching import Claim
from claimline.evidence.statistics.replies import Paging, WorldBankReply
from claimline.language.places import WORLD, is_country
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.ports.budget import Budget

_PER_SECOND = 5
_ALL_OF_IT = {"format": "json", "source": "2", "per_page": "20000"}
_GROUPS = {WORLD: "WLD", "EU": "EUU", "EZ": "EMU", "OECD": "OED", "202": "SSF", "034": "SAS"}
_YEARS_TO_RANK = 8
# The errors for a country or an indicator that it does not have.
_NO_SUCH_THING = {"120", "175"}


class _Indicator(Model):
    id: str
    name: str


class _Indicators(RootModel[tuple[Paging, list[_Indicator]]]):
    pass


class WorldBank:
    name = "worldbank"

    def __init__(self, access: Access, base_url: str) -> None:
        self._api = Api(Service(self.name, _PER_SECOND), access, base_url)
        self._url = base_url

    def listings(self, budget: Budget) -> list[Listing]:
        request = httpx.Request("GET", f"{self._url}/indicator", params=_ALL_OF_IT)
        _, indicators = self._api.call(request, _Indicators, budget, searches=0).root
        if not indicators:
            raise Unavailable(
                message("search.worldbank_empty", "worldbank sent an empty catalogue.")
            )
        return [Listing(each.id, *name_and_unit(each.name)) for each in indicators]

    def covers(self, claim: Claim) -> bool:
        return bool(_codes(claim))

    def request(self, listing: Listing, claim: Claim) -> httpx.Request:
        params, places = dict(_ALL_OF_IT), ";".join(_codes(claim))
        if first := first_year_to_rank(claim):
            params["date"], places = f"{first}:{first + _YEARS_TO_RANK}", "all"
        url = f"{self._url}/country/{places}/indicator/{quote(listing.code, safe='')}"
        return httpx.Request("GET", url, params=params)

    def fetch(self, request: httpx.Request, budget: Budget) -> Reply:
        reply = self._api.call(request, WorldBankReply, budget)
        errors = {str(each.get("id")) for each in reply.paging.message}
        if errors - _NO_SUCH_THING or reply.paging.pages > 1:
            raise Unavailable(
                message(
                    "search.worldbank_partial",
                    "worldbank sent an error, or only part of the table.",
                )
            )
        return Reply(reply.series(), iso_date(reply.paging.lastupdated))

    def page(self, listing: Listing) -> str:
        return f"https://data.worldbank.org/indicator/{quote(listing.code, safe='')}"


def _codes(claim: Claim) -> list[str]:
    return sorted(
        _GROUPS.get(each, each) for each in claim.places if is_country(each) or each in _GROUPS
    )
