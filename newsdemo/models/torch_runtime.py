"""Our network in torch: float32 as the reference, or 8-bit through bitsandbytes."""

import threading
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from traceback import clear_frames
from typing import Any
from weakref import WeakValueDictionary

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from newsdemo.language import _
from newsdemo.models.batching import OutOfMemory
from newsdemo.models.cores import cores
from newsdemo.models.layout import Floats, Keep
from newsdemo.models.network import JudgeNetwork, Network

# Only torch's own allocator raises OutOfMemoryError. The driver and cuBLAS say so in words.
NO_MEMORY = ("out of memory", "CUBLAS_STATUS_ALLOC_FAILED")
TABLES: WeakValueDictionary[Hashable, nn.Module] = WeakValueDictionary()
TABLES_LOCK = threading.Lock()

torch.set_num_threads(min(torch.get_num_threads(), cores()))


@contextmanager
def within_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not any(sign in str(error) for sign in NO_MEMORY):
            raise
        clear_frames(error.__traceback__)  # they hold the tensors that filled the memory
        raise OutOfMemory(
            _(
                "The GPU has too little free memory for this model and one text. Close other "
                "programs that use it, or set CUDA_VISIBLE_DEVICES=-1 to run on the CPU."
            )
        ) from error


class TorchRuntime:
    lanes = 1

    @within_memory()
    def __init__(self, network: Network | JudgeNetwork, device: str, eight_bit: bool) -> None:
        network.body.tokens = shared_table(network.body.tokens, device, eight_bit)
        if eight_bit:
            from newsdemo.models.eight_bit import pack_linear_layers

            pack_linear_layers(network.body, device)
        self.network, self.device = network.to(device), device
        self.dtype = network.body.norm.weight.dtype
        kind = "bitsandbytes int8" if eight_bit else str(self.dtype).replace(".", " ")
        self.description = f"{device}, {kind}"

    @within_memory()
    @torch.no_grad()
    def body(
        self, *inputs: NDArray[Any], past: Sequence[Tensor] = (), keep: Keep | None = None
    ) -> Floats:
        hidden, *present = self.network.body(*map(self.moved, inputs), *past)
        if keep:
            keep(present)
        return hidden.float().cpu().numpy()

    @within_memory()
    @torch.no_grad()
    def head(self, *inputs: NDArray[Any]) -> tuple[Floats, Floats]:
        assert isinstance(self.network, Network)
        words, places = self.network.head(*map(self.moved, inputs))
        return words.cpu().numpy(), places.cpu().numpy()

    @within_memory()
    @torch.no_grad()
    def judge(self, *inputs: NDArray[Any]) -> Floats:
        return self.network(*map(self.moved, inputs)).float().cpu().numpy()

    def moved(self, array: NDArray[Any]) -> Tensor:
        tensor = torch.from_numpy(array).to(self.device)
        return tensor.to(self.dtype) if tensor.is_floating_point() else tensor


@within_memory()
def padded(past: Tensor, tokens: int) -> Tensor:
    return nn.functional.pad(past, (0, 0, 0, tokens))


def shared_table(tokens: nn.Module, device: str, eight_bit: bool) -> nn.Module:
    """XLM-R's token vectors are most of its size and no adapter changes them: one copy serves."""
    assert isinstance(tokens, nn.Embedding)
    key = (tokens.weight.data[-1].numpy().tobytes(), device, eight_bit)
    with TABLES_LOCK:
        if (table := TABLES.get(key)) is None:
            if eight_bit:
                from newsdemo.models.eight_bit import PackedTable, packed

                tokens = PackedTable(packed(tokens.weight, device))
            TABLES[key] = table = tokens.to(device)
    return table
