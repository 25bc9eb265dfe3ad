from concurrent.futures import ThreadPoolExecutor

from claimline.errors import Unavailable
from claimline.hosted.analyses.batches import Batches
from claimline.method.constants import DAY, MINUTE
from tests.support.loopback import Reply
from tests.support.service import Hosted, assert_books_balance, captions, claim
from tests.support.vendors.gemini import error, passage, proposal


def colours(report):
    return [passage["colour"] for passage in report["passages"]]


def test_a_link_becomes_a_report_that_fills_in(either):
    ada = either.account("ada", credits=3)
    started = either.start(ada, url=either.world.video(3, "__aB3dEfG__", title="Dams"))
    assert (started.status_code, started.json()["status"]) == (202, "queued")
    analysis_id, video_id = started.json()["id"], started.json()["video_id"]
    assert (video_id, either.credits("ada")) == ("__aB3dEfG__", 2)
    assert either.client.get(f"/v1/videos/{video_id}").status_code == 404

    either.pump("first_pass")
    assert either.status(analysis_id)["status"] == "verifying"
    assert colours(either.report(video_id)) == ["grey"] * 3
    assert [task.kind for task in either.queue.waiting] == ["verify_pass"] * 3

    either.pump("verify_pass", limit=1)
    either.pump("rescore")
    partial = either.report(video_id)
    assert (partial["status"], colours(partial).count("grey")) == ("verifying", 2)
    progress = either.status(analysis_id)["progress"]
    assert (progress["checked"], progress["checkable"]) == (1, 3)

    either.pump("verify_pass")
    report = either.report(video_id)
    assert report["status"] == either.status(analysis_id)["status"] == "complete"
    assert colours(report) == ["green", "orange", "green"]
    assert report["video"]["title"] == "Dams"
    assert report["usage"]["model_calls"] == len(either.world.gemini.asked) == 4
    assert_books_balance(either.service.store)


def test_passages_that_end_together_close_their_batch_once(hosted, monkeypatch):
    started = hosted.start(hosted.account("ada", credits=1), url=hosted.world.video(3)).json()
    hosted.pump("first_pass")
    tasks, closings, advance = list(hosted.queue.waiting), [], Batches.advance

    def while_the_others_arrive(batches, analysis):
        closings.append(analysis.wave)
        if len(closings) == 1:
            for task in tasks:
                hosted.run(task)
        advance(batches, analysis)

    monkeypatch.setattr(Batches, "advance", while_the_others_arrive)
    hosted.pump("verify_pass")
    assert (closings, hosted.status(started["id"])["status"]) == ([1], "complete")


def test_of_passages_in_hand_together_only_the_last_counts_the_batch(tmp_path):
    with Hosted(tmp_path, "cloud") as hosted:
        started = hosted.start(hosted.account("ada", 1), url=hosted.world.video(4)).json()
        hosted.pump("first_pass")
        gemini, calls = hosted.world.gemini, hosted.cloud.firestore.calls
        usual, counts = gemini.judge, []

        def while_the_others_end(asked):
            gemini.judge, before = usual, calls["RunAggregationQuery"]
            hosted.pump("verify_pass")
            counts.append(calls["RunAggregationQuery"] - before)
            return usual(asked)

        gemini.judge = while_the_others_end
        hosted.pump("verify_pass")
        assert (counts, hosted.status(started["id"])["status"]) == ([0], "complete")


def test_a_transcript_gives_an_unlisted_report(hosted):
    hosted.world.document(2)
    ada = hosted.account("ada", credits=3)
    report = hosted.analysed(ada, transcript=captions(2), title="My talk")
    assert (report["video"]["title"], colours(report)) == ("My talk", ["green", "orange"])
    assert len(report["video"]["id"]) > 32
    assert hosted.client.get("/v1/videos").json()["videos"] == []
    again = hosted.start(ada, transcript=captions(2).replace("\n", "\r\n"), title="My talk")
    assert (again.status_code, again.json()["video_id"]) == (200, report["video"]["id"])
    assert hosted.credits("ada") == 2


def test_a_long_video_is_one_checkpointed_task_a_window(tmp_path):
    with Hosted(tmp_path, GEMINI_WINDOW_SECONDS=60) as hosted:
        gemini = hosted.world.gemini
        gemini.fail = lambda asked: error(503) if len(gemini.asked) == 2 else None
        started = hosted.start(hosted.account("ada", 1), url=hosted.world.video(9)).json()
        hosted.pump("first_pass", retry=Unavailable)
        assert [asked.start for asked in gemini.asked] == [0, 60, 60, 120]
        assert [task.kind for task in hosted.queue.added].count("first_pass") == 3
        assert len(hosted.report(started["video_id"])["passages"]) == 9


def test_a_page_is_fetched_once_for_all_passages(either):
    world = either.world
    link = world.video(3)
    shared = world.web.article("http://news.example/dams", "Dams", claim(0), claim(2))
    world.providers.nominate(shared, "Dams")
    either.start(either.account("ada", 1), url=link)
    either.pump("first_pass")
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(either.run, list(either.queue.waiting)))
    assert world.web.hits(shared) == 1
    assert either.report("video000000")["passages"][2]["verdict"] == "TRUE"


def test_a_page_is_not_fetched_again_after_its_lease_has_run_out(hosted):
    world = hosted.world
    link = world.video(3)
    shared = world.web.article("http://news.example/dams", "Dams", claim(0), claim(2))
    world.providers.nominate(shared, "Dams")
    hosted.start(hosted.account("ada", 1), url=link)
    hosted.pump("first_pass")
    for task in list(hosted.queue.waiting):
        hosted.run(task)
        hosted.clock.advance(hosted.service.leases.seconds + 1)
    assert world.web.hits(shared) == 1
    assert hosted.report("video000000")["passages"][2]["verdict"] == "TRUE"


def test_passages_that_an_outage_left_grey_are_checked_later_free(hosted):
    world = hosted.world
    proposed = [proposal("Water Office", "Survey of dam 1000")]
    world.gemini.first_pass = lambda asked: [passage(0, 20, claim(0), proposals=proposed)]
    world.providers.replies["searxng"] = Reply("", 500)
    [grey] = hosted.analysed(hosted.account("ada", 1), url=world.video(1))["passages"]
    assert (grey["grey_reason"], grey["provisional"]) == ("search_unavailable", "green")
    assert [source["state"] for source in grey["sources"]] == ["proposed"]

    world.providers.replies.clear()
    hosted.upkeep(after=MINUTE)
    hosted.pump()
    assert colours(hosted.report("video000000")) == ["green"]
    assert hosted.upkeep(after=DAY).get("resumed") is None
    assert_books_balance(hosted.service.store)


def test_the_second_pass_ends_after_fifteen_minutes(hosted):
    started = hosted.start(hosted.account("ada", 1), url=hosted.world.video(2)).json()
    hosted.pump("first_pass")
    hosted.pump("verify_pass", limit=1)
    hosted.queue.waiting.clear()
    hosted.upkeep(after=17 * MINUTE)
    report = hosted.report(started["video_id"])
    assert report["status"] == "complete"
    assert sorted(str(p["grey_reason"]) for p in report["passages"]) == ["None", "out_of_time"]


def test_a_correction_is_checked_again_and_its_repeats_keep_their_own_result(hosted):
    world = hosted.world
    world.document(3)
    world.gemini.first_pass = lambda asked: [
        passage(0, 20, claim(0)),
        passage(20, 40, claim(1), claim=claim(0)),
    ]
    hosted.analysed(hosted.account("ada", 1), url=world.video(2))
    first, repeat = hosted.service.outlines.current("video000000").passages
    assert repeat.repeat_of == first.id

    hosted.service.corrections.replace_passage("video000000", first.but(claim=claim(1)))
    assert colours(hosted.report("video000000")) == ["grey", "grey"]
    hosted.pump()
    assert colours(hosted.report("video000000")) == ["orange", "green"]
    assert_books_balance(hosted.service.store)


def test_store_operations_grow_with_the_passages_and_no_faster(tmp_path):
    with Hosted(tmp_path, "cloud") as hosted:
        firestore, ada = hosted.cloud.firestore, hosted.account("ada", 10)
        hosted.service.components.providers = []

        def operations(claims):
            before = (firestore.reads + firestore.writes).total()
            hosted.start(ada, url=hosted.world.video(claims))
            hosted.pump("first_pass")
            while hosted.pump("verify_pass", limit=1):
                hosted.clock.advance(0.3)
                for task in [t for t in hosted.queue.waiting if t.kind == "rescore"]:
                    if task.not_before <= hosted.service.now():
                        hosted.queue.waiting.remove(task)
                        hosted.run(task)
            hosted.pump()
            return (firestore.reads + firestore.writes).total() - before

        few = operations(30)
        assert operations(120) <= 4.4 * few


def test_a_warm_instance_loads_no_certificates(hosted, monkeypatch):
    ada, loaded = hosted.account("ada", 2), []
    hosted.analysed(ada, url=hosted.world.video(1))
    monkeypatch.setattr("ssl.SSLContext.load_verify_locations", lambda *a, **_: loaded.append(a))
    hosted.analysed(ada, url=hosted.world.video(2))
    assert loaded == []
