import os

import pytest

from bench.harness import Row, run


@pytest.mark.parametrize(
    ("holds", "known", "shown", "code"),
    [(True, True, "ok", 0), (False, True, "known miss", 0), (False, False, "MISSED", 1)],
)
def test_every_miss_is_shown_and_only_a_new_one_fails_the_run(
    capsys, monkeypatch, holds, known, shown, code
):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    row = Row("A figure", "2", "", "≤ 1", holds, known)
    assert run({"part": lambda: [row]}, []) == code
    assert shown in capsys.readouterr().out
