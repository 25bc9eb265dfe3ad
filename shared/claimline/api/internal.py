"""The functions that only the service itself may call: tasks, change events and the schedule."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from claimline.api.problems import problem, problem_for
from claimline.errors import BadInput
from claimline.ports.identity import NotSignedIn
from claimline.ports.queue import Task, TaskKind
from claimline.wiring.service import Service

_THREADS = 40


class InternalFunction:
    """The ASGI app of one private cloud function, which handles tasks, change events or the
    schedule.

    Any answer but a success has the task delivered again.
    """

    def __init__(self, service: Service, function: str) -> None:
        self._service = service
        self._function = function
        # Not Starlette's pool, whose import would add to every cold start.
        self._threads = ThreadPoolExecutor(_THREADS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            response = await self._answer(request)
        except Exception as error:
            response = problem_for(error)
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        await self._in_a_thread(self._admit, request.headers.get("authorization", ""))
        if request.method != "POST":
            return problem(405, "method_not_allowed", "Use POST.", {"Allow": "POST"})
        if self._function == "upkeep":
            return JSONResponse(await self._in_a_thread(self._service.upkeep))
        task = self._task(request, await request.body())
        await self._in_a_thread(self._service.run_task, task)
        return Response(status_code=204)

    async def _in_a_thread(self, work: Callable[..., Any], *arguments: object) -> Any:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    def _admit(self, authorization: str) -> None:
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer" or not token:
            raise NotSignedIn("Only the service itself may call this.")
        self._service.backends.task_guard.admit(token)

    def _task(self, request: Request, body: bytes) -> Task:
        kind = cast(TaskKind, self._function)
        if kind == "rescore" and "ce-id" in request.headers:
            from claimline.backends.cloud.events import changed_document

            collection, id = changed_document(body, request.headers.get("content-type", ""))
            change: dict[str, str | int] = {"collection": collection, "id": id}
            return Task(kind=kind, name=request.headers["ce-id"], payload=change)
        try:
            task = Task.model_validate_json(body)
        except ValidationError:
            raise BadInput("The body is not a task.") from None
        if task.kind != kind:
            raise BadInput(f"This function takes {kind} tasks only.")
        return task
