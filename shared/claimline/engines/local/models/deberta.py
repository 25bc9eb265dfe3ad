"""A DeBERTa-v3 classifier as an ONNX graph."""

from functools import cached_property

import numpy as np

from claimline.engines.local.models.onnx_graph import Array, Inputs, Network


class Deberta(Network):
    @staticmethod
    def inputs() -> Inputs:
        return {
            "tokens": ["length"],
            # The rows of the position table that this length uses, and each pair's row among them.
            "first_row": [1],
            "end_row": [1],
            "rows": ["heads", "length", "length"],
            "rows_transposed": ["heads", "length", "length"],
        }

    def output(self) -> str:
        state = self.looked_up("deberta.embeddings.word_embeddings.weight", "tokens")
        state = self.normalised(state, "deberta.embeddings.LayerNorm")
        state = self.encoded(state, "deberta.", "_proj", first=True)
        pooled = self.op("Gelu", self.linear(state, "pooler.dense"))
        return self.linear(pooled, "classifier")

    def attention_scores(self, query: str, key: str, name: str) -> str:
        """Add the nodes that sum three attention scores: word to word, word to position and
        position to word.
        """
        op = self.op
        by_word = op("MatMul", query, op("Transpose", key, perm=[0, 2, 1]))
        to_position = self._against_positions(query, f"{name}.key_proj", "rows")
        from_position = self._against_positions(key, f"{name}.query_proj", "rows_transposed")
        scores = op("Sum", by_word, to_position, op("Transpose", from_position, perm=[0, 2, 1]))
        return op("Mul", scores, self.graph.constant((3 * self.width / self.heads) ** -0.5))

    def _against_positions(self, words: str, projection: str, rows: str) -> str:
        # The projected positions do not depend on the input, so they are worked out here, once.
        matrix, bias = self.parameters(projection)
        projected = self._positions @ matrix.T + bias
        table = projected.reshape(len(projected), self.heads, -1).transpose(1, 2, 0)
        used = self.op(
            "Slice", self.graph.constant(table), "first_row", "end_row", self.graph.integers(2)
        )
        return self.op("GatherElements", self.op("MatMul", words, used), rows, axis=2)

    @cached_property
    def _positions(self) -> Array:
        table = self.weight("deberta.encoder.rel_embeddings.weight").astype(np.float32)
        gain, bias = self.parameters("deberta.encoder.LayerNorm")
        centred = table - table.mean(axis=1, keepdims=True)
        spread = np.sqrt(table.var(axis=1, keepdims=True) + self.epsilon)
        return np.asarray(centred / spread * gain + bias)
