"""One question to a model: inside the deadline and the cost cap, billed, and briefly retried."""

import queue
import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_random_exponential

from claimline.engines.chat import estimates
from claimline.engines.chat.model import Ask, ChatModel, Piece, Tokens
from claimline.errors import OutOfTime, Unavailable
from claimline.method.constants import MB
from claimline.method.messages import message
from claimline.ports.budget import Budget

_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 10.0
_MAX_REPLY_CHARS = MB


@dataclass
class Answer:
    parts: list[str] = field(default_factory=list)
    length: int = 0
    tokens: Tokens | None = None
    hit_limit: bool = False

    @property
    def text(self) -> str:
        return "".join(self.parts)

    def add(self, piece: Piece) -> None:
        self.parts.append(piece.text)
        self.length += len(piece.text)
        self.tokens = piece.tokens or self.tokens
        self.hit_limit |= piece.hit_limit


def call(model: ChatModel, ask: Ask, budget: Budget, retries: int) -> Answer:
    # Jitter keeps passages that failed together from coming back together.
    back_off = wait_random_exponential(_FIRST_PAUSE, min=_FIRST_PAUSE / 2)

    def pause(state: RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        return (isinstance(error, Unavailable) and error.retry_after) or back_off(state)

    def too_long(state: RetryCallState) -> bool:
        # A longer wait is the caller's to schedule: the error says how long it is.
        return state.upcoming_sleep > budget.timeout(2 * _LONGEST_PAUSE) / 2

    return Retrying(
        retry=retry_if_exception_type(Unavailable),
        wait=pause,
        stop=lambda state: state.attempt_number > retries or too_long(state),
        reraise=True,
    )(_once, model, ask, budget)


def _once(model: ChatModel, ask: Ask, budget: Budget) -> Answer:
    budget.timeout()
    budget.afford(model.price.of(ask.expected))
    pieces = model.stream(ask, budget)
    answer = Answer()
    abandoned = False
    try:
        with closing(_until_deadline(pieces, budget)) as arriving:
            for piece in arriving:
                answer.add(piece)
                # A server that ignores the token limit must not fill our memory.
                if answer.length > _MAX_REPLY_CHARS:
                    answer.hit_limit = True
                    break
    except OutOfTime:
        abandoned = True
        raise
    finally:
        # A request that was refused costs nothing. One that we walked away from is still billed.
        if answer.parts or abandoned:
            guess = Tokens(ask.expected.sent, estimates.of_text(answer.text))
            budget.spend(model.price.usage(answer.tokens or guess))
    return answer


def _until_deadline(
    pieces: Generator[Piece, None, None], budget: Budget
) -> Generator[Piece, None, None]:
    """Yield the pieces of a reply that arrive in time.

    An HTTP timeout starts afresh with every byte, so the reading is done in a thread, which hangs
    up at its next piece or timeout once nobody is listening.
    """
    arrived: queue.SimpleQueue[Piece | Exception | None] = queue.SimpleQueue()
    unwanted = threading.Event()

    def read() -> None:
        try:
            with closing(pieces):
                for piece in pieces:
                    if unwanted.is_set():
                        return
                    arrived.put(piece)
        except Exception as error:
            arrived.put(error)
        arrived.put(None)

    threading.Thread(target=read, name="model-reply", daemon=True).start()
    try:
        yield from _received(arrived, budget)
    finally:
        unwanted.set()


def _received(
    arrived: queue.SimpleQueue[Piece | Exception | None], budget: Budget
) -> Iterator[Piece]:
    while budget.remaining > 0:
        try:
            item = arrived.get(timeout=min(max(budget.remaining, 0), threading.TIMEOUT_MAX))
        except queue.Empty:
            continue
        if item is None:
            return
        if isinstance(item, Piece):
            yield item
        elif budget.remaining > 0:
            raise item
    raise OutOfTime(
        message("model.late", "The time limit was reached before the model had finished its reply.")
    )
