"""What a long draft's new version and its comments cost, beside a draft a tenth as long."""

import io
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import docx

from bench.harness import Row, paired, scratch, settings_for
from claimline import Claimline
from tests.support.service import World

_FEW, _MANY = 300, 3000
_PAIRS = 3


def revisions() -> Iterator[Row]:
    with (
        scratch() as folder,
        World(folder) as world,
        mock.patch.dict(os.environ, settings_for(world, COST_CAP_USD=1000)),
    ):
        many, few = (_steps(folder / str(claims), claims) for claims in (_MANY, _FEW))
        for what in many:
            pairs = [(_seconds(many[what]), _seconds(few[what])) for _ in range(_PAIRS)]
            yield paired(f"{_MANY:,} claims against {_FEW}: {what}, CPU", pairs, "s", most=13)


def _steps(folder: Path, claims: int) -> dict[str, Callable[[], None]]:
    """Check two versions in which every figure differs, and return what is then to be timed."""
    folder.mkdir()
    checker = Claimline(data_dir=folder / "data")
    one, two = (_draft(folder / f"{version}.docx", claims, version) for version in (1, 2))
    old, new = checker.check(one), checker.check(two)

    def since() -> None:
        passages = checker.check(two, since=old).passages
        followed = [p for p in passages if p.was and p.was.claim.split()[1] == p.claim.split()[1]]
        assert len(followed) == claims, f"only {len(followed)} of {claims} claims were followed"

    def comments() -> None:
        assert len(docx.Document(io.BytesIO(checker.commented(new, two))).comments) == claims

    return {"--since, when every figure has changed": since, "--comments": comments}


def _draft(path: Path, claims: int, version: int) -> Path:
    """Write claims that share most of their words, so that each resembles all the others."""
    document = docx.Document()
    for number in range(claims):
        document.add_paragraph(
            f"Dam {1000 + number} is {50 + number % 400 * 2 + version} metres tall."
        )
    document.save(str(path))
    return path


def _seconds(step: Callable[[], None]) -> float:
    began = time.process_time()
    step()
    return time.process_time() - began
