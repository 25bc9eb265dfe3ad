"""The server's four tools. Their docstrings are what an assistant reads."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Any, TypeVar

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import BaseModel, Field

from claimline.errors import ClaimlineError
from claimline.mcp import replies
from claimline.mcp.access import Access
from claimline.mcp.replies import NOTICE, ClaimReply, ReportReply
from claimline.mcp.turns import Turns
from claimline.method.ids import sha256
from claimline.method.report.occasion import Occasion
from claimline.python_api import Claimline, Report, Sources, Stopped, export

_Result = TypeVar("_Result")
_REPORTS_KEPT = 50
_INSTRUCTIONS = (
    "Claimline checks factual claims against sources. Green is confirmed and orange is "
    "contradicted, each with a quotation and its link: pass those on. Grey is not settled, and "
    f"does not mean false. {NOTICE}"
)


class GivenSource(BaseModel):
    text: str
    title: str | None = None
    url: str | None = None
    date: str | None = Field(default=None, description="As 2024-03-31.")


Given = Annotated[
    list[GivenSource] | None,
    Field(description="Passages to check against, in place of the user's library and the web."),
]
AsOf = Annotated[str | None, Field(description="The day the words were said, as 2024-03-31.")]
Language = Annotated[str | None, Field(description="Their language, such as en or fr.")]


class Tools:
    """The server's tools.

    `checker` must tell `turns` of its progress. `usual` fills in what a call leaves out.
    """

    def __init__(self, checker: Claimline, turns: Turns, access: Access, usual: Occasion) -> None:
        self._checker, self._turns, self._access, self._usual = checker, turns, access, usual
        self._reports: dict[str, Report] = {}

    async def check_claim(
        self,
        claim: str,
        ctx: Context,
        sources: Given = None,
        as_of: AsOf = None,
        language: Language = None,
    ) -> Annotated[CallToolResult, ClaimReply]:
        """Check one factual sentence that stands alone. Gives its colour, quotations and links."""
        occasion = self._occasion(as_of, language)
        card = await self._run(lambda: self._checker.claim(claim, _given(sources), **occasion), ctx)
        return _result(replies.of_card(card))

    async def check_text(
        self,
        text: str,
        ctx: Context,
        sources: Given = None,
        as_of: AsOf = None,
        language: Language = None,
    ) -> Annotated[CallToolResult, ReportReply]:
        """Find and check each claim in a text, such as an answer or a script, problems first."""
        occasion = self._occasion(as_of, language)
        return await self._report(
            lambda: self._checker.check_text(text, _given(sources), **occasion), ctx
        )

    async def check_video(
        self,
        input: Annotated[str, Field(description="A YouTube link, or the path of a file.")],
        ctx: Context,
        as_of: AsOf = None,
        language: Language = None,
    ) -> Annotated[CallToolResult, ReportReply]:
        """Check a YouTube video, or a video, sound, picture, caption or script file.

        It can take minutes. If it is cancelled or times out, call it again: it goes on from where
        it stopped.
        """
        occasion = self._occasion(as_of, language)
        return await self._report(
            lambda: self._checker.check(self._access.input_for(input), **occasion), ctx
        )

    async def get_report(
        self,
        report_id: str,
        start: Annotated[int, Field(ge=0, description="The last reply's `next_start`.")] = 0,
        whole: Annotated[bool, Field(description="The full report: about 5 KB a claim.")] = False,
    ) -> CallToolResult:
        """Get more claims of a report that was made since the server started, or all of it."""
        if (report := self._reports.get(report_id)) is None:
            raise ToolError("There is no such report. Check the text or the video again.")
        if whole:
            texts = (NOTICE, export(report, "json").decode())
            return CallToolResult(content=[TextContent(type="text", text=each) for each in texts])
        return _result(replies.of_report(report, report_id, start))

    def _occasion(self, as_of: str | None, language: str | None) -> dict[str, Any]:
        return {"as_of": as_of or self._usual.as_of, "language": language or self._usual.language}

    async def _report(self, check: Callable[[], Report], ctx: Context) -> CallToolResult:
        def as_far_as_it_gets() -> Report:
            try:
                return check()
            except Stopped as stopped:
                return stopped.report

        report = await self._run(as_far_as_it_gets, ctx)
        report_id = sha256(report.model_dump_json())[:12]
        self._reports.pop(report_id, None)
        self._reports[report_id] = report
        if len(self._reports) > _REPORTS_KEPT:
            del self._reports[next(iter(self._reports))]
        return _result(replies.of_report(report, report_id))

    async def _run(self, work: Callable[[], _Result], ctx: Context) -> _Result:
        try:
            return await self._turns.run(work, lambda n, step: ctx.report_progress(n, None, step))
        except ClaimlineError as error:
            raise ToolError(str(error)) from None


def server_for(tools: Tools) -> MCPServer:
    # At INFO, the HTTP client would log each address, and some hold a key.
    server = MCPServer(
        "claimline", instructions=_INSTRUCTIONS, version=version("claimline"), log_level="WARNING"
    )
    for tool in (tools.check_claim, tools.check_text, tools.check_video, tools.get_report):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True))
    return server


def _given(sources: list[GivenSource] | None) -> Sources | None:
    return None if sources is None else [each.model_dump() for each in sources]


def _result(reply: BaseModel) -> CallToolResult:
    """Wrap a reply as a tool's result in compact JSON.

    The SDK would indent it, and so make it a third longer.
    """
    text = TextContent(type="text", text=reply.model_dump_json())
    return CallToolResult(content=[text], structured_content=reply.model_dump(mode="json"))
