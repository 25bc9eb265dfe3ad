"""What anyone may know of how the service judges, and of how it has changed its mind."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

from claimline.api.dependencies import Id, provided
from claimline.api.routes.videos import TheReports
from claimline.community.method_page import MethodPage, method_page
from claimline.community.moderation.transparency import PublicFigures, Transparency
from claimline.method.views.changes import Changes, changes
from claimline.settings.base import General

router = APIRouter(prefix="/v1", tags=["accountability"])

Figures = Annotated[PublicFigures, provided(lambda service: service.public_figures)]

_CACHING = "public, max-age=0, s-maxage=300"


@router.get("/method")
def method(
    general: Annotated[General, provided(lambda service: service.general)],
    request: Request,
    response: Response,
) -> MethodPage:
    """Return the method's version, constants and publishers, its known limits, and who
    oversees it.
    """
    state = request.app.state
    if not hasattr(state, "method_page"):
        state.method_page = method_page(general)
    response.headers["Cache-Control"] = _CACHING
    page: MethodPage = state.method_page
    return page


@router.get("/transparency")
def transparency_figures(figures: Figures, response: Response) -> Transparency:
    """Count appeals and reversals by quarter, and the spread of publishers cited."""
    response.headers["Cache-Control"] = _CACHING
    return figures.transparency()


@router.get("/videos/{video_id}/versions/{version}/changes")
def version_changes(
    reports: TheReports, video_id: Id, version: Annotated[int, Path(ge=2, le=10**6)]
) -> Changes:
    """Show how this version differs from the one before it."""
    new = reports.version(video_id, version)
    return changes(reports.version(video_id, version - 1), new)
