"""Fetches a model's files from Hugging Face. This is the app's only use of the network."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import EntryNotFoundError
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from yazses.speech.errors import ModelMissingError

Progress = Callable[[int, int], None]  # bytes done, bytes in all

_TIMEOUT_S = 60
_CHUNK_BYTES = 1 << 20
_SHA256_DIGITS = 64


def download(repository: str, names: Sequence[str], folder: Path, progress: Progress) -> None:
    """Save those of `names` that the repository has. What `progress` raises passes through."""
    done = 0
    for size, total in _chunks(repository, names, folder):
        done += size
        progress(done, total)


def _chunks(repository: str, names: Sequence[str], folder: Path) -> Iterator[tuple[int, int]]:
    try:
        files = {}
        for name in names:
            with suppress(EntryNotFoundError):
                files[name] = get_hf_file_metadata(hf_hub_url(repository, name), timeout=_TIMEOUT_S)
        total = sum(file.size or 0 for file in files.values())
        for name, file in files.items():
            digest = hashlib.sha256()
            request = get_session().stream(
                "GET", hf_hub_url(repository, name), headers=build_hf_headers(), timeout=_TIMEOUT_S
            )
            with request as response, (folder / name).open("wb") as saved:
                for chunk in response.raise_for_status().iter_bytes(_CHUNK_BYTES):
                    saved.write(chunk)
                    digest.update(chunk)
                    yield len(chunk), total
            # Large files are published under their SHA-256.
            if len(file.etag or "") == _SHA256_DIGITS and file.etag != digest.hexdigest():
                raise ValueError(f"{name} arrived damaged")
    # The hub's client raises its HTTP library's errors, and that library differs between its releases.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelMissingError(
            f"cannot download {repository} ({cause}); check the name, the network and free disk space, "
            "or set [stt] model to a folder copied from another machine"
        ) from error
