"""Sentence vectors for English, and across languages."""

import threading
from functools import cache
from pathlib import Path
from typing import Any

from claimline.engines.local.models.pretrained import MULTILINGUAL_EMBEDDER, BertModel
from claimline.engines.local.models.runtime import open_session, open_tokenizer
from claimline.ports.engine import Embedder
from claimline.system.model_files import prepared

_REPO = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_MODEL = "onnx/model_quantized.onnx"
_MAX_TOKENS = 256
_BATCH = 16


class MiniLmEmbedder:
    """Embeds English sentences. Loads its model on first use. Safe to call from several threads."""

    def __init__(self, model_dir: Path) -> None:
        self._model_dir = model_dir
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None

    @property
    def name(self) -> str:
        return f"all-MiniLM-L6-v2-int8@{_REVISION[:12]}"

    def embed(self, texts: list[str]) -> list[bytes]:
        if not texts:
            return []
        session, tokenizer = self._load()
        tokens = [tokenizer.encode(text).ids for text in texts]
        # Texts of like length share a batch, so that little of it is padding.
        order = sorted(range(len(texts)), key=lambda index: len(tokens[index]))
        vectors: dict[int, bytes] = {}
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            vectors.update(zip(batch, _vectors(session, [tokens[i] for i in batch]), strict=True))
        return [vectors[index] for index in range(len(texts))]

    def _load(self) -> tuple[Any, Any]:
        with self._lock:
            if self._loaded is None:
                folder = embedder_folder(self._model_dir)
                self._loaded = open_session(folder / _MODEL), open_tokenizer(folder, _MAX_TOKENS)
            return self._loaded


class MultilingualEmbedder:
    """Embeds sentences in any language, so that translations lie close together.

    Loads its model on first use.
    """

    def __init__(self, model_dir: Path) -> None:
        self._model = BertModel(MULTILINGUAL_EMBEDDER, model_dir)

    @property
    def name(self) -> str:
        return f"{MULTILINGUAL_EMBEDDER.name}:{MULTILINGUAL_EMBEDDER.label}"

    def embed(self, texts: list[str]) -> list[bytes]:
        return [self._model.run(text).astype("<f4").tobytes() for text in texts]


@cache
def embedder(model_dir: Path, name: str) -> Embedder:
    """Return the process's one embedder of this kind, which the library and the rankers share."""
    return MiniLmEmbedder(model_dir) if name == "english" else MultilingualEmbedder(model_dir)


def embedder_folder(model_dir: Path) -> Path:
    return prepared(model_dir, "minilm", _REPO, _REVISION, (_MODEL, "tokenizer.json"), None)


def _vectors(session: Any, batch: list[list[int]]) -> list[bytes]:
    import numpy as np

    ids = np.zeros((len(batch), max(map(len, batch))), dtype=np.int64)
    mask = np.zeros_like(ids)
    for row, tokens in enumerate(batch):
        ids[row, : len(tokens)] = tokens
        mask[row, : len(tokens)] = 1
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    summed = (session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
    unit = summed / np.linalg.norm(summed, axis=1, keepdims=True)
    return [vector.astype("<f4").tobytes() for vector in unit]
