"""Public reads. None of them looks at who is asking."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

from claimline.api.dependencies import Id, PageSize, TheStore, provided
from claimline.hosted.reports import finding
from claimline.hosted.reports.reading import Marked, Reports, Stage, StageName
from claimline.hosted.storage import documents
from claimline.hosted.storage.documents import Published
from claimline.hosted.storage.records import Summary
from claimline.method.model import Model
from claimline.method.report.batch import Appearance
from claimline.method.report.report import Report

router = APIRouter(prefix="/v1", tags=["reports"])

TheReports = Annotated[Reports, provided(lambda service: service.reports)]


class Summaries(Model):
    videos: list[Summary]
    next: str | None = None
    """The cursor of the next page."""


class LookedUp(Model):
    videos: list[Marked | Summary]
    next: None = None


class Matches(Model):
    videos: list[finding.Found]


class Elsewhere(Model):
    passages: dict[str, list[Appearance]]


@router.get("/videos/{video_id}", response_model=Report, responses={304: {"description": "Same."}})
def report(store: TheStore, video_id: Id, request: Request) -> Response:
    """Return the report, partial while its first analysis runs.

    The transcript is a stage of its own.
    """
    published = documents.read(store, video_id)
    request.state.same_for_everyone = published.complete
    # Weak, because the same one stands for the gzipped and the plain bytes.
    headers = {
        "ETag": f'W/"{published.etag}"',
        "Cache-Control": _caching(published),
        "Vary": "Accept-Encoding",
    }
    held = request.headers.get("if-none-match", "")
    if f'"{published.etag}"' in held or held == "*":
        return Response(status_code=304, headers=headers)
    if not _takes_gzip(request.headers.get("accept-encoding", "")):
        return Response(published.json(), headers=headers, media_type="application/json")
    headers["Content-Encoding"] = "gzip"
    return Response(published.gzipped, headers=headers, media_type="application/json")


@router.get("/videos")
def recent_reports(
    reports: TheReports,
    limit: PageSize = 20,
    cursor: Annotated[str | None, Query(max_length=100)] = None,
) -> Summaries:
    """List public reports, newest first."""
    page, following = reports.recent(limit, cursor)
    return Summaries(videos=page, next=following)


@router.get("/search")
def search_reports(
    store: TheStore, q: Annotated[str, Query(max_length=300)], limit: PageSize = 20
) -> Matches:
    """Find public reports whose title, or one of whose claims, holds every word. Newest first."""
    return Matches(videos=finding.search(store, q, limit))


@router.get("/videos/{video_id}/elsewhere")
def claims_elsewhere(store: TheStore, video_id: Id, response: Response) -> Elsewhere:
    """List where other public videos make this report's claims, by passage."""
    published = documents.read(store, video_id)
    response.headers["Cache-Control"] = _caching(published)
    return Elsewhere(passages=finding.elsewhere(store, published.report()))


@router.get("/videos/{video_id}/versions/{version}")
def report_version(
    reports: TheReports, video_id: Id, version: Annotated[int, Path(ge=1, le=10**6)]
) -> Report:
    """Return an earlier report as it last stood.

    Versions count from 1 to the current report's `version`.
    """
    return reports.version(video_id, version)


@router.get("/videos/{video_id}/stages/{stage}")
def report_stage(reports: TheReports, video_id: Id, stage: StageName) -> Stage:
    """Return one layer of a report, such as the transcript or the claims, under the
    stage's name.
    """
    return reports.stage(video_id, stage)


@router.get(
    "/videos/{video_id}/frames/{sha256}",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
def report_frame(reports: TheReports, video_id: Id, sha256: Id) -> Response:
    """Return a frame that the report's `observed.frames` names."""
    headers = {"Cache-Control": "private, max-age=86400"}
    return Response(reports.frame(video_id, sha256), headers=headers, media_type="image/jpeg")


@router.get("/lookup/{prefix}")
def look_up(
    reports: TheReports,
    prefix: Annotated[str, Path(pattern="^[0-9a-fA-F]{4,64}$")],
    marks: Annotated[bool, Query(description="Add each claim's times and colour.")] = False,
) -> LookedUp:
    """Find a report without naming the video: send the start of the SHA-256 of its id, or of
    `https://www.youtube.com/watch?v=ID`, and pick yours from the answer."""
    found = reports.look_up(prefix)
    return LookedUp(videos=[reports.marked(each) for each in found] if marks else [*found])


def _caching(published: Published) -> str:
    if not published.listed:
        return "private, no-cache"
    return "public, max-age=0, s-maxage=10" if published.complete else "public, no-cache"


def _takes_gzip(accepted: str) -> bool:
    offers = (offer.partition(";q=") for offer in accepted.lower().replace(" ", "").split(","))
    return any(name == "gzip" and (not marked or q.strip("0.")) for name, marked, q in offers)
