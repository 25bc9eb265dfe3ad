"""What a video platform tells us. Videos themselves are never downloaded from it."""

from typing import Literal, Protocol

from claimline.method.model import Model
from claimline.method.report.report import Video
from claimline.method.report.transcript import Transcript
from claimline.ports.budget import Budget


class Listing(Model):
    video: Video
    description: str = ""
    unlisted: bool = False
    """Its owner shares it by link alone, so no public list may name it."""


class Catalogue(Protocol):
    def listing(self, youtube_id: str, budget: Budget) -> Listing:
        """Look up a video's title, length and other details.

        Raises `BadInput` for a video that is private, removed, live or too long, and `Unavailable`
        or `NotConfigured` when the platform will not say.
        """


class Collection(Model):
    """A playlist or a channel."""

    kind: Literal["playlist", "id", "forHandle", "forUsername"]
    """All but the first are ways to name a channel."""
    name: str


class Playlists(Protocol):
    def videos(self, collection: Collection, budget: Budget) -> list[str]:
        """List the ids of the videos in a playlist or channel.

        Raises `BadInput` for one that is private, missing, empty or too long.
        """


class CaptionSource(Protocol):
    def captions(self, youtube_id: str, language: str | None, budget: Budget) -> Transcript | None:
        """Fetch a video's captions, or return None if it has none.

        Raises `Unavailable` when the platform blocks us.
        """
