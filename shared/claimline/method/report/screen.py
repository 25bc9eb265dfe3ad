"""Words that were read in a video's picture, and when they were there."""

from operator import not_

from pydantic import Field

from claimline.method.model import Model


class Stay(Model):
    """How long some words stay on the screen."""

    start: float
    end: float
    time: float
    """That of the frame in which they were read."""
    frame: str | None = Field(default=None, exclude_if=not_)
    """The SHA-256 of that frame, which `observed.frames` lists too."""


class ScreenText(Model):
    text: str
    stay: Stay
    doubtful: tuple[str, ...] = Field(default=(), exclude_if=not_)
    """The words of `text` that may be misread."""
