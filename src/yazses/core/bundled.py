"""Where the contract folder is."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_INSTALLED = _PACKAGE / "_contract"

# Wheels and frozen builds carry the folder inside the package. A checkout has it at the top level.
CONTRACT_FOLDER = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parents[1] / "contract"
