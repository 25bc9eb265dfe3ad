from datetime import timedelta

import pytest

from claimline.hosted.reports.finding import PUBLIC_CLAIMS
from claimline.hosted.storage.records import SUMMARIES
from claimline.method.constants import DAY
from tests.support.service import Hosted, captions, claim


@pytest.fixture
def site(tmp_path):
    with Hosted(tmp_path) as hosted:
        yield hosted


def analyse(site, claims=2, **details):
    payer = site.account("payer", credits=5)
    return site.analysed(payer, url=site.world.video(claims, **details))


def reused(report):
    return [passage["reused_from"] is not None for passage in report["passages"]]


def found(site, words):
    videos = site.client.get("/v1/search", params={"q": words}).raise_for_status().json()["videos"]
    return [(each["video"]["title"], [c["claim"] for c in each["claims"]]) for each in videos]


def test_a_claim_verified_lately_keeps_its_receipts_and_costs_no_search_or_judge(site):
    first, second = analyse(site), analyse(site, 3)
    assert reused(second) == [True, True, False]
    assert second["usage"]["model_calls"] == 2
    ours, theirs = (report["passages"][1]["sources"][0] for report in (first, second))
    assert ours["receipt"] == theirs["receipt"] and ours["id"] != theirs["id"]
    assert [passage["colour"] for passage in second["passages"]] == ["green", "orange", "green"]


def test_nothing_is_reused_for_another_period_after_thirty_days_or_on_a_second_look(site):
    first = analyse(site)
    site.clock.advance(2 * DAY)
    again = site.analysed(site.account("payer"), url=first["video"]["url"], reanalyse=True)
    site.clock.advance(31 * DAY)
    late, older = analyse(site), analyse(site, published="2019-01-01T00:00:00Z")
    assert not any(reused(again) + reused(late) + reused(older))


def test_nothing_crosses_from_an_unlisted_or_taken_down_report(site):
    site.world.document(2)
    site.analysed(site.account("ada", credits=5), transcript=captions(2), title="Secret dams")
    analyse(site, privacy="unlisted", title="Secret dams")
    down = analyse(site, title="Secret dams")
    site.service.publishing.take_down(down["video"]["id"])
    public = analyse(site, title="Open dams")
    assert not any(reused(down) + reused(public))
    assert found(site, "dams") == [("Open dams", [claim(0), claim(1)])]
    elsewhere = site.client.get(f"/v1/videos/{public['video']['id']}/elsewhere")
    assert elsewhere.json() == {"passages": {}}


@pytest.mark.parametrize("backend", ["local", "cloud"])
def test_public_reports_are_found_by_title_and_claim_and_link_to_each_other(tmp_path, backend):
    with Hosted(tmp_path, backend) as site:
        short = analyse(site, 1, title="Écluses of the valley")
        site.clock.advance(60)
        long = analyse(site, 2, title="A tour")
        assert found(site, "ecluse VALLEY") == [("Écluses of the valley", [])]
        assert found(site, "dam 1001") == [("A tour", [claim(1)])]
        assert [title for title, _ in found(site, claim(0))] == ["A tour", "Écluses of the valley"]
        assert found(site, "dam otters") == []
        assert site.client.get("/v1/search?q=the").json()["code"] == "bad_search"
        links = site.client.get(f"/v1/videos/{long['video']['id']}/elsewhere").json()["passages"]
        [(passage_id, [other])] = links.items()
        assert passage_id == long["passages"][0]["id"]
        assert other["passage_id"] == short["passages"][0]["id"]


def test_upkeep_makes_the_reports_of_an_earlier_release_searchable(site):
    PUBLIC_CLAIMS.delete(site.service.store, analyse(site, title="A tour")["video"]["id"])
    assert found(site, "tour") == []
    site.upkeep()
    assert found(site, "tour") == [("A tour", [])]


def test_a_fact_check_that_a_search_finds_is_offered_under_its_approved_name(tmp_path):
    with Hosted(tmp_path, PROVIDERS="factcheck") as site:
        site.world.providers.review("http://news.example/check", "A check", claim(0, 500))
        [passage] = analyse(site, 1)["passages"]
    [check] = passage["checked_before"]
    assert (check["claim"], check["differs"], passage["colour"]) == (claim(0, 500), True, "grey")
    assert check["publisher"] == site.service.policy.admission(check["url"]).publisher.name


def copies(site, report, count, **changes):
    """Index that many older public reports like this one, with ids on either side of its own."""
    store, id = site.service.store, report["video"]["id"]
    claims, summary = PUBLIC_CLAIMS.get(store, id), SUMMARIES.get(store, id)

    def put(transaction):
        for n in range(count):
            id, ago = f"{'az'[n % 9 == 0]}{n:010}", timedelta(seconds=n + 1)
            made = tuple(each.but(video_id=id) for each in claims.claims)
            older = {"video_id": id, "at": claims.at - ago.seconds, "claims": made} | changes
            PUBLIC_CLAIMS.put(transaction, id, claims.but(**older))
            video = summary.video.but(id=id, title=f"Older {n}")
            SUMMARIES.put(
                transaction, id, summary.but(video=video, analysed_at=summary.analysed_at - ago)
            )

    store.transact(put)


@pytest.mark.parametrize(
    ("backend", "changes"), [("local", {}), ("cloud", {}), ("local", {"at": None})]
)
def test_search_gives_the_newest_however_many_titles_share_the_word(tmp_path, backend, changes):
    with Hosted(tmp_path, backend) as site:
        copies(site, analyse(site, 1, title="A tour"), 240, **changes)
        assert [title for title, _ in found(site, "tour")][:3] == ["A tour", "Older 0", "Older 1"]


def test_a_common_claim_crowds_out_no_link_to_a_rare_one(site):
    copies(site, analyse(site, 1), 240)
    one, other = analyse(site, 2), analyse(site, 2)
    links = site.client.get(f"/v1/videos/{one['video']['id']}/elsewhere").json()["passages"]
    common, rare = (links[passage["id"]] for passage in one["passages"])
    assert (len(common), [each["video_id"] for each in rare]) == (10, [other["video"]["id"]])
