"""Progress and warnings on stderr: a bar on a terminal, and a line for each step anywhere else."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.cli.console import err, say

if TYPE_CHECKING:
    from claimline.pipeline.first_pass.loading import Progress
    from claimline.python_api import Claimline
    from claimline.wiring.components import Components


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def progress() -> Iterator["Progress"]:
    from rich.progress import BarColumn, TaskID, TaskProgressColumn, TimeElapsedColumn
    from rich.progress import Progress as Bars

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bars = Bars(*columns, console=err, transient=True, disable=not err.is_terminal)
    steps: dict[str, TaskID] = {}

    def show(step: str, done: float, total: float | None) -> None:
        if lines not in log.handlers:
            return  # A library keeps the last callback that it was given.
        if step not in steps:
            steps[step] = bars.add_task(step, total=total)
            if err.is_terminal:
                bars.start()
            else:
                say(f"{step}…")
        bars.update(steps[step], completed=done, total=total)

    log, lines = logging.getLogger("claimline"), _Lines()
    level = log.level
    log.addHandler(lines)
    log.setLevel(logging.INFO)
    try:
        yield show
    finally:
        log.removeHandler(lines)
        log.setLevel(level)
        if err.is_terminal:
            bars.stop()


@contextmanager
def claimline_for(
    library: Path | None, trust: bool, engine: str | None, offline: bool, data_dir: Path | None
) -> Iterator["Claimline"]:
    """The API under a command's shared options, showing its progress."""
    from claimline.python_api import Claimline

    with progress() as show:
        yield Claimline(
            library=library,
            trust_library=trust,
            engine=engine,
            offline=offline,
            data_dir=data_dir,
            progress=show,
        )


def index_library(components: "Components", show: "Progress") -> None:
    components.index_library(show)
