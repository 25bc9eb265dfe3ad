"""The published report as it is stored: gzipped JSON in one document, or in chunks if too big."""

import gzip
from dataclasses import dataclass

from claimline.errors import Unavailable
from claimline.hosted.absence import why_no_report
from claimline.hosted.errors import NotFound, TakenDown
from claimline.hosted.finding import PUBLIC_CLAIMS
from claimline.hosted.records import REPORT_CHUNKS, REPORTS, SUMMARIES, VIDEOS, VideoRecord
from claimline.hosted.tables import FORMAT, check_format
from claimline.method.ids import digest, sha256
from claimline.method.report import Report
from claimline.ports.storage import Store, Transaction

_CHUNK_BYTES = 1_000_000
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

    def json(self) -> bytes:
        return gzip.decompress(self.gzipped)

    def report(self) -> Report:
        return Report.model_validate_json(self.json())


def read(store: Store, video_id: str) -> Published:
    """One document read, unless it is chunked. Raises `NotFound`."""
    for _ in range(_READ_ATTEMPTS):
        head = store.get(REPORTS, video_id)
        if head is None:
            record = VIDEOS.get(store, video_id)
            taken_down = record is not None and record.taken_down
            raise missing(record) if taken_down else NotFound(why_no_report(store, record))
        check_format(head["format"])
        ids = [_chunk_id(video_id, number) for number in range(1, head["chunks"])]
        rest = store.get_many(REPORT_CHUNKS, ids) if ids else []
        parts = [doc["body"] for doc in (head, *rest) if doc and doc["etag"] == head["etag"]]
        if len(parts) == head["chunks"]:
            return Published(b"".join(parts), head["etag"], head["listed"], head["complete"])
    raise Unavailable("The report is being rewritten. Try again.", retry_after=1)


def missing(record: VideoRecord | None) -> NotFound:
    if record is not None and record.taken_down:
        return TakenDown("A moderator has taken this report down.")
    return NotFound("There is no report for this video yet.")


def write(transaction: Transaction, record: VideoRecord, published: Published) -> VideoRecord:
    video_id, data = record.video.id, published.gzipped
    parts = [data[at : at + _CHUNK_BYTES] for at in range(0, len(data), _CHUNK_BYTES)]
    shared = {"format": FORMAT, "etag": published.etag, "listed": published.listed}
    head = {"complete": published.complete, "chunks": len(parts), "body": parts[0]}
    transaction.put(REPORTS, video_id, shared | head)
    for number, part in enumerate(parts[1:], start=1):
        transaction.put(REPORT_CHUNKS, _chunk_id(video_id, number), shared | {"body": part})
    for number in range(len(parts), record.chunks):
        transaction.delete(REPORT_CHUNKS, _chunk_id(video_id, number))
    return record.but(etag=published.etag, chunks=len(parts))


def withdraw(transaction: Transaction, record: VideoRecord) -> VideoRecord:
    """Also fences out any publication that is under way."""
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
