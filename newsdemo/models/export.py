"""Convert a network to 8-bit OpenVINO graphs: `python -m` this module BASE ADAPTER FOLDER."""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from newsdemo.models.adapter import merged
from newsdemo.models.int8_runtime import GRAPHS, TABLE, TABLE_ROW, import_openvino
from newsdemo.models.layout import HEADS, LAYERS, WIDTH
from newsdemo.models.network import JudgeNetwork


class EightBit(nn.Module):
    """A matrix with a scale and a zero for each row, in the form that OpenVINO keeps packed."""

    packed: Tensor
    zero: Tensor
    scale: Tensor

    def __init__(self, layer: nn.Linear | nn.Embedding) -> None:
        super().__init__()
        weight = layer.weight.data
        low, high = weight.amin(1, True).clamp(max=-1e-8), weight.amax(1, True).clamp(min=1e-8)
        scale = (high - low) / 255
        zero = (-low / scale).round()
        self.register_buffer("packed", weight.div_(scale).add_(zero).round_().clamp_(0, 255).byte())
        self.register_buffer("zero", zero.byte())
        self.register_buffer("scale", scale)
        self.bias = getattr(layer, "bias", None)

    def forward(self, given: Tensor) -> Tensor:
        weight = (self.packed.float() - self.zero.float()) * self.scale
        return functional.linear(given, weight, self.bias)


def export(base: Path, adapter: Path, folder: Path) -> None:
    openvino = import_openvino()
    network = merged(base, adapter)
    assert isinstance(network.body.tokens, nn.Embedding)
    store_table(EightBit(network.body.tokens), folder)
    network.body.tokens = nn.Identity()  # the graphs are given vectors in place of ids
    large = {"qkv", "mix", "up", "down", "output"}
    for parent in list(network.modules()):
        for name, child in list(parent.named_children()):
            if name in large and isinstance(child, nn.Linear):
                setattr(parent, name, EightBit(child))

    def ids(*shape: int) -> Tensor:
        return torch.full((2, *shape), 5)

    def vectors(length: int) -> Tensor:
        return torch.zeros(2, length, WIDTH)

    past = [torch.zeros(2, HEADS, 3, WIDTH // HEADS) for _ in range(2 * LAYERS)]
    examples: dict[str, tuple[nn.Module, tuple[Tensor, ...]]]
    if isinstance(network, JudgeNetwork):
        examples = {"judge": (network, (vectors(5), ids(5), ids(5, 3), ids(5).bool()))}
    else:
        examples = {
            "body": (network.body, (vectors(5), ids(5), ids(5, 5).bool())),
            "step": (network.body, (vectors(5), ids(5), ids(5, 8).bool(), *past)),
            "head": (network.head, (vectors(3), ids(3), vectors(5), ids(5), ids(5))),
        }
    results, parameters = [], []
    for part, (module, example) in examples.items():
        shapes = [
            [-1, HEADS, -1, WIDTH // HEADS] if given.ndim == 4 else [-1] * given.ndim
            for given in example
        ]
        if part != "head":
            shapes[0][-1] = WIDTH
        graph = openvino.convert_model(module, example_input=example, input=shapes)
        for number, node in enumerate(graph.get_ops()):
            node.friendly_name = f"{part}.{number}"
            for output in node.outputs():
                output.get_tensor().set_names(set())
        results += graph.get_results()
        parameters += graph.get_parameters()
    # In one file, the weights that two graphs share are stored and mapped once.
    whole = openvino.Model(results, parameters)
    openvino.save_model(whole, folder / GRAPHS, compress_to_fp16=False)


def store_table(tokens: EightBit, folder: Path) -> None:
    table = np.empty(len(tokens.packed), TABLE_ROW)
    for field in ("packed", "zero", "scale"):
        table[field] = getattr(tokens, field).numpy()
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / TABLE, table)


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
