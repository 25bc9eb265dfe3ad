"""The public reports and their votes, for an auditor who must not learn who voted."""

import hmac
import secrets
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from claimline.community.records import VOTES, moment
from claimline.hosted import documents
from claimline.hosted.errors import NotFound
from claimline.hosted.records import SUMMARIES
from claimline.method.constants import METHOD_VERSION
from claimline.ports.storage import Store

FORMAT = 1


def lines(store: Store, now: float) -> Iterator[dict[str, Any]]:
    """A header, then each report followed by its votes."""
    # Never stored, so nobody can work out an account's pseudonym, or match two exports by it.
    key = secrets.token_bytes(32)
    made = {"format": FORMAT, "method_version": METHOD_VERSION, "made_at": moment(now).isoformat()}
    yield {"type": "header"} | made
    for video_id, _ in SUMMARIES.scan(store):
        with suppress(NotFound):  # Taken down since the list was read.
            report = documents.read(store, video_id).report()
            yield {"type": "report", "report": report.model_dump(mode="json")}
            yield from _votes(store, video_id, key)


def _votes(store: Store, video_id: str, key: bytes) -> list[dict[str, Any]]:
    votes = [
        {
            "type": "vote",
            "video_id": video_id,
            "source_id": vote.source_id,
            "voter": hmac.digest(key, vote.account_id.encode(), "sha256").hex()[:24],
            "value": vote.value,
            "counted": vote.counts != 0,
            # The exact time could be matched with a request log.
            "day": moment(vote.cast_at).date().isoformat(),
        }
        for _, vote in VOTES.scan(store, [("video_id", "==", video_id)])
        if vote.account_id and vote.value
    ]
    # The stored order follows a hash of the account's id, which an auditor could compute.
    return sorted(votes, key=lambda vote: (vote["source_id"], vote["voter"]))
