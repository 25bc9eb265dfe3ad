"""A published report in other forms. Like every read, these need no account."""

import re
from typing import Literal

from fastapi import APIRouter, Response

from claimline.api.dependencies import Id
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
    reports: TheReports, video_id: Id, format: Format, site: Site, teen: bool = False
) -> Response:
    """Return the report as a file to save. `html` and `json` include the transcript."""
    body = reports.exported(video_id, format, site, teen=teen)
    name = re.sub(r"[^\w-]", "_", video_id, flags=re.ASCII)
    saved_as = f'attachment; filename="claimline-{name}{FORMATS[format].ending}"'
    return Response(
        body, media_type=FORMATS[format].media_type, headers={"Content-Disposition": saved_as}
    )
