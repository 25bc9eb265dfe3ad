"""What must be true after the faults. Each check lists what is wrong."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from bench.drill.crowd import CREDITS, Crowd
from bench.drill.stages import Stage
from claimline.hosted.accounts import accounts
from claimline.hosted.storage.records import ANALYSES, VIDEOS, Analysis
from claimline.method.constants import DAY
from claimline.method.report.report import Report
from claimline.method.report.source import Source, Votes
from claimline.tools.audit import Auditor
from tests.support.service import assert_books_balance, claim


class Reckoning:
    """Of one moment: reports are read once, through the API."""

    def __init__(self, stage: Stage, crowd: Crowd) -> None:
        self._service, self._backend = stage.service, stage.backend
        self._names, self._told = list(crowd.accounts), crowd.told

    @cached_property
    def analyses(self) -> dict[str, Analysis]:
        return dict(ANALYSES.scan(self._backend.store))

    @cached_property
    def reports(self) -> dict[str, Report]:
        """By analysis id. The export, because it has the transcript that quotes are checked in."""
        paths = {
            id: f"/v1/videos/{analysis.video.id}/export/json"
            for id, analysis in self.analyses.items()
            if analysis.status == "complete"
        }
        answers = {id: self._service.request("GET", path) for id, path in paths.items()}
        return {
            id: Report.model_validate_json(a.raise_for_status().text) for id, a in answers.items()
        }

    @cached_property
    def _sources(self) -> dict[str, Source]:
        passages = (passage for report in self.reports.values() for passage in report.passages)
        return {source.id: source for passage in passages for source in passage.sources}

    def stuck(self) -> Iterator[str]:
        yield from (f"{id} is not stored" for id in self._told.payers.keys() - self.analyses.keys())
        yield from (f"{id} is {a.status}" for id, a in self.analyses.items() if not a.ended)
        yield from (
            f"{id} is held" for id, record in VIDEOS.scan(self._backend.store) if record.running
        )
        for id, report in self.reports.items():
            if report.status != "complete":
                yield f"the report of {id} is {report.status}"
            if any(p.needs_check for p in report.passages) and self.analyses[id].due_at is None:
                yield f"{id} has unchecked passages, and no later try"

    def credits(self) -> Iterator[str]:
        """By the users' own count: one credit for each report that they were given."""
        given = (id for id, ending in self._told.endings.items() if ending["status"] == "complete")
        spent = Counter(self._told.payers[id] for id in given)
        for name in self._names:
            has, due = accounts.account(self._backend.store, name).credits, CREDITS - spent[name]
            if has != due:
                yield f"{name} has {has} credits, not {due}"
        try:
            assert_books_balance(self._backend.store)
        except AssertionError as error:
            yield f"the ledger does not balance: {error}"
        days = {analysis.created_at // DAY * DAY for analysis in self.analyses.values()}
        if reserved := sum(self._backend.spending.spend_on(day).reserved_usd for day in days):
            yield f"${reserved} is still reserved"

    def votes(self) -> Iterator[str]:
        yield from (f"source {id} is missing" for id in self._told.suggested - self._sources.keys())
        for id, cast in self._told.votes.items():
            values = Counter(cast.values())
            due = Votes(up=values[1], down=values[-1])
            if (shown := self._sources[id].votes if id in self._sources else None) != due:
                yield f"source {id} shows {shown}, not {due}"

    def audits(self) -> Iterator[str]:
        auditor = Auditor(self._backend.policy, self._backend.blobs, current=lambda _: None)
        for id, report in self.reports.items():
            for difference in auditor.audit(report).differences:
                yield f"{id}: {difference.where}: {difference.detail}"
            for passage in report.passages:
                if passage.colour not in (
                    "grey",
                    "orange" if passage.claim == claim(1) else "green",
                ):
                    yield f"{id}: {passage.claim} is {passage.colour}"
