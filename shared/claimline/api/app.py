"""The HTTP API: one function's share of it, or all of it."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware

from claimline.api.middleware.guard import RequestGuard
from claimline.api.problems import MEDIA_TYPE, Problem, problem
from claimline.api.routing import CHANGED_HEADER, FUNCTIONS, LARGE_BODIES
from claimline.method.constants import DAY
from claimline.method.messages import message
from claimline.wiring.service import Service

_API_VERSION = "1"
_CODES = {400: "bad_input", 404: "not_found", 405: "method_not_allowed"}
_PROBLEM = {
    "description": "A problem document. 429 and 503 come with `Retry-After`.",
    "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def create_app(service: Service, functions: Iterable[str] = FUNCTIONS) -> FastAPI:
    """Build the HTTP app for the named functions, importing only their routers."""
    app = FastAPI(
        title="Claimline",
        version=_API_VERSION,
        summary="An open fact-checker for video: no colour without a receipt.",
        openapi_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        # In place of FastAPI's own 422, whose shape we do not use.
        responses={"4XX": _PROBLEM, "5XX": _PROBLEM},
        exception_handlers={RequestValidationError: _invalid, HTTPException: _no_route},
    )
    app.state.service = service
    for function in functions:
        for router in _routers(function):
            app.include_router(router)
    app.add_middleware(RequestGuard, large=LARGE_BODIES)
    # Callers are known by a token and never by a cookie, so any origin is safe by default.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=service.settings.cors_origins,
        allow_origin_regex=r"(chrome|moz)-extension://[\w-]+",
        allow_methods=("GET", "POST", "PUT", "DELETE"),
        allow_headers=("Authorization", "Content-Type", "Idempotency-Key", "If-None-Match"),
        expose_headers=("ETag", "Retry-After", "Location", "Content-Disposition", CHANGED_HEADER),
        max_age=DAY,
    )
    return app


def openapi(service: Service) -> dict[str, Any]:
    """Return the OpenAPI document of the whole API, whichever function is asked."""
    document = create_app(service).openapi()
    document["components"]["schemas"]["Problem"] = Problem.model_json_schema()
    return document


def _routers(function: str) -> list[APIRouter]:
    modules = [f"claimline.api.routes.{each.module}" for each in FUNCTIONS[function]]
    return [import_module(module).router for module in modules]


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    # The value is left out because it may be a key.
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return problem(400, "bad_input", "The request's body is not valid JSON.")
    if tuple(first["loc"]) == ("body",):
        detail = "Send a JSON object as the body, with `Content-Type: application/json`."
        return problem(422, "bad_input", detail)
    where = ".".join(str(part)[:40] for part in first["loc"][1:] or first["loc"])
    if first["type"] == "string_too_short" and first["ctx"]["min_length"] == 1:
        detail = message("left_empty", "Write something: “{name}” was left empty.", name=where)
    elif first["type"] == "string_too_long":
        detail = message(
            "too_many_characters",
            "Shorten “{name}”: it may have {most} characters at most.",
            name=where,
            most=first["ctx"]["max_length"],
        )
    elif first["type"] == "missing":
        detail = message("left_out_field", "The request needs “{name}”.", name=where)
    else:
        detail = f"{where}: {first['msg']}."
    return problem(422, "bad_input", detail)


async def _no_route(_: Request, error: HTTPException) -> Response:
    code = _CODES.get(error.status_code, "error")
    return problem(error.status_code, code, f"{error.detail}.", error.headers)
