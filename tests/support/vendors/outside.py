"""Every outside service on loopback, set up with one fictional video and its sources."""

from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from tests.support.vendors.gemini import FakeGemini
from tests.support.vendors.providers import Providers
from tests.support.vendors.youtube import YouTube
from tests.support.web import PUBLISHERS_TOML, Web

VIDEO_ID = "Qw3_rT-9xYz"
LINK = f"https://youtu.be/{VIDEO_ID}?si=k2"
OFFICE, NEWS = "http://water.example/dam", "http://news.example/dam"
CAPTIONS = [
    (0, 20, "Hello and welcome to the valley."),
    (20, 50, "The Alder Dam was completed in 1936."),
    (50, 80, "The reservoir supplies water to 900,000 people."),
    (80, 120, "Cheese exports reached 4,000 tonnes last year."),
]


@contextmanager
def outside(folder):
    """The video's three claims come out green, orange and grey. `env` points the product here."""
    with ExitStack() as stack:
        youtube, gemini, search, web = (
            stack.enter_context(kind()) for kind in (YouTube, FakeGemini, Providers, Web)
        )
        description = f"0:00 Hello\n0:20 The dam\n1:20 Cheese\n\nThe dam's history: {NEWS}"
        video = youtube.add(VIDEO_ID, duration=120, captions=CAPTIONS, description=description)
        facts = (CAPTIONS[1][2], "The reservoir supplies water to 310,000 people.")
        web.article(OFFICE, "Facts about the dam", *facts, date="2025-11-12")
        web.article(NEWS, "A history", "Builders completed the Alder Dam in 1936, a year early.")
        search.nominate(OFFICE, "A title that the provider got wrong")
        (folder / "publishers.toml").write_text(PUBLISHERS_TOML)
        env = youtube.env | gemini.env | search.env | web.env
        env["CLAIMLINE_PUBLISHERS_FILE"] = str(folder / "publishers.toml")
        env["CLAIMLINE_PROVIDERS"] = "perplexity"
        env["CLAIMLINE_ENGINE_RETRIES"] = "0"
        yield SimpleNamespace(
            youtube=youtube, gemini=gemini, search=search, web=web, video=video, env=env
        )
