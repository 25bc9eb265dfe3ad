"""Each fact is a passage. What lies between facts is merged, and silences are divided."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from claimline.method.constants import MINUTE
from claimline.method.messages import message
from claimline.method.report.passage import Kind, Statement

MAX_PASSAGE_SECONDS = MINUTE
# A shorter pause belongs to the passage before it.
_SILENCE_SECONDS = 10.0
_SUMMARIES: dict[Kind, str] = {
    "opinion": "The speaker gives an opinion.",
    "prediction": "The speaker says what is to come.",
    "speculation": "The speaker considers what might be.",
    "personal": "The speaker talks about their own experience or plans.",
    "question": "The speaker asks a question.",
    "none": "The speaker makes no claim that this engine can pick out.",
}


def tile(statements: Sequence[Statement], start: float, end: float) -> tuple[Statement, ...]:
    """Arrange statements as passages with no gap or overlap from `start` to `end`."""
    merged = [_merged(run) for run in _runs(statements)]
    tiles: list[Statement] = []
    reached = start
    for index, statement in enumerate(merged):
        if statement.start - reached >= _SILENCE_SECONDS:
            tiles += _silence(reached, statement.start)
            reached = statement.start
        following = merged[index + 1].start if index + 1 < len(merged) else end
        until = following if following - statement.end < _SILENCE_SECONDS else statement.end
        until = max(min(until, end), reached)
        tiles.append(statement.but(start=reached, end=until))
        reached = until
    return (*tiles, *_silence(reached, end))


def _runs(statements: Sequence[Statement]) -> Iterator[list[Statement]]:
    run: list[Statement] = []
    for statement in statements:
        if run and (
            "fact" in (statement.kind, run[-1].kind)
            or statement.speaker != run[-1].speaker
            or statement.end - run[0].start > MAX_PASSAGE_SECONDS
            or statement.start - run[-1].end >= _SILENCE_SECONDS
        ):
            yield run
            run = []
        run.append(statement)
    if run:
        yield run


def _merged(run: list[Statement]) -> Statement:
    if run[0].kind == "fact":
        return run[0]
    spoken: Counter[Kind] = Counter()
    for statement in run:
        spoken[statement.kind] += len(statement.quote)
    kind = spoken.most_common(1)[0][0]
    quote = " ".join(statement.quote for statement in run)
    return run[0].but(end=run[-1].end, kind=kind, quote=quote, summary=_SUMMARIES[kind])


def _silence(start: float, end: float) -> list[Statement]:
    count = math.ceil((end - start) / MAX_PASSAGE_SECONDS)
    edges = [start + (end - start) * index / count for index in range(count)] + [end]
    summary = message("silence", "The transcript has no words here.")
    return [
        Statement(start=edges[index], end=edges[index + 1], kind="none", summary=summary)
        for index in range(count)
    ]
