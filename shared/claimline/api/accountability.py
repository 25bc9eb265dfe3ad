"""What anyone may know of how the service judges, and of how it has changed its mind."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

from claimline.api.needs import Id, TheHub
from claimline.community.method_page import MethodPage, method_page
from claimline.community.transparency import Transparency, transparency
from claimline.hosted import reports
from claimline.method.changes import Changes, changes

router = APIRouter(prefix="/v1", tags=["accountability"])

_CACHING = "public, max-age=0, s-maxage=300"


@router.get("/method")
def method(hub: TheHub, request: Request, response: Response) -> MethodPage:
    """The method's version, constants and publishers, its known limits, and who oversees it."""
    state = request.app.state
    if not hasattr(state, "method_page"):
        state.method_page = method_page(hub.general)
    response.headers["Cache-Control"] = _CACHING
    page: MethodPage = state.method_page
    return page


@router.get("/transparency")
def transparency_figures(hub: TheHub, response: Response) -> Transparency:
    """Appeals and reversals by quarter, and the spread of publishers cited."""
    response.headers["Cache-Control"] = _CACHING
    return transparency(hub)


@router.get("/videos/{video_id}/versions/{version}/changes")
def version_changes(
    hub: TheHub, video_id: Id, version: Annotated[int, Path(ge=2, le=10**6)]
) -> Changes:
    """How this version differs from the one before it."""
    new = reports.version(hub, video_id, version)
    return changes(reports.version(hub, video_id, version - 1), new)
