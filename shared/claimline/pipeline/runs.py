"""An analysis as far as it has got, and where it is kept between runs."""

import json
from dataclasses import dataclass

from pydantic import Field, ValidationError

from claimline.errors import NotConfigured
from claimline.method.model import Worded
from claimline.method.report.report import Report, Usage
from claimline.method.scoring.conclude import conclude
from claimline.pipeline.first_pass.content import VideoContent
from claimline.pipeline.first_pass.cutting import FirstPass, FirstPassFailed
from claimline.ports.storage import Blobs, read_blob

FORMAT = 1


class Run(Worded):
    """The saved state of one check, from which it can be resumed."""

    prose = ("stopped",)

    format: int = FORMAT
    subject: VideoContent
    first_pass: FirstPass = FirstPass()
    outline: Report | None = Field(default=None, alias="draft")
    usage: Usage = Usage()
    stopped: str | None = None
    """Why the last try ended early, if it was not an outage."""

    @property
    def final(self) -> bool:
        return self.outline is not None and not any(p.unfinished for p in self.outline.passages)

    @property
    def outlined(self) -> Report:
        """Return the outline, or raise if the first pass has not made one yet."""
        if self.outline is None:
            raise FirstPassFailed("The first pass has not finished.")
        return self.outline

    def report(self) -> Report:
        notes = (*self.outlined.notes, *filter(None, [self.stopped]))
        return conclude(self.outlined.but(status="complete", usage=self.usage, notes=notes))


@dataclass(frozen=True)
class RunStore:
    """Saves and loads one check.

    Unfinished work is kept apart from the last finished report, and cannot harm it.
    """

    blobs: Blobs
    key: str

    def load(self, *, again: bool = False) -> Run | None:
        """Return the finished run, or else the one in hand, or None.

        `again` passes over a finished one.
        """
        finished = None if again else self._read(self._finished)
        return finished or self._read(self._in_hand)

    def save(self, run: Run) -> Run:
        name = self._finished if run.final else self._in_hand
        self.blobs.write(name, [run.model_dump_json().encode()])
        if run.final:
            self.blobs.delete(self._in_hand)
        return run

    def _read(self, name: str) -> Run | None:
        """Load a stored run, or return None if it is missing or damaged, since it can be worked out
        again.
        """
        try:
            stored = json.loads(read_blob(self.blobs, name) or b"")
            if stored["format"] > FORMAT:
                raise NotConfigured("A newer Claimline stored this report. Upgrade to read it.")
            return Run.model_validate(stored)
        except (ValueError, KeyError, TypeError, ValidationError):
            return None

    @property
    def _finished(self) -> str:
        return f"checks/{self.key}.json"

    @property
    def _in_hand(self) -> str:
        return f"checks/{self.key}.unfinished.json"
