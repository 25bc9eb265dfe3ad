from concurrent.futures import ThreadPoolExecutor

from claimline.hosted.billing import spending
from claimline.method.constants import DAY
from tests.support.community import CUT, GREEN, GREY, ORANGE, refusal
from tests.support.vendors.gemini import error, quote_best_sentences

OFF_TOPIC = "Bees visit the meadow every morning in early summer."


def checks_used(site, name="ada"):
    return 20 - site.get(name, "/v1/suggestions/allowance")["left"]


def test_a_source_is_published_at_once_with_a_receipt_and_its_cost_is_booked(site):
    before = site.service.spending.spend_on(site.service.now()).spent_usd
    answer = site.suggest("ada", GREY, f" {site.page(OFF_TOPIC, GREY)} ")
    assert answer.status_code == 201
    assert site.passage(GREY)["sources"] == [source := answer.json()]
    assert (source["origin"], source["publisher"]) == ("community", "Example News")
    assert source["receipt"]["quote"] == GREY
    assert site.service.spending.spend_on(site.service.now()).spent_usd > before


def test_what_needs_no_reading_is_refused_first_and_uses_no_check(site):
    site.account("teen", adult=False)
    url, fetched = site.page(GREY), len(site.world.web.requests)
    for said, address, expected in (
        (GREY, "http://rumours.example/cheese", (422, "not_approved")),
        (GREY, "not a link", (422, "invalid_url")),
        (GREY, "https://www.youtube.com/watch?v=DamsOfAlder", (422, "audio_or_video")),
        ("", url, (422, "not_a_claim")),
        (GREEN, "https://www.water.example/dams/0?utm_source=x", (409, "already_suggested")),
    ):
        assert refusal(site.suggest("ada", said, address)) == expected
    assert refusal(site.suggest("teen", GREY, url)) == (403, "not_adult")
    assert (checks_used(site), len(site.world.web.requests)) == (0, fetched)


def test_a_rejection_says_what_to_do_and_uses_a_check(site):
    url = site.page(GREY.replace("4,000", "900"))
    wrong = site.suggest("ada", GREY, url)
    assert refusal(wrong) == (422, "wrong_stance")
    assert "It contradicts the claim" in wrong.json()["detail"]
    assert refusal(site.suggest("ada", GREY, site.page(OFF_TOPIC))) == (422, "no_stance")
    assert refusal(site.suggest("ada", GREY, "http://news.example/a/gone")) == (422, "not_found")
    site.world.gemini.judge = lambda asked: quote_best_sentences(asked, "qualifies")
    assert refusal(site.suggest("ada", GREY, url, "contradicts")) == (422, "wrong_stance")
    assert (checks_used(site), site.passage(GREY)["sources"]) == (4, [])
    site.world.gemini.judge = quote_best_sentences
    assert site.suggest("ada", GREY, url, "contradicts").status_code == 201


def test_a_work_is_suggested_once_for_a_video_however_it_is_linked(site):
    web, url = site.world.web, "http://news.example/papers/cheese"
    web.article(url, "Cheese in Norvik", GREY, doi="10.5555/Cheese")
    assert site.suggest("ada", GREY, url).status_code == 201
    for unread in (f"{url}/?utm_medium=x#top", "https://doi.org/10.5555/CHEESE"):
        assert refusal(site.suggest("bo", GREEN, unread)) == (409, "already_suggested")
    assert checks_used(site, "bo") == 0
    for read in (
        web.redirect("http://news.example/short/1", url),
        web.article("http://water.example/copies/cheese", "A copy", GREY, doi="10.5555/cheese"),
    ):
        assert refusal(site.suggest("bo", GREY, read)) == (409, "already_suggested")


def test_simultaneous_requests_get_one_source_and_no_more_than_twenty_checks(either):
    url, names = either.page(GREY), ["bo", "cy", "di", "ed"]
    dead = [f"http://news.example/gone/{number}" for number in range(24)]
    for name in ("ada", *names):
        either.of(name)
    with ThreadPoolExecutor(8) as pool:
        same = pool.map(lambda name: either.suggest(name, GREY, url).status_code, names)
        many = pool.map(lambda url: either.suggest("ada", GREY, url).status_code, dead)
        assert sorted(same) == [201, 409, 409, 409]
        assert sorted(many) == [422] * 20 + [429] * 4
    assert len(either.passage(GREY)["sources"]) == 1
    either.clock.advance(DAY - 1)
    assert either.suggest("ada", GREY, dead[0]).headers["Retry-After"] == "1"
    either.clock.advance(2)
    assert checks_used(either) == 0


def test_a_failure_on_our_side_uses_no_check(site):
    url = site.page(GREY)
    for status in (503, 403):
        site.world.gemini.fail = lambda _, status=status: error(status)
        assert refusal(site.suggest("ada", GREY, url)) == (503, "unavailable")
    assert checks_used(site) == 0


def test_a_request_sent_again_under_its_key_gets_the_same_answer_for_one_check(site):
    for key, url in (("one", site.page(GREY)), ("two", site.page(OFF_TOPIC))):
        first, again = (site.suggest("ada", GREY, url, key=key) for _ in range(2))
        assert (first.status_code, first.json()) == (again.status_code, again.json())
    assert refusal(site.suggest("ada", ORANGE, url, key="two")) == (422, "key_reused")
    assert checks_used(site) == 2


def test_the_operators_pause_and_spending_cap_hold(site):
    service, url = site.service, site.page(GREY)
    service.spending.pause(True)
    assert refusal(site.suggest("ada", GREY, url)) == (503, "paused")
    service.spending.pause(False)
    service.store.transact(
        lambda transaction: spending.book(transaction, service.now(), spent=1000)
    )
    assert refusal(site.suggest("ada", GREY, url)) == (429, "daily_cap")
    assert checks_used(site) == site.world.web.hits(url) == 0


def test_a_source_for_a_repeat_is_its_first_passages(site):
    _, _, first, repeat = site.reanalyse(*CUT[:3], (60, 80, GREY))["passages"]
    body = {"video_id": "DamsOfAlder", "passage_id": repeat["id"], "url": site.page(GREY)}
    answer = site.client.post(
        "/v1/suggestions", json=body | {"stance": "supports"}, headers=site.of("ada")
    )
    site.votes(answer.json()["id"], 1, "a")
    report = site.settled()
    assert repeat["repeat_of"] == first["id"]
    assert [passage["colour"] for passage in report["passages"][2:]] == ["green", "green"]
    assert report["score"]["supporting"] == 2


def test_a_page_past_a_limit_is_refused_by_that_limit(site):
    url = site.world.web.add("http://news.example/long", "a" * (5 * 2**20 + 1))
    answer = site.suggest("ada", GREY, url)
    assert refusal(answer) == (422, "unreadable")
    assert "5 MB" in answer.json()["detail"]
