"""A copy of a Word draft, with a comment on each claim. Its text stays as it is."""

import io
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, groupby
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.text.run import Run
from lxml.etree import XMLSyntaxError

from claimline.documents import word
from claimline.documents.blocks import Unreadable
from claimline.documents.word.package import Package
from claimline.errors import BadInput
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.source import Nearest, Source
from claimline.render import words
from claimline.render._outside import one_line, web_link
from claimline.render.locales import t, told

_MAX_ID = 2**31


def commented(report: Report, draft: bytes, name: str) -> bytes:
    claims = (each for each in report.passages if each.checkable and each.line)
    document = _opened(draft, name)
    paragraphs = word.paragraphs_of(document.element.body)
    with _commenting(document) as add_comment:
        for line, passages in groupby(claims, key=lambda passage: passage.line or 0):
            paragraph = paragraphs[line - 1]
            # An equation has no run of its own to hold a comment.
            runs = [Run(run, document) for run in word.runs_of(paragraph) or [paragraph.add_r()]]
            for passage, first, last in _anchored(passages, runs):
                add_comment(first, last, "\n".join(map(one_line, _comment(passage))))
    document.save(copy := io.BytesIO())
    return copy.getvalue()


def _opened(draft: bytes, name: str) -> Any:
    if not draft.startswith(b"PK"):
        raise BadInput(f"{name} is not a Word file, and only one can be commented.")
    try:
        regular = Package(draft).regular()
    except Unreadable as error:
        raise BadInput(f"{name} {error}", code=error.code) from None
    try:
        return docx.Document(io.BytesIO(regular))
    except (KeyError, ValueError, XMLSyntaxError):
        # Its words could be read, but it is a template, has macros, or misdescribes its parts.
        raise BadInput(f"{name} cannot take comments. Save it again as a .docx.") from None


@contextmanager
def _commenting(document: Any) -> Iterator[Callable[[Run, Run, str], None]]:
    """Yield a function that adds a comment to a Word document in constant time.

    To number one, python-docx reads all the others, so they are kept out of its sight until the
    last is made.
    """
    comments = document.comments
    holder = document.part.part_related_by(RELATIONSHIP_TYPE.COMMENTS).element
    used = {each.comment_id for each in comments}
    ids = (each for each in range(_MAX_ID) if each not in used)
    made = list(holder)
    holder[:] = []

    def add(first: Run, last: Run, text: str) -> None:
        comments.add_comment(text, author="Claimline", initials="CL")
        made.append(holder[0])
        holder.remove(made[-1])
        made[-1].id = next(ids)
        first.mark_comment_range(last, made[-1].id)

    yield add
    holder.extend(made)


def _anchored(
    passages: Iterable[Passage], runs: Sequence[Run]
) -> Iterator[tuple[Passage, Run, Run]]:
    """Yield each claim of a paragraph with the first and last Word run that its comment should
    cover.

    No run is split.
    """
    texts = [run.text for run in runs]
    text, ends, reached = "".join(texts), list(accumulate(map(len, texts))), 0
    for passage in passages:
        if (at := text.find(passage.quote, reached)) < 0 or not passage.quote:
            yield passage, runs[0], runs[-1]
        else:
            reached = at + len(passage.quote)
            yield passage, runs[bisect_right(ends, at)], runs[bisect_left(ends, reached)]


def _comment(passage: Passage) -> Iterator[str]:
    yield words.pair(f"{words.MARKS[passage.colour]} {words.phrase(passage)}", passage.claim or "")
    yield from map(told, (passage.explanation, *passage.remarks))
    for source in passage.sources:
        if source.receipt:
            yield words.pair(t(words.STANCES[source.stance]), words.quoted(source.receipt.whole))
            yield _credit(source)
    for nearest in passage.nearest[:1]:
        yield from (t(words.NEAREST), words.quoted(nearest.quote), _credit(nearest))
    yield from (told(each.wording) for each in passage.corrections)


def _credit(work: Source | Nearest) -> str:
    receipt = work.receipt if isinstance(work, Source) else work
    where = web_link(work.url) or ", ".join(words.whereabouts(receipt, None))
    return f"{words.publisher(work)}, {work.title}. {where}"
