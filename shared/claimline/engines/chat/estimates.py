"""How many tokens a call is likely to take. Used for the cost cap and `plan`, never for a bill
that the vendor has counted."""

import math

from claimline.engines.chat.model import Tokens
from claimline.method.constants import FRAMES_PER_SECOND, MINUTE

# Gemini's published rates, at low media resolution.
_AUDIO_PER_SECOND = 32
_PER_FRAME = 66

# Assumptions about an ordinary talk.
_BYTES_PER_TOKEN = 4
_TRANSCRIPT_PER_SECOND = 6
_REPLY_PER_SECOND = 10
_THINKING = 500
_INSTRUCTIONS = 2500
_CLAIMS_PER_MINUTE = 1.5
# The judge's instructions, and four documents that fill the room for their excerpts.
_JUDGE_SENT, _DOCUMENTS = 1400 + 4 * 650, 4
# Half of the documents take no side, and so have neither a quotation nor a note.
_PER_FINDING = (110 + 30) // 2


def of_text(text: str) -> int:
    # Bytes, not characters: scripts other than Latin take more tokens a character.
    return math.ceil(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)


def of_media(heard_seconds: float, seen_seconds: float) -> int:
    return round(heard_seconds * _AUDIO_PER_SECOND + seen_seconds * FRAMES_PER_SECOND * _PER_FRAME)


def of_passages(seconds: float) -> int:
    return _THINKING + round(seconds * _REPLY_PER_SECOND)


def of_findings(count: int) -> int:
    return _THINKING + count * _PER_FINDING


def of_analysis(seconds: float, window_seconds: float, *, watching: bool) -> Tokens:
    windows = max(1, math.ceil(seconds / window_seconds))
    claims = math.ceil(seconds / MINUTE * _CLAIMS_PER_MINUTE)
    sent = windows * _INSTRUCTIONS + round(seconds * _TRANSCRIPT_PER_SECOND)
    if watching:
        # Clipping a YouTube video is reported to clip its frames but not its sound.
        sent += of_media(heard_seconds=windows * seconds, seen_seconds=seconds)
    written = windows * of_passages(seconds / windows)
    return Tokens(sent + claims * _JUDGE_SENT, written + claims * of_findings(_DOCUMENTS))
