"""The labelled sets, each put through the local engine as a user's input would be."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pysubs2

from claimline.engines.local.models.embedder import MiniLmEmbedder
from claimline.engines.local.models.nli import EntailmentModel
from claimline.engines.local.models.pretrained import BertModel
from claimline.engines.local.models.reranker import CrossEncoder
from claimline.pipeline.check import check_input
from claimline.pipeline.first_pass.loading import opened
from claimline.pipeline.moments.claim_check import check_claim
from claimline.pipeline.second_pass.judging import stance_of
from claimline.ports.budget import Budget
from claimline.tools.talk_evaluation import (
    LabelledClaim,
    RecordingEngine,
    TalkFigures,
    measure_talk,
    read_labels,
)
from claimline.wiring.components import Components
from tests.support.public_data import DATA

EVAL = DATA / "eval"
SCRIPT = EVAL / "script"
SECOND_SCRIPT, THIRD_SCRIPT = (Path(__file__).with_name(f"{n}_script") for n in ("second", "third"))
CLIMATE, WEB, FRENCH = "climate-fever", "factcheck-bench", "rte3-fr"
ABSTRACTS, CITED = "abstracts", "cited-pages"
STANCES = {"true": "supports", "false": "contradicts"}
_SECONDS_A_CUE = 10
_FIGURE, _YEARS = (
    re.compile(r"(?<![\d.,] )(?<![\w.,-])[1-9]\d*(?![\w-]|[., ]\d)"),
    range(1000, 2100),
)
# How many rows of a half are used: the judge takes a second or two for each.
_MOST = {
    True: {WEB: 450, CLIMATE: 300, ABSTRACTS: 150, FRENCH: 300, "trivia": 250},
    False: {WEB: 300, CLIMATE: 300, ABSTRACTS: 100, FRENCH: 300, "trivia": 150},
}


class Pair(NamedTuple):
    claim: str
    evidence: str
    label: str


def is_for_fitting(claim: str) -> bool:
    """Return whether a claim is of the half that chooses the weights. Figures use the rest."""
    return hashlib.sha256(claim.encode()).digest()[0] % 2 == 0


def rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def half(file: Path, *, fitting: bool, most: int | None = None) -> list[dict]:
    """Return one half of a set, in an order that makes its first rows a fair sample."""
    found = [row for row in rows(file) if is_for_fitting(row["claim"]) == fitting]
    return sorted(found, key=lambda row: hashlib.sha256(repr(row).encode()).digest())[:most]


def pairs(name: str, *, fitting: bool, most: int | None = None) -> list[Pair]:
    """Return a stance set's pairs. Only for a cited page does "partial" count, as no support."""
    found = half(EVAL / f"stance-{name}.jsonl", fitting=fitting)
    kept = (row for row in found if name == CITED or row["label"] != "partial")
    return [Pair(*map(row.get, Pair._fields)) for row in kept][:most]


def sample(name: str, *, fitting: bool) -> list[Pair]:
    return pairs(name, fitting=fitting, most=_MOST[fitting].get(name))


def with_another_figure(pair: Pair) -> Pair | None:
    """Return a supported claim made false, by tripling a figure that its evidence states."""
    stated = set(_FIGURE.findall(pair.evidence)) if pair.label == "supports" else set()
    found = next((each for each in _FIGURE.finditer(pair.claim) if each[0] in stated), None)
    if found is None:
        return None
    value = int(found[0])
    wrong = value + 7 if value in _YEARS else 3 * value
    claim = f"{pair.claim[: found.start()]}{wrong}{pair.claim[found.end() :]}"
    return Pair(claim, pair.evidence, "contradicts")


def trivia_claims(*, fitting: bool) -> list[dict]:
    most = _MOST[fitting]["trivia"]
    return half(EVAL / "trivia" / "claims.jsonl", fitting=fitting, most=most)


def news_claims(*, fitting: bool) -> list[dict]:
    return half(EVAL / "news" / "claims.jsonl", fitting=fitting)


def labels_of(script: Path) -> list[LabelledClaim]:
    file = script / "claims.jsonl"
    return read_labels(file.read_text(encoding="utf-8"), file)


def unpunctuated(text: str) -> str:
    """Return a text as automatic captions write it."""
    return re.sub(r'[,.;:!?](?!\d)|["()“”]', "", text).lower()


class Bench:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def parts(self, name: str, library: Path | None = None, *, trusted: bool = False) -> Components:
        parts = Components(
            data_dir=self._folder / name,
            offline=True,
            library=library,
            trust_library=trusted,
            engine="local",
        )
        parts.use_engine(RecordingEngine(parts.engine))
        return parts

    @cached_property
    def trivia_parts(self) -> Components:
        return self.parts("trivia", EVAL / "trivia" / "library")

    @cached_property
    def news_parts(self) -> Components:
        return self.parts("news", EVAL / "news" / "library")

    def script_parts(self, script: Path) -> Components:
        """Return a check whose trusted library is a script's articles."""
        library = self._folder / f"{script.name}-library"
        library.mkdir(exist_ok=True)
        for name in {row["article"] for row in rows(script / "claims.jsonl") if row["article"]}:
            _save_article(name, library)
        return self.parts(script.name, library, trusted=True)

    def stance(self, pair: Pair) -> str:
        parts = self.trivia_parts
        taken = stance_of(parts.engine, pair.claim, pair.evidence, Budget(600), parts.ranker)
        return taken or "neutral"

    def colour(self, claim: str) -> str:
        """Return the colour that `claimline claim` gives a claim from the news."""
        return check_claim(claim, self.news_parts.verifier, Budget(600)).colour

    def script(self, script: Path, parts: Components | None = None) -> TalkFigures:
        parts = parts or self.script_parts(script)
        return _measured(script / "script.md", parts, labels_of(script))

    def spoken_script(self, script: Path) -> TalkFigures:
        """Measure a script as automatic captions, which have no headings either."""
        lines = (script / "script.md").read_text(encoding="utf-8").splitlines()
        said = [unpunctuated(line) for line in lines if line.strip() and line[0] != "#"]
        captions = self._captions(said, seconds=lambda line: len(line.split()) / 2.5, pause=0.3)
        return _measured(captions, self.script_parts(script), labels_of(script))

    def trivia(self, claims: list[dict], written: Callable[[str], str] = str) -> TalkFigures:
        """Measure captions that speak one of the trivia claims every ten seconds."""
        said = [written(row["claim"]) for row in claims]
        captions = self._captions(said, seconds=lambda _: _SECONDS_A_CUE - 2, pause=2)
        return _measured(captions, self.trivia_parts, [*map(LabelledClaim.model_validate, claims)])

    def _captions(self, lines: list[str], seconds: Callable[[str], float], pause: float) -> Path:
        captions, at = pysubs2.SSAFile(), 0.0
        for line in lines:
            end = at + seconds(line)
            captions.append(pysubs2.SSAEvent(round(1000 * at), round(1000 * end), text=line))
            at = end + pause
        captions.save(str(file := self._folder / "talk.srt"))
        return file


def _save_article(name: str, library: Path) -> None:
    """Copy a page as a browser saved it, or write the bare text of a cited page's row."""
    if number := re.fullmatch(r"row-(\d+)", name):
        text = rows(EVAL / f"stance-{CITED}.jsonl")[int(number[1])]["evidence"]
        (library / f"{name}.txt").write_text(text, encoding="utf-8")
    else:
        shutil.copy(next((DATA / "articles").glob(f"*{name}*.html")), library)


def _measured(file: Path, parts: Components, labels: list[LabelledClaim]) -> TalkFigures:
    with opened(file, parts, lambda *_: None) as source:
        report = check_input(source, None, again=True, resume=False)
    return measure_talk(report, labels, parts.engine)


@contextmanager
def remembering_models() -> Iterator[None]:
    """Make each model read each text once, so that the chain and the judge share their calls."""
    embed = MiniLmEmbedder.embed
    embedded = cache(lambda model, texts: embed(model, list(texts)))
    infer, inferred = EntailmentModel.infer, {}

    def remembered_inference(model: EntailmentModel, *texts: str):
        # Each check has models of its own.
        key = model.name, texts
        return inferred.get(key) or inferred.setdefault(key, infer(model, *texts))

    with ExitStack() as stack:
        for model, method, remembered in (
            (EntailmentModel, "infer", remembered_inference),
            (BertModel, "run", cache(BertModel.run)),
            # One that an earlier benchmark made holds on to its model's own `run`.
            (CrossEncoder, "relevance", cache(CrossEncoder.relevance)),
            (MiniLmEmbedder, "embed", lambda model, texts: embedded(model, tuple(texts))),
        ):
            stack.enter_context(patch.object(model, method, remembered))
        yield
