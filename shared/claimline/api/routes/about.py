"""Liveness, and the API's own description."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from claimline.api.app import openapi
from claimline.method.model import Model

router = APIRouter(prefix="/v1", tags=["about"])


class Health(Model):
    status: Literal["ok"] = "ok"


@router.get("/health")
async def health() -> Health:
    """Confirm that the server is running, without touching its store or any other service."""
    return Health()


@router.get("/openapi.json", include_in_schema=False)
def description(request: Request) -> Response:
    state = request.app.state
    if not hasattr(state, "description"):
        state.description = openapi(state.service)
    return JSONResponse(state.description, headers={"Cache-Control": "public, max-age=300"})
