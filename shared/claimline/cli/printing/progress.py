"""Progress and warnings on stderr: a bar on a terminal, and a line for each step anywhere else."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from claimline.cli.console import err, say

if TYPE_CHECKING:
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    from claimline.pipeline.first_pass.loading import Progress
    from claimline.python_api import Claimline
    from claimline.wiring.components import Components


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def progress() -> Iterator["Progress"]:
    bars: Bars | None = None
    steps: dict[str, TaskID] = {}
    said: set[str] = set()

    def show(step: str, done: float, total: float | None) -> None:
        nonlocal bars
        if lines not in log.handlers:
            return  # A library keeps the last callback that it was given.
        if err.is_terminal:
            bars = bars or _started_bars()
            if step not in steps:
                steps[step] = bars.add_task(step, total=total)
            bars.update(steps[step], completed=done, total=total)
        elif step not in said:
            said.add(step)
            say(f"{step}…")

    log, lines = logging.getLogger("claimline"), _Lines()
    level = log.level
    log.addHandler(lines)
    log.setLevel(logging.INFO)
    try:
        yield show
    finally:
        log.removeHandler(lines)
        log.setLevel(level)
        if bars:
            bars.stop()


def _started_bars() -> "Bars":
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bars = Progress(*columns, console=err, transient=True)
    bars.start()
    return bars


@contextmanager
def claimline_for(
    library: Path | None, trust: bool, engine: str | None, offline: bool, data_dir: Path | None
) -> Iterator["Claimline"]:
    """Yield a `Claimline` that is set up with a command's shared options, and prints
    its progress.
    """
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
