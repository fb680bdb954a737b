"""The semantic layer: authored cases that say what must survive the pipeline.

A vector pins whatever the code gave, so one commit can change both. These checks read the meaning of the
input and of the delivered text, and so stay red even when someone rewrites `expected`.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex
from msgspec.structs import replace

from yazses.contract.files import CaseFile, Invariant, MalformedFileError, convert_cases, read
from yazses.contract.protocol import Implementation, NoOutputError
from yazses.contract.report import Result
from yazses.contract.units import PIPELINE
from yazses.contract.values import cut, show
from yazses.core.text.meaning import Dimensions

UNIT = "semantic"
INVARIANTS = "semantic/invariants.json"
GUARD_OFF = {"filters": {"meaning_guard": False}}


def run_invariants(path: Path, implementation: Implementation) -> list[Result]:
    dimensions_path = path.with_name("dimensions.json")
    dimensions = read(dimensions_path, Dimensions)
    cases = {case.id: case for case in convert_cases(path, read(path, CaseFile[Any]).cases, Invariant)}
    try:
        for language in {case.language for case in cases.values()}:
            dimensions.read("", language)
    except regex.error as error:
        raise MalformedFileError(dimensions_path, f"a pattern is no regular expression ({error})") from None
    for case in cases.values():
        for problem in _authoring_problems(case, cases, dimensions):
            raise MalformedFileError(path, f"case {show(case.id)}: {problem}")
    # Without the guard too, since it would hide a rule that damages meaning.
    guarded, unguarded = (_run(cases, dimensions, implementation, extra) for extra in ({}, GUARD_OFF))
    return [
        _with_status(case, first if first.problem or not second.problem else second)
        for case, first, second in zip(cases.values(), guarded, unguarded, strict=True)
    ]


def _authoring_problems(
    case: Invariant, cases: dict[str, Invariant], dimensions: Dimensions
) -> Iterator[str]:
    pair = case.minimal_pair
    for name in case.must_preserve + ([pair.differs_in] if pair else []):
        if name not in dimensions.dimensions:
            yield f"dimensions.json has no dimension {show(name)}"
    if pair and pair.partner not in cases:
        yield f"its partner {show(pair.partner)} does not exist"
    if case.retracted not in case.input:
        yield "the retracted words are not in the input"


def _run(
    cases: dict[str, Invariant], dimensions: Dimensions, implementation: Implementation, extra: dict[str, Any]
) -> list[Result]:
    results = {name: _deliver(case, implementation, extra) for name, case in cases.items()}
    texts = {name: result.actual for name, result in results.items() if isinstance(result.actual, str)}
    return [
        replace(result, problem="; ".join(_violations(cases[name], texts, dimensions)))
        if result.answered
        else result
        for name, result in results.items()
    ]


def _deliver(case: Invariant, implementation: Implementation, extra: dict[str, Any]) -> Result:
    result = Result(
        unit=UNIT,
        id=case.id,
        status="failed",
        description=case.description,
        options={"language": case.language, **extra},
        input=case.input,
        expected=case.expected,
    )
    try:
        return replace(
            result, actual=implementation.answer(PIPELINE, result.options, case.input), answered=True
        )
    except NoOutputError as error:
        return replace(result, problem=str(error))


def _violations(case: Invariant, texts: dict[str, str], dimensions: Dimensions) -> Iterator[str]:
    if case.id not in texts:
        yield "no text was delivered"
        return
    text = texts[case.id]
    meant = dimensions.read(case.input.replace(case.retracted, "", 1), case.language)
    delivered = dimensions.read(text, case.language)
    for name in case.must_preserve:
        if delivered[name] != meant[name]:
            yield f"{name} changed from {cut(show(meant[name]))} to {cut(show(delivered[name]))}"
    if (pair := case.minimal_pair) and (other := texts.get(pair.partner)) is not None:
        if other == text:
            yield f"the pair with {pair.partner} collapsed into one text"
        elif dimensions.read(other, case.language)[pair.differs_in] == delivered[pair.differs_in]:
            yield f"the pair with {pair.partner} collapsed: they no longer differ in {pair.differs_in}"
    if text != case.expected:
        yield "the output differs"


def _with_status(case: Invariant, result: Result) -> Result:
    if case.status == "holds":
        return result if result.problem else replace(result, status="passed")
    if not result.problem:
        return replace(result, problem='this known gap now passes; set its status to "holds"')
    # A crash is no gap in meaning.
    return replace(result, status="known-gap") if result.answered else result
