"""The public reports and their votes, for an auditor who must not learn who voted."""

import hmac
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from claimline.community.records import LATEST, VOTES, WEIGHINGS, Weighing, moment
from claimline.community.sources.weighing import history_in
from claimline.hosted.errors import NotFound
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import SUMMARIES
from claimline.method.constants import METHOD_VERSION
from claimline.method.scoring.voting_groups import Side
from claimline.method.standing import Contribution, History
from claimline.ports.storage import Store

FORMAT = 1


def lines(store: Store, now: float) -> Iterator[dict[str, Any]]:
    """Yield the audit export: a header, then each public report followed by its votes."""
    # Never stored, so nobody can work out an account's pseudonym, or match two exports by it.
    key = secrets.token_bytes(32)
    made = {"format": FORMAT, "method_version": METHOD_VERSION, "made_at": moment(now).isoformat()}
    weighing = WEIGHINGS.get(store, LATEST) or Weighing()
    weighed_on = moment(weighing.at).date().isoformat() if weighing.in_force else None
    history, _ = history_in(store)
    # A case's id is a hash of its members' ids, which an auditor could compute.
    cleared = sorted((_pseudonym(key, a), _pseudonym(key, c)) for a, c in history.cleared.items())
    standing = {"weighed_on": weighed_on, "removed": sorted(history.removed)}
    yield {"type": "header"} | made | standing | {"cleared": dict(cleared)}
    suggestions: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
    for account, side, day in history.suggestions:
        about = {"source_id": side.source_id, "day": day.isoformat()}
        suggestions[side.video_id].append({"author": _pseudonym(key, account)} | about)
    for video_id, _ in SUMMARIES.scan(store):
        with suppress(NotFound):  # Taken down since the list was read.
            report = documents.read(store, video_id).report().model_dump(mode="json")
            yield {"type": "report", "report": report, "suggestions": suggestions[video_id]}
            yield from _votes(store, video_id, key)


def _pseudonym(key: bytes, account_id: str) -> str:
    return hmac.digest(key, account_id.encode(), "sha256").hex()[:24]


def history_of(exported: Iterable[dict[str, Any]]) -> History:
    """Rebuild the voting history from an export's lines, for `method.standing.weigh`."""
    by_type: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for line in exported:
        by_type[line["type"]].append(line)

    def contribution(line: dict[str, Any], who: str) -> Contribution:
        side = Side(line["video_id"], line["source_id"], line.get("value", 1))
        return Contribution(line[who], side, date.fromisoformat(line["day"]))

    return History(
        votes=[contribution(line, "voter") for line in by_type["vote"] if line["counted"]],
        suggestions=[
            contribution(each | {"video_id": line["report"]["video"]["id"]}, "author")
            for line in by_type["report"]
            for each in line["suggestions"]
        ],
        removed=set(by_type["header"][0]["removed"]),
        cleared=by_type["header"][0]["cleared"],
    )


def _votes(store: Store, video_id: str, key: bytes) -> list[dict[str, Any]]:
    votes = [
        {
            "type": "vote",
            "video_id": video_id,
            "source_id": vote.source_id,
            "voter": _pseudonym(key, vote.account_id),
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
