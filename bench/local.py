"""`claimline check` with the local engine, on real captions and on a video file."""

import json
import os
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bench.harness import Row, ratio, scratch
from tests.support.command import COMMAND, claims
from tests.support.public_data import DATA, ROOT

_CAPTIONS = {
    "eval/trivia/talk.srt": "eval/trivia/library",
    "eval/narration.srt": "eval/library",
    "captions/youtube/long-interview.auto.vtt": "eval/library",
}
_LIMIT_MB = 2500
_DRIFT_SECONDS = 3
_PLACES = ("Green River", "Silver Lake", "North Valley", "Red Hill", "White Rock", "Long Island")
_THINGS = ("dam", "bridge", "school")
_ASIDES = ("I think it is a beautiful place.", "Let us walk a little further along the path.")


class Checked(NamedTuple):
    report: dict
    seconds: float
    peak_mb: float


def captions() -> Iterator[Row]:
    if not DATA.is_dir():
        yield Row("Real captions", "not run: ../shared/data is not here")
        return
    with scratch() as folder:
        for name, pages in _CAPTIONS.items():
            path, library = DATA / name, DATA / pages
            # This indexes the library.
            _check(DATA / "captions/youtube/snippet.auto.vtt", library, folder)
            report, seconds, peak = _check(path, library, folder)
            what = f"{path.name} ({report['score']['checkable']} claims)"
            length = report["video"]["duration"]
            row = ratio(f"{what}, against its length", seconds, length, "s", most=0.1)
            yield row._replace(known=seconds <= length * _slowest_known())
            yield Row(f"{what}: memory", f"{peak:.0f} MB", "", "≤ 2.5 GB", peak <= _LIMIT_MB)


def _slowest_known() -> float:
    """As a share of a video's length: a little over what docs/performance.md states."""
    return 0.12 if "vnni" in Path("/proc/cpuinfo").read_text() else 0.35


def media() -> Iterator[Row]:
    if not shutil.which("espeak-ng"):
        yield Row("A video file", "not run: espeak-ng is not installed")
        return
    from tests.support.samples.media import make_video

    subjects = [f"{place} {thing}" for place in _PLACES for thing in _THINGS]
    facts = {str(1931 + 3 * n): f"The {name} was completed in" for n, name in enumerate(subjects)}
    stated = [f"{words} {year}." for year, words in facts.items()]
    said = [sentence for fact in stated for sentence in (fact, *_ASIDES)]
    with scratch() as folder:
        library = _library(folder / "library", stated)
        make_video(folder / "short.mp4", said[:1])
        _check(folder / "short.mp4", library, folder)  # Fetches the models, the first time.
        starts = make_video(folder / "talk.mp4", said, size=(1280, 720), fps=25)
        report, seconds, _ = _check(folder / "talk.mp4", library, folder)
    length, scenes = report["video"]["duration"], len(report["observed"]["scenes"])
    what = f"A 720p video of {scenes} scenes, file to report, against its length"
    yield ratio(what, seconds, length, "s", most=0.3)
    found, spoken = claims(report), starts[:: 1 + len(_ASIDES)]
    drifts = [abs(passage["start"] - start) for passage, start in zip(found, spoken, strict=False)]
    worst = max(drifts, default=float("inf"))
    yield Row(
        "Its claims, from where they are spoken",
        f"{len(found)} of {len(facts)} found, within {worst:.1f} s",
        target=f"all, ≤ {_DRIFT_SECONDS} s",
        holds=len(found) == len(facts) and worst <= _DRIFT_SECONDS,
    )
    colours = Counter(passage["colour"] for passage in found)
    yield Row(
        "Their colours: all are true, but some may be misheard",
        ", ".join(f"{count} {colour}" for colour, count in colours.most_common()),
        target="most green, none orange",
        holds=colours["green"] > len(facts) / 2 and not colours["orange"],
    )


def _library(folder: Path, facts: list[str]) -> Path:
    folder.mkdir()
    shutil.copy(ROOT / "examples" / "library" / "publishers.toml", folder)
    pages = (
        {"url": f"https://water.example/works/{n}", "title": f"Public work {n}", "text": fact}
        for n, fact in enumerate(facts)
    )
    (folder / "pages.jsonl").write_text("\n".join(map(json.dumps, pages)))
    return folder


def _check(path: Path, library: Path, folder: Path) -> Checked:
    options = ["--library", library, "--data-dir", folder / "data", "--offline", "--json"]
    began = time.perf_counter()
    with (folder / "log").open("w") as log:
        child = subprocess.Popen(
            [*COMMAND, "check", path, *options], stdout=subprocess.PIPE, stderr=log
        )
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, (folder / "log").read_text()
    return Checked(json.loads(output), time.perf_counter() - began, usage.ru_maxrss / 1024)
