"""What readers are told when an editor or a moderator changes a report."""

from datetime import datetime
from operator import not_

from pydantic import Field, computed_field

from claimline.method.messages import message, sentences, table
from claimline.method.model import Model, Worded

ABOUT_VOTING = ("source_locked", "source_unlocked")
UNDOINGS = ("undo", "source_restored", "source_unlocked")
UPHELD = table("upheld", {
    "appeal": "An appeal was upheld.",
    "abuse": "A report of abuse was upheld.",
    "source_disputed": "Readers disputed the source, and a moderator agreed.",
    "turned_orange": "A moderator reviewed the colour that a reader’s source gave.",
    "disagrees_with_colour": "A readers’ challenge was upheld.",
    "awaits_ruling": "A moderator accepted a reader’s source.",
})  # fmt: skip
"""What readers are told of the case behind a change, by its kind."""


class Undoing(Model):
    at: datetime
    reason: str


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
    """What to undo. Its undoing has the same."""
    undone: bool = False
    by_owner: bool = Field(default=False, exclude_if=not_)
    """The sender of an upload made the ruling, and not a moderator."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def stands(self) -> bool:
        """Return whether this correction still makes the report differ from the analysis."""
        return not self.undone and self.kind not in (*ABOUT_VOTING, *UNDOINGS)

    @property
    def wording(self) -> str:
        """Return the correction's text, prefixed with "[Since undone]" if it has been."""
        mark = message("since_undone", "[Since undone]")
        return sentences(mark, self.text) if self.undone else self.text

    def undone_by(self, undoing: Undoing, what: str) -> "Correction":
        """Make the public entry that says, in the words `what`, that this correction was undone."""
        text = sentences(what, undoing.reason)
        return self.but(
            id=undoing_id(self.id or ""), at=undoing.at, kind="undo", text=text, undone=False
        )


def undoing_id(id: str) -> str:
    return f"{id}-undone"
