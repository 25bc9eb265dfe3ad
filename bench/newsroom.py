"""A desk's work: a large archive of fact-checks, and many talks that repeat each other."""

import json
import os
import random
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from bench.harness import Row, ratio, scratch, settings_for
from claimline import Claimline
from claimline.pipeline.check import outline_of
from claimline.pipeline.first_pass.earlier_checks import with_earlier_checks
from claimline.pipeline.first_pass.loading import opened
from claimline.wiring.components import Components
from tests.support.public_data import DATA
from tests.support.service import World, claim

_DEBATES = DATA / "eval" / "debates"
_TALKS, _CLAIMS = 20, 10


def newsroom() -> Iterator[Row]:
    calls = _judge_calls() / (_TALKS * _CLAIMS)
    what = f"Judge calls a claim, in {_TALKS} talks that share half of theirs"
    yield Row(what, f"{calls:.2f}", "1", "≤ 0.6", calls <= 0.6)
    first, second, named = _revision()
    yield ratio("Judge calls after 5 of 100 claims are edited", second, first, "calls", most=0.1)
    yield Row("The re-check names exactly those five", str(named), holds=named)
    what = "Matching a debate: ten times the archive, CPU"
    if _DEBATES.is_dir():
        yield ratio(what, _matching(10), _matching(1), "s", most=2)
    else:
        yield Row(what, "needs ../shared/data")


def _judge_calls() -> int:
    shared = _CLAIMS // 2
    with scratch() as folder, World(folder) as world:
        world.document(shared * (_TALKS + 1))
        (folder / "talks").mkdir()
        for talk in range(1, _TALKS + 1):
            numbers = [*range(shared), *range(talk * shared, (talk + 1) * shared)]
            (folder / "talks" / f"{talk}.txt").write_text("\n\n".join(map(claim, numbers)))
        with mock.patch.dict(os.environ, settings_for(world)):
            batch = Claimline(data_dir=folder / "data").check_all(folder / "talks")
        assert sum(report.score.coloured for report in batch.reports) == _TALKS * _CLAIMS
        return len(world.gemini.calls("judge"))


def _revision() -> tuple[int, int, bool]:
    """The second version is shuffled too."""
    edited = {1: claim(1, 999)} | {n: claim(n, 7) for n in (20, 40, 60, 80)}
    with scratch() as folder, World(folder) as world:
        world.document(100)
        lines = [edited.get(n, claim(n)) for n in range(100)]
        random.Random(1).shuffle(lines)
        (folder / "1.md").write_text("\n\n".join(map(claim, range(100))))
        (folder / "2.md").write_text("\n\n".join(lines))
        with mock.patch.dict(os.environ, settings_for(world)):
            old = Claimline(data_dir=folder / "data").check(folder / "1.md")
            first = len(world.gemini.calls("judge"))
            # So that nothing is saved by reusing recent results.
            for file in (folder / "data").glob("claimline.db*"):
                file.unlink()
            new = Claimline(data_dir=folder / "data").check(folder / "2.md", since=old)
        ids = {id for _, listed in new.changes for id in listed}
        named = {passage.claim for passage in new.passages if passage.id in ids}
        return first, len(world.gemini.calls("judge")) - first, named == set(edited.values())


def _matching(copies: int) -> float:
    with scratch() as folder:
        _write_archive(folder / "library", copies)
        parts = Components(library=folder / "library", data_dir=folder / "data", offline=True)
        with opened(_DEBATES / "20160926_1pres.txt", parts, lambda *_: None) as source:
            draft = outline_of(source)
        began = time.process_time()
        matched = with_earlier_checks(draft, parts.archive, own_documents=True)
        assert any(passage.checked_before for passage in matched.passages)
        return time.process_time() - began


def _write_archive(folder: Path, copies: int) -> None:
    """Each copy after the first has its words turned round, so that no two claims are equal."""
    feed = json.loads((_DEBATES / "library" / "fact-checks.json").read_text())
    reviews = [element["item"][0] for element in feed["dataFeedElement"]]
    folder.mkdir()
    with (folder / "archive.jsonl").open("w") as file:
        for copy in range(copies):
            for review in reviews:
                words = review["claimReviewed"].split()
                turned = " ".join([*words[copy:], *words[:copy], *["again"] * bool(copy)])
                changed = {"claimReviewed": turned, "url": review["url"] + str(copy or "")}
                print(json.dumps(review | changed), file=file)
