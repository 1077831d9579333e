"""`python -m lab.multilingual_network` writes the multilingual encoder's network, as ONNX.

The file has the names of the weights but no values. It needs the `train` extra.
"""

from typing import Any

from knowledge.models.download import model_files
from knowledge.models.encoder import DIMENSIONS
from knowledge.models.multilingual import MULTILINGUAL, NETWORK, Tensors, rounded_weights

LAYERS, HEADS, EPSILON = 12, 12, 1e-12
CONTRIBUTED = ("DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention")


def main() -> None:
    """Write the network. Nothing is learnt: the weights are the published ones."""
    import onnx
    from onnx import TensorProto, helper

    nodes: list[onnx.NodeProto] = []

    def add(operator: str, *inputs: str, **attributes: Any) -> str:  # noqa: ANN401
        output = f"{operator}{len(nodes)}"
        domain = "com.microsoft" if operator in CONTRIBUTED else None
        nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def linear(tokens: str, name: str) -> str:
        weights = f"{name}.weight", f"{name}.weight.scales", "", f"{name}.bias"
        return add("DynamicQuantizeMatMul", tokens, *weights)

    def norm(first: str, second: str, name: str) -> str:
        weights = f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias"
        return add("LayerNormalization", add("Add", first, second), *weights, epsilon=EPSILON)

    length, zero = add("Shape", "words", start=1, end=2), add("Constant", value_ints=[0])
    places = add("Slice", "embeddings.position_embeddings.weight", zero, length)
    kind = add("Gather", "embeddings.token_type_embeddings.weight", zero)
    tokens = norm(add("Add", "words", kind), places, "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        parts = (linear(tokens, f"{layer}.attention.self.{x}") for x in ("query", "key", "value"))
        mixed = add("MultiHeadAttention", *parts, num_heads=HEADS)
        mix = f"{layer}.attention.output"
        tokens = norm(linear(mixed, f"{mix}.dense"), tokens, mix)
        wide = add("Gelu", linear(tokens, f"{layer}.intermediate.dense"))
        tokens = norm(linear(wide, f"{layer}.output.dense"), tokens, f"{layer}.output")

    named = []
    for name, values in rounded_weights(Tensors(model_files(MULTILINGUAL)[0])).items():
        data_type = helper.np_dtype_to_tensor_dtype(values.dtype)
        tensor = TensorProto(name=name, dims=values.shape, data_type=data_type)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="given-at-load")
        named.append(tensor)
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "length", DIMENSIONS])]
        for name in ("words", tokens)
    ]
    model = helper.make_model(
        helper.make_graph(nodes, "multilingual", *ends, named),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    NETWORK.write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main()
