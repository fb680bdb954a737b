"""Where the user's files are."""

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
    return _FOLDERS.user_runtime_path
