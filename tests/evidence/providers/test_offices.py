"""The statistics offices, against stand-ins that follow their replies with fictional figures."""

from datetime import timedelta

import pytest

from claimline.errors import Unavailable
from claimline.evidence.publishers import Publishers
from claimline.pipeline.moments.claim_check import AskedClaim, check_claim
from claimline.pipeline.second_pass.reading import Reading
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.settings.base import General
from claimline.tools import doctor
from claimline.wiring import web as wiring
from tests.support.fakes import FixedProvider, MemoryBlobs
from tests.support.loopback import Reply
from tests.support.samples.records import NOW
from tests.support.tables import json_stat, silent_judge
from tests.support.vendors.providers import OFFICES, NoLimit

CLAIM = "Unemployment in France was 8% in 2020."


class World:
    def __init__(self, server):
        self.server, self.blobs, self.now, self.limiter = server, MemoryBlobs(), NOW, NoLimit()
        france = ("FR", "France")
        server.indicators |= {
            "U.T": (
                "Unemployment, total (% of total labor force)",
                {france: {2019: 8.4, 2020: 8.02, 2021: None}},
            ),
            "U.Y": (
                "Unemployment, youth total (% of total labor force ages 15-24)",
                {france: {2020: 20.1}},
            ),
            "G.K": ("GDP (constant 2015 US$)", {france: {2020: 2.4e12}}),
            "G.C": ("GDP (current US$)", {france: {2020: 2.7e12}}),
        }
        title = "Unemployment by sex and age - annual data"
        server.datasets["une_a"] = (
            title,
            json_stat(title, {"0": 8.5, "1": 8.1, "3": 4.9, "5": 20.4}),
        )
        self.restart()

    def restart(self):
        self.offices = wiring.offices(General(), self.limiter, lambda: self.blobs, lambda: self.now)

    def card(self, claim, *others, language="en"):
        reading = Reading(Publishers.read("", "publishers.toml"), lambda: self.now)
        verifier = Verifier(silent_judge(), [*others, *self.offices], reading, self.blobs)
        return check_claim(
            AskedClaim(claim=claim, as_of="2021-06-01", language=language), verifier, Budget(20)
        )

    def catalogue_requests(self):
        return sum(
            "indicator?" in r.path or r.path.endswith("indicator") or "toc" in r.path
            for r in self.server.requests
        )


@pytest.fixture
def world(server):
    return World(server)


def test_both_offices_are_on_by_default_and_together_make_a_claim_true(world):
    card = world.card(CLAIM)
    assert card.verdict == "TRUE"
    assert {(s.publisher, s.tier, s.url, s.figures.cells[0].value) for s in card.sources} == {
        ("World Bank", 1, "https://data.worldbank.org/indicator/U.T", 8.02),
        ("Eurostat", 1, "https://ec.europa.eu/eurostat/databrowser/view/une_a/default/table", 8.1),
    }
    assert sorted(name for name, _ in world.limiter.asked) == sorted(OFFICES * 2)


@pytest.mark.parametrize(
    ("claim", "language", "colour", "sources"),
    [
        ("Youth unemployment in France was 20% in 2020.", "en", "green", 2),
        ("Le chômage des jeunes en France était de 8 % en 2020.", "fr", "orange", 2),
        ("France's GDP was $2.7 trillion in 2020.", "en", "green", 1),
        ("Unemployment in Kenya was 8% in 2020.", "en", "grey", 0),
    ],
)
def test_the_series_is_the_one_that_the_claim_means(world, claim, language, colour, sources):
    card = world.card(claim, language=language)
    assert (card.colour, len(card.sources), card.check) == (colour, sources, "done")


def test_two_copies_of_one_series_count_once(world):
    world.server.datasets["une_a"][1]["value"]["1"] = 8.02
    card = world.card(CLAIM)
    assert (card.colour, len(card.sources)) == ("green", 1)


def test_a_flagged_forecast_decides_nothing(world):
    world.server.datasets["une_a"][1]["status"] = {"1": "f"}
    assert [source.publisher for source in world.card(CLAIM).sources] == ["World Bank"]


def test_a_claim_that_is_no_statistic_costs_no_request(world):
    for claim in ("The Orla dam is 168 metres tall.", "France borders Spain."):
        searches = world.card(claim, FixedProvider()).trail.searches
        assert [search.provider for search in searches] == ["web"]
    assert world.server.requests == []


def test_a_catalogue_is_kept_for_a_month_and_outlives_an_outage(world):
    world.card(CLAIM)
    world.restart()
    world.card(CLAIM)
    world.card("Unemployment in France fell in 2020.")
    assert (world.catalogue_requests(), len(world.server.requests)) == (2, 6)
    world.now += timedelta(days=31)
    world.server.indicators.clear()
    world.server.replies["worldbank"] = Reply({}, 503)
    card = world.card(CLAIM)
    assert (
        world.catalogue_requests() == 4 and "/country/" in world.server.sent("worldbank")[-1].path
    )
    assert [source.publisher for source in card.sources] == ["Eurostat"]


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize(
    "reply",
    [Reply({}, 413), Reply("<html>Maintenance</html>"), Reply([{"message": [{"id": "199"}]}])],
)
def test_an_outage_is_never_taken_for_nothing_found(world, reply, warm):
    if warm:
        world.card(CLAIM)
        world.restart()
    world.server.replies = dict.fromkeys(OFFICES, reply)
    assert world.card(CLAIM).grey_reason == "search_unavailable"


def test_the_doctor_reads_a_table_from_each(world):
    assert all("Unemployment" in doctor.try_search(office) for office in world.offices)
    world.restart()
    world.server.replies["eurostat"] = Reply({}, 500)
    with pytest.raises(Unavailable, match="eurostat answered 500"):
        doctor.try_search(world.offices[1])
