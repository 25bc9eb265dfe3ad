"""Eurostat's main tables and smaller data sets."""

import csv
import io
import re

import httpx

from claimline.errors import Unavailable
from claimline.evidence.extract.values import iso_date
from claimline.evidence.providers.api import Access, Api, NoSuchRecord, Service
from claimline.evidence.providers.office import Listing, Reply, first_year_to_rank
from claimline.evidence.statistics.headings import name_and_unit
from claimline.evidence.statistics.matching import Claim
from claimline.evidence.statistics.replies import JsonStat
from claimline.figures.series.periods import period_of
from claimline.language.places import WORLD, members
from claimline.method.messages import message
from claimline.ports.budget import Budget

_PER_SECOND = 2
_EUROPE = "150"
_OWN_CODES = {"GR": "EL", "GB": "UK", "EU": "EU27_2020"}
_OUTSIDE_IT = {"RU", "BY"}
# Of a larger data set, one country's part would be over the limit of a reply.
_MOST_VALUES = 3_000_000
_MOST_VALUES_TO_RANK = 300_000
# A longer title names a breakdown that no speaker spells out.
_LONGEST_TITLE = 70
_CODE = re.compile(r"[a-z0-9_]{1,40}", re.IGNORECASE)


class Eurostat:
    name = "eurostat"

    def __init__(self, access: Access, base_url: str) -> None:
        advice = {413: message("search.large_table", "The table is too large.")}
        self._api = Api(Service(self.name, _PER_SECOND, advice=advice), access, base_url)
        self._url = base_url

    def listings(self, budget: Budget) -> list[Listing]:
        request = httpx.Request("GET", f"{self._url}/catalogue/toc/txt", params={"lang": "en"})
        return self._api.read(request, _listings, budget, searches=0)

    def covers(self, claim: Claim) -> bool:
        return WORLD not in claim.places and bool(_codes(claim))

    def request(self, listing: Listing, claim: Claim) -> httpx.Request:
        params: dict[str, str | list[str]] = {"format": "JSON", "lang": "EN"}
        if (first := first_year_to_rank(claim)) and listing.size <= _MOST_VALUES_TO_RANK:
            params["sinceTimePeriod"] = str(first)
        else:
            params["geo"] = _codes(claim)
        return httpx.Request(
            "GET", f"{self._url}/statistics/1.0/data/{listing.code}", params=params
        )

    def fetch(self, request: httpx.Request, budget: Budget) -> Reply:
        try:
            reply = self._api.call(request, JsonStat, budget)
            return Reply(reply.series(), iso_date((reply.updated or "")[:10]))
        except NoSuchRecord:
            return Reply(())
        except (LookupError, ZeroDivisionError):
            raise Unavailable(
                message("search.garbled", "{who} sent a reply that cannot be read.", who=self.name)
            ) from None

    def page(self, listing: Listing) -> str:
        return f"https://ec.europa.eu/eurostat/databrowser/view/{listing.code}/default/table"


def _codes(claim: Claim) -> list[str]:
    year = claim.as_of.year
    covered = members(_EUROPE, year) - _OUTSIDE_IT | {"EU", "EZ", "TR"}
    # The euro area's code counts its members.
    codes = _OWN_CODES | {"EZ": f"EA{len(members('EZ', max(year, 2023)))}"}
    return sorted(codes.get(each, each) for each in claim.places if each in covered)


def _listings(data: bytes) -> list[Listing]:
    """Parse Eurostat's table of contents into the tables that we can use, or raise `ValueError`."""
    found: dict[str, Listing] = {}
    try:
        for row in csv.DictReader(
            io.StringIO(data.decode("utf-8-sig")), delimiter="\t", restval=""
        ):
            title, code, kind = row["title"].strip(), row["code"].strip(), row["type"]
            size, last = int(row["values"].strip() or 0), period_of(row["data end"])
            is_short = kind == "table" or (kind == "dataset" and len(title) <= _LONGEST_TITLE)
            if is_short and last and size <= _MOST_VALUES and _CODE.fullmatch(code):
                found.setdefault(code, Listing(code, *name_and_unit(title), last.months, size))
    except (KeyError, csv.Error) as error:
        raise ValueError(error) from None
    if not found:
        raise ValueError("It lists no tables.")
    return list(found.values())
