"""From an engine's statements to passages that tile the running time."""

from collections.abc import Iterable, Sequence

from claimline.method.claims.anchor import Finder, Spoken
from claimline.method.claims.safeguards import Span
from claimline.method.claims.same_claim import shared_words
from claimline.method.constants import MAX_CLAIM_CHARS, MAX_PROPOSALS, SIGNAL_EXCERPT_CHARS
from claimline.method.ids import passage_id
from claimline.method.report.passage import Passage, Statement
from claimline.method.report.report import Signal, Video
from claimline.method.text import shorten

# A platform's length can be a second off, and models round to the second.
TIME_TOLERANCE = 1.0
# A shorter gap is a pause for breath, and joins the passage before it.
_LONGEST_PAUSE = 5.0


def place(
    statement: Statement, finder: Finder | None, duration: float, *, watched: bool
) -> tuple[Passage, Span] | None:
    """Turn an engine's statement into a passage with no id yet, and the time that it covers.

    Returns None if it is invalid.

    `watched` says that the engine had the video, and so may know things the transcript lacks.
    """
    claim = " ".join((statement.claim or "").split()) if statement.kind == "fact" else ""
    if len(claim) > MAX_CLAIM_CHARS:
        return None
    fields = dict(statement) | {
        "claim": claim or None,
        "proposals": statement.proposals[:MAX_PROPOSALS] if claim else (),
        "context": statement.context if claim else "",
        "resolved": statement.resolved if claim else (),
        "unknown_subject": statement.unknown_subject and bool(claim),
    }
    passage = Passage(**fields, id="")
    in_video = 0 <= passage.start < duration and passage.start <= passage.end
    in_video = in_video and passage.end <= duration + TIME_TOLERANCE
    spoken = _one_turn(statement, finder) if finder else None
    if spoken is None:
        if not in_video or (claim and not watched):
            return None
        quote = passage.quote if watched else ""
        return passage.but(timing="model", quote=quote), (passage.start, passage.end)
    # A model that only read has changed the speaker's words; one that listened may be right.
    if spoken.start > duration or (claim and spoken.misquoted and not watched):
        return None
    if in_video and passage.start <= spoken.start <= passage.end:
        span = passage.start, max(passage.end, spoken.end)
    else:
        span = spoken.start, max(spoken.end, spoken.start + passage.end - passage.start)
    found = passage.but(start=spoken.start, end=span[1], quote=spoken.text)
    found = found.but(speaker=spoken.speaker or passage.speaker)
    return found.but(unclear=(spoken.unclear or spoken.misquoted) and found.checkable), span


def _one_turn(statement: Statement, finder: Finder) -> Spoken | None:
    """Find a statement's quote in the transcript.

    If it spans speakers, keep the part that makes the claim, or else the first.
    """
    spoken = finder.find(statement.quote, statement.start, statement.speaker)
    if spoken is None or not spoken.turns:
        return spoken
    if not statement.claim:
        return spoken.turns[0]

    def makes_the_claim(turn: Spoken) -> tuple[bool, bool, int]:
        shared = shared_words(statement.claim or "", turn.text)
        return turn.speaker == statement.speaker, not turn.text.endswith("?"), shared

    return max(spoken.turns, key=makes_the_claim)


def place_signal(
    signal: Signal, finder: Finder | None, duration: float, *, watched: bool
) -> Signal | None:
    """Return a signal timed by the transcript, or None if its words were not said or its picture
    could not have been seen.
    """
    if signal.spoken and finder:
        spoken = finder.find(signal.excerpt, signal.start)
        if spoken is None:
            return None
        signal = signal.but(start=spoken.start, excerpt=spoken.text)
    elif not watched or not 0 <= signal.start <= duration:
        return None
    return signal.but(
        excerpt=shorten(signal.excerpt, SIGNAL_EXCERPT_CHARS),
        note=shorten(signal.note, 2 * SIGNAL_EXCERPT_CHARS),
    )


def length_changed(analysed: Video, today: Video) -> bool:
    """Return whether the video's length has changed.

    Only the platform's lengths are compared, since captions and models give rough ones.
    """
    if analysed.duration_source != "youtube_api" or not (analysed.duration and today.duration):
        return False
    return abs(analysed.duration - today.duration) > TIME_TOLERANCE


def tile(placed: Iterable[Passage], video_id: str, duration: float) -> tuple[Passage, ...]:
    """Put passages in order, fill the gaps, give ids, and point each repeat to its
    first passage.
    """
    distinct = {(passage.start, passage.claim): passage for passage in placed}
    ordered = sorted(distinct.values(), key=lambda passage: passage.start)
    firsts: dict[str, str] = {}
    passages = []
    for position, passage in enumerate(_without_gaps(ordered, duration)):
        name = passage_id(video_id, position, passage.start, passage.claim or passage.quote)
        # "It opened in 1896", said twice with no context, may be said of two things.
        is_known = passage.claim and not passage.unknown_subject
        first = firsts.setdefault(passage.claim_key, name) if is_known else name
        passages.append(passage.but(id=name, repeat_of=None if first == name else first))
    return tuple(passages)


def _without_gaps(ordered: Sequence[Passage], duration: float) -> list[Passage]:
    tiled: list[Passage] = []
    starts = sorted({passage.start for passage in ordered})
    # Two claims made in the same words share their stretch.
    next_start = dict(zip(starts, [*starts[1:], duration], strict=False))
    if not starts or starts[0] > 0:
        tiled.append(_gap(0.0, starts[0] if starts else duration))
    for position, passage in enumerate(ordered):
        limit = next_start[passage.start]
        shares_stretch = any(p.start == passage.start for p in ordered[position + 1 : position + 2])
        end = max(passage.end, passage.start + TIME_TOLERANCE)
        # Words that have left the screen do not pause: they have gone.
        if limit - end <= (0 if passage.on_screen else _LONGEST_PAUSE):
            tiled.append(passage.but(end=limit))
        else:
            tiled += [passage.but(end=end), *([] if shares_stretch else [_gap(end, limit)])]
    return tiled


def _gap(start: float, end: float) -> Passage:
    return Passage(id="", start=start, end=end, kind="none")
