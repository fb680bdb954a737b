"""The formats of a contract folder. Unknown fields are ignored, so other projects' vector files load too."""

from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from yazses.contract.values import MAX_BYTES, cut, parse, show, visible
from yazses.core.errors import SetupError

# An expectation of the form {"by_platform": {"linux": ..., "macos": ...}} differs between platforms.
BY_PLATFORM = "by_platform"
_MAY_BE_NULL = ("input", "expected")


class MalformedFileError(SetupError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(visible(f"{path}: {problem}; correct the file (see the contract's README.md)"))


class Case(Struct, frozen=True, kw_only=True):
    id: Annotated[str, Meta(min_length=1, description="Unique in its file, stable and kebab-case.")]
    description: Annotated[str, Meta(description="Why the case exists.")] = ""


class Vector(Case, frozen=True, kw_only=True):
    options: Annotated[dict[str, Any], Meta(description="Options left out have their defaults.")] = {}
    input: Any
    expected: Any


class MinimalPair(Struct, frozen=True):
    partner: Annotated[str, Meta(description="The id of the other side.")]
    differs_in: Annotated[str, Meta(description="The dimension that tells the two sides apart.")]


class Invariant(Case, frozen=True, kw_only=True):
    language: str = "en"
    input: str
    expected: str
    retracted: Annotated[
        str, Meta(description="The part of the input that the speaker takes back, with the trigger.")
    ] = ""
    must_preserve: Annotated[
        list[str], Meta(description="Dimensions that read the same in the input and the delivered text.")
    ]
    minimal_pair: MinimalPair | None = None
    status: Literal["holds", "known-gap"]


C = TypeVar("C")


class CaseFile(Struct, Generic[C], frozen=True, kw_only=True):
    cases: list[C]


class UnitFile(CaseFile[C], frozen=True, kw_only=True):
    """As much of a vector file as the runner reads."""

    unit: str


class VectorFile(UnitFile[C], frozen=True, kw_only=True):
    contract_version: str = ""
    source: Annotated[str, Meta(description="The function that the file pins, as path::function.")] = ""


T = TypeVar("T")
AnyCase = TypeVar("AnyCase", bound=Case)


def read(path: Path, shape: type[T]) -> T:
    try:
        with path.open("rb") as file:
            return parse(file.read(MAX_BYTES + 1), shape)
    except OSError as error:
        raise MalformedFileError(path, f"cannot be read ({error.strerror})") from None
    except ValueError as error:
        raise MalformedFileError(path, str(error)) from None


def convert_cases(path: Path, raw_cases: list[Any], shape: type[AnyCase]) -> list[AnyCase]:
    """Converts one case at a time, so that an error can name it."""
    cases: dict[str, AnyCase] = {}
    for number, raw in enumerate(raw_cases, 1):
        name = cut(show(raw["id"])) if isinstance(raw, dict) and "id" in raw else f"number {number}"
        if isinstance(raw, dict):  # many JSON writers put null for a field that is left out
            raw = {key: value for key, value in raw.items() if value is not None or key in _MAY_BE_NULL}
        try:
            case = msgspec.convert(raw, shape)
        except ValueError as error:
            raise MalformedFileError(path, f"case {name}: {error}") from None
        if cases.setdefault(case.id, case) is not case:
            raise MalformedFileError(path, f"case {name}: the id is used twice")
    if not cases:
        raise MalformedFileError(path, "it has no cases")
    return list(cases.values())


def vector_paths(folder: Path) -> list[Path]:
    # Names with a leading dot are editors' and macOS's side files.
    paths = folder.glob("vectors/[!.]*.[jJ][sS][oO][nN]")
    return sorted(path for path in paths if path.is_file())


def load_vectors(path: Path) -> tuple[str, list[Vector]]:
    """The unit's name and its cases."""
    file = read(path, UnitFile[Any])
    return file.unit, convert_cases(path, file.cases, Vector)


def platform_expectations(expected: Any) -> dict[str, Any] | None:
    if isinstance(expected, dict) and expected.keys() == {BY_PLATFORM}:
        by_platform = expected[BY_PLATFORM]
        return by_platform if isinstance(by_platform, dict) else None
    return None
