"""BERT and XLM-RoBERTa, which differ only in names and in where positions start, as ONNX graphs."""

from claimline.engines.local.models.onnx_graph import Inputs, Network


class _Bert(Network):
    @staticmethod
    def inputs() -> Inputs:
        return {name: ["length"] for name in ("word", "position", "token_type")}

    def attention_scores(self, query: str, key: str, name: str) -> str:
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        return self.op("Mul", scores, self.graph.constant((self.width / self.heads) ** -0.5))

    def states(self, prefix: str, first_position: int = 0, *, first: bool = True) -> str:
        rows = {name: name for name in self.inputs()}
        rows["position"] = self.op("Add", "position", self.graph.integers(first_position))
        parts = (
            self.looked_up(f"{prefix}embeddings.{name}_embeddings.weight", row)
            for name, row in rows.items()
        )
        state = self.normalised(self.op("Sum", *parts), f"{prefix}embeddings.LayerNorm")
        return self.encoded(state, prefix, first=first)


class BertEmbedder(_Bert):
    def output(self) -> str:
        mean = self.op("ReduceMean", self.states("", first=False), self.graph.integers(0))
        return self.op("LpNormalization", mean, axis=1)


class BertScorer(_Bert):
    def output(self) -> str:
        pooled = self.linear(self.states("bert."), "bert.pooler.dense")
        return self.linear(self.op("Tanh", pooled), "classifier")


class RobertaScorer(_Bert):
    def output(self) -> str:
        states = self.states("roberta.", first_position=self.config["pad_token_id"] + 1)
        pooled = self.linear(states, "classifier.dense")
        return self.linear(self.op("Tanh", pooled), "classifier.out_proj")
