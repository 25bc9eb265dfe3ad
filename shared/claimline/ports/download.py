"""Fetching a media file from an address that a user gave."""

from collections.abc import Iterator
from typing import Protocol

from claimline.ports.budget import Budget


class Downloader(Protocol):
    def stream(self, url: str, limit: int, budget: Budget) -> Iterator[bytes]:
        """Download a file in pieces, `limit` bytes at most.

        Nothing happens until the first is taken.

        Raises, at any piece, `BadInput` when the address or the file is at fault, `Unavailable`
        when a later try may succeed, and `OutOfTime`.
        """
