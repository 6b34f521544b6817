"""Which model a name means, where it runs, and loading each one once."""

import sys
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

from newsdemo.errors import UserError
from newsdemo.language import _
from newsdemo.models.hub import Announce, hub_file
from newsdemo.models.int8_runtime import Int8Runtime, converted
from newsdemo.models.interfaces import Model
from newsdemo.models.judge import Judge
from newsdemo.models.trained import Trained
from newsdemo.models.vocabulary import Vocabulary
from newsdemo.shipped import WEIGHTS

if TYPE_CHECKING:
    from newsdemo.models.torch_runtime import TorchRuntime

T = TypeVar("T")
Precision = Literal["8bit", "full"]
PRECISIONS = get_args(Precision)
BUILTIN = "builtin"
BUILTIN_ADAPTER = WEIGHTS / "news-model.safetensors"
JUDGE_ADAPTER = WEIGHTS / "judge.safetensors"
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

    def __init__(self, precision: Precision = "8bit", announce: Announce = to_stderr) -> None:
        self.precision, self.announce = precision, announce
        self.loaded: dict[Hashable, Any] = {}
        self.locks: dict[Hashable, threading.Lock] = {}

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        with self.locks.setdefault(key, threading.Lock()):
            if key not in self.loaded:
                self.loaded[key] = make()
        return self.loaded[key]

    def model(self, name: str, precision: Precision | None = None) -> Model:
        chosen = precision or self.precision
        return self.once((name, chosen), lambda: load(name, chosen, self.announce))

    def judge(self, adapter: Path) -> Judge:
        return self.once(adapter, lambda: load_judge(adapter, self.precision, self.announce))


def model_record(model: Model) -> dict[str, str]:
    """What a threshold or a trained method keeps of the model that it was fitted on."""
    name = str(Path(model.name).resolve()) if Path(model.name).exists() else model.name
    return {"model": name, "checksum": model.checksum}


def fitted_model(trained: Trained, shelf: Shelf) -> Model:
    """The model that a method was fitted on, whatever the preset."""
    model = shelf.model(trained.record["model"])
    if model.checksum != trained.record["checksum"]:
        raise UserError(
            _(
                "{method} was fitted on another version of its model. Train it again.",
                method=trained.name,
            )
        )
    return model


def model_signature(model: Model) -> str:
    # A visitor sees this, so a model on disk is named without its path.
    name = Path(model.name).name if Path(model.name).exists() else model.name
    return f"{name} {model.checksum[:8]}, {model.runtime}"


def load(name: str, precision: Precision, announce: Announce = to_stderr) -> Model:
    if precision not in PRECISIONS:
        raise UserError(
            _(
                "The precision must be one of {names}, not {precision}.",
                names=", ".join(PRECISIONS),
                precision=precision,
            )
        )
    if name == BUILTIN or name.endswith(".safetensors"):
        return load_news_model(name, precision, announce)
    from newsdemo.models.pretrained import PretrainedModel

    where = device()
    return PretrainedModel(name, where, where == "cuda" and precision == "8bit", announce)


def load_news_model(name: str, precision: Precision, announce: Announce) -> Model:
    from newsdemo.models.news import NewsModel, shortlist_of

    adapter = BUILTIN_ADAPTER if name == BUILTIN else Path(name)
    shortlist_of(adapter)  # refuse a wrong file before a gigabyte is downloaded for it
    return NewsModel(
        name, adapter, base_vocabulary(announce), runtime(adapter, precision, announce)
    )


def load_judge(adapter: Path, precision: Precision, announce: Announce = to_stderr) -> Judge:
    return Judge(base_vocabulary(announce), runtime(adapter, precision, announce))


def runtime(
    adapter: Path, precision: Precision, announce: Announce
) -> "Int8Runtime | TorchRuntime":
    base = partial(base_weights, announce)
    where, eight_bit = device(), precision == "8bit"
    if eight_bit and where == "cpu":
        if find_spec("openvino"):
            return Int8Runtime(converted(adapter, base, announce))
        announce(_("OpenVINO is not installed, so our models run at full precision."))
        eight_bit = False
    from newsdemo.models.adapter import merged
    from newsdemo.models.torch_runtime import TorchRuntime

    return TorchRuntime(merged(base(), adapter), where, eight_bit)


def base_vocabulary(announce: Announce = to_stderr) -> Vocabulary:
    return vocabulary_from(hub_file(BASE, "sentencepiece.bpe.model", announce))


@cache
def vocabulary_from(path: Path) -> Vocabulary:
    return Vocabulary(path.read_bytes())


def base_weights(announce: Announce = to_stderr) -> Path:
    return hub_file(BASE, "model.safetensors", announce, _(" (1.1 GB)"))


def device() -> str:
    """`cuda` or `cpu`. Importing torch takes seconds, so it is asked only if there is a driver."""
    from ctypes import CDLL

    try:
        CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
