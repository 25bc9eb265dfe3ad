"""The seam between the shared engine and a vendor: ask a model, and get its reply in pieces."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import SecretStr

from claimline.method.report.report import EngineInfo, Usage
from claimline.ports.budget import Budget
from claimline.ports.engine import Media

CONTENT_BLOCKED = "content_blocked"
"""The code of a refusal that is about one request's content, not about the account."""

_MAX_QUOTED_CHARS = 240


@dataclass(frozen=True)
class Tokens:
    sent: int = 0
    written: int = 0
    """Thinking included, which is billed at the same price."""


@dataclass(frozen=True)
class Price:
    """A model's price, in dollars per million tokens sent and written."""

    sent: float
    written: float

    def of(self, tokens: Tokens) -> float:
        return (tokens.sent * self.sent + tokens.written * self.written) / 1_000_000

    def usage(self, tokens: Tokens) -> Usage:
        return Usage(model_calls=1, tokens=tokens.sent + tokens.written, cost_usd=self.of(tokens))


@dataclass(frozen=True)
class Clip:
    """The part of a video or sound file that a model is given.

    With no `start` or `end`, it is the whole.
    """

    media: Media
    start: float | None = None
    end: float | None = None

    @property
    def has_picture(self) -> bool:
        return self.media.mime_type.startswith("video/")


@dataclass(frozen=True)
class Ask:
    instructions: str
    """Ours alone: nothing from a video, a page or a user is ever in here."""
    material: str
    schema: dict[str, Any]
    expected: Tokens
    clip: Clip | None = None


@dataclass(frozen=True)
class Piece:
    text: str = ""
    tokens: Tokens | None = None
    """The count so far for the whole call."""
    hit_limit: bool = False


class ChatModel(Protocol):
    """One vendor's chat API.

    It is safe to call from several threads, and building one imports nothing heavy.
    """

    @property
    def info(self) -> EngineInfo: ...

    @property
    def window_seconds(self) -> float: ...

    @property
    def price(self) -> Price: ...

    def stream(self, ask: Ask, budget: Budget) -> Generator[Piece, None, None]:
        """Prepare one call, which is sent when the first piece is asked for.

        Raises only `claimline.errors`, with no vendor error chained to them: those can hold the
        key. A billed reply yields its tokens before it raises.
        """

    def close(self) -> None: ...


def quoted(vendor_message: object, key: SecretStr | None) -> str:
    """Make a vendor's own words fit for our message: short, printable and without the key."""
    text = str(vendor_message or "no reason given")
    if key is not None:
        text = text.replace(key.get_secret_value(), "[key]")
    shown = "".join(c if c.isprintable() else " " for c in text[:_MAX_QUOTED_CHARS])
    return shown.strip().rstrip(".")
