"""The entailment model: does one text imply another, contradict it, or neither?"""

from pathlib import Path
from typing import Any, NamedTuple

from claimline.engines.local.models.pretrained import JUDGES, LazyModel


class Inference(NamedTuple):
    """A model's probabilities for how one text bears on another. They add up to one."""

    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel(LazyModel):
    def __init__(self, model_dir: Path, name: str = "english") -> None:
        super().__init__(JUDGES[name], model_dir)
        self.name = name

    def infer(self, premise: str, hypothesis: str) -> Inference:
        import numpy as np

        config, tokenizer, session = self.loaded()
        tokens = np.array(tokenizer.encode(premise, hypothesis).ids, dtype=np.int64)
        logits = session.run(None, {"tokens": tokens, **_positions(config, len(tokens))})[0][0]
        odds = np.exp(logits - logits.max())
        labels = config["label2id"]
        return Inference(*(float(odds[labels[name]] / odds.sum()) for name in Inference._fields))


def _positions(config: dict[str, Any], length: int) -> dict[str, Any]:
    """Build the inputs that give the tokens' relative positions.

    Near tokens have a row for each distance; far ones share rows on a logarithmic scale.
    """
    import numpy as np

    buckets = config["position_buckets"]
    near, farthest = buckets // 2, config["max_position_embeddings"] - 1
    distance = np.arange(length)[:, None] - np.arange(length)
    growth = np.log(np.maximum(abs(distance), near) / near) / np.log(farthest / near)
    far = np.sign(distance) * (np.ceil(growth * (near - 1)) + near)
    rows = np.where(abs(distance) <= near, distance, far).astype(np.int64) + buckets
    rows = np.clip(rows, 0, 2 * buckets - 1)
    first, heads = rows.min(), config["num_attention_heads"]
    return {
        "first_row": np.array([first]),
        "end_row": np.array([rows.max() + 1]),
        "rows": np.tile(rows - first, (heads, 1, 1)),
        "rows_transposed": np.tile(rows.T - first, (heads, 1, 1)),
    }
