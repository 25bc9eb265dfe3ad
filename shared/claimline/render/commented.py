"""A copy of a Word draft, with a comment on each claim. Its text stays as it is."""

import io
from collections.abc import Iterator, Sequence
from itertools import accumulate

from docx.text.run import Run

from claimline.errors import BadInput
from claimline.locales import t, told
from claimline.method.passage import Passage
from claimline.method.report import Report
from claimline.method.source import Nearest, Source
from claimline.render import words
from claimline.render._outside import one_line, web_link
from claimline.video.captions.drafts import word


def commented(report: Report, draft: bytes, name: str) -> bytes:
    try:
        with word.opened(draft) as document:
            paragraphs = word.paragraphs_of(document)
            for passage in report.passages:
                if passage.checkable and passage.line:
                    runs = _runs_of(passage, word.runs_of(paragraphs[passage.line - 1], document))
                    text = "\n".join(map(one_line, _comment(passage)))
                    document.add_comment(runs, text, author="Claimline", initials="CL")
            document.save(copy := io.BytesIO())
    except BadInput as error:
        raise BadInput(f"{name} {error}", code=error.code) from None
    return copy.getvalue()


def _runs_of(passage: Passage, runs: Sequence[Run]) -> Sequence[Run]:
    """Those that hold its words, or else the whole paragraph's. None is split."""
    at = "".join(run.text for run in runs).find(passage.quote)
    ends = accumulate(len(run.text) for run in runs)
    inside = [
        run
        for run, end in zip(runs, ends, strict=True)
        if at >= 0 and end > at and end - len(run.text) < at + len(passage.quote)
    ]
    return inside or runs


def _comment(passage: Passage) -> Iterator[str]:
    yield words.pair(f"{words.MARKS[passage.colour]} {words.phrase(passage)}", passage.claim or "")
    yield from map(told, (passage.explanation, *passage.remarks))
    for source in passage.sources:
        if source.receipt:
            yield words.pair(t(words.STANCES[source.stance]), words.quoted(source.receipt.whole))
            yield _credit(source)
    for nearest in passage.nearest[:1]:
        yield from (t(words.NEAREST), words.quoted(nearest.quote), _credit(nearest))
    yield from (told(each.text) for each in passage.corrections)


def _credit(work: Source | Nearest) -> str:
    receipt = work.receipt if isinstance(work, Source) else work
    where = web_link(work.url) or ", ".join(words.whereabouts(receipt, None))
    return f"{words.publisher(work)}, {work.title}. {where}"
