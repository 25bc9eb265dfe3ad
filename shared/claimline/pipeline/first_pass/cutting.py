"""The first pass: a video becomes passages, one window and one model call at a time."""

import math

from claimline.errors import BadReply, ClaimlineError, CutOff
from claimline.method.claims.anchor import Finder
from claimline.method.claims.safeguards import Span, objection
from claimline.method.claims.timeline import TIME_TOLERANCE, place, place_signal
from claimline.method.constants import FIRST_PASS_ATTEMPTS, MINUTE
from claimline.method.model import Worded
from claimline.method.report.passage import Passage
from claimline.method.report.report import Scene, Signal
from claimline.method.report.transcript import Transcript
from claimline.pipeline.first_pass import screen
from claimline.pipeline.first_pass.clip_times import on_the_videos_clock
from claimline.pipeline.first_pass.content import VideoContent, refuse_if_too_long
from claimline.pipeline.retry import retry_rate_limited
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, Window, WindowResult

_SHORTEST_WINDOW = MINUTE
# Where a reply was cut off before it told us the video's length.
_BLIND_WINDOW = 20 * MINUTE
_SENTENCE_SEARCH = 30.0
_EARLIER_CLAIMS = 150


class FirstPassFailed(ClaimlineError):
    code = "first_pass_failed"


class FirstPass(Worded):
    """How far the first pass has got. Saved after each window, it is the checkpoint."""

    prose = ("notes",)

    done: bool = False
    attempt: int = 1
    feedback: str | None = None
    reached: float = 0.0
    window_seconds: float | None = None
    """Set once the engine's own window has proved too long."""
    duration: float | None = None
    """By the model's account, where nothing else gave it."""
    language: str | None = None
    passages: tuple[Passage, ...] = ()
    spans: tuple[Span, ...] = ()
    invalid: int = 0
    signals: tuple[Signal, ...] = ()
    scenes: tuple[Scene, ...] = ()
    notes: tuple[str, ...] = ()
    screen_reached: int | None = None
    """Once the speech is cut: how many of the sentences on the screen have been."""


def watches(content: VideoContent, engine: Engine) -> bool:
    return content.media is not None and engine.info.watches


def cut_next(content: VideoContent, so_far: FirstPass, engine: Engine, budget: Budget) -> FirstPass:
    """Have the engine divide the video's next window into passages, and return the progress so far.

    Call again until the result is `done`. Raises `FirstPassFailed` when both attempts are spent.
    After any other error from the engine, `so_far` is still good and the same call can be made
    again.
    """
    is_silent = not (content.transcript or watches(content, engine))
    if content.screen and (is_silent or so_far.screen_reached is not None):
        return _with_the_screen(content, so_far, engine, budget)
    window = _next_window(content, so_far, engine)
    try:
        cut = retry_rate_limited(lambda: engine.cut(window, budget), budget)
        progress = _with_cut(content, so_far, window, on_the_videos_clock(cut, window))
    except CutOff as error:
        return _with_smaller_windows(so_far, window, error)
    except BadReply as error:
        return _second_attempt(so_far, str(error))
    duration = content.video.duration or progress.duration or math.inf
    if progress.reached < duration:
        return progress
    wrong = objection(progress.spans, duration)
    if wrong is None and content.screen:
        if not watches(content, engine):
            return progress.but(screen_reached=0, attempt=1)
        progress = progress.but(passages=tuple(screen.marked(progress.passages, content.screen)))
    if wrong is None:
        return progress.but(done=True)
    if progress.invalid:
        wrong += f" {progress.invalid} had times outside the video or words that nobody said."
    afresh = FirstPass(attempt=progress.attempt, window_seconds=progress.window_seconds)
    return _second_attempt(afresh, wrong)


def _with_the_screen(
    content: VideoContent, so_far: FirstPass, engine: Engine, budget: Budget
) -> FirstPass:
    """Add the claims of the next sentences on the screen, for an engine that cannot see them."""
    assert content.screen
    start = so_far.screen_reached or 0
    shown = content.screen[start : start + screen.SENTENCES_A_CALL]
    window = screen.window_of(shown, content.video)
    try:
        cut = retry_rate_limited(lambda: engine.cut(window, budget), budget)
    except BadReply as error:
        return _second_attempt(so_far, str(error))
    if cut.cut_off:
        return _second_attempt(so_far, "The reply was cut off.")
    return so_far.but(
        done=start + len(shown) == len(content.screen),
        screen_reached=start + len(shown),
        language=so_far.language or cut.language,
        passages=(*so_far.passages, *screen.claims_in(cut, window, shown)),
    )


def _second_attempt(so_far: FirstPass, wrong: str) -> FirstPass:
    if so_far.attempt >= FIRST_PASS_ATTEMPTS:
        raise FirstPassFailed(f"The video could not be cut into passages in two attempts. {wrong}")
    return so_far.but(attempt=so_far.attempt + 1, feedback=wrong)


def _with_smaller_windows(so_far: FirstPass, window: Window, error: CutOff) -> FirstPass:
    if window.end is None:
        return so_far.but(window_seconds=_BLIND_WINDOW)
    length = min(window.end - window.start, so_far.window_seconds or math.inf)
    if length <= _SHORTEST_WINDOW:
        return _second_attempt(so_far, str(error))
    return so_far.but(window_seconds=max(_SHORTEST_WINDOW, length / 2))


def _next_window(content: VideoContent, so_far: FirstPass, engine: Engine) -> Window:
    start, duration = so_far.reached, content.video.duration or so_far.duration
    end: float | None = None
    if duration is not None:
        # Equal windows, so that the last is not a sliver.
        count = math.ceil((duration - start) / (so_far.window_seconds or engine.window_seconds))
        end = duration if count <= 1 else start + (duration - start) / count
    elif so_far.window_seconds is not None:
        end = start + so_far.window_seconds
    transcript = content.transcript
    if transcript is not None and end is not None:
        end = end if end == duration else _at_a_sentence_end(transcript, start, end)
        transcript = transcript.between(start, end)
    claims = list(dict.fromkeys(passage.claim for passage in so_far.passages if passage.claim))
    return Window(
        video=content.video.but(duration=duration),
        start=start,
        end=end,
        transcript=transcript,
        media=content.media if watches(content, engine) else None,
        description=content.description,
        earlier_claims=tuple(claims[-_EARLIER_CLAIMS:]),
        feedback=so_far.feedback,
    )


def _at_a_sentence_end(transcript: Transcript, start: float, end: float) -> float:
    """Move a window's end back to the end of a sentence, so that no claim is cut in two."""
    earliest = max(end - _SENTENCE_SEARCH, (start + end) / 2)
    near = [segment for segment in transcript.segments if earliest < segment.end <= end]
    whole = [segment for segment in near if segment.text.rstrip("\"'”’»)").endswith(tuple(".?!。"))]
    return (whole or near)[-1].end if near else end


def _with_cut(
    content: VideoContent, so_far: FirstPass, window: Window, cut: WindowResult
) -> FirstPass:
    duration = window.video.duration or _length_by_the_model(window, cut)
    limit = duration or math.inf
    finder = None if window.transcript is None else Finder(window.transcript)
    watched = window.media is not None
    placed = [place(statement, finder, limit, watched=watched) for statement in cut.statements]
    # A time before the window belongs to the last one.
    valid = [pair for pair in placed if pair and pair[1][1] >= window.start]
    reached = window.end or limit
    if cut.cut_off:
        reached = min(reached, max((span[1] for _, span in valid), default=0.0))
        if reached <= window.start + TIME_TOLERANCE:
            raise CutOff("The reply was cut off before its first passage.")
    signals = (place_signal(signal, finder, limit, watched=watched) for signal in cut.signals)
    scenes = (scene for scene in cut.scenes if watched and 0 <= scene.start < limit)
    return so_far.but(
        reached=limit if limit - reached <= TIME_TOLERANCE else reached,
        duration=None if content.video.duration else duration,
        language=so_far.language or cut.language,
        passages=(*so_far.passages, *(passage for passage, _ in valid)),
        spans=(*so_far.spans, *(span for _, span in valid)),
        invalid=so_far.invalid + len(placed) - len(valid),
        signals=(*so_far.signals, *filter(None, signals)),
        scenes=(*so_far.scenes, *scenes),
        notes=(*so_far.notes, *cut.notes),
    )


def _length_by_the_model(window: Window, cut: WindowResult) -> float | None:
    length = cut.duration
    if length is None and not cut.cut_off:
        last = max((statement.end for statement in cut.statements), default=0.0)
        # A window that is full to its edge says nothing about where the video ends.
        full = window.end is not None and last >= window.end - _SHORTEST_WINDOW
        length = None if full else max(last, window.start)
    if length is not None:
        if length <= 0:
            raise BadReply("The reply gave neither passages nor the video's length.")
        refuse_if_too_long(length)
    refuse_if_too_long(window.start)
    return length
