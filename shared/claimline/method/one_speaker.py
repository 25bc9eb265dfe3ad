"""A report cut down to what one person says."""

from claimline.errors import BadInput
from claimline.method.conclude import conclude
from claimline.method.messages import message
from claimline.method.report import Report


def spoken_by(report: Report, speaker: str) -> Report:
    """Its figures are then that person's, and its closing note says so."""
    names = [each.name for each in report.speakers]
    name = next((each for each in names if each.casefold() == speaker.strip().casefold()), None)
    if name is None and names:
        why = message("no_such_speaker", "The speakers in this report are {names}.", names=names)
        raise BadInput(why, code="no_such_speaker")
    if name is None:
        raise BadInput(message("no_speakers", "This report names no speaker."))
    theirs = [passage for passage in report.passages if passage.speaker == name]
    # A repeat of someone else's claim holds its result, and becomes the first.
    firsts: dict[str, str] = {}
    for at, passage in enumerate(theirs):
        first = firsts.setdefault(passage.repeat_of or passage.id, passage.id)
        theirs[at] = passage.but(repeat_of=None if first == passage.id else first)
    ids = {passage.id for passage in theirs}
    note = message("one_speaker", "This shows and counts only what {name} says.", name=name)
    return conclude(
        report.but(
            passages=tuple(theirs),
            signals=tuple(
                s for s in report.signals if any(p.start <= s.start < p.end for p in theirs)
            ),
            corrections=tuple(each for each in report.corrections if each.passage_id in ids),
            unplaced_sources=(),
            rulings=(),
            before_rulings=(),
            notes=(*report.notes, note),
        )
    )
