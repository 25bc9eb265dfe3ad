"""Small real calls that settle what Gemini's documents leave open. Each raises if it fails."""

import tempfile
import wave
from contextlib import closing
from pathlib import Path

from claimline.engines.chat import asks
from claimline.engines.chat.calling import call
from claimline.engines.chat.engine import ChatEngine
from claimline.engines.chat.model import Tokens
from claimline.engines.gemini.model import GeminiModel
from claimline.errors import BadReply, OutOfTime
from claimline.method.constants import VERIFY_PASS_SECONDS
from claimline.method.report.report import Video
from claimline.ports.budget import Budget
from claimline.ports.engine import Media, Window

TOKENS = Tokens(sent=16_000, written=8_000)
"""A generous guess at all of them together."""

_SHORT_SECONDS = 6
_SOUND_TOKENS_A_SECOND = 25


def clip_times(model: GeminiModel, video: Video) -> str:
    start = (video.duration or 0) // 2
    cut = ChatEngine(model, 0).cut(_watching(video, start), Budget(VERIFY_PASS_SECONDS))
    relative = min(each.start for each in cut.statements) < start / 2
    return f"From the {'clip' if relative else 'video'}'s start. Either is accepted."


def clip_billing(model: GeminiModel, video: Video) -> str:
    length = video.duration or 0
    whole, clip = (_sent(model, _watching(video, start)) for start in (0, length - 2))
    only_the_clip = whole - clip >= _SOUND_TOKENS_A_SECOND * (length - 2)
    answer = "No, so `plan` overestimates" if only_the_clip else "Yes, as `plan` assumes"
    return f"{answer}: {clip:,} tokens for two seconds, {whole:,} for all {length:.0f}."


def short_deadline(model: GeminiModel, video: Video) -> str:
    try:
        call(model, asks.moment(_watching(video, 0)), Budget(_SHORT_SECONDS), 0)
    except OutOfTime:
        return "It was not refused, though it ran out of time."
    return "Yes."


def upload(model: GeminiModel, video: Video) -> str:
    """Test Gemini's Files API by sending silence that is too large to go inline, and short enough
    to cost little.
    """
    with tempfile.TemporaryDirectory(prefix="claimline-") as folder, closing(model):
        path = Path(folder, "silence.wav")
        with wave.open(str(path), "wb") as sound:
            sound.setparams((2, 2, 192_000, 0, "NONE", ""))
            sound.writeframes(bytes(15 * 4 * 192_000))
        _sent(model, _watching(video, 0).but(media=Media(path=path, mime_type="audio/wav")))
    return "Yes."


def _watching(video: Video, start: float) -> Window:
    return Window(video=video, start=start, end=video.duration, media=Media(url=video.url))


def _sent(model: GeminiModel, window: Window) -> int:
    tokens = call(model, asks.moment(window), Budget(2 * VERIFY_PASS_SECONDS), 0).tokens
    if tokens is None:
        raise BadReply("Gemini reported no token counts, so costs would be guessed.")
    return tokens.sent
