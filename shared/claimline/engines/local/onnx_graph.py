"""Turns a transformer's published weights into an ONNX model, without PyTorch.

A graph reads one sequence at a time, so it needs no padding mask. Its large matrices are stored
as 8-bit blocks with one scale each. One scale for a whole tensor does not work for DeBERTa: a few
huge activations flatten the rest, and every answer becomes "neutral".
"""

import json
import shutil
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

Array = NDArray[Any]
Inputs = dict[str, list[str | int]]
"""The shape of each input. All hold integers."""

_WEIGHTS = "weights.bin"
_BLOCK = 128
# Tensors at page boundaries can be mapped into memory instead of read.
_ALIGNMENT = 65536


def convert(network: type["Network"], downloaded: Path, output: Path) -> None:
    with (output / _WEIGHTS).open("wb") as store:
        graph = Graph(store)
        result = network(graph, downloaded).output()
    onnx.save(graph.model(network.inputs(), result), output / "model.onnx")
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(downloaded / name, output / name)


class Graph:
    """Collects nodes. Large constants go straight to disk, to keep the conversion small."""

    def __init__(self, store: BinaryIO) -> None:
        self._store = store
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, value: Any, dtype: type = np.float32) -> str:
        name = f"c{len(self._constants)}"
        array: Array = np.asarray(value, dtype=dtype, order="C")
        small = array.nbytes < _ALIGNMENT
        tensor = numpy_helper.from_array(array, name) if small else self._stored(array, name)
        self._constants.append(tensor)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def _stored(self, array: Array, name: str) -> TensorProto:
        self._store.write(bytes(-self._store.tell() % _ALIGNMENT))
        tensor = TensorProto(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": _WEIGHTS, "offset": self._store.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._store.write(array.data)
        return tensor

    def model(self, shapes: Inputs, output: str) -> onnx.ModelProto:
        described = helper.make_tensor_value_info
        inputs = [described(name, TensorProto.INT64, shape) for name, shape in shapes.items()]
        outputs = [described(output, TensorProto.FLOAT, [1, "values"])]
        graph = helper.make_graph(self._nodes, "network", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)


class Network(ABC):
    """The layers that BERT and DeBERTa share."""

    def __init__(self, graph: Graph, downloaded: Path) -> None:
        self.graph = graph
        self.op = graph.op
        self.config = json.loads((downloaded / "config.json").read_text(encoding="utf-8"))
        self.heads: int = self.config["num_attention_heads"]
        self.width: int = self.config["hidden_size"]
        self.epsilon: float = self.config["layer_norm_eps"]
        self._file = downloaded / "model.safetensors"

    @staticmethod
    @abstractmethod
    def inputs() -> Inputs: ...

    @abstractmethod
    def output(self) -> str: ...

    @abstractmethod
    def attention_scores(self, query: str, key: str, name: str) -> str: ...

    def weight(self, name: str) -> Array:
        # Opened for each tensor, so that the pages already read do not pile up in memory.
        with safe_open(self._file, framework="np") as file:
            return np.asarray(file.get_tensor(name))

    def looked_up(self, table: str, rows: str) -> str:
        found = self.op("Gather", self.graph.constant(self.weight(table), np.float16), rows)
        return self.op("Cast", found, to=TensorProto.FLOAT)

    def encoded(self, state: str, prefix: str, projection: str = "") -> str:
        for layer in range(self.config["num_hidden_layers"]):
            name = f"{prefix}encoder.layer.{layer}"
            attended = self._attention(state, f"{name}.attention.self", projection)
            state = self.residual(state, attended, f"{name}.attention.output")
            widened = self.op("Gelu", self.linear(state, f"{name}.intermediate.dense"))
            state = self.residual(state, widened, f"{name}.output")
        return state

    def first_token(self, state: str) -> str:
        return self.op("Gather", state, self.graph.integers(0))

    def _attention(self, state: str, name: str, projection: str) -> str:
        query, key, value = (
            self.by_head(self.linear(state, f"{name}.{part}{projection}"))
            for part in ("query", "key", "value")
        )
        weights = self.op("Softmax", self.attention_scores(query, key, name), axis=-1)
        by_token = self.op("Transpose", self.op("MatMul", weights, value), perm=[1, 0, 2])
        return self.op("Reshape", by_token, self.graph.integers(-1, self.width))

    def by_head(self, state: str) -> str:
        shape = self.graph.integers(-1, self.heads, self.width // self.heads)
        return self.op("Transpose", self.op("Reshape", state, shape), perm=[1, 0, 2])

    def residual(self, state: str, update: str, name: str) -> str:
        summed = self.op("Add", self.linear(update, f"{name}.dense"), state)
        return self.normalised(summed, f"{name}.LayerNorm")

    def normalised(self, state: str, name: str) -> str:
        gain, bias = map(self.graph.constant, self.parameters(name))
        return self.op("LayerNormalization", state, gain, bias, epsilon=self.epsilon)

    def linear(self, state: str, name: str) -> str:
        matrix, bias = self.parameters(name)
        outputs, inputs = matrix.shape
        blocks = matrix.reshape(outputs, -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2, keepdims=True), 1e-12) / 127
        product = self.op(
            "MatMulNBits",
            state,
            self.graph.constant(np.rint(blocks / scales) + 128, np.uint8),
            self.graph.constant(scales.reshape(outputs, -1)),
            domain="com.microsoft",
            K=inputs,
            N=outputs,
            bits=8,
            block_size=_BLOCK,
            accuracy_level=4,  # The activations are put in 8-bit blocks too.
        )
        return self.op("Add", product, self.graph.constant(bias))

    def parameters(self, name: str) -> tuple[Array, Array]:
        weight, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return weight.astype(np.float32), bias.astype(np.float32)
