"""Fictional sources and passages, with just enough filled in for the method."""

from datetime import UTC, datetime
from itertools import count

from claimline.method.report.passage import Passage
from claimline.method.report.report import EngineInfo, Report, Video
from claimline.method.report.source import Receipt, Search, Source, Trail, Votes

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)
_numbers = count(1)


def source(stance="supports", tier=2, *, net=0, **fields):
    """Independent of every other unless `fields` say otherwise."""
    n = next(_numbers)
    url = f"https://paper{n}.example/article"
    receipt = Receipt(quote=f"Sentence {n}.", retrieved_at=NOW, sha256="0" * 64, link=url)
    defaults = {
        "id": f"s{n}",
        "state": "verified",
        "url": url,
        "work": url,
        "voice": f"paper{n}.example",
        "title": f"Article {n}",
        "publisher": f"Paper {n}",
        "receipt": receipt,
        "votes": Votes(up=max(net, 0), down=max(-net, 0)),
    }
    return Source(stance=stance, tier=tier, **defaults | fields)


def proposed(stance="supports", tier=2):
    return source(stance, tier, state="proposed", receipt=None)


def searched(scope="web", outcome="ok"):
    return Trail(searches=(Search(provider=scope, scope=scope, query="q", outcome=outcome),))


def passage(*sources, **fields):
    n = next(_numbers)
    defaults = {
        "id": f"p{n}",
        "start": 0,
        "end": 10,
        "kind": "fact",
        "claim": f"Claim {n}.",
        "check": "done",
        "trail": searched(),
    }
    return Passage(sources=sources, **defaults | fields)


def outline(*passages, duration=600, **fields):
    defaults = {"engine": EngineInfo(name="test", model="test"), "analysed_at": NOW}
    return Report(video=Video(id="v", duration=duration), passages=passages, **defaults | fields)
