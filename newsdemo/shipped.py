"""Where the weights and the examples are: inside an installed wheel, or beside the package."""

import json
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent
ROOT = PACKAGE if (PACKAGE / "weights").is_dir() else PACKAGE.parent
WEIGHTS = ROOT / "weights"
EXAMPLES = ROOT / "examples"


@cache
def manifest() -> dict[str, Any]:
    """The shipped weights' bases, recipes, checksums and thresholds."""
    return json.loads((WEIGHTS / "manifest.json").read_bytes())
