"""Write the tuned network as an int8 ONNX graph for one unpadded input.

The graph is built by hand so that the projections of relative positions are computed once, here,
and so that the activations' outliers can be moved into the weights before both are rounded.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn

from knowledge.models.cross_encoder import DIGESTS, LONGEST_INPUT, NETWORK, TOKENIZER, digests
from lab.reader.network import EPSILON, HEADS, SCALE, WIDTH, Layer, Network

# Without VNNI, AVX2 adds pairs of 8-bit products in 16 bits, which 7-bit weights can't overflow.
LARGEST_WEIGHT = 63
SMOOTHING = 0.5  # the share of an input's range that moves into the weights, as in SmoothQuant
CONTRIBUTED = ("DynamicQuantizeMatMul", "Gelu")

Peaks = dict[nn.Module, Tensor]


class Graph:
    """ONNX nodes, added one call at a time. An input is a node's name or a constant."""

    def __init__(self, peaks: Peaks) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._peaks = peaks

    def __call__(self, operator: str, *inputs: object, **attributes: Any) -> str:  # noqa: ANN401
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = f"{operator}{len(self.nodes)}"
        domain = "com.microsoft" if operator in CONTRIBUTED else None
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def norm(self, tokens: str, norm: nn.LayerNorm) -> str:
        return self("LayerNormalization", tokens, norm.weight, norm.bias, epsilon=EPSILON)

    def exact(self, tokens: str, linear: nn.Linear) -> str:
        return self("Gemm", tokens, linear.weight, linear.bias, transB=1)

    def rounded(self, tokens: str, *linears: nn.Linear) -> str:
        """Add int8 layers that share an input, with their outputs side by side."""
        weights = torch.cat([linear.weight for linear in linears]).T
        peaks = self._peaks[linears[0]].clamp(min=0.1)
        shift = peaks**SMOOTHING / weights.abs().amax(1) ** (1 - SMOOTHING)
        weights = weights * shift[:, None]
        scales = weights.abs().amax(0) / LARGEST_WEIGHT
        integers = (weights / scales).round().to(torch.int8)
        bias = torch.cat([linear.bias for linear in linears])
        smooth = self("Mul", tokens, 1 / shift)
        return self("DynamicQuantizeMatMul", smooth, integers, scales, "", bias)

    def _constant(self, value: object) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.array(value)
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name


def export(
    network: Network, tokenizer: Tokenizer, samples: Sequence[list[int]], folder: Path
) -> None:
    """Write the model's files. `samples` are usual inputs, which show the activations' ranges."""
    with torch.no_grad():
        graph = Graph(_peaks(network, samples))
        logits = _network(graph, network)
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "length"])
    output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, 3])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "reader", [ids], [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    onnx.save(model, folder / NETWORK)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    (folder / DIGESTS).write_text(json.dumps(digests(folder), indent=2) + "\n")


def _peaks(network: Network, samples: Sequence[list[int]]) -> Peaks:
    """Return the largest value that each input of each linear layer takes."""
    peaks: Peaks = {}

    def note(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        if inputs[0].dim() == 3:  # tokens, not relative positions
            peak = inputs[0].abs().amax((0, 1))
            peaks[linear] = peaks.get(linear, peak).maximum(peak)

    linears = [module for module in network.modules() if isinstance(module, nn.Linear)]
    hooks = [linear.register_forward_pre_hook(note) for linear in linears]
    for ids in samples:
        network(torch.tensor([ids]))
    for hook in hooks:
        hook.remove()
    return peaks


def _network(add: Graph, network: Network) -> str:
    words = network.words.weight
    # A row needs no scale of its own: the normalisation that follows would undo it.
    integers = (words * 127 / words.abs().amax(1, keepdim=True)).round().to(torch.int8)
    rows = add("Gather", integers, add("Squeeze", "ids", [0]))
    tokens = add.norm(add("Cast", rows, to=TensorProto.FLOAT), network.words_norm)

    length = add("Shape", "ids", start=1)
    span = add("Sub", [LONGEST_INPUT], length), add("Add", [LONGEST_INPUT - 1], length)
    places = add("Range", 0, add("Squeeze", length), 1)
    columns = add("Sub", add("Add", places, add("Sub", length, 1)), add("Unsqueeze", places, [1]))
    columns = add("Expand", columns, [HEADS, 1, 1])
    for layer in network.layers:
        mixed = _attention(add, layer, tokens, network.distance_vectors(), span, columns)
        if layer is network.layers[-1]:
            tokens, mixed = (add("Slice", x, [0], [1]) for x in (tokens, mixed))
        tokens = add.norm(add("Add", tokens, add.rounded(mixed, layer.mix)), layer.mix_norm)
        wide = add("Gelu", add.rounded(tokens, layer.widen))
        tokens = add.norm(add("Add", tokens, add.rounded(wide, layer.narrow)), layer.narrow_norm)
    return add.exact(add("Gelu", add.exact(tokens, network.pool)), network.classifier)


def _attention(
    add: Graph, layer: Layer, tokens: str, distances: Tensor, span: tuple[str, str], columns: str
) -> str:
    def by_distance(vectors: str, projected: Tensor) -> str:
        table = projected.unflatten(-1, (HEADS, -1)).permute(1, 2, 0).half()
        needed = add("Cast", add("Slice", table, *span, [2]), to=TensorProto.FLOAT)
        return add("GatherElements", add("MatMul", vectors, needed), columns, axis=2)

    projected = add.rounded(tokens, layer.key, layer.query, layer.value)
    heads = add("Reshape", projected, [-1, 3, HEADS, WIDTH // HEADS])
    heads = add("Transpose", heads, perm=[1, 2, 0, 3])
    key, query, value = (add("Gather", heads, part) for part in range(3))
    content = add("MatMul", query, add("Transpose", key, perm=[0, 2, 1]))
    to_position = by_distance(query, layer.key(distances))
    from_position = by_distance(key, layer.query(distances).flip(0))
    scores = add("Sum", content, to_position, add("Transpose", from_position, perm=[0, 2, 1]))
    mixed = add("MatMul", add("Softmax", add("Mul", scores, np.float32(SCALE))), value)
    return add("Reshape", add("Transpose", mixed, perm=[1, 0, 2]), [-1, WIDTH])
