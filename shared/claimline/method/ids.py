"""Names that are the same wherever and whenever they are computed."""

import hashlib
import json

from claimline.language.text import normalise


def sha256(data: str | bytes) -> str:
    raw = data.encode(errors="replace") if isinstance(data, str) else data
    return hashlib.sha256(raw).hexdigest()


def digest(*parts: str | int | float | None) -> str:
    return sha256(json.dumps(parts))


def as_written(claim: str, context: str = "") -> str:
    """Normalise a claim and its context for use in stored ids.

    Unlike `claims.claim_key`, this must never change.
    """
    words = normalise(claim).casefold().rstrip(".! ")
    return f"{words}\n{normalise(context).casefold()}" if context else words


def passage_id(video_id: str, position: int, start: float, words: str) -> str:
    """Compute a passage's id.

    It differs between two cuts, so that an old id never names another claim in a new one.
    """
    return "p" + digest(video_id, position, start, words)[:11]


def source_id(video_id: str, claim: str, work: str, context: str = "") -> str:
    """Compute a source's id.

    A work cited for two claims is two sources, each with its own votes.
    """
    return "s" + digest(video_id, as_written(claim, context), work)[:23]
