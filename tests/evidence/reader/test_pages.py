import gzip
import itertools
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimline.errors import OutOfTime, RateLimited, Unavailable
from claimline.method.constants import MB
from claimline.ports.budget import Budget
from claimline.ports.evidence import NotASource
from claimline.settings.base import General
from claimline.wiring import web as wiring
from tests.support.samples.pdf import printed_pdf
from tests.support.web import Web, article_html, example_policy

URL = "http://water.example/dam"
ROBOTS = "http://water.example/robots.txt"
TEXT = "The Orla dam is 168 metres tall and was finished in 1961."
PAGE = article_html("The Orla dam", TEXT).encode()
HTML = {"Content-Type": "text/html"}


@pytest.fixture
def web(monkeypatch):
    with Web() as web:
        monkeypatch.setenv("CLAIMLINE_PAGE_PROXY", web.url)
        yield web


@pytest.fixture
def reader(web):
    return wiring.reader(General(contact="desk@operator.example"), example_policy())


def refusal(reader, url=URL):
    with pytest.raises(NotASource) as raised:
        reader.read(url, Budget(20))
    return raised.value


def drip():
    while True:
        time.sleep(0.01)
        yield b" "


def test_a_page_gives_its_own_headline_date_and_text(web, reader):
    web.article(URL, "The Orla dam", TEXT, date="2021-03-04", doi="10.5555/orla")
    found = reader.read(URL + "#top", Budget(20))
    assert (found.url, found.title, found.text) == (URL, "The Orla dam", TEXT)
    assert (found.date, found.doi, found.text_kind) == ("2021-03-04", "10.5555/orla", "page")


def test_we_say_who_we_are_and_keep_no_cookies(web, reader):
    web.add(URL, PAGE, headers=HTML | {"Set-Cookie": "seen=1"})
    reader.read(URL, Budget(20))
    reader.read(URL, Budget(20))
    for request in web.requests:
        assert request.headers["User-Agent"].startswith("Claimline/")
        assert "desk@operator.example" in request.headers["User-Agent"]
        assert "Cookie" not in request.headers


def test_the_servers_charset_is_used(web, reader):
    text = "Высота плотины составляет 168 метров, она построена в 1961 году."
    headers = {"Content-Type": 'text/html; charset="KOI8-R"'}
    web.add(URL, article_html("Орла", text).encode("koi8-r"), headers=headers)
    assert reader.read(URL, Budget(20)).text == text


def test_a_pdf_is_known_by_its_bytes_and_may_be_larger_than_a_page(web, reader):
    web.add(URL, printed_pdf([TEXT], Title="Orla", Padding="x" * 1000) + b"\n" * (6 * MB))
    assert reader.read(URL, Budget(20)).text == TEXT


def test_the_document_has_the_final_address(web, reader):
    web.redirect(URL, "/moved", 301)
    web.redirect("http://water.example/moved", "http://news.example/a?id=4")
    web.article("http://news.example/a?id=4", "The Orla dam", TEXT)
    assert reader.read(URL, Budget(20)).url == "http://news.example/a?id=4"


@pytest.mark.parametrize(
    "target",
    [
        "http://blog.example/dam",
        "http://water.example.blog.example/dam",
        "http://water.example@blog.example/dam",
        "http://water.example:8080/dam",
        "ftp://water.example/dam",
        "http://[/",
    ],
)
def test_no_hop_is_made_to_an_address_that_is_not_accepted(web, reader, target):
    web.redirect(URL, target)
    assert refusal(reader).reason in ("not_approved", "invalid_url")
    assert refusal(reader, target).reason in ("not_approved", "invalid_url")
    assert web.hosts == {"water.example"}


def test_five_redirects_are_followed_and_six_are_not(web, reader):
    for n in range(6):
        web.redirect(f"{URL}/{n}", f"{URL}/{n + 1}")
    web.article(f"{URL}/6", "The Orla dam", TEXT)
    assert reader.read(f"{URL}/1", Budget(20)).text == TEXT
    assert "more than 5 times" in str(refusal(reader, f"{URL}/0"))


def test_the_doi_resolver_is_a_way_through_and_never_the_page(web, reader):
    web.article(URL, "The Orla dam", TEXT)
    assert reader.read(web.redirect("http://doi.org/10.5555/a", URL), Budget(20)).url == URL
    elsewhere = web.redirect("http://doi.org/10.5555/b", "http://blog.example/dam")
    assert refusal(reader, elsewhere).reason == "not_approved"
    assert refusal(reader, web.add("http://doi.org/10.5555/c", PAGE)).reason == "not_found"


@pytest.mark.parametrize(("to", "title"), [("/oops", "Nothing here"), ("/", "Water Office")])
def test_a_redirect_to_an_apology_or_the_front_page_is_a_dead_link(web, reader, to, title):
    web.redirect(URL, to)
    web.article("http://water.example" + to, title, TEXT)
    assert refusal(reader).reason == "not_found"


@pytest.mark.parametrize(
    ("status", "headers", "reason"),
    [
        (404, HTML, "not_found"),
        (410, HTML, "not_found"),
        (403, HTML, "unreadable"),
        (206, HTML, "unreadable"),
        (302, HTML, "unreadable"),
        (503, {"cf-mitigated": "challenge"}, "unreadable"),
        (200, {"Content-Type": "video/mp4"}, "audio_or_video"),
        (200, {"Content-Type": "image/png"}, "unreadable"),
        (200, HTML | {"Content-Encoding": "br"}, "unreadable"),
        (200, HTML | {"Content-Encoding": "gzip"}, "unreadable"),
    ],
)
def test_an_answer_that_is_no_page_has_its_reason(web, reader, status, headers, reason):
    web.add(URL, PAGE, status, headers)
    assert refusal(reader).reason == reason


def test_a_passing_failure_is_not_a_verdict_on_the_page(web, reader):
    web.add(URL, PAGE, 503)
    with pytest.raises(Unavailable, match="503"):
        reader.read(URL, Budget(20))
    web.add(URL, PAGE, 429, {"Retry-After": "30"})
    with pytest.raises(RateLimited) as limited:
        reader.read(URL, Budget(20))
    assert (limited.value.retry_after, web.hits(URL)) == (30, 2)


def test_half_a_page_is_never_read_as_the_whole(web, reader):
    web.add(URL, PAGE, headers=HTML | {"Content-Length": str(len(PAGE) + 1)})
    with pytest.raises(Unavailable, match="did not finish"):
        reader.read(URL, Budget(20))
    web.add(URL, gzip.compress(PAGE)[:-12], headers=HTML | {"Content-Encoding": "gzip"})
    assert refusal(reader).reason == "unreadable"


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("gzip", gzip.compress(b" " * 200_000 + PAGE)),
        ("gzip", gzip.compress(PAGE[:90]) + gzip.compress(PAGE[90:])),
        ("deflate", zlib.compress(PAGE)),
    ],
    ids=["gzip", "two members", "deflate"],
)
def test_a_compressed_page_is_read(web, reader, coding, body):
    web.add(URL, body, headers=HTML | {"Content-Encoding": coding})
    assert reader.read(URL, Budget(20)).text == TEXT


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (lambda: PAGE + b" " * (5 * MB), HTML),
        (lambda: itertools.repeat(b" " * 65536), {"Content-Type": "application/pdf"}),
        (lambda: itertools.repeat(gzip.compress(bytes(8 * MB))), {"Content-Encoding": "gzip"}),
        (lambda: itertools.chain([b"%PDF-1.7"], itertools.repeat(bytes(MB))), {}),
    ],
    ids=["large", "endless", "bomb", "endless pdf"],
)
def test_a_page_over_the_limit_is_refused_by_name(web, reader, body, headers):
    web.add(URL, body, headers=headers)
    assert "limit of 5 MB" in str(refusal(reader))


def test_a_slow_drip_ends_at_the_callers_deadline(web, reader):
    web.add(URL, drip, headers=HTML)
    with pytest.raises(OutOfTime):
        reader.read(URL, Budget(0.2))


def test_one_slow_page_does_not_use_up_the_passages_time(web, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_PAGE_SECONDS", "0.2")
    web.add(URL, drip, headers=HTML)
    with pytest.raises(Unavailable, match="took more than"):
        wiring.reader(General(), example_policy()).read(URL, Budget())


def test_robots_txt_is_obeyed_at_each_hop(web, reader):
    web.add(ROBOTS, "\ufeffUser-agent: claimline\nDisallow: /dam\n\nUser-agent: *\nAllow: /")
    web.article(URL, "The Orla dam", TEXT)
    assert "robots.txt" in str(refusal(reader, web.redirect("http://news.example/a", URL)))
    assert web.hits(URL) == 0
    assert reader.read(web.article("http://water.example/b", "Orla", TEXT), Budget(20))


def test_a_failing_robots_txt_is_no_permission_and_is_asked_again(web, reader):
    web.add(ROBOTS, "", 500)
    web.article(URL, "The Orla dam", TEXT)
    with pytest.raises(Unavailable):
        reader.read(URL, Budget(20))
    assert web.hits(URL) == 0
    web.add(ROBOTS, "", 403)
    assert reader.read(URL, Budget(20)).text == TEXT


def test_robots_txt_may_redirect_to_approved_hosts_only(web, reader):
    web.redirect(
        ROBOTS, web.add("http://www.water.example/robots.txt", "User-agent: *\nDisallow: /")
    )
    assert "robots.txt" in str(refusal(reader))
    web.redirect("http://news.example/robots.txt", "http://blog.example/robots.txt")
    assert reader.read(web.article("http://news.example/a", "Orla", TEXT), Budget(20))
    assert "blog.example" not in web.hosts


def test_threads_get_their_own_pages_and_share_one_robots_txt(web, reader):
    web.add(ROBOTS, "", delay=0.05)
    urls = [web.article(f"{URL}/{n}", f"Dam number {n}", TEXT) for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        titles = list(pool.map(lambda url: reader.read(url, Budget(60)).title, urls))
    assert titles == [f"Dam number {n}" for n in range(16)]
    assert web.hits(ROBOTS) == 1


def test_the_robots_cache_forgets_the_oldest_site(web, monkeypatch):
    monkeypatch.setattr("claimline.evidence.reader._robots._MAX_SITES", 2)
    reader = wiring.reader(General(), example_policy())
    for host in ("water", "a.water", "b.water", "water"):
        refusal(reader, f"http://{host}.example/dam")
    assert web.hits(ROBOTS) == 2
