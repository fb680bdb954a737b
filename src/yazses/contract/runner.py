"""Runs a contract folder. The implementation sees only unit, options and input; all judging is here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from yazses.contract import semantic
from yazses.contract.adapter import ThisApp
from yazses.contract.files import (
    BY_PLATFORM,
    MalformedFileError,
    Vector,
    load_vectors,
    platform_expectations,
    vector_paths,
)
from yazses.contract.protocol import Implementation, NoOutputError
from yazses.contract.report import Report, Result
from yazses.contract.values import same
from yazses.core.bundled import CONTRACT_FOLDER
from yazses.core.errors import SetupError


def run(folder: Path = CONTRACT_FOLDER, implementation: Implementation | None = None) -> Report:
    """Checks this app unless given another implementation. A malformed file fails and the rest still run."""
    checks: dict[Path, Callable[[Path, Implementation], list[Result]]]
    checks = dict.fromkeys(vector_paths(folder), run_vectors)
    if (folder / semantic.INVARIANTS).is_file():
        checks[folder / semantic.INVARIANTS] = semantic.run_invariants
    if not checks:
        raise SetupError(f"{folder} has no vectors/*.json; name the folder that holds vectors/")
    implementation = implementation or ThisApp()
    results, malformed = [], []
    for path, check in checks.items():
        try:
            results += check(path, implementation)
        except MalformedFileError as error:
            malformed.append(str(error))
            results.append(Result(unit=path.stem, id=path.name, status="failed", problem=str(error)))
    return Report(implementation.handshake, results, malformed)


def run_vectors(path: Path, implementation: Implementation) -> list[Result]:
    unit, cases = load_vectors(path)
    return [run_vector(unit, case, implementation) for case in cases]


def run_vector(unit: str, case: Vector, implementation: Implementation) -> Result:
    result = partial(
        Result, unit=unit, id=case.id, description=case.description, options=case.options, input=case.input
    )
    expected = case.expected
    try:
        if (by_platform := platform_expectations(expected)) is None:
            actual = implementation.answer(unit, case.options, case.input)
        else:
            named = implementation.handshake.platforms
            platforms = [platform for platform in by_platform if not named or platform in named]
            if not platforms:
                raise NoOutputError("the case has no expectation for a platform that the handshake names")
            expected = {BY_PLATFORM: {platform: by_platform[platform] for platform in platforms}}
            actual = answer_by_platform(unit, case, implementation, platforms)
    except NoOutputError as error:
        return result(status="failed", problem=str(error), expected=expected)
    result = partial(result, expected=expected, actual=actual, answered=True)
    if same(expected, actual):
        return result(status="passed")
    return result(status="failed", problem="the output differs")


def answer_by_platform(unit: str, case: Vector, implementation: Implementation, platforms: list[str]) -> Any:
    return {
        BY_PLATFORM: {
            platform: implementation.answer(unit, {**case.options, "platform": platform}, case.input)
            for platform in platforms
        }
    }
