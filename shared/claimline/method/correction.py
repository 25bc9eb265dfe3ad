"""What readers are told when an editor or a moderator changes a report."""

from datetime import datetime

from pydantic import computed_field

from claimline.method.model import Worded

ABOUT_VOTING = ("source_locked", "source_unlocked")


class Correction(Worded):
    """A moderator's public change to a report."""

    prose = ("text",)

    id: str | None = None
    at: datetime
    kind: str
    text: str
    """What was done, and the reason that was given."""
    passage_id: str | None = None
    """None if it is about the whole report, or about a passage that this analysis lacks."""
    source_id: str | None = None
    claim: str | None = None
    """What it is about: the claim, or the words spoken where there is none."""
    start: float | None = None
    ruling_id: str | None = None
    """Set on a ruling, and on its undoing."""
    undone: bool = False

    @computed_field  # type: ignore[prop-decorator]
    @property
    def stands(self) -> bool:
        """Whether the report is other than the machine left it because of this."""
        return not self.undone and self.kind not in (*ABOUT_VOTING, "undo")
