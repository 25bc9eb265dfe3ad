"""Gemini as a `ChatModel`. The SDK takes most of a second to import, so it waits for a call."""

import threading
from collections.abc import Generator
from typing import TYPE_CHECKING

from pydantic import SecretStr

from claimline.engines.chat.model import Ask, Piece, Price
from claimline.engines.chat.schemas import ALL_SIGNALS
from claimline.engines.gemini.prices import price
from claimline.method.report.report import EngineInfo
from claimline.ports.budget import Budget
from claimline.settings.engines import Gemini

if TYPE_CHECKING:
    from claimline.engines.gemini.connection import Connection


class GeminiModel:
    def __init__(self, settings: Gemini, key: SecretStr) -> None:
        self._settings = settings
        self._key = key
        self._connection: Connection | None = None
        self._lock = threading.Lock()

    @property
    def info(self) -> EngineInfo:
        return EngineInfo(
            name="gemini",
            model=self._settings.gemini_model,
            watches=True,
            assesses_harm=True,
            signals=ALL_SIGNALS,
        )

    @property
    def window_seconds(self) -> float:
        return self._settings.gemini_window_seconds

    @property
    def price(self) -> Price:
        return price(self._settings)

    @property
    def connection(self) -> "Connection":
        with self._lock:
            if self._connection is None:
                from claimline.engines.gemini.connection import Connection

                self._connection = Connection(self._settings, self._key)
            return self._connection

    def stream(self, ask: Ask, budget: Budget) -> Generator[Piece, None, None]:
        return self.connection.stream(ask, budget)

    def close(self) -> None:
        with self._lock:
            connection, self._connection = self._connection, None
        if connection is not None:
            connection.close()
