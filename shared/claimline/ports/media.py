"""What can be heard and seen in a media file on this machine."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from claimline.method.model import Model, Worded
from claimline.method.report.report import Scene
from claimline.method.report.screen import ScreenText
from claimline.method.report.transcript import Transcript
from claimline.ports.budget import Budget


class MediaInfo(Model):
    duration: float
    has_audio: bool
    has_picture: bool
    """A cover image does not count."""
    mime_type: str

    @property
    def is_a_still(self) -> bool:
        return self.mime_type.startswith("image/")


class Seen(Worded):
    prose = ("unread",)

    scenes: tuple[Scene, ...] = ()
    """End to end, with no gaps. Empty for sound alone, and for a still picture."""
    screen: tuple[ScreenText, ...] | None = None
    """Its sentences, in order. None when there is no picture."""
    unread: tuple[str, ...] = ()
    """A sentence for any text that was passed over."""


class MediaLab(Protocol):
    """Reads sound and video files.

    Each call raises `BadInput` for a file that cannot be used, with the code `missing_file`,
    `empty_file`, `not_media`, `corrupt_media`, `truncated_media`, `too_large` or `too_long`.
    """

    def probe(self, path: Path) -> MediaInfo:
        """Return a file's length and streams.

        It is read to its end without decoding, so that a cut is found early.
        """

    def transcribe(
        self,
        path: Path,
        budget: Budget,
        progress: Callable[[float], None] | None = None,
        language: str | None = None,
    ) -> Transcript:
        """Turn a file's speech into a transcript.

        `progress` is given the share done, from 0 to 1. With no `language`, it is detected.

        Raises `BadInput` with the code `no_audio`, `silent_media` or `no_speech` when there are no
        words to hear.
        """

    def look(
        self, path: Path, budget: Budget, progress: Callable[[float], None] | None = None
    ) -> Seen:
        """Find the scenes and read the screen, in one pass. `progress` is as for `transcribe`."""

    def frames(self, path: Path, times: Sequence[float]) -> list[bytes]:
        """Return a small JPEG for each time, in the order given, or nothing if there is
        no picture.
        """
