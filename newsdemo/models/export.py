"""Convert our network to 8-bit OpenVINO graphs: `python -m` this module BASE ADAPTER FOLDER."""

import sys
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from newsdemo.models.adapter import merged
from newsdemo.models.int8_runtime import import_openvino
from newsdemo.models.layout import HEADS, LAYERS, WIDTH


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
        if self.bias is None:  # an embedding table
            return (self.packed[given].float() - self.zero[given].float()) * self.scale[given]
        weight = (self.packed.float() - self.zero.float()) * self.scale
        return functional.linear(given, weight, self.bias)


def export(base: Path, adapter: Path, folder: Path) -> None:
    openvino = import_openvino()
    network = merged(base, adapter)
    large = {"tokens", "qkv", "mix", "up", "down", "output"}
    for parent in list(network.modules()):
        for name, child in list(parent.named_children()):
            if name in large and isinstance(child, nn.Linear | nn.Embedding):
                setattr(parent, name, EightBit(child))

    def ids(length: int) -> Tensor:
        return torch.full((2, length), 5)

    past = [torch.zeros(2, HEADS, 3, WIDTH // HEADS) for _ in range(2 * LAYERS)]
    examples = {
        "body": (ids(5), ids(5), torch.ones(2, 5, 8, dtype=torch.bool), *past),
        "head": (torch.zeros(2, 3, WIDTH), ids(3), torch.zeros(2, 5, WIDTH), ids(5), ids(5)),
    }
    for part, example in examples.items():
        shapes = [
            [-1, HEADS, -1, WIDTH // HEADS] if given.ndim == 4 else [-1] * given.ndim
            for given in example
        ]
        graph = openvino.convert_model(getattr(network, part), example_input=example, input=shapes)
        openvino.save_model(graph, folder / f"{part}.xml", compress_to_fp16=False)


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
