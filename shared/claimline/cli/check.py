"""`claimline check`: the main job."""

from pathlib import Path
from typing import Annotated

import typer

from claimline.cli.console import AsJson, DataDir, EngineName, Library, Offline, print_json, say
from claimline.cli.inputs import (
    DescriptionFile,
    Input,
    InputText,
    MediaInput,
    YouTubeVideo,
    opened,
    read_description,
)
from claimline.cli.progress import get_ready_to_search, progress
from claimline.cli.reports import check_writable, write_output
from claimline.cli.timeline import show_report, show_teen_view
from claimline.errors import BadInput, ClaimlineError
from claimline.method.conclude import conclude
from claimline.method.ids import digest
from claimline.method.report import Report
from claimline.method.teen import teen_view
from claimline.method.timeline import length_changed
from claimline.pipeline.check import Checker, Run, RunStore
from claimline.pipeline.content import described
from claimline.pipeline.observe import frame_key, with_frames
from claimline.ports.storage import read_blob
from claimline.wiring.components import Components
from claimline.wiring.video import media_lab


def check(
    text: InputText,
    library: Library = None,
    engine: EngineName = None,
    description: DescriptionFile = None,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="OUT", help="Also write one HTML page.")
    ] = None,
    teen: Annotated[bool, typer.Option("--teen", help="Questions in place of scores.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Ignore the stored report.")] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Check the claims in a video, with a receipt for every source."""
    if html is not None:
        check_writable(html, Path(text), description)
    components = Components(data_dir=data_dir, offline=offline, library=library, engine=engine)
    with opened(text, components) as source:
        run = _stored_or_new(source, read_description(description), again=again)
        report = _as_of_today(run.report(), source)
    if html is not None:
        _write_page(report, html, components, teen=teen)
    if as_json:
        print_json(teen_view(report) if teen else report)
    elif teen:
        show_teen_view(teen_view(report))
    else:
        show_report(report)
    if run.stopped:
        raise ClaimlineError(f"{run.stopped} The report is kept; run this again to finish it.")
    if not run.final and components.providers:
        say("Some claims could not be checked this time. Run this again to finish them.")


def _stored_or_new(source: Input, description: str | None, *, again: bool) -> Run:
    components = source.components
    run_store = RunStore(
        components.backends.blobs, digest(source.identity, components.fingerprint, description)
    )
    run = run_store.load(again=again)
    if run is not None and run.final:
        say("This was checked before: here is the stored report. Add --again for a new one.")
        return run
    with progress() as show:
        if run is None:
            subject = source.subject(show)
            run = Run(subject=subject if description is None else described(subject, description))
        get_ready_to_search(components, show)
        checker = Checker(components.verifier, run_store, components.general.cost_cap_usd, show)
        return checker.second_pass(run if run.draft else _first_pass(run, source, checker))


def _first_pass(run: Run, source: Input, checker: Checker) -> Run:
    if not isinstance(source, MediaInput):
        return checker.first_pass(run)
    components = source.components
    try:
        run = checker.first_pass(run.but(subject=source.here(run.subject)))
    finally:
        components.delete_uploads()
    draft = with_frames(
        run.outlined, source.path, media_lab(components.general), components.backends.blobs
    )
    return run.but(draft=draft)


def _as_of_today(report: Report, source: Input) -> Report:
    """A stored report knows neither a file's new name nor that a video has since been trimmed."""
    if not isinstance(source, YouTubeVideo):
        return report.but(video=report.video.but(title=source.title or report.video.title))
    try:
        return conclude(report.but(out_of_date=length_changed(report.video, source.listing.video)))
    except BadInput as error:
        # The video has gone, or the key is refused: neither takes away a report that was paid for.
        note = f"The video could not be looked up again. {error}"
        return conclude(report.but(notes=(*report.notes, note)))


def _write_page(report: Report, path: Path, components: Components, *, teen: bool) -> None:
    from claimline.render import export

    blobs = components.backends.blobs
    page = export(report, "html", teen=teen, frame=lambda name: read_blob(blobs, frame_key(name)))
    write_output(path, page)
    say(f"Wrote {path}")
