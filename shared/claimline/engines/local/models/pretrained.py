"""The pretrained models that are converted on first use, and how one is loaded."""

import json
import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from claimline.engines.local.models.runtime import open_session, open_tokenizer
from claimline.system.model_files import prepared

_FILES = ("config.json", "tokenizer.json", "model.safetensors")


class Loaded(NamedTuple):
    config: dict[str, Any]
    tokenizer: Any
    session: Any


@dataclass(frozen=True)
class Pretrained:
    name: str
    """Of its folder. Change it whenever the conversion's output would change."""
    repo: str
    revision: str
    network: Literal["deberta", "bert_embedder", "bert_scorer", "roberta_scorer"]
    max_tokens: int

    @property
    def label(self) -> str:
        return f"{self.repo.partition('/')[2]}@{self.revision[:7]}"

    def folder(self, model_dir: Path) -> Path:
        convert = partial(_convert, self.network)
        return prepared(model_dir, self.name, self.repo, self.revision, _FILES, convert)


JUDGES = {
    "english": Pretrained(
        "judge-v2",
        "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        "deberta",
        512,
    ),
    "multilingual": Pretrained(
        "judge-multilingual-v2",
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
        "deberta",
        512,
    ),
}
RERANKERS = {
    "english": Pretrained(
        "reranker-v2",
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        "233902d25c440f23af6f7d6e94d2946bac0bee0a",
        "bert_scorer",
        256,
    ),
    "multilingual": Pretrained(
        "reranker-multilingual-v2",
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        "1427fd652930e4ba29e8149678df786c240d8825",
        "roberta_scorer",
        256,
    ),
}
MULTILINGUAL_EMBEDDER = Pretrained(
    "minilm-multilingual-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "bert_embedder",
    256,
)


class LazyModel:
    """A model that is downloaded and loaded on first use.

    It is safe to call from several threads.
    """

    def __init__(self, pretrained: Pretrained, model_dir: Path) -> None:
        self._pretrained = pretrained
        self._model_dir = model_dir
        self._lock = threading.Lock()
        self._loaded: Loaded | None = None

    def loaded(self) -> Loaded:
        with self._lock:
            if self._loaded is None:
                folder = self._pretrained.folder(self._model_dir)
                self._loaded = Loaded(
                    json.loads((folder / "config.json").read_text(encoding="utf-8")),
                    open_tokenizer(folder, self._pretrained.max_tokens),
                    open_session(folder / "model.onnx"),
                )
            return self._loaded


class BertModel(LazyModel):
    def run(self, *texts: str) -> Any:
        """Return the network's output for one text, or for a pair."""
        import numpy as np

        _, tokenizer, session = self.loaded()
        tokens = tokenizer.encode(*texts)
        inputs = {"word": tokens.ids, "position": range(len(tokens)), "token_type": tokens.type_ids}
        return session.run(None, {k: np.array(v, dtype=np.int64) for k, v in inputs.items()})[0][0]


def _convert(network: str, downloaded: Path, output: Path) -> None:
    from claimline.engines.local.models import bert, deberta, onnx_graph

    networks: dict[str, type[onnx_graph.Network]] = {
        "deberta": deberta.Deberta,
        "bert_embedder": bert.BertEmbedder,
        "bert_scorer": bert.BertScorer,
        "roberta_scorer": bert.RobertaScorer,
    }
    onnx_graph.convert(networks[network], downloaded, output)
