from tests.support.community import CUT, GREEN, GREY, ORANGE, VIDEO
from tests.support.vendors.gemini import error

MILK = "Milk from Norvik is sold in glass bottles."


def ids(sources):
    return [source["id"] for source in sources]


def test_sources_and_votes_follow_a_shifted_and_reworded_cut(either):
    theirs, [own] = either.suggested(GREY), ids(either.passage(GREEN)["sources"])
    either.votes(theirs, 1, "a")
    either.votes(own, 1, "ab")
    reworded = "Aldmere dam number 1000 stands 50 metres tall."
    either.begin_reanalysis((0, 35, reworded), (35, 50, ORANGE), (50, 80, GREY))
    either.pump("first_pass")
    late = either.suggested(ORANGE)
    either.votes(late, -1, "a")
    either.votes(own, 1, "c")
    report = either.settled()
    assert (report["version"], report["unplaced_sources"]) == (2, [])
    assert ids(either.passage(reworded)["sources"]) == [own]
    assert ids(either.passage(GREY)["sources"]) == [theirs]
    assert late in ids(either.passage(ORANGE)["sources"])
    assert [tuple(either.source(id)["votes"].values()) for id in (own, theirs, late)] == [
        (3, 0),
        (1, 0),
        (0, 1),
    ]
    assert ids(either.reanalyse()["passages"][0]["sources"]) == [own]


def test_what_fits_no_passage_stays_visible_and_uncounted_until_it_fits_again(site):
    theirs, [own] = site.suggested(GREY), ids(site.passage(ORANGE)["sources"])
    site.votes(theirs, 1, "a")
    site.votes(own, 1, "a")
    other_number = GREY.replace("4,000", "5,000")
    site.reanalyse(CUT[0], (20, 80, other_number))
    site.upkeep()
    unplaced = site.settled()["unplaced_sources"]
    assert [(s["id"], s["votes"]["up"], s["counted"]) for s in unplaced] == [
        (theirs, 1, False),
        (own, 1, False),
    ]
    assert site.passage(other_number)["colour"] == "grey"
    assert site.reanalyse()["unplaced_sources"] == []
    assert site.passage(GREY)["colour"] == "green"


def test_after_a_split_or_a_merge_a_source_colours_only_what_it_was_judged_for_again(site):
    whole = f"{GREY[:-1]} and its milk is bottled."
    id = site.suggested(GREY)
    site.votes(id, 1, "a")
    assert ids(site.reanalyse(*CUT[:2], (40, 80, whole))["unplaced_sources"]) == [id]

    site.world.gemini.fail = lambda _: error(503)
    site.upkeep()
    assert ids(site.settled()["unplaced_sources"]) == [id]
    site.world.gemini.fail = lambda _: None
    site.upkeep(after=3600)
    assert site.world.gemini.calls("judge")[-1].claim == whole
    assert (ids(site.passage(whole)["sources"]), site.source(id)["counted"]) == ([id], True)

    half = "Norvik's cheese exports reached 4,000 tonnes."
    site.reanalyse(*CUT[:2], (40, 50, MILK), (50, 80, half))
    site.upkeep()
    assert (site.passage(MILK)["sources"], ids(site.passage(half)["sources"])) == ([], [id])


def test_a_source_that_the_judge_turns_down_for_a_new_claim_is_not_tried_again(site):
    id = site.suggested(GREY)
    site.reanalyse(*CUT[:2], (40, 80, GREY.replace("reached", "exceeded")))
    site.world.gemini.judge = lambda _: []
    asked = len(site.world.gemini.asked)
    for _ in range(2):
        site.upkeep(after=3600)
        assert ids(site.settled()["unplaced_sources"]) == [id]
    assert len(site.world.gemini.asked) == asked + 1


def test_an_earlier_version_stays_readable_with_what_changed(site):
    site.votes(site.suggested(GREY), 1, "a")
    first = site.settled()
    site.reanalyse((0, 30, GREEN), (30, 40, MILK), (40, 80, GREY.replace("reached", "were")))
    assert site.get("a", f"/v1/videos/{VIDEO}/versions/1") == first
    changes = site.get("a", f"/v1/videos/{VIDEO}/versions/2/changes")
    assert [
        (each["change"], *((each[side] or {}).get("colour") for side in ("before", "after")))
        for each in changes["claims"]
    ] == [("dropped", "orange", None), ("added", None, "grey"), ("changed", "green", "grey")]
    assert (changes["score_before"]["evidence"], changes["score_after"]["evidence"]) == (33, 50)
    assert site.client.get(f"/v1/videos/{VIDEO}/versions/3/changes").status_code == 404
