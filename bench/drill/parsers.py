"""Our own parsers: what each must hold to on any input, and samples to mutate from."""

import json
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import urlsplit

from claimline.engines.chat import replies
from claimline.engines.chat.calling import Answer
from claimline.errors import BadInput, BadReply
from claimline.inputs.captions import read_captions
from claimline.inputs.descriptions import chapters, listed_links
from claimline.inputs.links import is_youtube, parse_link
from claimline.method.claims.anchor import Finder
from claimline.method.claims.timeline import place, place_signal, tile
from claimline.method.constants import MAX_VIDEO_SECONDS
from claimline.method.model import Model
from claimline.method.report.transcript import Segment, Transcript
from claimline.ports.engine import JudgeRequest, NumberedDocument
from tests.support.public_data import DATA
from tests.support.samples.captions import FORMATS
from tests.support.vendors import gemini

_SAMPLE_BYTES = 1500
_SAID = "The Aldmere dam is 90 metres tall."
_TRANSCRIPT = Transcript(segments=(Segment(start=1, end=4, text=_SAID),))
_CASE = JudgeRequest(
    claim=_SAID, exhibits=(NumberedDocument(number=1, publisher="", title="", excerpts=(_SAID,)),)
)


class Parser(NamedTuple):
    check: Callable[[bytes], None]
    """Raises for any fault: a refusal of the input is not one."""
    samples: list[bytes]


def _storable(*records: Model) -> None:
    for record in records:
        assert type(record).model_validate_json(record.model_dump_json()) == record, record


def _one_line(error: Exception) -> None:
    assert len(str(error).splitlines()) == 1 and len(str(error).encode()) < 1000, str(error)


def _text(data: bytes) -> str:
    """With any half characters that it spells, as a JSON request or a command line can hold."""
    with suppress(UnicodeError):
        return data.decode(errors="surrogatepass")
    return data.decode(errors="replace")


def _captions(data: bytes) -> None:
    try:
        transcript = read_captions(data)
    except BadInput as error:
        _one_line(error)
        return
    _storable(transcript)
    for segment in transcript.segments:
        assert 0 <= segment.start <= segment.end <= MAX_VIDEO_SECONDS, segment
        assert segment.text and segment.text == " ".join(segment.text.split()), segment
    assert all(a.start <= b.start for a, b in pairwise(transcript.segments)), transcript


def _link(data: bytes) -> None:
    text = _text(data)
    at_youtube = is_youtube(text)
    try:
        link = parse_link(text)
    except BadInput as error:
        _one_line(error)
        return
    assert at_youtube and parse_link(link.url).id == link.id and (link.start or 0) >= 0, link


def _description(data: bytes) -> None:
    text = _text(data)
    found, links = chapters(text, 600), listed_links(text)
    _storable(*found, *links)
    assert all(0 <= chapter.start < 600 and chapter.title for chapter in found), found
    assert all(a.start < b.start for a, b in pairwise(found)), found
    for link in links:
        assert urlsplit(link.url).scheme in ("http", "https") and not is_youtube(link.url), link


def _reply(data: bytes) -> None:
    answer = Answer(parts=[_text(data)], hit_limit=len(data) % 2 == 1)
    with suppress(BadReply):
        _storable(*replies.claims(answer))
    with suppress(BadReply):
        _storable(*replies.findings(answer, _CASE))
    try:
        cut = replies.cut(answer, with_scenes=True)
    except BadReply:
        return
    _storable(cut)
    finder = Finder(_TRANSCRIPT)
    for watched in (True, False):
        placed = filter(None, (place(each, finder, 60, watched=watched) for each in cut.statements))
        passages = tile((passage for passage, _ in placed), "video", 60)
        signals = (place_signal(each, finder, 60, watched=watched) for each in cut.signals)
        _storable(*passages, *filter(None, signals))
        assert all(0 <= passage.start <= passage.end <= 60 for passage in passages), passages


def _samples(own: list[str], *public: str) -> list[bytes]:
    paths = (path for pattern in public for path in sorted(DATA.glob(pattern)) if path.is_file())
    return [text.encode() for text in own] + [path.read_bytes()[:_SAMPLE_BYTES] for path in paths]


def _real_descriptions() -> list[str]:
    paths = sorted(DATA.glob("descriptions/*.jsonl"))
    return [
        json.loads(line)["description"] for path in paths for line in path.read_bytes().splitlines()
    ]


_LINKS = [
    "https://www.youtube.com/watch?v=Qw3_rT-9xYz&t=1h2m3s#t=4:05",
    "<youtu.be/Qw3_rT-9xYz?t=90>",
    "https://user@m.youtube.com:443/shorts/Qw3_rT-9xYz?list=PL1&start=3",
    "youtube.com/attribution_link?u=%2Fwatch%3Fv%3DQw3_rT-9xYz",
    "//[youtube.com]/@channel/live",
]
_DESCRIPTION = (
    "Chapters:\n0:00 Intro\n[1:05] - The dam | 2:10 The lake\nThe end (4:00)\n\nSources\n"
    "1:05 The survey (https://water.example/a_(b)), www.news.example/c.\n"
    "https://www.youtube.com/redirect?q=https%3A%2F%2Fwater.example%2Fd\nhttp://[::1]:80/x"
)
_PASSAGE = gemini.passage(
    0,
    30,
    _SAID,
    harm={"kind": "physical", "severity": "low"},
    proposals=[gemini.proposal("Water Office", "Dams", url="https://water.example")],
    signals=[gemini.signal("framing", 2, "90 metres tall")],
)
_REPLIES = [
    gemini.cut(
        [_PASSAGE, gemini.passage(30, 60)], duration=60, scenes=[gemini.scene(0, 9, "A dam")]
    ),
    [_PASSAGE | {"start": 0, "end": 30.5}],
    {"claims": [_PASSAGE]},
    {"findings": [gemini.finding(1, quote=_SAID), gemini.finding(2, None)]},
]

PARSERS = {
    "captions": Parser(
        _captions, _samples([*FORMATS.values()], "captions/*/*", "descriptions/*.transcript.txt")
    ),
    "links": Parser(_link, _samples(_LINKS)),
    "descriptions": Parser(_description, _samples([_DESCRIPTION, *_real_descriptions()])),
    "replies": Parser(
        _reply,
        _samples([*map(json.dumps, _REPLIES), '<think>[{</think>```json\n{"claims": []}```']),
    ),
}

# Bytes that no sample has, and that a mutation is unlikely to hit on.
TOKENS = [
    token.encode(errors="surrogatepass")
    for token in (
        *("\ud800", "\\ud800", "&#xD800;", "\\u0000", "\u2028", "\x85", "\ufeff", "\u0301"),
        *("٣", "²", "İ", "ſ", "℀", "：", "😀", "%00", "%ED%A0%80", "[", "]", "{", "}", "\\", "@"),
        *("NaN", "Infinity", "1e999", "-1", "null", "true", "9" * 400, "99:59:59", "-->"),
        *('<?xml version="1.0" encoding="x"?>', "<![CDATA[", ' tickRate="0"', ' frameRate="inf"'),
    )
]
