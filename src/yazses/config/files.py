"""Reading and writing the small text files that users edit."""

import os
from pathlib import Path

from yazses.core.errors import SetupError


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text, or "" if there is no such file."""
    try:
        if path.stat().st_size > max_bytes:
            raise SetupError(f"{path} is larger than {max_bytes // 1000:,} kB: shorten it")
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text: save it again with that encoding") from None
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None


def write_text(path: Path, text: str) -> None:
    """After a crash or on a full disk, the file holds either the old text or the new."""
    path = path.resolve()  # a link into a dotfiles folder stays a link
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        try:
            with open(descriptor, "w", encoding="utf-8", newline="\n") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(f"cannot save {path}: {error.strerror}; the file is unchanged") from None
