"""TTML (once called DFXP), and YouTube's srv1, srv2 and srv3.

pysubs2 reads no frame or tick times, and like pycaption fails on a paragraph timed by its parent.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from claimline.errors import BadInput
from claimline.inputs.cues import (
    Broken,
    Cue,
    Skipped,
    Track,
    cue_on,
    damaged,
    ended_by_the_next,
    stated_time,
    untimed,
)
from claimline.inputs.markup import tidy, without_markup
from claimline.method.constants import HOUR
from claimline.method.messages import sentences

# A transcript may itself open with `<i>` or `<laughs>`, so a bare tag must be a known one.
_OPENING = re.compile(
    r"<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?(?:tt|transcript|timedtext|div|script|svg|rss)\b"
    r"|(?!font\b)[\w:-]+\s+[\w:-]+=|[\w:-]+>\s*<\w)",
    re.IGNORECASE,
)
_LINE = "line in the file"
_ROOT = re.compile(r"<([\w:-]{2,40})>")
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,9})|:(\d{1,3})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,18}(?:\.\d{1,18})?)(h|ms|m|s|f|t|)")


def recognises(text: str) -> bool:
    text = text.strip()
    # A draft, too, may begin with a comment.
    if text.startswith("<!--") and not text.partition("-->")[2].lstrip().startswith("<"):
        return False
    root = _ROOT.match(text)
    return bool(_OPENING.match(text[:200]) or (root and text.endswith(f"</{root[1]}>")))


def read(text: str, skipped: Skipped) -> Track:
    root = _parsed(text)
    try:
        if root.tag == "tt":
            return _ttml(root, skipped)
        if root.tag in ("transcript", "timedtext"):
            return _timed_text(root, skipped)
    except RecursionError:
        raise damaged("its XML is nested too deeply") from None
    raise BadInput("is XML or HTML, but not captions.", code="not_captions")


def _parsed(text: str) -> Element:
    """Parse XML into a tree by local names alone, because real files use prefixes that they never
    declare.
    """
    tree = TreeBuilder()
    parser = expat.ParserCreate()
    # The parser allows nothing before the declaration, but messages count the file's own lines.
    above = text.count("\n", 0, len(text) - len(text.lstrip()))
    parser.StartElementHandler = lambda tag, attributes: tree.start(
        _local(tag),
        {_local(name): value for name, value in attributes.items()}
        | {_LINE: str(above + parser.CurrentLineNumber)},
    )
    parser.EndElementHandler = lambda tag: tree.end(_local(tag))
    parser.CharacterDataHandler = tree.data
    parser.buffer_text = True
    # With no declarations, nothing can expand without bound or name a file.
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    # This lets `&nbsp;` and its like through. No DTD is ever fetched.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: tree.data(without_markup(f"&{name};") or " ")
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise damaged(f"its XML cannot be read at line {above + error.lineno}") from None
    return tree.close()


def _refuse_declaration(*_: object) -> None:
    raise BadInput("has XML declarations that captions never have.", code="not_captions")


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _pieces(element: Element) -> Iterator[str]:
    yield "\n" if element.tag == "br" else element.text or ""
    for child in element:
        if child.tag != "metadata" and child.get("ruby") != "text":
            yield from _pieces(child)
        yield child.tail or ""


def _words(element: Element) -> str:
    return tidy("".join(_pieces(element)))


def _timed_text(root: Element, skipped: Skipped) -> Track:
    cues = []
    for element in _outermost(root):
        begin, lasts, unit = ("start", "dur", 1) if "start" in element.attrib else ("t", "d", 1000)
        # The older formats carry HTML inside their XML.
        words = without_markup(_words(element)) if element.tag == "text" else _words(element)
        with skipped:
            start = stated_time(element.get(begin), _where(element)) / unit
            length = stated_time(element.get(lasts, 0), _where(element)) / unit
            cues.append(Cue(start, start + length, (words,)))
    return Track(ended_by_the_next(cues), automatic=root.find(".//s[@ac]") is not None)


def _outermost(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag in ("text", "p"):
            yield child
        else:
            yield from _outermost(child)


class _Span(NamedTuple):
    start: float
    end: float | None


class _Clock:
    """Reads times in the frame and tick rates that a TTML document declares."""

    def __init__(self, root: Element) -> None:
        try:
            above, below = map(float, root.get("frameRateMultiplier", "1 1").split())
            frame = below / above / float(root.get("frameRate", 30))
            tick = frame if "frameRate" in root.attrib else 1
            tick = 1 / float(root.attrib["tickRate"]) if "tickRate" in root.attrib else tick
        except (ValueError, ZeroDivisionError):
            raise damaged("its frame or tick rate cannot be read") from None
        self._units = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001, "f": frame, "t": tick}

    def span(self, element: Element, origin: float) -> _Span:
        begin, end, length = (self._time(element, name) for name in ("begin", "end", "dur"))
        start = origin + (begin or 0)
        if end is not None:
            return _Span(start, origin + end)
        return _Span(start, None if length is None else start + length)

    def _time(self, element: Element, attribute: str) -> float | None:
        if (value := element.get(attribute)) is None:
            return None
        seconds = None
        if offset := _OFFSET.fullmatch(value.strip()):
            seconds = float(offset[1]) * self._units[offset[2]]
        elif clock := _CLOCK.fullmatch(value.strip()):
            seconds = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + int(clock[3])
            seconds += float(f"0.{clock[4] or 0}") + int(clock[5] or 0) * self._units["f"]
        if seconds is None and element.tag in ("body", "div"):
            raise damaged(f"{attribute}={value[:40]!r}, which times many cues, cannot be read")
        return stated_time(seconds, sentences(_where(element), f"({attribute}={value[:40]!r})"))


def _where(element: Element) -> str:
    return cue_on(int(element.attrib[_LINE]))


def _ttml(root: Element, skipped: Skipped) -> Track:
    cues = list(_paragraphs(root, _Span(0, None), _Clock(root), skipped))
    # Editing programs start their time code at 01:00:00, which only this attribute gives away.
    coded = root.get("timeBase") == "smpte" and cues and HOUR <= cues[0].start < 2 * HOUR
    return Track(cues, root.get("lang"), origin=HOUR if coded else 0)


def _paragraphs(parent: Element, within: _Span, clock: _Clock, skipped: Skipped) -> Iterator[Cue]:
    children = [child for child in parent if child.tag in ("body", "div", "p")]
    origin = 0 if _counts_from_zero(children, within, clock) else within.start
    for child in children:
        with skipped:
            start, end = clock.span(child, origin)
            span = _Span(max(start, within.start), within.end if end is None else end)
            if child.tag != "p":
                yield from _paragraphs(child, span, clock, skipped)
            elif words := _words(child):
                span = _narrowed(child, span, clock)
                if span == (0, None) and "begin" not in child.attrib:
                    raise Broken(untimed(_where(child), words))
                yield Cue(span.start, span.end or span.start, (words,))
            if parent.get("timeContainer") == "seq" and span.end is not None:
                origin = span.end


def _counts_from_zero(children: list[Element], within: _Span, clock: _Clock) -> bool:
    """Return whether the children's times count from the video's start and not, as they should,
    from the parent's.

    They give themselves away by overrunning the parent.
    """
    if not within.start or within.end is None:
        return False
    spans = []
    for child in children:
        with suppress(Broken):
            spans += [clock.span(child, 0)] if "begin" in child.attrib else []
    return all(span.start >= within.start for span in spans) and any(
        within.start + (span.end or span.start) > within.end for span in spans
    )


def _narrowed(paragraph: Element, span: _Span, clock: _Clock) -> _Span:
    """Return a TTML paragraph's start and end, taken from its words if it has no times of
    its own.
    """
    timed = [clock.span(child, span.start) for child in paragraph if "begin" in child.attrib]
    if "begin" in paragraph.attrib or not timed:
        return span
    return _Span(min(each.start for each in timed), max(each.end or each.start for each in timed))
