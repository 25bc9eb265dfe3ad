"""A server that speaks the OpenAI chat protocol, as a `ChatModel`. It reads transcripts only."""

import math
import threading
from collections.abc import Generator
from typing import Any

import httpx
from pydantic import SecretStr

from claimline.engines.chat.model import Ask, Piece, Price
from claimline.engines.chat.schemas import TEXT_SIGNALS
from claimline.engines.openai_compatible import wire
from claimline.errors import CutOff, Unavailable
from claimline.method.constants import FIRST_PASS_SECONDS
from claimline.method.messages import message
from claimline.method.report.report import EngineInfo
from claimline.ports.budget import Budget
from claimline.settings.engines import OpenAiCompatible

_CONNECT_SECONDS = 10.0
# At 0, small models tend to repeat one passage until they run out of tokens.
_TEMPERATURE = 0.2
_ROOM_TO_REASON = 12_000
_SMALLEST_CONTEXT = 1024
_USUAL_CHARS_A_TOKEN, _MOST_CHARS_A_TOKEN = 4.0, 7.0


class OpenAiModel:
    def __init__(
        self, settings: OpenAiCompatible, name: str, key: SecretStr | None, *, use_proxy: bool
    ) -> None:
        self._settings = settings
        self._name = name
        self._key = key
        self._use_proxy = use_proxy
        self._client: httpx.Client | None = None
        self._lock = threading.Lock()
        self._unwanted: frozenset[str] = frozenset()
        self._longest_prompt = 0

    @property
    def info(self) -> EngineInfo:
        return EngineInfo(
            name="openai",
            model=self._name,
            assesses_harm=True,
            signals=TEXT_SIGNALS,
            limits=(
                message(
                    "model.words_only",
                    "The model read the words only: it did not hear or see the video.",
                ),
            ),
        )

    @property
    def window_seconds(self) -> float:
        return self._settings.openai_window_seconds

    @property
    def price(self) -> Price:
        return Price(self._settings.openai_input_usd, self._settings.openai_output_usd)

    def stream(self, ask: Ask, budget: Budget) -> Generator[Piece, None, None]:
        """Stream one reply, asking again without a parameter that the server refuses.

        Reasoning models refuse two, and no name tells which they are.
        """
        request, tokens = self._request(ask), None
        try:
            for piece in self._send(request, budget):
                tokens = piece.tokens or tokens
                yield piece
        except wire.UnwantedParameter as refused:
            if refused.name not in request:
                raise
            self._unwanted |= {refused.name}
            yield from self.stream(ask, budget)
        if tokens and self._was_trimmed(ask, tokens.sent):
            raise CutOff(
                message(
                    "server.trimmed",
                    "The model server read only {n:,} tokens of the prompt. Give it a context "
                    "of 16384: for Ollama, start it with OLLAMA_CONTEXT_LENGTH=16384.",
                    n=tokens.sent,
                ),
                code="context_too_small",
            )

    def _was_trimmed(self, ask: Ask, read: int) -> bool:
        """Return whether the server cut the prompt short.

        Ollama says nothing of it, but then reports far too few tokens, or a full context.
        """
        self._longest_prompt = max(self._longest_prompt, read)
        if read < max(_SMALLEST_CONTEXT, self._longest_prompt):
            return False
        full = abs(read - 2 ** round(math.log2(read))) <= 4
        most = _USUAL_CHARS_A_TOKEN if full else _MOST_CHARS_A_TOKEN
        return len(ask.instructions) + len(ask.material) > most * read

    def _send(self, request: dict[str, Any], budget: Budget) -> Generator[Piece, None, None]:
        url = f"{str(self._settings.openai_base_url).rstrip('/')}/chat/completions"
        headers = {"Authorization": f"Bearer {self._key.get_secret_value()}"} if self._key else {}
        seconds = budget.timeout(FIRST_PASS_SECONDS)
        timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        try:
            with self._http().stream(
                "POST", url, json=request, headers=headers, timeout=timeout
            ) as response:
                yield from wire.pieces(response, self._key)
            return
        except httpx.HTTPError as error:
            cause = type(error).__name__
        # Raised out here so as not to chain httpx's error, which holds the request and its key.
        raise Unavailable(
            message(
                "server.unreachable",
                "The model server could not be reached, or its reply broke off ({cause}). "
                "Check that it is running at CLAIMLINE_OPENAI_BASE_URL.",
                cause=cause,
            )
        )

    def close(self) -> None:
        with self._lock:
            client, self._client = self._client, None
        if client is not None:
            client.close()

    def _http(self) -> httpx.Client:
        with self._lock:
            if self._client is None:
                self._client = httpx.Client(trust_env=self._use_proxy)
            return self._client

    def _request(self, ask: Ask) -> dict[str, Any]:
        longest = self._settings.openai_max_tokens
        tuning: dict[str, float] = {"max_tokens": longest, "temperature": _TEMPERATURE}
        if "max_tokens" in self._unwanted:
            tuning["max_completion_tokens"] = longest + _ROOM_TO_REASON
        return {name: value for name, value in tuning.items() if name not in self._unwanted} | {
            "model": self._name,
            "messages": [
                {"role": "system", "content": ask.instructions},
                {"role": "user", "content": ask.material},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": ask.schema},
            },
            "stream": True,
            "stream_options": {"include_usage": True},
        }
