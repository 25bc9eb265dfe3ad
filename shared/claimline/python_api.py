"""The Python API. The command line is arguments and output over it."""

import html
import logging
import os
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from claimline import render
from claimline.errors import BadInput, ClaimlineError
from claimline.inputs.times import seconds_of
from claimline.method.claims.versions import Wording
from claimline.method.constants import MAX_DOCUMENT_BYTES
from claimline.method.ids import sha256
from claimline.method.report.batch import Batch
from claimline.method.report.card import Card
from claimline.method.report.occasion import Occasion
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.scoring.conclude import conclude
from claimline.pipeline.batch import check_inputs
from claimline.pipeline.check import Stopped, check_input, stored_report
from claimline.pipeline.editing.deciding import Editing, undone
from claimline.pipeline.editing.kept_rulings import KeptRulings
from claimline.pipeline.first_pass.loading import OpenInput, Progress, opened
from claimline.pipeline.first_pass.observe import frames_in
from claimline.pipeline.inputs import classify_text
from claimline.pipeline.moments.claim_cache import ClaimCache
from claimline.pipeline.moments.claim_check import (
    AskedClaim,
    SpokenClaim,
    check_claim,
    claims_around,
    clean_claim,
)
from claimline.pipeline.moments.reported_claims import ReportedClaim, reported_claims
from claimline.pipeline.plan import Plan, plan_for
from claimline.pipeline.policy import limits
from claimline.pipeline.second_pass.own_documents import apart_from
from claimline.ports.budget import Budget, Meter
from claimline.system.files import read_bytes
from claimline.tools import editing, proof
from claimline.tools.audit import Audit, Auditor
from claimline.tools.current_pages import current_pages
from claimline.wiring.components import Components
from claimline.wiring.given import GivenComponents

if TYPE_CHECKING:
    from claimline.pipeline.second_pass.verifying import Verifier

__all__ = [
    "Batch",
    "Card",
    "Claimline",
    "ClaimlineError",
    "Report",
    "Stopped",
    "check",
    "check_text",
    "claim",
    "export",
]

log = logging.getLogger(__name__)

StrPath = str | os.PathLike[str]
Sources = Iterable[Mapping[str, object] | str]
"""Each is `{"title", "text"}`, with `"url"` and `"date"` if known, or only its text."""

_TIME = re.compile(r"[0-9]{1,6}(:[0-5]?[0-9]){0,2}(\.[0-9]+)?")

# Without a handler, Python would print our warnings for a caller who has not asked for them.
logging.getLogger("claimline").addHandler(logging.NullHandler())


class Claimline:
    """Checks videos and claims. Models are loaded when first needed, and then kept.

    What is not given comes from the `CLAIMLINE_*` settings. `progress(step, done, total)` is told
    how far a call has got. Calls from several threads take turns. With `one_budget`, the cost cap
    is for all calls together.
    """

    def __init__(
        self,
        *,
        library: StrPath | None = None,
        engine: str | None = None,
        offline: bool = False,
        data_dir: StrPath | None = None,
        trust_library: bool = False,
        progress: Progress | None = None,
        one_budget: bool = False,
    ) -> None:
        if not (progress is None or callable(progress)):
            raise BadInput("`progress` must be a function of (step, done, total).")
        self._components = Components(
            library=_folder(library, "library"),
            engine=None if engine is None else _text(engine, "engine"),
            offline=offline,
            data_dir=_folder(data_dir, "data_dir"),
            trust_library=trust_library,
            one_budget=one_budget,
        )
        self._progress: Progress = progress or (lambda *_: None)
        self._turn = threading.RLock()

    def check(
        self,
        input: StrPath,
        *,
        description: str | None = None,
        again: bool = False,
        since: Report | None = None,
        as_of: date | str | None = None,
        language: str | None = None,
    ) -> Report:
        """Check a YouTube link, a draft, a caption or media file, or a video's address, and return
        its report.

        With `since`, the report of its last version, it has `changes`, and only those are checked.
        `as_of` is the day on which the words were said, and `language` the one they are in.

        A repeated check returns the stored report, unless `again`. `description` is the video's, as
        text. Raises `Stopped`, which holds the report so far, at a spent quota or the cost cap.
        """
        description = None if description is None else _text(description, "description")
        with self._opened(input, Occasion.of(as_of, language)) as source:
            old = None if since is None else _report(since)
            return check_input(source, description, again=again, old=old)

    def check_text(
        self,
        text: str | bytes,
        sources: Sources | None = None,
        *,
        description: str | None = None,
        again: bool = False,
        since: Report | None = None,
        as_of: date | str | None = None,
        language: str | None = None,
    ) -> Report:
        """Check a text in memory, such as a chatbot's answer, as `check` would a file that held it.

        With `sources`, those alone are searched. They count as the caller's own, and neither they
        nor the text nor the report is stored.
        """
        read = classify_text(text if isinstance(text, bytes) else _text(text, "text"))
        description = None if description is None else _text(description, "description")
        old, occasion = None if since is None else _report(since), Occasion.of(as_of, language)
        with self._call(sources) as parts, opened(read, parts, self._progress, occasion) as source:
            return check_input(source, description, again=again, old=old)

    def check_all(
        self,
        inputs: Iterable[StrPath] | StrPath,
        *,
        again: bool = False,
        as_of: date | str | None = None,
        language: str | None = None,
    ) -> Batch:
        """Check many inputs, any of which may be a folder, a playlist or a channel.

        The total cost is logged first. An input that fails is listed in `failed`, and a second call
        does only what is left.
        """
        given = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        paths = [_path(each, "inputs") for each in given]
        with self._call() as parts:
            return check_inputs(
                paths, parts, self._progress, Occasion.of(as_of, language), again=again
            )

    def rule(
        self,
        report: Report,
        passage: Passage | str | float,
        action: str,
        *,
        reason: str | None = None,
        **fields: str | float | None,
    ) -> Report:
        """Make an editor's ruling on one passage, given by its id or time, and return the new
        report.

        Later checks of the same input keep it. docs/newsroom.md lists the actions and their fields.
        """
        request = editing.request_for(action, reason, fields, time_in_seconds)
        with self._call() as parts:
            kept = KeptRulings(parts.blobs)
            report = kept.laid_over(_report(report))

            def checker() -> tuple["Verifier", Budget]:
                # Accepting a sentence searches nothing, so the library need not be ready.
                if request.action == "accept":
                    return parts.verifier, self._budget()
                ready = parts.ready_verifier(self._progress)
                return apart_from(Wording.of(report), ready), self._budget()

            editor = Editing(report, checker)
            ruled = editing.passage_named(report, passage, time_in_seconds)
            return kept.keep(report, editor.ruling(ruled, request, parts.clock()))

    def with_rulings(self, report: Report) -> Report:
        """Return a saved report with the rulings that were made or undone since it was saved."""
        with self._call() as parts:
            return KeptRulings(parts.blobs).laid_over(_report(report))

    def undo(self, report: Report, ruling: str | None = None, *, reason: str) -> Report:
        """Undo the ruling with this id, or else the latest, and return the new report."""
        reason = editing.checked_reason(reason)
        with self._call() as parts:
            kept = KeptRulings(parts.blobs)
            report = kept.laid_over(_report(report))
            made = editing.ruling_named(report, ruling)
            return kept.keep(report, undone(made, report.rulings, reason, parts.clock()))

    def claim(
        self,
        text: str | SpokenClaim,
        sources: Sources | None = None,
        *,
        as_of: date | str | None = None,
        language: str | None = None,
    ) -> Card:
        """Check one sentence that stands alone, or one of the claims of a `moment`, and return its
        card.

        `sources` are as for `check_text`.
        """
        given = Occasion.of(as_of, language)
        if isinstance(text, ReportedClaim) and not given.key and sources is None:
            return text.card
        said = text if isinstance(text, SpokenClaim) else AskedClaim(claim=_text(text, "text"))
        asked = said.but(claim=clean_claim(said.claim), **given.model_dump(exclude_none=True))
        with self._call(sources) as parts:
            # Apart from a server's cards in the same folder: these may quote private documents.
            cache = ClaimCache(parts.store, f"own:{parts.fingerprint}", parts.clock)
            if kept := cache.get(asked):
                return kept
            verifier = parts.ready_verifier(self._progress)
            self._progress("Checking the claim", 0, None)
            card = check_claim(asked, verifier, self._budget())
            self._progress("Checking the claim", 1, 1)
            cache.put(asked, card)
            return card

    def moment(
        self,
        input: StrPath,
        at: float | str,
        *,
        as_of: date | str | None = None,
        language: str | None = None,
    ) -> list[SpokenClaim]:
        """List up to five claims made around a time, given in seconds or as "12:34".

        None is checked.

        If the input was checked before they are its report's, the likeliest first.
        """
        seconds = time_in_seconds(at)
        with self._opened(input, Occasion.of(as_of, language)) as source:
            parts, report = source.parts, stored_report(source)
            found = reported_claims(None if report and report.out_of_date else report, seconds)
            if found is not None:
                return [*found]
            content = source.content()
            try:
                return claims_around(content, seconds, parts.engine, self._budget())
            finally:
                parts.delete_uploads()

    def plan(
        self, input: StrPath, *, description: str | None = None, duration: float | None = None
    ) -> Plan:
        """Say what a check would analyse, and its likely cost. Calls no model."""
        description = None if description is None else _text(description, "description")
        with self._opened(input) as source:
            return plan_for(source, description, duration)

    def proof(self, report: Report) -> bytes:
        """Pack a report into a zip file that `audit` verifies anywhere.

        Any own document that it quotes is logged.
        """
        if own := proof.own_documents_in(_report(report)):
            log.warning("The proof quotes your own documents: %s.", ", ".join(own))
        with self._call() as parts:
            # The names of files that it does not quote are for their owner alone.
            report = conclude(report.but(left_out=())) if report.left_out else report
            return proof.bundle(report, self.export(report, "html"), parts.policy, parts.blobs)

    def commented(self, report: Report, draft: StrPath) -> bytes:
        """Return a copy of the Word file that was checked, with a comment on each claim."""
        from claimline.render.commented import commented

        path = Path(_path(draft, "draft"))
        data = read_bytes(path, MAX_DOCUMENT_BYTES)
        if not sha256(data).startswith(_report(report).video.id):
            raise BadInput(f"{path} is not the file that was checked, or has changed since.")
        if not any(passage.line for passage in report.passages):
            raise BadInput(f"{path} is a timed transcript, and only a draft can be commented.")
        return commented(report, data, str(path))

    def audit(self, report: Report | StrPath) -> Audit:
        """Recompute a report's colours and scores, and find each receipt again.

        Given the path of a proof, it needs no library and no network.
        """
        with self._call() as parts:
            if isinstance(report, os.PathLike | str):
                path = Path(_path(report, "report"))
                given = proof.read_proof(read_bytes(path, proof.MAX_BYTES), str(path))
                self._progress("Finding each receipt again", 0, None)
                return given.audit(current_pages(None, parts.reader_for(given.policy)))
            parts.index_library(self._progress)
            self._progress("Finding each receipt again", 0, None)
            pages = current_pages(parts.library.document if parts.library else None, parts.reader)
            auditor = Auditor(parts.policy, parts.blobs, pages, tables=parts.library)
            return auditor.audit(_report(report))

    def export(self, report: Report, format: str, *, teen: bool = False) -> bytes:
        """Render a report as `claimline.export` does, with a media file's frames in the
        HTML page.
        """
        frame = frames_in(self._components.blobs)
        return render.export(_report(report), format, teen=teen, frame=frame)

    @contextmanager
    def _call(self, sources: Sources | None = None) -> Iterator[Components]:
        with self._turn:
            try:
                parts = self._components
                parts.reload_publishers()
                yield parts if sources is None else GivenComponents(parts, sources)
            except OSError as error:
                what = error.filename or "A file operation failed"
                raise ClaimlineError(f"{what}: {error.strerror or error}.") from error

    @contextmanager
    def _opened(self, input: StrPath, occasion: Occasion | None = None) -> Iterator[OpenInput]:
        path = _path(input, "input")
        with self._call() as parts, opened(path, parts, self._progress, occasion) as source:
            yield source

    def _budget(self) -> Budget:
        parts = self._components
        meter = Meter(parts.general.cost_cap_usd, total=parts.total)
        return Budget(limits(parts.engine).passage, meter)


class _Options(TypedDict, total=False):
    library: StrPath | None
    engine: str | None
    offline: bool
    data_dir: StrPath | None
    trust_library: bool
    progress: Progress | None


def check(
    input: StrPath,
    *,
    description: str | None = None,
    again: bool = False,
    since: Report | None = None,
    as_of: date | str | None = None,
    language: str | None = None,
    **options: Unpack[_Options],
) -> Report:
    """Check one link or file, and return its report.

    `options` are those of `Claimline`, which is quicker for several.
    """
    return Claimline(**options).check(
        input, description=description, again=again, since=since, as_of=as_of, language=language
    )


def check_text(
    text: str,
    sources: Sources | None = None,
    *,
    as_of: date | str | None = None,
    language: str | None = None,
    **options: Unpack[_Options],
) -> Report:
    """Check the claims in a text, and return its report.

    `options` are those of `Claimline`, which is quicker for several.
    """
    return Claimline(**options).check_text(text, sources, as_of=as_of, language=language)


def claim(
    text: str,
    sources: Sources | None = None,
    *,
    as_of: date | str | None = None,
    language: str | None = None,
    **options: Unpack[_Options],
) -> Card:
    """Check one sentence, and return its card.

    `options` are those of `Claimline`, which is quicker for several.
    """
    return Claimline(**options).claim(text, sources, as_of=as_of, language=language)


def export(
    report: Report | Batch,
    format: str,
    *,
    teen: bool = False,
    page_url: str | None = None,
    organisation: str | None = None,
    video_title: str | None = None,
    video_url: str | None = None,
) -> bytes:
    """Render a report as "html", "markdown", "csv", "vtt", "json", "sources" or "claimreview".

    The last takes `page_url`, `organisation`, `video_title` and `video_url`.

    A batch gives its summary, as "html" or "csv".
    """
    if isinstance(report, Batch):
        return render.summary(report, format)
    return render.export(
        _report(report),
        format,
        teen=teen,
        page_url=page_url,
        organisation=organisation,
        video_title=video_title,
        video_url=video_url,
    )


def time_in_seconds(at: float | str) -> float:
    if isinstance(at, int | float):
        return at
    if not _TIME.fullmatch(written := str(at).strip()):
        raise BadInput(f"{written[:40]!r} is not a time. Write it as 12:34, 1:02:03 or seconds.")
    return seconds_of(written)


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise BadInput(f"`{name}` must be a string, not {type(value).__name__}.")
    return value


def _report(value: object) -> Report:
    if not isinstance(value, Report):
        raise BadInput(f"`report` must be a Report, not {type(value).__name__}.")
    return value


def _path(value: StrPath, name: str) -> StrPath:
    """Check a path or link that the caller gave, and expand `~` as a shell would have done."""
    is_path = isinstance(value, os.PathLike)
    text = _text(os.fspath(value) if is_path else value, name)
    if "\0" in text:
        raise BadInput(f"`{name}` holds a null character, so it is no link or path.")
    expanded = os.path.expanduser(text)  # noqa: PTH111 (`Path` would drop a slash from a link)
    return Path(expanded) if is_path else expanded


def _folder(value: StrPath | None, name: str) -> Path | None:
    """Make a folder's path absolute, since a notebook may change its working folder
    between calls.
    """
    return None if value is None else Path(_path(value, name)).absolute()


def _in_a_notebook(report: Report, **_: object) -> dict[str, str]:
    """Render a report for a notebook, in a frame so that its styles and the notebook's leave each
    other alone.
    """
    # Most sites refuse to be shown inside a frame.
    page = export(report, "html").decode().replace("<head>", '<head><base target="_blank">', 1)
    return {
        "text/html": (
            '<iframe title="Claimline report" sandbox="allow-popups allow-popups-to-escape-sandbox"'
            f' style="width:100%;height:40rem;border:0" srcdoc="{html.escape(page)}"></iframe>'
        ),
        "text/plain": export(report, "markdown").decode(),
    }


# Given from here because the method, where `Report` lives, knows nothing of how it is shown.
Report._repr_mimebundle_ = _in_a_notebook  # type: ignore[attr-defined]
