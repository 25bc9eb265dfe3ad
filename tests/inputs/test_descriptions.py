import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.inputs.descriptions import chapters, listed_links
from tests.support.public_data import DATA, needs_data

THREE = [(0, "Start"), (70, "Rivers"), (245, "Dams")]


def listed(description, duration=None):
    return [(chapter.start, chapter.title) for chapter in chapters(description, duration)]


def links(description):
    return [(link.url, link.label, link.start) for link in listed_links(description)]


def real(name):
    return [json.loads(line) for line in (DATA / "descriptions" / name).read_bytes().splitlines()]


@pytest.mark.parametrize(
    "description",
    [
        "Start 0:00\nRivers 1:10\nDams 4:05",
        "00:00 - Start\r\n\r\n01:10 – Rivers\r\n\r\n0:04:05: Dams",
        "- [0:00] Start\n- [1:10] Rivers\n- [4:05] Dams",
        "1. 0:00-1:10 Start\n2. 1:10 - 4:05 Rivers\n3. 4:05-9:00 Dams",
        "Start (0:00) | Rivers (1:10) | Dams (4:05)",
        "Chapters: 0:00 Start, 1:10 Rivers, 4:05 Dams",
        "0:00 Start 1:10 Rivers 4:05 Dams",
        "0:00\nStart\n1:10\nRivers\n4:05\nDams",
        "Live at 9:30 pm\n0:00 Start\n1:10 Rivers\n4:05 Dams\n\nCorrections:\n5:00 I meant metres",
        "0:00 Start\n1:10 Rivers\n4:05 Dams\n\n2:00 I meant metres\nAt 6:00 the map is wrong",
    ],
)
def test_chapters_are_read_however_they_are_laid_out(description):
    assert listed(description) == THREE


def test_two_chapters_may_share_a_line_but_a_verse_is_not_a_chapter():
    assert listed("0:00 Start\n2:00 Wind / 3:30 Solar") == [
        (0, "Start"),
        (120, "Wind"),
        (210, "Solar"),
    ]
    assert listed("0:00 Start\n2:00 On John 3:16 today")[1:] == [(120, "On John 3:16 today")]


def test_chapters_past_the_end_are_left_out():
    assert listed("0:00 Start\n1:10 Rivers\n4:05 Dams", duration=200) == THREE[:2]


def test_times_in_prose_are_not_chapters():
    assert listed("At 1:10 I misspoke.\n2:00 is my favourite part\nSee you at 10:30") == []


@needs_data
def test_the_real_chapter_lists_match():
    videos = real("crash-course.jsonl")
    assert len(videos) == 39
    for video in videos:
        expected = [(each["start_time"], each["title"]) for each in video["chapters"]]
        assert listed(video["description"], video["duration_seconds"]) == expected


@needs_data
def test_real_descriptions_give_their_papers_and_no_shop_or_video():
    videos = real("3blue1brown.jsonl")
    assert all(listed(video["description"])[0][0] == 0 for video in videos)
    found = {url: label for video in videos for url, label, _ in links(video["description"])}
    assert found["https://bitcoin.org/bitcoin.pdf"] == "Original Bitcoin paper"
    unwanted = ("youtu", "patreon", "amzn", "spotify", "reddit", "twitter", "/store", "/support")
    assert not [url for url in found if any(part in url for part in unwanted)]


def test_a_link_has_the_words_and_the_time_that_go_with_it():
    assert links(
        "2:10 Lake levels: https://water.example/levels.\n"
        "4:05 The dam report\nhttps://water.example/Dam_(1936)\n\n"
        "Rainfall (www.rain.example/2020)\n\n"
        "https://snow.example/a - Snow survey"
    ) == [
        ("https://water.example/levels", "Lake levels", 130),
        ("https://water.example/Dam_(1936)", "The dam report", 245),
        ("https://www.rain.example/2020", "Rainfall", None),
        ("https://snow.example/a", "Snow survey", None),
    ]


def test_youtubes_redirect_is_unwrapped_and_a_repeat_is_listed_once():
    wrapped = "https://www.youtube.com/redirect?event=x&q=https%3A%2F%2Fwater.example%2Fa%3Fb%3D1"
    assert links(f"{wrapped}\nhttps://water.example/a?b=1") == [
        ("https://water.example/a?b=1", "", None)
    ]


@pytest.mark.parametrize(
    "line",
    [
        "https://www.patreon.com/lakes",
        "https://www.amazon.co.uk/dp/1",
        "https://shop.lakes.example/mug",
        "https://x.com/lakes",
        "https://youtu.be/Qw3_rT-9xYz",
        "https://www.youtube.com/redirect?q=javascript%3Aalert(1)",
        "Use code LAKE for 10% off: https://socks.example/lake",
        "http://[broken",
    ],
)
def test_shop_tip_jar_social_and_video_links_are_left_out(line):
    assert links(line) == []


@given(st.lists(st.sampled_from(["0:00", "1:10", "http://", "www.", "a.b", *" \n/()[]-:."])))
def test_any_description_gives_rising_chapters_and_web_addresses(pieces):
    text = "0:00 Start\n9:00 End https://water.example/a\nThanks\n" + "".join(pieces)
    starts = [start for start, _ in listed(text)]
    assert len(starts) >= 2 and starts == sorted(set(starts))
    urls = [url for url, *_ in links(text)]
    assert urls[0] == "https://water.example/a"
    assert all(url.startswith("http") for url in urls)


def test_half_a_character_is_left_out():
    description = "0:00 In\ud800tro\n1:00 End\nThe \udc00survey https://water.example/\ud800a"
    assert chapters(description)[0].title == "Intro"
    [link] = listed_links(description)
    assert (link.label, link.url) == ("The survey", "https://water.example/a")


@pytest.mark.parametrize(
    "description",
    [
        "0:00 Opening\n9:30 Costs\n4:10 History",
        "0:00 Opening\n\n9:30 Costs\n\n4:10 History",
        "Costs 9:30\nHistory 4:10\nOpening 0:00",
        "0:00 Opening | 9:30 Costs | 4:10 History",
        "Premiere 9:45\n0:00 Opening\n9:30 Costs\n4:10 History\n\n2:00 I meant metres",
    ],
)
def test_chapters_listed_out_of_order_are_put_in_time_order(description):
    assert listed(description, 900) == [(0, "Opening"), (250, "History"), (570, "Costs")]


@pytest.mark.parametrize("end", ["s41-02...", "s41-02…", "s41-02...)", ".../full", "s4... and on"])
def test_a_link_that_was_cut_short_is_left_out(end):
    whole = "https://water.example/compare/a...b"
    found = links(f"Source: https://journal.example/articles/{end}\nLevels: {whole}.")
    assert found == [(whole, "Levels", None)]
