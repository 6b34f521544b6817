"""Putting a trained news model in `weights/`, with everything that is fitted on it."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from newsdemo.errors import UserError
from newsdemo.files.reading import read_pairs
from newsdemo.matching import overlap
from newsdemo.matching.calibration import calibrate
from newsdemo.matching.thresholds import best_threshold
from newsdemo.models.hub import checksum
from newsdemo.models.loading import BASE, BUILTIN, BUILTIN_ADAPTER, PRECISIONS, load
from newsdemo.shipped import WEIGHTS
from newsdemo.training.set_aside import split

FORMAT = 1


def ship(run: Path, pairs: Path, described: str) -> None:
    if not (run / "recipe.json").exists():
        raise UserError(f"{run} is not the --out folder of `newsdemo train news-model`.")
    _, aside = split(list(read_pairs(pairs)))
    adapter = run / BUILTIN_ADAPTER.name
    calibrations = [
        replace(
            calibrate(load(str(adapter), precision), precision, aside, described), model=BUILTIN
        )
        for precision in PRECISIONS
    ]
    labels = [bool(pair.same_event) for pair in aside]
    manifest = {
        "format": FORMAT,
        "news_model": {
            "file": BUILTIN_ADAPTER.name,
            "checksum": checksum([adapter]),
            "base": BASE,
            "recipe": json.loads((run / "recipe.json").read_text()),
        },
        "calibrations": [calibration.as_json() for calibration in calibrations],
        "overlap_threshold": best_threshold([overlap.score(pair) for pair in aside], labels),
    }
    shutil.copyfile(adapter, BUILTIN_ADAPTER)
    (WEIGHTS / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")
