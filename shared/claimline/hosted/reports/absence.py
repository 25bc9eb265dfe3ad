"""Why there is no report to read, for the reader who asked for one."""

from claimline.hosted.storage.records import ANALYSES, VideoRecord
from claimline.method.messages import message, sentences
from claimline.ports.storage import Store

# Anyone can ask about a public video, so a reason that tells of the payer's key or credits is kept.
_ABOUT_THE_VIDEO = {
    "first_pass_failed",
    "no_transcript",
    "too_long",
    "unsupported_language",
    "video_live",
    "video_unavailable",
    "video_upcoming",
}


def why_no_report(store: Store, record: VideoRecord | None) -> str:
    """Return the message that tells a reader why a video has no report.

    Clients keep asking only while its code is `report_pending`.
    """
    if record is None:
        return message(
            "no_report", "There is no report at this address. It may be mistyped, or deleted."
        )
    if record.running or record.current:
        return message("report_pending", "The analysis has begun, and its report will appear here.")
    failed = message("report_failed", "The analysis of this video failed, so it has no report.")
    tried = ANALYSES.query(store, [("video_id", "==", record.video.id)])
    last = max(tried, key=lambda analysis: analysis.created_at, default=None)
    told = last and last.reason and (not record.listed or last.code in _ABOUT_THE_VIDEO)
    return sentences(failed, last.reason or "") if last and told else failed
