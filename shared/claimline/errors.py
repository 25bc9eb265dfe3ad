"""The errors that cross layers. Adapters turn vendor errors into these at the edge."""


class ClaimlineError(Exception):
    """An error with a one-line message that a user can act on, and a stable code.

    The message is shown and logged, so it never holds a key or a token.
    """

    code = "error"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        line = " ".join(message.split())
        # The very object where it can be, since a `method.messages.Message` carries its code.
        super().__init__(message if message == line else line)
        if code is not None:
            self.code = code


class BadInput(ClaimlineError):
    """The request itself is at fault, so asking again will not help."""

    code = "bad_input"


class NotConfigured(BadInput):
    """A setting, key or optional package that this request needs is missing or wrong."""

    code = "not_configured"


class Unavailable(ClaimlineError):
    """Something we depend on failed in a way that may pass."""

    code = "unavailable"

    def __init__(
        self, message: str, *, code: str | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(message, code=code)
        self.retry_after = retry_after


class RateLimited(Unavailable):
    code = "rate_limited"


class OutOfTime(ClaimlineError):
    code = "out_of_time"


class OverBudget(ClaimlineError):
    code = "cost_cap"


class EngineRefused(ClaimlineError):
    """The engine will not do this, now or on a second try: a bad key, a spent daily quota."""

    code = "engine_refused"


class BadReply(ClaimlineError):
    """The engine answered with nothing usable. A second attempt may do better."""

    code = "bad_reply"


class CutOff(BadReply):
    """The reply hit the output limit before anything usable came; a smaller window may fit."""

    code = "cut_off"
