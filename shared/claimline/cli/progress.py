"""Progress on stderr: a bar on a terminal, and a line for each step anywhere else."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from claimline.cli.console import err, say

if TYPE_CHECKING:
    from claimline.pipeline.check import Progress
    from claimline.wiring.components import Components


@contextmanager
def progress() -> Iterator["Progress"]:
    from rich.progress import BarColumn, TaskID, TaskProgressColumn, TimeElapsedColumn
    from rich.progress import Progress as Bars

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bars = Bars(*columns, console=err, transient=True, disable=not err.is_terminal)
    steps: dict[str, TaskID] = {}

    def show(step: str, done: float, total: float | None) -> None:
        if step not in steps:
            steps[step] = bars.add_task(step, total=total)
            if err.is_terminal:
                bars.start()
            else:
                say(f"{step}…")
        bars.update(steps[step], completed=done, total=total)

    try:
        yield show
    finally:
        if err.is_terminal:
            bars.stop()


def get_ready_to_search(components: "Components", show: "Progress") -> None:
    index_library(components, show)
    if not components.providers:
        remedy = "drop --offline" if components.general.offline else "see `claimline doctor`"
        say(f"There is nothing to search: give --library DIR, or {remedy}.")


def index_library(components: "Components", show: "Progress") -> None:
    """Bring the library's index up to date, and say which files it leaves out."""
    if components.library is not None:
        components.library.refresh(lambda done, total: show("Indexing the library", done, total))
        for line in components.library.skipped:
            say(f"Library: {line}")
