"""Turns a transformer's published weights into an ONNX model, without PyTorch.

A graph reads one sequence at a time, so it needs no padding mask. Its large products are taken in
8 bits, with one scale for each output and one for each token. One scale for a whole tensor does not
work for DeBERTa: a few huge activations flatten the rest, and every answer becomes "neutral".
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
_LARGEST, _TINY = 127, 1e-12
_GELU_FLOOR = 0.17
# Tensors at page boundaries can be mapped into memory instead of read.
_ALIGNMENT = 65536


def convert(network: type["Network"], downloaded: Path, output: Path) -> None:
    with (output / _WEIGHTS).open("wb") as store:
        graph = Graph(store)
        result = network(graph, downloaded).output()
    onnx.save(graph.model(network.inputs(), result), output / "model.onnx")
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(downloaded / name, output / name)


def in_bytes(matrix: Array) -> tuple[Array, Array]:
    """Return a matrix as signed bytes, and the scale of each row.

    Processors without VNNI add the products of two neighbouring weights in 16 bits. A row is
    scaled so that no such pair adds up to more than 128, and so the sum cannot saturate.
    """
    pairs = matrix[:, 0::2] + matrix[:, 1::2]
    largest = np.maximum(np.abs(matrix).max(axis=1), np.abs(pairs).max(axis=1))
    scales = np.maximum(largest, _TINY) / _LARGEST
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class Graph:
    """An ONNX graph that is being built.

    Large constants go straight to disk, to keep the conversion small.
    """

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

    def encoded(self, state: str, prefix: str, projection: str = "", *, first: bool) -> str:
        """Add the nodes of every encoder layer to the graph, and return the name of their output.

        `first` keeps only the first token, which is all a classifier reads.
        """
        layers = self.config["num_hidden_layers"]
        for layer in range(layers):
            name = f"{prefix}encoder.layer.{layer}"
            attended = self._attention(state, f"{name}.attention.self", projection)
            if first and layer == layers - 1:
                start = self.graph.integers(0)
                state, attended = (self.op("Gather", each, start) for each in (state, attended))
            update = self.linear(attended, f"{name}.attention.output.dense")
            state = self._residual(state, update, f"{name}.attention.output")
            widened = self.op("Gelu", self.linear(state, f"{name}.intermediate.dense"))
            update = self._linear_after_gelu(widened, f"{name}.output.dense")
            state = self._residual(state, update, f"{name}.output")
        return state

    def _attention(self, state: str, name: str, projection: str) -> str:
        parts = (f"{name}.{part}{projection}" for part in ("query", "key", "value"))
        shape = self.graph.integers(-1, 3, self.heads, self.width // self.heads)
        together = self.op("Reshape", self.linear(state, *parts), shape)
        by_head = self.op("Transpose", together, perm=[1, 2, 0, 3])
        query, key, value = (
            self.op("Gather", by_head, self.graph.constant(part, np.int64)) for part in range(3)
        )
        weights = self.op("Softmax", self.attention_scores(query, key, name), axis=-1)
        by_token = self.op("Transpose", self.op("MatMul", weights, value), perm=[1, 0, 2])
        return self.op("Reshape", by_token, self.graph.integers(-1, self.width))

    def _residual(self, state: str, update: str, name: str) -> str:
        return self.normalised(self.op("Add", update, state), f"{name}.LayerNorm")

    def normalised(self, state: str, name: str) -> str:
        gain, bias = map(self.graph.constant, self.parameters(name))
        return self.op("LayerNormalization", state, gain, bias, epsilon=self.epsilon)

    def linear(self, state: str, *names: str) -> str:
        """Add the nodes that apply the named linear layers to one input, with their outputs side by
        side.

        A few channels hold huge values and have small weights. Moving that size from the state to
        the weights halves the rounding error.
        """
        op, constant = self.op, self.graph.constant
        matrix, bias = map(np.concatenate, zip(*map(self.parameters, names), strict=True))
        sizes = np.maximum(np.sqrt(np.square(matrix).mean(axis=0)), _TINY)
        state = op("Mul", state, constant(sizes))
        return self._product(state, op("Abs", state), matrix / sizes, bias, zero=_LARGEST + 1)

    def _linear_after_gelu(self, state: str, name: str) -> str:
        """Apply a layer to values that are hardly ever negative, and so can use all of a byte."""
        matrix, bias = self.parameters(name)
        raised = self.op("Add", state, self.graph.constant(_GELU_FLOOR))
        weights, scales = in_bytes(matrix)
        bias = bias - _GELU_FLOOR * weights.sum(axis=1) * scales
        return self._product(raised, raised, matrix, bias, zero=0)

    def _product(self, state: str, sizes: str, matrix: Array, bias: Array, *, zero: int) -> str:
        op, constant = self.op, self.graph.constant
        weights, scales = in_bytes(matrix)
        largest = op("Max", op("ReduceMax", sizes, self.graph.integers(1)), constant(_TINY))
        steps = op("Mul", largest, constant(1 / (255 - zero)))
        one, offset = constant(1), constant(zero, np.uint8)
        tokens = op("QuantizeLinear", op("Div", state, steps), one, offset)
        inputs = tokens, constant(weights.T, np.int8), one, constant(scales), offset
        product = op("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
        return op("Add", op("Mul", product, steps), constant(bias))

    def parameters(self, name: str) -> tuple[Array, Array]:
        weight, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return weight.astype(np.float32), bias.astype(np.float32)
