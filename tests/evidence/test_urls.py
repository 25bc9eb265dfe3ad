from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from publicsuffixlist import PSLFILE, PublicSuffixList

from claimline.evidence.urls import canonical_url, doi_in, is_public_suffix, registrable_domain

PIECES = st.sampled_from(
    [*"/\\@:.#?&=%;+ \t[]aé。ß", "..", "www.", "m.", "%2e", "%2F", "%25", "443", "news.example"]
)
ODD_URLS = st.builds(
    lambda start, pieces: start + "".join(pieces),
    st.sampled_from(["http://", "https://news.example", "https://news.example/"]),
    st.lists(PIECES, max_size=8),
)


@pytest.mark.parametrize(
    ("url", "canonical"),
    [
        ("http://www.News.example/a/?id=4&fbclid=z", "https://news.example/a?id=4"),
        ("https://news.example/a?id=5", "https://news.example/a?id=5"),
        (" HTTPS://NEWS.example.:443/A#part\n", "https://news.example/A"),
        ("http://news.example:80", "https://news.example/"),
        ("http://news.example:8080/a", "https://news.example:8080/a"),
        ("https://amp.news.example/a", "https://news.example/a"),
        ("https://en.m.news.example/a", "https://en.news.example/a"),
        ("https://amp.com.au/a", "https://amp.com.au/a"),
        ("https://m.example/a", "https://m.example/a"),
        ("https://www.gov.uk/a", "https://gov.uk/a"),
        ("https://Café.example/été", "https://xn--caf-dma.example/%C3%A9t%C3%A9"),
        ("https://news.example/%7ea%2fb%c3%a9%28", "https://news.example/~a%2Fb%C3%A9("),
        ("https://news.example/a b/100%", "https://news.example/a%20b/100%25"),
        ("https://news.example/a/./b/%2e%2e/../../c", "https://news.example/c"),
        ("https://news.example/a;jsessionid=F3", "https://news.example/a"),
        ("https://news.example/a?z=1&UTM_Source=x&b=2&b=1", "https://news.example/a?b=2&b=1&z=1"),
        ("https://news.example/a?q=x+y&amp;p=%2B", "https://news.example/a?p=%2B&q=x%20y"),
        ("http://127.0.0.1:8000/a", "https://127.0.0.1:8000/a"),
        ("http://[0:0::1]/a", "https://[::1]/a"),
    ],
)
def test_each_address_has_one_spelling(url, canonical):
    assert canonical_url(url) == canonical


@pytest.mark.parametrize(
    "url",
    [
        "",
        "news.example/a",
        "//news.example/a",
        "ftp://news.example/a",
        "javascript:alert(1)",
        "https:news.example",
        "https:///news.example",
        "https://news.example@other.example/",
        "https://news.example:pw@other.example/",
        "https://other.example\\@news.example/",
        "https://other.example\\.news.example/",
        "https://other.example%2f.news.example/",
        "https://other.example／.news.example/",
        "https://ｎews.example/",
        "https://news.exa\tmple/",
        "https://news..example/",
        "https://news.example/a\\..\\b",
        "https://news.example/\ud800",
        "https://news.example:99999/",
        "https://0x7f.1/",
        "https://2130706433/",
        "https://[1.2.3.4]/",
        "https://news.example/" + "a" * 9000,
    ],
    ids=lambda url: ascii(url[:50]),
)
def test_what_is_not_a_plain_web_address_has_none(url):
    assert canonical_url(url) is None


@given(ODD_URLS)
@settings(max_examples=500)
def test_a_canonical_url_is_its_own_canonical_url(url):
    canonical = canonical_url(url)
    # Hypothesis fails a test that throws every example away.
    assume(canonical is not None)
    assert canonical_url(canonical) == canonical


@given(st.lists(PIECES.filter(lambda piece: piece not in "\\\t"), max_size=8).map("".join))
def test_any_printable_path_on_a_plain_host_has_a_canonical_url(path):
    assert canonical_url(f"http://www.news.example/{path}").startswith("https://news.example/")


@given(ODD_URLS)
@settings(max_examples=500)
@pytest.mark.slow
def test_the_host_that_is_judged_is_the_one_that_httpx_would_dial(url):
    canonical = canonical_url(url)
    assume(canonical is not None)
    dialled = httpx.URL(url.strip()).raw_host.decode().rstrip(".").split(".")
    judged = urlsplit(canonical).hostname.split(".")
    assert judged[-2:] == dialled[-2:]
    assert set(dialled) - set(judged) <= {"www", "m", "amp"}


@pytest.mark.parametrize(
    ("url", "doi"),
    [
        ("https://doi.org/10.5555/ABC.12", "10.5555/abc.12"),
        ("http://dx.doi.org/10.5555%2Fa(1)2?utm_source=x", "10.5555/a(1)2"),
        ("https://journal.example/doi/10.5555/abc#refs", "10.5555/abc"),
        ("https://journal.example/doi/full/10.5555/abc/", "10.5555/abc"),
        ("https://journal.example/articles/10.5555/abc/full", "10.5555/abc"),
        ("https://journal.example/content/pdf/10.5555/abc.pdf", "10.5555/abc"),
        ("https://journal.example/doi/10.5555/full", None),
        ("https://news.example/10.5555/abc", None),
        ("https://news.example/?next=https://doi.org/10.5555/abc", None),
        ("https://doi.org/help", None),
        ("10.5555/abc", None),
    ],
)
def test_a_doi_is_read_from_the_path(url, doi):
    assert doi_in(url) == doi


def test_every_suffix_is_read_as_the_whole_list_reads_it():
    whole, lines = PublicSuffixList(), Path(PSLFILE).read_text(encoding="utf-8").splitlines()
    rules = [line.lstrip("!").replace("*", "any") for line in lines if line[:1] not in "/"]
    names = {*rules, *(rule.encode("idna").decode() for rule in rules), "example", "CO.UK.", ""}
    assert len(names) > 5000
    for host in (start + name for name in names for start in ("", "data.water.")):
        assert registrable_domain(host) == (whole.privatesuffix(host) or host)
        assert is_public_suffix(host) == whole.is_public(host)
