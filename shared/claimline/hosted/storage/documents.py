"""The published report as it is stored: gzipped JSON in one document, or in chunks if too big."""

import gzip
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from claimline.errors import Unavailable
from claimline.hosted.errors import NotFound, TakenDown
from claimline.hosted.reports.absence import why_no_report
from claimline.hosted.reports.finding import PUBLIC_CLAIMS
from claimline.hosted.storage.records import REPORT_CHUNKS, REPORTS, SUMMARIES, VIDEOS, VideoRecord
from claimline.hosted.storage.tables import FORMAT, check_format
from claimline.method.ids import digest, sha256
from claimline.method.report.report import Report
from claimline.ports.storage import Doc, Store, Transaction

_CHUNK_BYTES = 1_000_000
# A commit holds 10 MiB.
_CHUNKS_A_COMMIT = 8
_READ_ATTEMPTS = 3


@dataclass(frozen=True)
class Published:
    gzipped: bytes
    etag: str
    listed: bool
    complete: bool

    @classmethod
    def of(cls, report: Report, *, listed: bool) -> "Published":
        data = report.model_dump_json().encode()
        gzipped = gzip.compress(data, 6, mtime=0)
        # Who may cache it is part of the answer, so a change of that is a new version too.
        etag = digest(sha256(data), listed)[:32]
        return cls(gzipped, etag, listed, report.status == "complete")

    @property
    def is_huge(self) -> bool:
        return len(self.gzipped) > _CHUNKS_A_COMMIT * _CHUNK_BYTES

    def json(self) -> bytes:
        return gzip.decompress(self.gzipped)

    def report(self) -> Report:
        return Report.model_validate_json(self.json())


def read(store: Store, video_id: str) -> Published:
    """Load a video's published report, in one document read unless it is chunked.

    Raises `NotFound`.
    """
    for _ in range(_READ_ATTEMPTS):
        head = store.get(REPORTS, video_id)
        if head is None:
            record = VIDEOS.get(store, video_id)
            taken_down = record is not None and record.taken_down
            raise missing(record) if taken_down else NotFound(why_no_report(store, record))
        check_format(head["format"])
        name = head.get("chunks_under", video_id)
        ids = [_chunk_id(name, number) for number in range(1, head["chunks"])]
        rest = store.get_many(REPORT_CHUNKS, ids) if ids else []
        parts = [doc["body"] for doc in (head, *rest) if doc and doc["etag"] == head["etag"]]
        if len(parts) == head["chunks"]:
            return Published(b"".join(parts), head["etag"], head["listed"], head["complete"])
    raise Unavailable("The report is being rewritten. Try again.", retry_after=1)


def missing(record: VideoRecord | None) -> NotFound:
    if record is not None and record.taken_down:
        return TakenDown("A moderator has taken this report down.")
    return NotFound("There is no report for this video yet.")


@contextmanager
def written_ahead(store: Store, record: VideoRecord, published: Published) -> Iterator[None]:
    """Store a huge report's chunks before the `with` block commits it, under ids that nobody reads
    until `write` names them.

    Unused chunks are swept afterwards.
    """
    video_id, ticket = record.video.id, record.ticket
    for number, chunk in enumerate(_chunks(published)[1:] if published.is_huge else (), start=1):
        ahead = chunk | {"video_id": video_id, "ticket": ticket}
        store.put(REPORT_CHUNKS, _chunk_id(f"{video_id}.{ticket}", number), ahead)
    yield
    if record.huge or published.is_huge:
        latest = VIDEOS.get(store, video_id)
        sweep(store, video_id, latest.published if latest else math.inf)


def write(
    transaction: Transaction, record: VideoRecord, published: Published, ticket: int
) -> VideoRecord:
    video_id, (first, *rest) = record.video.id, _chunks(published)
    head = first | {"complete": published.complete, "chunks": 1 + len(rest)}
    if published.is_huge:
        head, rest = head | {"chunks_under": f"{video_id}.{ticket}"}, []
    transaction.put(REPORTS, video_id, head)
    for number, chunk in enumerate(rest, start=1):
        transaction.put(REPORT_CHUNKS, _chunk_id(video_id, number), chunk)
    for number in range(1 + len(rest), record.chunks):
        transaction.delete(REPORT_CHUNKS, _chunk_id(video_id, number))
    return record.but(
        etag=published.etag, chunks=1 + len(rest), huge=record.huge or published.is_huge
    )


def sweep(store: Store, video_id: str, up_to_ticket: float = math.inf) -> None:
    """Delete a video's stored report chunks that no published report uses, or can still come to
    use.
    """
    in_use = (store.get(REPORTS, video_id) or {}).get("chunks_under")
    for id, chunk in store.query(REPORT_CHUNKS, [("video_id", "==", video_id)]):
        if chunk["ticket"] <= up_to_ticket and id.rpartition(".")[0] != in_use:
            store.delete(REPORT_CHUNKS, id)


def _chunks(published: Published) -> list[Doc]:
    shared = {"format": FORMAT, "etag": published.etag, "listed": published.listed}
    starts = range(0, len(published.gzipped), _CHUNK_BYTES)
    return [shared | {"body": published.gzipped[at : at + _CHUNK_BYTES]} for at in starts]


def withdraw(transaction: Transaction, record: VideoRecord) -> VideoRecord:
    """Delete a video's published report and its listing.

    The record that is returned also stops any publication under way.
    """
    video_id = record.video.id
    transaction.delete(REPORTS, video_id)
    unlist(transaction, video_id)
    for number in range(1, record.chunks):
        transaction.delete(REPORT_CHUNKS, _chunk_id(video_id, number))
    return record.but(etag=None, chunks=0, published=record.ticket)


def unlist(transaction: Transaction, video_id: str) -> None:
    SUMMARIES.delete(transaction, video_id)
    PUBLIC_CLAIMS.delete(transaction, video_id)


def _chunk_id(video_id: str, number: int) -> str:
    return f"{video_id}.{number}"
