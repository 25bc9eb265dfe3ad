"""An office's table is a source like any other: for votes, rulings and reuse. It is fictional."""

import pytest

from tests.support.community import Community

CLAIM, NEAR = "Unemployment in France was 8% in 2020.", "Unemployment in France was 8.8% in 2019."


class WithTables(Community):
    def begin(self):
        self.world.unemployment()
        super().begin()

    def cut(self, *_):
        super().cut((0, 40, CLAIM), (40, 80, NEAR))


@pytest.fixture
def site(tmp_path):
    with WithTables(tmp_path, PROVIDERS="worldbank") as site:
        yield site


def test_votes_dispute_a_table_and_an_editor_can_withdraw_it(site):
    (source,) = site.passage(CLAIM)["sources"]
    site.votes(source["id"], -1, "abc")
    assert site.source(source["id"])["figures"] == source["figures"]
    assert [case["kind"] for case in site.cases()] == ["source_disputed"]
    ruling = site.rule(CLAIM, "withdraw_source", source=source["id"])
    assert site.settled()["passages"][0]["colour"] == "grey"
    site.undo(ruling).raise_for_status()
    assert not site.source(source["id"])["withdrawn"] and not site.audit()


@pytest.mark.parametrize(("stance", "colour"), [("supports", "green"), ("contradicts", "orange")])
def test_an_editor_can_accept_the_cells_of_a_close_call(site, stance, colour):
    assert site.passage(NEAR)["grey_reason"] == "close_call"
    site.rule(NEAR, "accept", nearest=1, stance=stance).raise_for_status()
    passage = site.settled()["passages"][1]
    assert (passage["colour"], passage["sources"][0]["note"]) == (colour, "8.4 in 2019.")
    assert passage["sources"][0]["figures"]["cells"][0]["value"] == 8.4 and not site.audit()


def test_another_video_reuses_the_cells_and_asks_no_office(site):
    first, asked = site.passage(CLAIM)["sources"][0], len(site.world.providers.requests)
    site.clock.advance(2 * 3600)
    report = site.analysed(site.of("payer"), url=site.world.video(4))
    passage = report["passages"][0]
    assert (passage["colour"], len(site.world.providers.requests)) == ("green", asked)
    assert passage["reused_from"] and passage["sources"][0]["figures"] == first["figures"]
