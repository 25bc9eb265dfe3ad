"""The engine that every language model runs behind."""

from collections.abc import Callable
from functools import partial

from claimline.engines.chat import asks, estimates, replies
from claimline.engines.chat.calling import Answer, call
from claimline.engines.chat.caution import cut_with_caution, spoken_only, with_caution
from claimline.engines.chat.exam import Exam
from claimline.engines.chat.model import CONTENT_BLOCKED, Ask, ChatModel
from claimline.errors import BadInput, BadReply, EngineRefused
from claimline.method.messages import table
from claimline.method.report.passage import Statement
from claimline.method.report.report import EngineInfo
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding, JudgeRequest, Window, WindowResult

_CAUTION = table("caution", {
    "failed": "The model failed our exam of fictional claims, so its stances stand only where the "
        "quotation’s own words show them.",
    "set": "The model is set as not trusted, so its stances stand only where the quotation’s own "
        "words show them.",
})  # fmt: skip


class ChatEngine:
    def __init__(
        self,
        model: ChatModel,
        retries: int,
        *,
        trusted: bool | Exam = True,
        rules: Callable[[Window, Budget], WindowResult] | None = None,
    ) -> None:
        """Wrap a chat model as an engine.

        `rules` is a first pass to fall back on, for a model that is not trusted.
        """
        self._rules = rules
        self._trusted = trusted
        self._model = model
        self._retries = retries

    @property
    def info(self) -> EngineInfo:
        info, trusted = self._model.info, self._trusted
        if (trusted.result if isinstance(trusted, Exam) else trusted) is not False:
            return info
        why = _CAUTION["failed" if isinstance(trusted, Exam) else "set"]
        return info.but(limits=(*info.limits, why))

    @property
    def window_seconds(self) -> float:
        return self._model.window_seconds

    def cut(self, window: Window, budget: Budget) -> WindowResult:
        window = self._readable(window)
        if _is_wordless(window):
            end = window.end if window.end is not None else window.video.duration
            silence = Statement(start=window.start, end=end or window.start, kind="none")
            return WindowResult(statements=(silence,))
        ask = asks.first_pass(window, self.window_seconds)
        with_scenes = ask.clip is not None and ask.clip.has_picture
        trusted = self._is_trusted(budget)
        answer = self._call(ask, budget)
        if trusted:
            return replies.cut(answer, with_scenes=with_scenes)
        by_rules = self._rules and partial(self._rules, window, Budget())
        return cut_with_caution(partial(replies.cut, answer), window, by_rules)

    def claims_at(self, window: Window, budget: Budget) -> tuple[Statement, ...]:
        window = self._readable(window)
        if _is_wordless(window):
            return ()
        trusted = self._is_trusted(budget)
        said = replies.claims(self._call(asks.moment(window), budget))
        return tuple(each for each in said if trusted or spoken_only(each, window).claim)

    def require_language(self, claim: str) -> None:
        """Accept every claim, since a chat model reads any language."""

    def judge(self, case: JudgeRequest, budget: Budget) -> tuple[Finding, ...]:
        if self.info.small_judge:
            case = case.but(series=())
        if not (case.exhibits or case.series):
            return ()
        trusted = self._is_trusted(budget)
        try:
            findings = self._findings(case, budget)
        except EngineRefused as error:
            if error.code != CONTENT_BLOCKED:
                raise
            # One page that trips a filter is this passage's trouble, not the whole analysis's.
            raise BadReply(str(error), code=CONTENT_BLOCKED) from None
        if trusted:
            return findings
        # Without its choice, a series is chosen by its words alone.
        return with_caution(tuple(each for each in findings if each.series is None), case)

    def estimate_usd(self, seconds: float, *, watching: bool) -> float:
        watching = watching and self.info.watches
        tokens = estimates.of_analysis(seconds, self.window_seconds, watching=watching)
        return round(self._model.price.of(tokens), 4)

    def close(self) -> None:
        """Delete what was uploaded and hang up. The engine can still be used afterwards."""
        self._model.close()

    def _is_trusted(self, budget: Budget) -> bool:
        if isinstance(self._trusted, Exam):
            return self._trusted.passed(self._findings, budget)
        return self._trusted

    def _findings(self, case: JudgeRequest, budget: Budget) -> tuple[Finding, ...]:
        return replies.findings(self._call(asks.judge(case), budget), case)

    def _call(self, ask: Ask, budget: Budget) -> Answer:
        return call(self._model, ask, budget, self._retries)

    def _readable(self, window: Window) -> Window:
        media = window.media
        if not (self.info.watches and media and (media.url or media.path)):
            window = window.but(media=None)
        if window.media is None and window.transcript is None:
            raise BadInput(
                f"The {self.info.name} engine was given nothing that it can read. "
                "Give it a caption file or a media file.",
                code="no_transcript",
            )
        return window


def _is_wordless(window: Window) -> bool:
    """Return whether a window has neither media nor words.

    A model that is shown nothing would have to make something up.
    """
    return window.media is None and not (window.transcript and window.transcript.segments)
