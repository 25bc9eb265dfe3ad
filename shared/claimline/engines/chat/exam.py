"""Whether a model's word can be taken: a short fixed exam, sat once, whose result is kept."""

import json
import logging
import threading
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from claimline.errors import BadReply
from claimline.evidence.receipts import find_quotation
from claimline.method.ids import digest
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding, JudgeRequest, NumberedDocument
from claimline.ports.storage import Blobs, read_blob

log = logging.getLogger(__name__)

Judge = Callable[[JudgeRequest, Budget], tuple[Finding, ...]]

_SECONDS_A_CLAIM = 180
# A miss costs a user a colour, and a wrong side gives a false one. So only misses are forgiven.
_MOST_MISSED = 1


class Exam:
    """A short test of whether a chat model's stances can be trusted.

    `candidate` names the model and its server.
    """

    def __init__(self, candidate: str, blobs: Callable[[], Blobs] | None) -> None:
        self._key = f"exams/{digest(candidate, _paper())}.json"
        self._blobs = blobs
        self._passed: bool | None = None
        self._sitting = threading.Lock()

    @property
    def result(self) -> bool | None:
        """Return whether the model passed, or None if it has not sat the exam. Calls no model."""
        if self._passed is None and self._blobs:
            kept = read_blob(self._blobs(), self._key)
            self._passed = {_record(each): each for each in (True, False)}.get(kept or b"")
        return self._passed

    def passed(self, judge: Judge, budget: Budget) -> bool:
        """Return whether the model passed, first giving it the exam if no result is stored.

        An outage decides nothing.
        """
        with budget.paused(), self._sitting:
            if self.result is None:
                log.info("This model is new here, so it first sits a short exam.")
                self._passed = _sit(judge, budget)
                if self._blobs:
                    self._blobs().write(self._key, [_record(self._passed)])
        return bool(self._passed)


def questions() -> list[tuple[JudgeRequest, list[str]]]:
    """Return the exam's requests to the judge, each with the right stance for each of its
    documents.
    """
    return [
        (_case(each), [document["right"] for document in each["documents"]])
        for each in tomllib.loads(_paper())["claims"]
    ]


def _sit(judge: Judge, budget: Budget) -> bool:
    missed = 0
    for case, answers in questions():
        try:
            findings = judge(case, Budget(_SECONDS_A_CLAIM, budget.meter))
        except BadReply as error:
            # That is a fault of the server's set-up, which its owner can mend.
            if error.code == "context_too_small":
                raise
            return False
        for document, right in zip(case.exhibits, answers, strict=True):
            taken = [f for f in findings if f.number == document.number and f.stance]
            if any(each.stance not in (right, "qualifies") for each in taken):
                return False
            is_shown = any(f.stance == right and _is_quoted(f, document) for f in taken)
            missed += bool(taken) if right == "none" else not is_shown
        if missed > _MOST_MISSED:
            return False
    return True


def _is_quoted(finding: Finding, document: NumberedDocument) -> bool:
    quotes = (finding.quote, *finding.also)
    return not finding.excluded and all(find_quotation(document.text, each) for each in quotes)


def _case(question: dict[str, Any]) -> JudgeRequest:
    documents = (
        NumberedDocument(
            number=number,
            publisher="The Valley Post",
            title=each["title"],
            excerpts=(each["text"],),
            text=each["text"],
        )
        for number, each in enumerate(question["documents"], start=1)
    )
    return JudgeRequest(claim=question["claim"], exhibits=tuple(documents))


def _record(passed: bool) -> bytes:
    return json.dumps({"format": 1, "passed": passed}).encode()


@cache
def _paper() -> str:
    return (files(__package__) / "exam.toml").read_text("utf-8")
