"""Whisper's encoder and decoder as ONNX graphs whose weights stay in `model.bin`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from yazses.speech.weights import HEAD_SIZE, Weights

_MICROSOFT = "com.microsoft"


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.heads = weights.index["encoder/layer_norm/gamma"].shape[0] // HEAD_SIZE
        self._nodes: list[Any] = []
        self._inputs: list[Any] = []
        self._constants: dict[str, TensorProto] = {}
        self._last_axis = self.constant([-1])
        self._step, self._zero = self.constant(np.float32(1 / 127)), self.constant(np.uint8(128))
        self._tiny = self.constant(np.float32(1e-12))

    def input(self, name: str, element: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, element, None))
        return name

    def constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self._constants)}"
        self._constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def stored(self, name: str) -> str:
        shape, dtype, offset, length = self.weights.index[name]
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        tensor = TensorProto(name=name, dims=shape, data_type=element, data_location=TensorProto.EXTERNAL)
        for key, value in {"location": self.weights.file.name, "offset": offset, "length": length}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants[name] = tensor
        return name

    def small(self, name: str) -> str:
        """Copied, because floats in the file are not aligned."""
        return self.constant(self.weights.read(name))

    def many(self, count: int, operator: str, *inputs: str, **attributes: Any) -> list[str]:
        outputs = [f"value{len(self._nodes)}_{index}" for index in range(count)]
        self._nodes.append(helper.make_node(operator, inputs, outputs, **attributes))
        return outputs

    def op(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.many(1, operator, *inputs, **attributes)[0]

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, self.small(f"{name}/gamma"), self.small(f"{name}/beta"))

    def quantize(self, x: str) -> tuple[str, str]:
        """Each row on its own scale: a few positions hold huge values that would flatten the others."""
        peak = self.op("Add", self.op("ReduceMax", self.op("Abs", x), self._last_axis), self._tiny)
        return self.op("QuantizeLinear", self.op("Div", x, peak), self._step, self._zero), peak

    def linear(self, quantized: tuple[str, str], name: str) -> str:
        rows, peak = quantized
        weight = self.op("Transpose", self.stored(f"{name}/weight"))
        scale = self.constant(1 / self.weights.read(f"{name}/weight_scale"))
        product = self.op(
            "MatMulIntegerToFloat", rows, weight, self._step, scale, self._zero, domain=_MICROSOFT
        )
        product = self.op("Mul", product, peak)
        return (
            self.op("Add", product, self.small(f"{name}/bias"))
            if f"{name}/bias" in self.weights.index
            else product
        )

    def enter(self, x: str, block: str, linear: str = "linear_0") -> str:
        return self.linear(self.quantize(self.norm(x, f"{block}/layer_norm")), f"{block}/{linear}")

    def leave(self, x: str, result: str, linear: str) -> str:
        return self.op("Add", x, self.linear(self.quantize(result), linear))

    def split(self, x: str, parts: int) -> list[str]:
        return self.many(parts, "Split", x, axis=-1, num_outputs=parts)

    def attend(self, query: str, key: str, value: str, bias: str, *past: str) -> list[str]:
        inputs = (query, key, value, "", "", bias, *past)
        return self.many(
            1 + len(past), "MultiHeadAttention", *inputs, domain=_MICROSOFT, num_heads=self.heads
        )

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=_MICROSOFT)

    def feed_forward(self, x: str, layer: str) -> str:
        return self.leave(x, self.gelu(self.enter(x, f"{layer}/ffn")), f"{layer}/ffn/linear_1")

    def convolve(self, x: str, name: str, stride: int) -> str:
        weight = (
            self.weights.read(f"{name}/weight") / self.weights.read(f"{name}/weight_scale")[:, None, None]
        )
        bias = self.small(f"{name}/bias")
        return self.gelu(self.op("Conv", x, self.constant(weight), bias, pads=[1, 1], strides=[stride]))

    def serialize(self, outputs: list[str]) -> bytes:
        typed = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, "whisper", self._inputs, typed, list(self._constants.values()))
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(_MICROSOFT, 1)]
        serialized: bytes = helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()
        return serialized


def encoder_graph(weights: Weights) -> bytes:
    """Mel frames in; out come the keys and values that each decoder layer attends to.

    `rows` picks the convolution's outputs to encode, `positions` holds their position embeddings,
    and `bias` is added to the attention scores.
    """
    graph = _Graph(weights)
    x = graph.convolve(graph.convolve(graph.input("mel"), "encoder/conv1", 1), "encoder/conv2", 2)
    x = graph.op(
        "Gather", graph.op("Transpose", x, perm=[0, 2, 1]), graph.input("rows", TensorProto.INT64), axis=1
    )
    x = graph.op("Add", x, graph.input("positions"))
    bias = graph.input("bias")
    for layer in weights.layers("encoder"):
        query, key, value = graph.split(graph.enter(x, f"{layer}/self_attention"), 3)
        x = graph.leave(x, graph.attend(query, key, value, bias)[0], f"{layer}/self_attention/linear_1")
        x = graph.feed_forward(x, layer)
    encoded = graph.quantize(graph.norm(x, "encoder/layer_norm"))
    by_head = graph.constant([1, -1, graph.heads, HEAD_SIZE])
    return graph.serialize(
        [
            graph.op("Transpose", graph.op("Reshape", part, by_head), perm=[0, 2, 1, 3])
            for layer in weights.layers("decoder")
            for part in graph.split(graph.linear(encoded, f"{layer}/attention/linear_1"), 2)
        ]
    )


def decoder_graph(weights: Weights) -> bytes:
    """Embedded tokens in; out come logits and audio queries for the `wanted` ones, then the cache.

    `visible` says which cached and new tokens each one sees, so a whole tree can be scored at once.
    """
    graph = _Graph(weights)
    x, visible, bias = graph.input("embedded"), graph.input("visible"), graph.input("bias")
    cache: list[str] = []
    queries: list[str] = []
    for number, layer in enumerate(weights.layers("decoder")):
        past_key, past_value, audio_key, audio_value = (
            graph.input(f"{kind}{2 * number + part}") for kind in ("past", "audio") for part in (0, 1)
        )
        query, key, value = graph.split(graph.enter(x, f"{layer}/self_attention"), 3)
        attended, *grown = graph.attend(query, key, value, visible, past_key, past_value)
        cache += grown
        x = graph.leave(x, attended, f"{layer}/self_attention/linear_1")
        queries.append(graph.enter(x, f"{layer}/attention"))
        attended = graph.attend(queries[-1], audio_key, audio_value, bias)[0]
        x = graph.feed_forward(graph.leave(x, attended, f"{layer}/attention/linear_2"), layer)
    wanted = graph.input("wanted", TensorProto.INT64)
    logits = graph.enter(graph.op("Gather", x, wanted, axis=1), "decoder", "projection")
    asked = graph.op("Gather", graph.op("Concat", *queries, axis=0), wanted, axis=1)
    return graph.serialize([logits, asked, *cache])


def probe_graph(weights: Weights) -> bytes:
    """Multiplies `rows` of bytes by the largest weights, to see whether this CPU does that exactly."""
    graph = _Graph(weights)
    largest = graph.constant(np.full((HEAD_SIZE, HEAD_SIZE), 127, np.int8))
    product = graph.op("MatMulInteger", graph.input("rows", TensorProto.UINT8), largest)
    return graph.serialize([graph.op("Cast", product, to=TensorProto.FLOAT)])
