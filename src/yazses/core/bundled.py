"""The repository's top-level folders that ship with the app."""

from pathlib import Path


def _folder(name: str) -> Path:
    """Wheels and frozen builds carry it inside the package. A checkout has it at the top level."""
    package = Path(__file__).resolve().parents[1]
    installed = package / f"_{name}"
    return installed if installed.is_dir() else package.parents[1] / name


CONTRACT_FOLDER = _folder("contract")
AUDIO_FOLDER = _folder("audio")
