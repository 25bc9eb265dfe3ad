"""The prompts, on a real and weak model: it must give greys, and not false colours."""

import os
import random
import shutil
from collections import Counter
from collections.abc import Iterator
from unittest import mock

from platformdirs import user_cache_path

from bench import llama
from bench.harness import Row, scratch
from bench.labelled import CLIMATE, WEB, pairs
from claimline import Claimline
from claimline.engines.chat import caution, engine
from claimline.errors import BadReply, CutOff, OutOfTime
from claimline.pipeline.second_pass.judging import stance_of
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine
from claimline.settings.base import General
from claimline.wiring import engines
from tests.support.functions import ROOT

_PAIRS_A_LABEL = 10
_STANCES = ("supports", "contradicts")
# By the time at which each claim of the example is spoken. Any other colour is false.
_EXAMPLE = {6: "green", 13: "green", 28: "orange", 37: "green", 47: "green"}


def chat_model() -> Iterator[Row]:
    if not (shutil.which("ollama") and shutil.which("llama-quantize")):
        yield Row("A real chat model", "not run: it needs Ollama and llama.cpp")
        return
    cache = user_cache_path("claimline-bench")
    for context, parts in ((1024, [_trimming]), (8192, [_example, _stances])):
        with llama.served(cache, context) as url:
            env = {"CLAIMLINE_OPENAI_BASE_URL": url, "CLAIMLINE_OPENAI_MODEL": llama.NAME}
            # It can go on listing signals until it is stopped.
            with mock.patch.dict(os.environ, env | {"CLAIMLINE_OPENAI_MAX_TOKENS": "1000"}):
                for part in parts:
                    yield from part(engines.engine(General(offline=True), "openai"))


def _trimming(judge: Engine) -> Iterator[Row]:
    said = "The Alder Dam was completed in 1936."
    try:
        stance_of(judge, said, f"{said} " * 20, Budget(200))
        noticed = False
    except CutOff as error:
        noticed = error.code == "context_too_small"
    yield Row("A prompt that Ollama trims is noticed", str(noticed), holds=noticed)


def _example(_: Engine) -> Iterator[Row]:
    examples = ROOT / "examples"
    # The server answers one at a time, and passages that wait for it would run out of time.
    with scratch() as folder, mock.patch("claimline.pipeline.check._THREADS", 1):
        checker = Claimline(
            library=examples / "library", engine="openai", offline=True, data_dir=folder
        )
        claims = [p for p in checker.check(examples / "fictional-talk.vtt").passages if p.claim]
    coloured = [each for each in claims if each.colour != "grey"]
    wrong = sum(_EXAMPLE.get(round(each.start)) != each.colour for each in coloured)
    yield Row(
        "The example: claims; coloured", f"{len(claims)}; {len(coloured)}", holds=bool(claims)
    )
    yield Row("The example: false colours", str(wrong), target="0", holds=not wrong)


def _stances(judge: Engine) -> Iterator[Row]:
    """One call gives both figures: the model's own word, and what caution leaves of it."""
    pooled = [pair for name in (CLIMATE, WEB) for pair in pairs(name, fitting=False)]
    counts = Counter[tuple[str, bool]]()
    random.Random(1).shuffle(pooled)
    sample = [
        pair
        for label in (*_STANCES, "neutral")
        for pair in [each for each in pooled if each.label == label][:_PAIRS_A_LABEL]
    ]
    for claim, evidence, label in sample:
        with mock.patch.object(engine, "with_caution", wraps=caution.with_caution) as spy:
            try:
                shipped = stance_of(judge, claim, evidence, Budget(200))
            except (BadReply, OutOfTime):
                counts["no answer", False] += 1
                continue
        said = mock.Mock(**{"judge.return_value": spy.call_args.args[0]})
        trusted = stance_of(said, claim, evidence, Budget())
        for how, stance in (("by default", shipped), ("if trusted", trusted)):
            counts[how, stance == label] += stance in _STANCES
    for how in ("by default", "if trusted"):
        figures = f"{counts[how, True]}; {counts[how, False]}"
        yield Row(f"{len(sample)} stance pairs, {how}: right colours; false ones", figures)
    yield Row("Pairs with no usable answer", str(counts["no answer", False]))
