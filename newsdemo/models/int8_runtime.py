"""Our networks in OpenVINO: 8-bit weights on a CPU, with no torch in the process."""

import os
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from newsdemo.errors import UserError
from newsdemo.language import _
from newsdemo.models.cores import cores
from newsdemo.models.hub import Announce, cache_folder, checksum
from newsdemo.models.lanes import IN_A_LANE, MOST_LANES
from newsdemo.models.layout import WIDTH, Floats, Ids, Keep
from newsdemo.models.turns import give_way
from newsdemo.shipped import PACKAGE

# Activations are scaled in groups within one token, so no row depends on another.
SETTINGS = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": "128"}
# A CPU without VNNI leaves them unrounded. When this variable hides VNNI, OpenVINO still tries to
# round them, and returns nothing.
if os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper() in ("SSE41", "AVX", "AVX2"):
    SETTINGS["DYNAMIC_QUANTIZATION_GROUP_SIZE"] = "0"
# Each new shape leaves over a megabyte of kernels, and OpenVINO would keep 5,000 kernels a graph.
# These hold the commonest shapes. With none at all, the scores would change.
KEPT_KERNELS = {"body": 512, "step": 64, "head": 64, "judge": 96}
ONEDNN_CACHE = "ONEDNN_PRIMITIVE_CACHE_CAPACITY"
STARTING = threading.Lock()
SOURCES = [Path(__file__).with_name(f"{name}.py") for name in ("network", "adapter", "export")]
GRAPHS = "graphs.xml"  # a node's name starts with that of its graph
# XLM-R's token vectors are most of its size, so all our graphs share one table, mapped from disk.
TABLE = "xlm-roberta-base-tokens.npy"
TABLE_ROW = np.dtype([("packed", "u1", WIDTH), ("zero", "f4", (1,)), ("scale", "f4", (1,))])


def import_openvino() -> ModuleType:
    """OpenVINO, which falls back on a silent stub when its telemetry cannot be imported."""
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    return openvino


@cache
def shared_core() -> Any:
    """OpenVINO, with its oneDNN's own cache of 1,024 more kernels switched off.

    Only a variable does that, and it is read for the first kernel. It is then taken away, because
    torch has another copy of oneDNN, which needs its cache.
    """
    openvino = import_openvino()
    core, given = openvino.Core(), openvino.opset13.parameter([2, 2])
    product = openvino.Model(openvino.opset13.matmul(given, given, False, False), [given])
    with ExitStack() as afterwards:
        if ONEDNN_CACHE not in os.environ:
            os.environ[ONEDNN_CACHE] = "0"
            afterwards.callback(os.environ.pop, ONEDNN_CACHE, None)
        graph = core.compile_model(product, "CPU", SETTINGS | {"INFERENCE_NUM_THREADS": "1"})
    # The bindings set up their tables of types at first use, and two threads doing so deadlock.
    graph.create_infer_request().infer([np.zeros((2, 2), np.float32)], share_inputs=True)
    return core


def compiled(whole: Any, part: str, lanes: int) -> Any:
    results, parameters = (
        [node for node in nodes if node.friendly_name.startswith(part)]
        for nodes in (whole.get_results(), whole.get_parameters())
    )
    limits = {
        "NUM_STREAMS": str(lanes),
        "INFERENCE_NUM_THREADS": str(cores()),
        "CPU_RUNTIME_CACHE_CAPACITY": str(KEPT_KERNELS[part] // min(lanes, 2)),
    }
    graph = import_openvino().Model(results, parameters)
    return shared_core().compile_model(graph, "CPU", SETTINGS | limits)


class Int8Runtime:
    device = "cpu"
    description = "cpu, OpenVINO int8"

    def __init__(self, folder: Path) -> None:
        self.table = np.load(folder.parent / TABLE, mmap_mode="r")
        with STARTING:
            core = shared_core()
        self.whole, self.lanes = core.read_model(folder / GRAPHS), min(cores(), MOST_LANES)
        self.graphs: dict[tuple[str, int], Any] = {}  # by name and number of lanes
        self.idle: defaultdict[tuple[str, int], list[Any]] = defaultdict(list)
        self.lock = threading.Lock()

    def body(
        self, ids: Ids, *inputs: NDArray[Any], past: Sequence[Any] = (), keep: Keep | None = None
    ) -> Floats:
        with self.run("step" if past else "body", self.vectors(ids), *inputs, *past) as outputs:
            if keep:
                keep(outputs[1:])
            return outputs[0].copy()

    def judge(self, ids: Ids, *inputs: NDArray[Any]) -> Floats:
        with self.run("judge", self.vectors(ids), *inputs) as [odds]:
            return odds.copy()

    def head(self, *inputs: NDArray[Any]) -> tuple[Floats, Floats]:
        with self.run("head", *inputs) as [words, places]:
            return words.copy(), places.copy()

    def vectors(self, ids: Ids) -> Floats:
        rows = self.table[ids]
        return (rows["packed"] - rows["zero"]) * rows["scale"]

    @contextmanager
    def run(self, part: str, *inputs: NDArray[Any]) -> Iterator[list[Floats]]:
        """A graph's outputs. They are OpenVINO's own arrays, which a later call overwrites."""
        give_way()
        # A request serves one caller at a time; OpenVINO takes requests in turn.
        key = (part, self.lanes if IN_A_LANE.get() else 1)
        with self.lock:
            if key not in self.graphs:
                self.graphs[key] = compiled(self.whole, *key)
            idle = self.idle[key]
            request = idle.pop() if idle else self.graphs[key].create_infer_request()
        yield list(request.infer(list(inputs), share_inputs=True, share_outputs=True).values())
        idle.append(request)


def converted(adapter: Path, base: Callable[[], Path], announce: Announce) -> Path:
    """The folder with the adapter's 8-bit graphs. A subprocess makes them, once."""
    version = import_openvino().__version__.partition("-")[0]
    folder = cache_folder() / f"int8-{checksum([adapter, *SOURCES])[:16]}-{version}"
    table = cache_folder() / TABLE
    if folder.exists() and table.exists():
        return folder
    weights = base().absolute()
    announce(_("Converting a model to 8 bits. This happens once, and takes under a minute."))
    with (
        FileLock(cache_folder() / "convert.lock"),
        TemporaryDirectory(dir=folder.parent) as scratch,
    ):
        if not (folder.exists() and table.exists()):
            draft = Path(scratch, "graphs")
            command = [
                sys.executable,
                "-m",
                "newsdemo.models.export",
                weights,
                adapter.resolve(),
                draft,
            ]
            done = subprocess.run(
                list(map(str, command)), capture_output=True, text=True, cwd=PACKAGE.parent
            )
            if done.returncode:
                cause = done.stderr.strip().rpartition("\n")[2] or "it may have run out of memory"
                raise UserError(
                    _("Could not convert {name} to 8 bits: {cause}", name=adapter.name, cause=cause)
                )
            for made, kept in ((draft / TABLE, table), (draft, folder)):
                if not kept.exists():
                    made.rename(kept)
                elif made.is_file():
                    made.unlink()
    return folder
