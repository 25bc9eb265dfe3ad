import pytest

from claimline.errors import BadInput
from claimline.inputs.links import is_youtube, parse_link


@pytest.mark.parametrize("video", ["Qw3_rT-9xYz", "-bC4dEf6GhI", "__aB3dEfG__"])
@pytest.mark.parametrize(
    "form",
    [
        "https://www.youtube.com/watch?v={}",
        "http://m.youtube.com/watch?app=desktop&v={}&list=PL1&index=2",
        "HTTPS://Music.YouTube.com/watch/?feature=share&amp;v={}",
        "youtube.com/live/{}",
        "youtube.com/shorts/{}/",
        "https://youtu.be/{}?si=k2",
        "youtu.be/{}&feature=share",
        "//www.youtube-nocookie.com/embed/{}?rel=0",
        "youtube.com/v/{}",
        "youtube.com/e/{}",
        " <https://youtu.be/{}>\n",
        "https://youtu.be/{}.",
        "youtube.com/attribution_link?a=1&u=%2Fwatch%3Fv%3D{}%26feature%3Dshare",
    ],
)
def test_every_form_of_link_gives_one_address(form, video):
    link = parse_link(form.format(video))
    assert (link.id, link.start) == (video, None)
    assert link.url == f"https://www.youtube.com/watch?v={video}"


@pytest.mark.parametrize(
    ("ending", "start"),
    [
        ("?si=k2&t=75", 75),
        ("?t=75s", 75),
        ("#t=1m15s", 75),
        ("?start=75", 75),
        ("?t=1:15", 75),
        ("?t=1h2m", 3720),
        ("?t=0", 0),
        ("?t=soon", None),
        ("?t=-5", None),
    ],
)
def test_the_start_is_read_in_each_spelling(ending, start):
    assert parse_link(f"https://youtu.be/-bC4dEf6GhI{ending}").start == start


@pytest.mark.parametrize(
    ("link", "named"),
    [
        ("youtube.com/live", "live page"),
        ("youtube.com/@lakes/live", "live page"),
        ("youtube.com/playlist?list=PL1", "playlist"),
        ("youtube.com/embed/videoseries?list=PL1", "playlist"),
        ("youtube.com/embed/live_stream?channel=UC1", "live stream"),
        ("youtube.com/@lakes", "channel"),
        ("youtube.com/c/Qw3_rT-9xYz", "channel"),
        ("youtu.be/", "not a video"),
        ("youtu.be/Qw3_rT-9xY", "11 characters"),
        ("youtube.com/watch?v=Qw3_rT-9xYzz", "11 characters"),
    ],
)
def test_a_youtube_page_that_is_not_one_video_says_what_it_is(link, named):
    assert is_youtube(link)
    with pytest.raises(BadInput, match=named):
        parse_link(link)


@pytest.mark.parametrize(
    "text",
    [
        "https://youtube.com.video.example/watch?v=Qw3_rT-9xYz",
        "https://youtube.com@video.example/watch?v=Qw3_rT-9xYz",
        "https://video.example\\.youtube.com/watch?v=Qw3_rT-9xYz",
        "https://video.example/youtu.be/Qw3_rT-9xYz",
        "ftp://youtu.be/Qw3_rT-9xYz",
        "http://[broken",
        "talk.srt",
        "",
    ],
)
def test_look_alikes_are_not_youtube(text):
    assert not is_youtube(text)
    with pytest.raises(BadInput, match="not a YouTube link"):
        parse_link(text)
