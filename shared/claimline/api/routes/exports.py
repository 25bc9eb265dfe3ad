"""A published report in other forms. Like every read, these need no account."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from claimline.api.dependencies import Id
from claimline.api.downloads import download
from claimline.api.origin import Site
from claimline.api.routes.videos import TheReports
from claimline.method.views.teen import TeenReport, teen_view
from claimline.render import FORMATS

router = APIRouter(prefix="/v1/videos/{video_id}", tags=["reports"])

Format = Literal["html", "markdown", "csv", "vtt", "claimreview", "json", "sources"]


@router.get("/teen")
def teen_report(reports: TheReports, video_id: Id) -> TeenReport:
    """Return the report with no numeric score: phrases and guiding questions take their place."""
    return teen_view(reports.read(video_id))


@router.get(
    "/export/{format}",
    response_class=Response,
    responses={200: {"content": {each.media_type: {} for each in FORMATS.values()}}},
)
def export_report(
    reports: TheReports,
    video_id: Id,
    format: Format,
    site: Site,
    teen: bool = False,
    language: Annotated[str, Query(max_length=40, description="Of our own words.")] = "en",
    speaker: Annotated[str | None, Query(max_length=200, description="Only their words.")] = None,
) -> Response:
    """Return the report as a file to save. `html` and `json` include the transcript."""
    title, body = reports.exported(
        video_id, format, site, teen=teen, language=language, speaker=speaker
    )
    return download(title, FORMATS[format].ending, body, FORMATS[format].media_type)
