"""The labelled sets, put through the local engine. Each model reads each text once a process."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pysubs2

from claimline.engines.local.models.embedder import MiniLmEmbedder
from claimline.engines.local.models.nli import EntailmentModel
from claimline.engines.local.models.pretrained import BertModel
from claimline.engines.local.models.reranker import CrossEncoder
from claimline.pipeline.check import check_input
from claimline.pipeline.judging import stance_of
from claimline.pipeline.loading import opened
from claimline.ports.budget import Budget
from claimline.tools.talk_evaluation import RecordingEngine, TalkFigures, measure_talk, read_labels
from claimline.wiring.components import Components
from tests.support.public_data import DATA

TRIVIA = DATA / "eval" / "trivia"
CLIMATE, WEB, FRENCH = "climate-fever", "factcheck-bench", "rte3-fr"


class Pair(NamedTuple):
    claim: str
    evidence: str
    label: str


def pairs(name: str) -> list[Pair]:
    """Those labelled "partial" count in no figure."""
    lines = (DATA / "eval" / f"stance-{name}.jsonl").read_text(encoding="utf-8").splitlines()
    found = (Pair(*map(json.loads(line).get, Pair._fields)) for line in lines)
    return [pair for pair in found if pair.label != "partial"]


def is_for_fitting(claim: str) -> bool:
    """Half of the claims choose the weights and thresholds. Figures come from the rest."""
    return hashlib.sha256(claim.encode()).digest()[0] % 2 == 0


def trivia(*, for_fitting: bool) -> list[str]:
    lines = (TRIVIA / "claims.jsonl").read_text(encoding="utf-8").splitlines()
    claims = (json.loads(line)["claim"] for line in lines)
    return [claim for claim in claims if is_for_fitting(claim) == for_fitting]


class Bench:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.parts = Components(
            data_dir=folder, offline=True, library=TRIVIA / "library", engine="local"
        )
        self.engine = RecordingEngine(self.parts.engine)
        self.parts.use_engine(self.engine)

    def stance(self, pair: Pair) -> str:
        budget = Budget(600)
        taken = stance_of(self.engine, pair.claim, pair.evidence, budget, self.parts.ranker)
        return taken or "neutral"

    def talk(self, claims: list[str], written: Callable[[str], str] = str) -> TalkFigures:
        """Of captions that speak one of the trivia claims every ten seconds."""
        file, labels = self._folder / "talk.srt", TRIVIA / "claims.jsonl"
        cues = [(10_000 * number, written(claim)) for number, claim in enumerate(claims)]
        captions = pysubs2.SSAFile()
        captions.extend(pysubs2.SSAEvent(at, at + 8000, text=text) for at, text in cues)
        captions.save(str(file))
        with opened(file, self.parts, lambda *_: None) as source:
            report = check_input(source, None, again=True, resume=False)
        labelled = [c for c in read_labels(labels.read_text("utf-8"), labels) if c.claim in claims]
        return measure_talk(report, labelled, self.engine)


@contextmanager
def remembering_models() -> Iterator[None]:
    embed = MiniLmEmbedder.embed
    embedded = cache(lambda model, texts: embed(model, list(texts)))
    with ExitStack() as stack:
        for model, method, remembered in (
            (EntailmentModel, "infer", cache(EntailmentModel.infer)),
            (BertModel, "run", cache(BertModel.run)),
            # One that an earlier benchmark made holds on to its model's own `run`.
            (CrossEncoder, "relevance", cache(CrossEncoder.relevance)),
            (MiniLmEmbedder, "embed", lambda model, texts: embedded(model, tuple(texts))),
        ):
            stack.enter_context(patch.object(model, method, remembered))
        yield
