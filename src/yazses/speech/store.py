"""Where models live. A model's folder appears by one rename, so it is whole or absent."""

import json
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from yazses.speech.catalog import BUILT_IN, ENGLISH_ONLY_END, source_repository
from yazses.speech.errors import ModelMissingError

if TYPE_CHECKING:
    from filelock import BaseFileLock

_SIZES = "yazses.json"  # each file's size when the folder was made
_SHARED_FILES = ("config.json", "tokenizer.json", "preprocessor_config.json")
_OPENAI_FILES = (*_SHARED_FILES, "generation_config.json", "model.safetensors")
_CTRANSLATE2_FILES = (*_SHARED_FILES, "vocabulary.json", "vocabulary.txt", "model.bin")
_REPOSITORY_ID = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)


def models_folder() -> Path:
    return user_cache_path("yazses", appauthor=False) / "models"


def built_in_name(name: str) -> str | None:
    return name.lower() if name.lower() in BUILT_IN else None


def locate(name: str) -> Path | None:
    """The model's folder if it is on this machine and whole. Never uses the network."""
    folder = _stored_folder(name)
    if folder is not None:
        return folder if _is_whole(folder) else None
    own = _own_folder(name)
    return own if own and not _missing_file(own) else None


def require(name: str) -> Path:
    if folder := locate(name):
        return folder
    if _stored_folder(name):
        raise ModelMissingError(f"the model {name} is not on this machine; run `yazses models get {name}`")
    if own := _own_folder(name):
        raise _not_a_model(name, own)
    raise ModelMissingError(
        f"no model is called {name[:80]!r}; give one of {', '.join(BUILT_IN)}, a folder or a repository id"
    )


def fetch(name: str, progress: Callable[[int, int], None] | None = None) -> Path:
    """The model's folder, downloaded first if need be. Raise from `progress` to cancel."""
    _sweep()
    folder = _stored_folder(name)
    if folder is None or _is_whole(folder):
        return require(name)

    report = progress or (lambda done, total: None)
    work = folder.with_name(f".{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # The app and a command may want the same model at once; the second waits for the first.
        with _lock(work):
            shutil.rmtree(work, ignore_errors=True)
            try:
                if not _is_whole(folder):
                    made = _make(name, work, report)
                    shutil.rmtree(folder, ignore_errors=True)
                    made.rename(folder)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise ModelMissingError(
            f"cannot store the model in {folder.parent} ({error.strerror}); make room or fix its permissions"
        ) from error
    return folder


def remove(name: str) -> None:
    """Delete a downloaded model. A folder of the user's own is never deleted."""
    folder = _stored_folder(name)
    if folder is None or not folder.exists():
        raise ModelMissingError(f"{name} is not a downloaded model; `yazses models list` shows them")
    shutil.rmtree(folder)


def installed() -> list[str]:
    folders = sorted(models_folder().glob("[!.]*"))
    return [folder.name.replace("--", "/") for folder in folders if _is_whole(folder)]


def is_multilingual(folder: Path) -> bool:
    tokens = json.loads((folder / "tokenizer.json").read_bytes())["added_tokens"]
    return any(token["content"] == "<|endoftext|>" and token["id"] > ENGLISH_ONLY_END for token in tokens)


def _stored_folder(name: str) -> Path | None:
    """Where a downloadable model is kept. None for anything else."""
    if built_in := built_in_name(name):
        return models_folder() / built_in
    if _REPOSITORY_ID.fullmatch(name) and not _own_folder(name):
        return models_folder() / name.replace("/", "--")
    return None


def _own_folder(name: str) -> Path | None:
    path = os.path.expanduser(name)
    return Path(path).resolve() if os.path.isdir(path) else None


def _lock(work: Path, timeout: float = -1) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(work.with_suffix(".lock"), timeout)


def _sweep() -> None:
    """Delete what downloads that were killed left behind."""
    for work in models_folder().glob(".*.partial"):
        with suppress(OSError), _lock(work, timeout=0):
            shutil.rmtree(work)


def _make(name: str, work: Path, progress: Callable[[int, int], None]) -> Path:
    from yazses.speech.download import download

    made, source = work / "model", work / "source"
    made.mkdir(parents=True)
    if built_in := built_in_name(name):
        from yazses.speech.convert import convert

        source.mkdir()
        download(source_repository(built_in), _OPENAI_FILES, source, progress)
        if absent := [file for file in _OPENAI_FILES if not (source / file).exists()]:
            raise ModelMissingError(f"the download of {name} lacks {absent[0]}; try again later")
        convert(source, made)
    else:
        download(name, _CTRANSLATE2_FILES, made, progress)
    if _missing_file(made):
        raise _not_a_model(name, made)
    (made / _SIZES).write_text(json.dumps({file.name: file.stat().st_size for file in made.iterdir()}))
    return made


def _is_whole(folder: Path) -> bool:
    try:
        sizes = json.loads((folder / _SIZES).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def _missing_file(folder: Path) -> str | None:
    # Without its tokenizer, faster-whisper would fetch one behind the user's back.
    return next(
        (name for name in ("model.bin", "config.json", "tokenizer.json") if not (folder / name).is_file()),
        None,
    )


def _not_a_model(name: str, folder: Path) -> ModelMissingError:
    return ModelMissingError(
        f"{name} has no {_missing_file(folder)}; use a CTranslate2 Whisper model with its tokenizer.json"
    )
