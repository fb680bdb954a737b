"""Where the user's files are."""

import os
import warnings
from pathlib import Path

import platformdirs

_FOLDERS = platformdirs.PlatformDirs("yazses", appauthor=False)


def config_file() -> Path:
    return _FOLDERS.user_config_path / "config.toml"


def data_folder() -> Path:
    return _FOLDERS.user_data_path


def state_folder() -> Path:
    return _FOLDERS.user_state_path


def runtime_folder() -> Path:
    """`control` makes it private, so a session's folder serves whatever its mode."""
    if os.path.isdir(session := os.environ.get("XDG_RUNTIME_DIR", "")):
        return Path(session, "yazses")
    with warnings.catch_warnings(action="ignore"):  # of the fallback, in two lines before every message
        return _FOLDERS.user_runtime_path
