"""This app as an implementation: checks a request against the unit's types and calls the real function."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from yazses import __version__, contract
from yazses.contract.protocol import Handshake, NoOutputError
from yazses.contract.units import PLATFORMS, UNITS
from yazses.contract.values import cut, show


class ThisApp:
    def __init__(self) -> None:
        self.handshake = Handshake(f"YazSes {__version__}", contract.version(), list(UNITS), list(PLATFORMS))

    def answer(self, unit: str, options: dict[str, Any], given: Any) -> Any:
        if (found := UNITS.get(unit)) is None:
            raise NoOutputError(f"there is no unit {cut(show(unit))}")
        options = {key: value for key, value in options.items() if value is not None}
        if not found.platforms:  # the unit is the same on each
            options.pop("platform", None)
        typed_options = _convert("options", options, found.options)
        # Ignoring an option would let a case pass by luck.
        if unknown := list(_unknown_keys(options, _as_json(typed_options))):
            raise NoOutputError(f"the unit has no option {cut(', '.join(unknown))}")
        typed_input = _convert("input", given, found.input)
        try:
            return _as_json(found.call(typed_input, typed_options))
        except Exception as error:  # a crash fails its own case, not the run
            raise NoOutputError(f"{type(error).__name__}: {error}") from error


def _convert(what: str, value: Any, shape: Any) -> Any:
    try:
        return msgspec.convert(value, shape)
    except ValueError as error:
        raise NoOutputError(f"bad {what}: {error}") from None


def _as_json(value: Any) -> Any:
    return json.loads(json.dumps(msgspec.to_builtins(value)))  # the round trip turns tuples into lists


def _unknown_keys(given: Any, known: Any, prefix: str = "") -> Iterator[str]:
    if isinstance(given, dict) and isinstance(known, dict):
        for key, value in given.items():
            if key in known:
                yield from _unknown_keys(value, known[key], f"{prefix}{key}.")
            else:
                yield prefix + key
