"""Runs the contract against this implementation or any other. `runner.run` is the entry."""

from yazses.core.bundled import CONTRACT_FOLDER


def version() -> str:
    return (CONTRACT_FOLDER / "VERSION").read_text(encoding="utf-8-sig").strip()
