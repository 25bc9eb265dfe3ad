"""`claim(text, sources=...)` on five passages, against the model calls that it makes."""

import time
from collections.abc import Iterator
from unittest.mock import patch

from bench.harness import Row, paired, scratch
from claimline import Claimline

_PLACES = ("Orla", "Wexford", "Hanley", "Imber", "Norrick", "Alder", "Tamsin", "Brell", "Corve")
_CLAIMS = 5


def given() -> Iterator[Row]:
    from onnxruntime import InferenceSession

    calls, run = [], InferenceSession.run

    def recorded(*arguments):
        calls.append(arguments)
        return run(*arguments)

    pairs = []
    with scratch() as folder:
        checker = Claimline(engine="local", offline=True, data_dir=folder)
        checker.claim(*_case(_CLAIMS))  # Loads the models.
        for number in range(_CLAIMS):
            calls.clear()
            began = time.process_time()
            with patch.object(InferenceSession, "run", recorded):
                card = checker.claim(*_case(number))
            ours = time.process_time() - began
            assert card.colour != "grey", "a claim that is not judged is no measure"
            began = time.process_time()
            for arguments in calls:
                run(*arguments)
            pairs.append((ours, time.process_time() - began))
    yield paired("A claim against five given passages: CPU", pairs, "s", most=1.5)


def _case(number: int) -> tuple[str, list[dict[str, str]]]:
    """Return a claim, true or false in turn, and passages that no earlier case has had."""
    passages = [
        {
            "title": f"{place} dam",
            "text": f"The {place} dam is in a wooded valley, {number + 3} miles from the coast. "
            f"The {place} dam is {120 + 7 * n + number} metres tall. "
            f"It was completed in {1931 + n + number}, after six years of work. "
            f"Its reservoir supplies {n + number + 2} towns with drinking water.",
        }
        for n, place in enumerate((_PLACES * 2)[number : number + 5])
    ]
    height = 900 if number % 2 else 120 + number
    return f"The {_PLACES[number]} dam is {height} metres tall.", passages
