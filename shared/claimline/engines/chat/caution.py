"""For a model that nobody vouches for: what it says stands only if the words themselves show it.

A weak model quotes a real sentence and then guesses the stance, which a receipt cannot catch. It
also pins a claim on words that do not make it, and stops long before the end of its transcript.
"""

from collections.abc import Callable, Iterable

from claimline.errors import BadReply
from claimline.figures.differences import bears_out, differs
from claimline.language.stems import WORD, keywords
from claimline.method.messages import message
from claimline.method.report.passage import Statement
from claimline.ports.engine import Finding, JudgeRequest, Window, WindowResult

_SHARE_OF_THE_CLAIM = 0.75
# A claim adds the names that its words left out.
_SHARE_SPOKEN = 0.5
_FEW_SEGMENTS = 5
_BY_RULES = message(
    "model.by_rules",
    "The model missed most of what was claimed, so the local engine's rules found the "
    "claims and signals, and harm was not assessed.",
)


def cut_with_caution(
    reply: Callable[[], WindowResult], window: Window, by_rules: Callable[[], WindowResult] | None
) -> WindowResult:
    """Check the passages that an untrusted model found in a window, and use the local rules'
    instead if they are poor.

    It is poor if it has nothing usable, or under half of the claims that the rules find. One that
    stops early counts as cut off, so the next call takes up the rest.
    """
    segments = window.transcript.segments if window.transcript else ()
    ruled = by_rules() if by_rules and len(segments) > _FEW_SEGMENTS else None
    try:
        cut = reply()
    except BadReply:
        if ruled is None:
            raise
        return _noted(ruled)
    statements = tuple(spoken_only(each, window) for each in cut.statements)
    reached = max(each.end for each in statements)
    if ruled:
        covered = [each for each in ruled.statements if each.start < reached or not cut.cut_off]
        if 2 * _claims(statements) < _claims(covered):
            return _noted(ruled)
    early = bool(segments) and segments[-1].start >= reached
    return cut.but(statements=statements, cut_off=cut.cut_off or early)


def _claims(statements: Iterable[Statement]) -> int:
    return sum(bool(each.claim) for each in statements)


def _noted(cut: WindowResult) -> WindowResult:
    return cut.but(notes=(*cut.notes, _BY_RULES))


def spoken_only(statement: Statement, window: Window) -> Statement:
    """Strip a statement of its claim if the words that it quotes do not make that claim."""
    claim, quote = statement.claim or "", statement.quote
    claimed = keywords(claim)
    shared = len(claimed & keywords(quote)) >= _SHARE_SPOKEN * len(claimed)
    if shared and (statement.rebuttal or not differs(claim, quote, window.video.language)):
        return statement
    return Statement(start=statement.start, end=statement.end, quote=quote, kind="none")


def with_caution(findings: tuple[Finding, ...], case: JudgeRequest) -> tuple[Finding, ...]:
    titles = {document.number: document.title for document in case.exhibits}
    return tuple(
        each
        if is_shown(each, case.claim, titles.get(each.number, ""), case.language)
        else each.but(stance=None)
        for each in findings
    )


def is_shown(finding: Finding, claim: str, title: str, language: str | None) -> bool:
    quoted = " ".join((finding.quote, *finding.also))
    claimed, stated = keywords(claim), keywords(f"{title} {quoted}")
    names = keywords(" ".join(word for word in WORD.findall(claim)[1:] if word[0].isupper()))
    about = {word for word in claimed if not word[0].isdigit()}
    if not names <= stated or len(about & stated) < _SHARE_OF_THE_CLAIM * len(about):
        return False
    opposed = differs(claim, quoted, language)
    if finding.stance == "supports":
        return not opposed and bears_out(quoted, claim, language)
    return opposed or finding.stance != "contradicts"
