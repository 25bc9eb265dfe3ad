"""What the gRPC clients share: how they reach an emulator, retry and fail."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import grpc
from google.api_core import exceptions
from google.auth.exceptions import GoogleAuthError
from tenacity import (
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    stop_before_delay,
    wait_random_exponential,
)

from claimline.errors import Unavailable

_T = TypeVar("_T")

CALL_SECONDS = 10.0
CALL: dict[str, Any] = {"timeout": CALL_SECONDS, "retry": None}
"""The clients' own retries would outlast a function."""
PASSING = (
    exceptions.Aborted,
    exceptions.DeadlineExceeded,
    exceptions.InternalServerError,
    exceptions.ResourceExhausted,
    exceptions.ServiceUnavailable,
)
# Otherwise one thread relays every reply to every read, and it starves among the busy ones.
READ_IN_THE_CALLER = ("SingleThreadedUnaryStream", 1)


# It keeps its state for each thread, so one will do.
_REPEATING = Retrying(
    retry=retry_if_exception_type(PASSING),
    wait=wait_random_exponential(multiplier=0.1, max=1),
    stop=stop_after_attempt(4) | stop_before_delay(CALL_SECONDS),
    reraise=True,
)


def emulator_channel(host: str) -> Any:
    """Open a gRPC channel to an emulator. It carries no credentials, so none are looked for."""
    options = {
        "grpc.enable_http_proxy": 0,
        "grpc.max_receive_message_length": -1,
        "grpc.max_reconnect_backoff_ms": 1000,
    }
    return grpc.insecure_channel(host, options=[*options.items(), READ_IN_THE_CALLER])


def repeated(call: Callable[[], _T]) -> _T:
    """Make a call, and retry it after a passing fault. It must be safe to make twice."""
    return _REPEATING(call)


@contextmanager
def reaching(service: str) -> Iterator[None]:
    try:
        yield
    except exceptions.FailedPrecondition as error:
        # This message is for the operator: it names a missing index, or a paused queue.
        raise Unavailable(f"{service} is not set up for this: {error.message}") from None
    except (exceptions.GoogleAPIError, GoogleAuthError) as error:
        # Other messages name documents, and so could pair an account with a video in a log.
        raise Unavailable(f"{service} failed: {type(error).__name__}.") from None
