"""Several checks in one table. The `row` column tells videos, speakers and claims apart."""

from collections.abc import Iterator

from claimline.method.report.batch import Batch
from claimline.render._csv import written
from claimline.render._outside import timestamp

_COLUMNS = (
    "row video_id title speaker checkable coloured green orange grey evidence contradiction "
    "recurring_claim videos time claim colour input reason"
).split()


def table(batch: Batch) -> str:
    return written(_COLUMNS, _rows(batch))


def _rows(batch: Batch) -> Iterator[dict[str, object]]:
    for report in batch.reports:
        video: dict[str, object] = {"video_id": report.video.id, "title": report.video.title}
        yield {"row": "video"} | video | report.score.model_dump(include=set(_COLUMNS))
        yield from (video | {"row": "unread", "reason": each} for each in report.unread)
        for totals in report.speakers:
            counts = totals.model_dump(include=set(_COLUMNS))
            yield {"row": "speaker", "speaker": totals.name} | video | counts
    for claim in batch.recurring:
        for each in claim.appearances:
            yield each.model_dump(include=set(_COLUMNS)) | {
                "row": "recurring",
                "recurring_claim": claim.claim,
                "videos": claim.videos,
                "time": timestamp(each.start).partition(".")[0],
            }
    for failure in batch.failed:
        yield {"row": "failed"} | failure.model_dump()
