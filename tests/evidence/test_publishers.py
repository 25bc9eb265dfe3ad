import csv
import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.errors import BadInput
from claimline.evidence.publishers import Publishers
from claimline.evidence.publishers._entries import bundled_entries
from tests.support.public_data import DATA, needs_data

POLICY = Publishers.load()
WATER = '[[publisher]]\ndomain = "water.example"\nname = "Water Office"\ntier = 1\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        path = tmp_path / "publishers.toml"
        path.write_bytes(text.encode(encoding))
        return Publishers.load(path)

    return load


def publisher(address, policy=POLICY):
    return policy.admission(f"https://{address}").publisher


@pytest.mark.parametrize(
    ("address", "name", "tier"),
    [
        ("www.who.int/news/a", "World Health Organization", 1),
        ("insee.fr/fr/statistiques/1", "Insee", 1),
        ("www.gov.uk/guidance/a", "UK Government", 1),
        ("ons.gov.uk/a", "Office for National Statistics", 1),
        ("data.leeds.gov.uk/a", "leeds.gov.uk", 1),
        ("www.ecologie.gouv.fr/a", "ecologie.gouv.fr", 1),
        ("courts.mo.gov/page.jsp?id=27", "mo.gov", 1),
        ("www.gov.sg/article/a", "gov.sg", 1),
        ("www2.gov.bc.ca/a", "gov.bc.ca", 1),
        ("senate.gov/history/a", "US Senate", 1),
        ("someone.senate.gov/news/a", "US Senate members and committees", 3),
        ("reuters.com/world/a", "Reuters", 2),
        ("reuters.com/fact-check/a", "Reuters Fact Check", 2),
        ("reuters.com/fact-checking-history", "Reuters", 2),
        ("reuters.com/fact-check/../world/a", "Reuters", 2),
        ("lemonde.fr/planete/article/a.html", "Le Monde", 2),
        ("fr.m.wikipedia.org/wiki/Barrage", "Wikipedia", 3),
        ("arxiv.org/abs/1", "arXiv", 3),
        ("news.uchicago.edu/a", "uchicago.edu", 3),
        ("press.uchicago.edu/a", "University of Chicago Press", 2),
        ("birmingham.ac.uk/a", "birmingham.ac.uk", 3),
    ],
)
def test_the_longest_match_names_the_publisher(address, name, tier):
    found = publisher(address)
    assert (found.name, found.tier) == (name, tier)


REJECTED = {
    "not_approved": """
        notreuters.com/a reuters.com.other.example/a other.example/reuters.com/a cdc.gov.example/a
        other.example/?u=https://who.int/a notgov.uk/a gov.io/a other.example#.who.int/a
        rt.com/news/a xinhuanet.com/a pna.gov.ph/articles/1 mil.ru/a scio.gov.cn/a gop.gov/a
    """,
    "invalid_url": "who.int@other.example/a reuters.com/fact-check/..%2Fworld/a",
    "audio_or_video": """
        youtube.com/watch?v=a youtu.be/a reuters.com/video/a cnn.com/videos/world/a
        bbc.co.uk/news/av/a bbc.co.uk/sounds/play/a video.lefigaro.fr/a nasa.gov/files/a.MP4?x=1
        lemonde.fr/planete/video/a.html nytimes.com/2020/01/01/podcasts/a.html who.int//Video;x/a
        who.int/%76ideo/a france24.com/fr/%C3%A9missions/a other.example/a.mp3
    """,
    "social_media": "x.com/a/status/1 old.reddit.com/r/a m.facebook.com/a ba.linkedin.com/in/a",
    "user_content": """
        a.medium.com/a a.github.io/a physics.stackexchange.com/q/1 blogs.mediapart.fr/a
        a.blog.lemonde.fr/a a.blog.gov.uk/a forum.nasa.gov/a cs.mit.edu/~a/b cs.mit.edu/%7Ea/b
        people.csail.mit.edu/a sites.psu.edu/a forbes.com/sites/a/b petition.parliament.uk/1
        theguardian.com/commentisfree/a nytimes.com/2020/01/01/opinion/a.html lemonde.fr/idees/a
        newyorker.com/humor/a bmj.com/content/1/bmj.a1/rr-2 regulations.gov/comment/a
        en.wikipedia.org/wiki/User:A en.wikipedia.org/wiki/Talk:_A fr.wikipedia.org/wiki/Projet:A
        de.wikipedia.org/wiki/Benutzer_Diskussion:A en.wikipedia.org/w/index.php?title=User:A
        en.wikipedia.org/wiki/Dam?oldid=1
    """,
    "no_publisher": """
        who.int who.int/fr/ cdc.gov/index.html reuters.com/site-search/?query=a who.int/?s=a
        lemonde.fr/recherche/?q=a time.com/tag/dams time.com/tag/dams/page/2 doi.org/10.5555/a
        pubmed.ncbi.nlm.nih.gov/?term=a en.wikipedia.org/wiki/Main_Page google.com/search?q=a
    """,
}


@pytest.mark.parametrize(
    ("address", "reason"),
    [(address, reason) for reason, text in REJECTED.items() for address in text.split()],
)
def test_each_rejection_has_its_reason(address, reason):
    admission = POLICY.admission(f"https://{address}")
    assert (admission.accepted, admission.reason) == (False, reason)


@pytest.mark.parametrize(
    "address",
    [
        "reuters.com/world/video-shows-a-flood",
        "reuters.com/world/economic-forum-opens",
        "en.wikipedia.org/wiki/Video",
        "en.wikipedia.org/wiki/Star_Wars:_Visions",
        "en.wikipedia.org/wiki/3:10_to_Yuma",
        "supremecourt.gov/opinions/a.pdf",
        "cdc.gov/flu/community/a.html",
        "epa.gov/sites/default/files/a.pdf",
        "epa.gov/emissions/a",
        "inserm.fr/recherche/a",
        "scotusblog.com/2023/01/a",
        "who.int/?p=41",
    ],
)
def test_an_article_is_not_rejected_for_a_word_in_its_address(address):
    assert publisher(address)


def test_a_journals_news_section_holds_no_papers():
    assert publisher("nature.com/articles/s41586-020-1").journal
    assert publisher("science.org/doi/10.5555/a").journal
    for news in map(publisher, ["nature.com/articles/d41586-020-1", "science.org/content/a"]):
        assert (news.journal, news.tier) == (False, 2)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("bbc.com", "bbc.co.uk"),
        ("reuters.com", "reuters.com/fact-check"),
        ("nih.gov", "cancer.gov"),
    ],
)
def test_sister_sites_share_a_group(one, other):
    assert publisher(f"{one}/a").group == publisher(f"{other}/a").group is not None


@given(st.text() | st.text().map("https://who.int/{}".format))
def test_any_text_gets_either_a_publisher_or_a_reason(text):
    admission = POLICY.admission(text)
    assert admission.accepted != (admission.reason is not None)


@pytest.mark.parametrize("name", ["WHO", "the world health organisation", "O.M.S.", "www.who.int"])
def test_a_publisher_is_known_by_name_alias_or_domain(name):
    assert POLICY.named(name).domain == "who.int"


@pytest.mark.parametrize(
    "name", ["", "The", "Reuters Insider Blog", "Health", "YouTube", "who.int?a", "notwho.int"]
)
def test_a_name_is_never_matched_loosely(name):
    assert POLICY.named(name) is None


def test_every_bundled_entry_can_be_reached_by_each_place_and_name():
    for entry in bundled_entries():
        for place in entry.places:
            address = f"{place.host}{place.path}/wiki/a".replace("*", "a")
            assert publisher(address) == entry.publisher, address
        for name in (entry.publisher.name, *entry.aliases):
            assert POLICY.named(name) == entry.publisher, name


def test_the_bundled_list_is_broad_and_its_groups_exist():
    everyone = POLICY.all()
    assert len(everyone) >= 700
    assert min(Counter(found.tier for found in everyone).values()) >= 100
    assert sum(found.domain.endswith(".fr") for found in everyone) >= 100
    assert {found.group for found in everyone} <= {f.name for f in everyone if f.group == f.name}


@needs_data
def test_no_site_rated_unreliable_is_approved_but_wikipedia_as_context():
    with (DATA / "publishers/wikipedia-reliability-2026.csv").open(encoding="utf-8") as file:
        poor = {row["domain"] for row in csv.DictReader(file) if row["status"] not in ("gr", "nc")}
    assert len(poor) > 50
    assert {domain for domain in poor if publisher(f"{domain}/wiki/a")} == {"wikipedia.org"}


@needs_data
def test_no_forum_social_or_video_page_in_the_public_library_is_accepted():
    lines = (DATA / "eval/library/pages.jsonl").read_text(encoding="utf-8").strip().split("\n")
    posts = re.compile(r"quora|reddit|stack(ex|over)|fandom|youtube|linkedin|medium\.com|/forum")
    urls = [url for line in lines if posts.search(url := json.loads(line)["url"])]
    assert len(urls) > 50
    assert not [url for url in urls if POLICY.admission(url).accepted]


def test_an_operator_adds_a_publisher_under_the_same_rules(load):
    policy = load(WATER + 'aliases = ["WO"]')
    assert publisher("data.water.example/a", policy) == policy.named("WO") in policy.all()
    assert policy.admission("https://water.example/forum/a").reason == "user_content"
    assert POLICY.fingerprint == Publishers.load().fingerprint != policy.fingerprint


def test_an_operator_has_the_last_word_on_a_domain(load):
    policy = load(WATER.replace("water.example", "time.com").replace("= 1", "= 3"))
    assert publisher("time.com/a", policy).tier == policy.named("Time Magazine").tier == 3


@pytest.mark.parametrize(
    ("domain", "accepted"),
    [("water.substack.com", True), ("substack.com", False), ("music.youtube.com", False)],
)
def test_one_site_on_a_platform_can_be_approved_but_no_platform_or_video(load, domain, accepted):
    assert bool(publisher(f"{domain}/a", load(WATER.replace("water.example", domain)))) == accepted


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_people_write_it(load, encoding):
    text = '[publisher]\r\ndomain = "https://WWW.Eau.example/"\r\nname = " Régie "\r\ntier =\xa0"2"'
    found = publisher("eau.example/a", load(text, encoding))
    assert (found.domain, found.name, found.tier) == ("eau.example", "Régie", 2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("tier = 1", "tier = 4", r"publisher 2 \(water.example\): tier must be 1, 2 or 3"),
        ("tier = 1", "tier = true", "tier must be 1, 2 or 3"),
        ("tier = 1", "", "tier is missing"),
        ("tier", "teir", "'teir' is not a known key"),
        ("Water Office", " ", "name is empty"),
        ("water.example", "water example", "domain must be"),
        ("water.example", "co.uk", "many sites share"),
        ('Office"', "Office", "not valid TOML.*line 7"),
        ("[[publisher]]", "[[publishers]]", "'publishers' is not known"),
    ],
)
def test_a_broken_file_gets_one_line_naming_file_entry_and_cause(load, old, new, cause):
    with pytest.raises(BadInput, match=f"publishers.toml.*{cause}"):
        load(WATER + WATER.replace(old, new))
