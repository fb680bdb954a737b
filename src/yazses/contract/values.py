"""JSON values as the contract reads, compares and shows them."""

import json
import math
import unicodedata
from typing import Any, TypeVar

import msgspec

MAX_BYTES = 16 * 1024 * 1024  # of a contract file, and of a line of the protocol
MAX_DEPTH = 32

T = TypeVar("T")


def parse(data: bytes, shape: type[T]) -> T:
    """Raises ValueError for anything but JSON of that shape within the limits."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"larger than the limit of {MAX_BYTES >> 20} MB")
    too_deep = ValueError(f"nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        value = json.loads(data.decode("utf-8-sig"), parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise too_deep from None
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON: {error}") from None
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [child for item in level for child in _children(item)]
    if level:
        raise too_deep
    return msgspec.convert(value, shape)


def _finite(number: str) -> float:
    """Python reads NaN and Infinity, and would write them into a report that no one else can parse."""
    if not math.isfinite(value := float(number)):
        raise ValueError(f"not JSON: {cut(number)} is no finite number")
    return value


def _children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def same(left: Any, right: Any) -> bool:
    """Equality as JSON has it: 1 is 1.0, but unlike in Python it is not true."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def show(value: Any) -> str:
    """One line of JSON in which two values that differ also look different."""
    return visible(json.dumps(value, ensure_ascii=False))


def visible(text: str) -> str:
    """Escapes joiners, direction marks, unusual spaces and whatever would steer a terminal."""
    if text.isprintable():
        return text
    return "".join(
        json.dumps(char)[1:-1] if char != " " and unicodedata.category(char)[0] in "CZ" else char
        for char in text
    )


def excerpts(left: Any, right: Any, width: int = 160) -> tuple[str, str]:
    """Both values shown, long ones cut to the part around their first difference."""
    shown = show(left), show(right)
    if max(map(len, shown)) <= width:
        return shown
    differing = (at for at, pair in enumerate(zip(*shown, strict=False)) if pair[0] != pair[1])
    start = max(0, next(differing, min(map(len, shown))) - width // 3)
    return cut(shown[0], start, width), cut(shown[1], start, width)


def cut(text: str, start: int = 0, width: int = 160) -> str:
    return "…" * (start > 0) + text[start : start + width] + "…" * (start + width < len(text))
