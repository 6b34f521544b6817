"""Where the weights and the examples are: inside an installed wheel, or beside the package."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ROOT = PACKAGE if (PACKAGE / "weights").is_dir() else PACKAGE.parent
WEIGHTS = ROOT / "weights"
EXAMPLES = ROOT / "examples"
