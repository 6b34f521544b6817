"""Which model a name means, where it runs, and loading each one once."""

import sys
import threading
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, get_args

from tokenizers import Tokenizer

from newsdemo.errors import UserError
from newsdemo.models.hub import Announce, hub_file
from newsdemo.models.interfaces import Model
from newsdemo.shipped import WEIGHTS

Precision = Literal["8bit", "full"]
PRECISIONS = get_args(Precision)
BUILTIN = "builtin"
BUILTIN_ADAPTER = WEIGHTS / "news-model.safetensors"
BASE = "FacebookAI/xlm-roberta-base"


@dataclass(frozen=True, slots=True)
class Preset:
    perplexity: str
    headlines: str


PRESETS = {
    BUILTIN: Preset(BUILTIN, BUILTIN),
    "rugpt3": Preset(
        "ai-forever/rugpt3large_based_on_gpt2", "IlyaGusev/rut5_base_headline_gen_telegram"
    ),
}


def to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


class Shelf:
    """The models in memory. Callers who want one that is loading wait for it."""

    def __init__(self, announce: Announce) -> None:
        self.announce = announce
        self.loaded: dict[tuple[str, Precision], Model] = {}
        self.lock = threading.Lock()

    def get(self, name: str, precision: Precision) -> Model:
        if (name, precision) not in self.loaded:
            with self.lock:
                if (name, precision) not in self.loaded:
                    self.loaded[name, precision] = load(name, precision, self.announce)
        return self.loaded[name, precision]


def load(name: str, precision: Precision, announce: Announce = to_stderr) -> Model:
    if precision not in PRECISIONS:
        raise UserError(f"The precision must be one of {', '.join(PRECISIONS)}, not {precision}.")
    if name == BUILTIN or name.endswith(".safetensors"):
        return load_news_model(name, precision, announce)
    from newsdemo.models.pretrained import PretrainedModel

    where = device()
    return PretrainedModel(name, where, where == "cuda" and precision == "8bit", announce)


def load_news_model(name: str, precision: Precision, announce: Announce) -> Model:
    from newsdemo.models.int8_runtime import Int8Runtime, converted
    from newsdemo.models.news import NewsModel, Runtime, shortlist_of

    adapter = BUILTIN_ADAPTER if name == BUILTIN else Path(name)
    shortlist_of(adapter)  # refuse a wrong file before a gigabyte is downloaded for it
    tokenizer = base_tokenizer(announce)
    base = partial(base_weights, announce)
    where, eight_bit = device(), precision == "8bit"
    if eight_bit and where == "cpu" and not find_spec("openvino"):
        announce("OpenVINO is not installed, so the news model runs at full precision.")
        eight_bit = False
    runtime: Runtime
    if eight_bit and where == "cpu":
        runtime = Int8Runtime(converted(adapter, base, announce))
    else:
        from newsdemo.models.adapter import merged
        from newsdemo.models.torch_runtime import TorchRuntime

        runtime = TorchRuntime(merged(base(), adapter), where, eight_bit)
    return NewsModel(name, adapter, tokenizer, runtime)


def base_tokenizer(announce: Announce = to_stderr) -> Tokenizer:
    return Tokenizer.from_file(str(hub_file(BASE, "tokenizer.json", announce)))


def base_weights(announce: Announce = to_stderr) -> Path:
    return hub_file(BASE, "model.safetensors", announce, " (1.1 GB)")


def device() -> str:
    """`cuda` or `cpu`. Importing torch takes seconds, so it is asked only if there is a driver."""
    from ctypes import CDLL

    try:
        CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
