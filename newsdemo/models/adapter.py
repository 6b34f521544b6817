"""XLM-R's weights, poured into our network, and the low-rank adapter that goes over them."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from newsdemo.models.layout import LAYERS, WIDTH
from newsdemo.models.network import POINTER_WIDTH, Network

LAYER_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}
OTHER_NAMES = {
    "body.norm": "roberta.embeddings.LayerNorm",
    "head.dense": "lm_head.dense",
    "head.norm": "lm_head.layer_norm",
}


def untrained(base: Path, shortlist: Tensor) -> Network:
    """The network before any training, from XLM-R's safetensors file."""
    source = load_file(base)
    tokens = source["roberta.embeddings.word_embeddings.weight"]
    state = {
        "body.tokens.weight": tokens,
        "body.positions.weight": source["roberta.embeddings.position_embeddings.weight"]
        + source["roberta.embeddings.token_type_embeddings.weight"],
        # The vectors share a large common part. A softmax ignores it, but rounding does not.
        "head.output.weight": tokens[shortlist] - tokens[shortlist].mean(0),
        "head.output.bias": source["lm_head.bias"][shortlist],
        "head.query.weight": torch.zeros(POINTER_WIDTH + 2, WIDTH),
        "head.query.bias": torch.zeros(POINTER_WIDTH + 2),
        "head.key.weight": torch.randn(POINTER_WIDTH, WIDTH) * WIDTH**-0.5,
        "head.key.bias": torch.zeros(POINTER_WIDTH),
    }
    for part in ("weight", "bias"):
        for ours, theirs in OTHER_NAMES.items():
            state[f"{ours}.{part}"] = source[f"{theirs}.{part}"]
        for index in range(LAYERS):
            layer = f"roberta.encoder.layer.{index}"
            state[f"body.layers.{index}.qkv.{part}"] = torch.cat(
                [source[f"{layer}.attention.self.{n}.{part}"] for n in ("query", "key", "value")]
            )
            for ours, theirs in LAYER_NAMES.items():
                state[f"body.layers.{index}.{ours}.{part}"] = source[f"{layer}.{theirs}.{part}"]
    with torch.device("meta"):
        network = Network(len(shortlist))
    network.load_state_dict(state, assign=True)
    return network.requires_grad_(False)


def merged(base: Path, adapter: Path) -> Network:
    """The trained network in float32, with the adapter merged in."""
    trained = load_file(adapter)
    network = untrained(base, trained.pop("shortlist").long())
    state = network.state_dict()
    for name, tensor in trained.items():
        layer, _, kind = name.rpartition(".")
        if kind == "widen":
            state[f"{layer}.weight"] += tensor.float() @ trained[f"{layer}.narrow"].float()
        elif kind != "narrow":
            state[name].copy_(tensor)
    return network.eval()
