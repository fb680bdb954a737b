"""The outcome of a run, for the command line and the self-test window."""

from itertools import groupby
from typing import Any, Literal

from msgspec import Struct

from yazses.contract.protocol import Handshake
from yazses.contract.values import cut, excerpts, show, visible

__all__ = ["Report", "Result", "show"]

Status = Literal["passed", "failed", "known-gap"]


class Result(Struct, frozen=True, kw_only=True):
    unit: str
    id: str
    status: Status
    problem: str = ""  # why it did not pass
    description: str = ""
    options: dict[str, Any] = {}
    input: Any = None
    expected: Any = None
    actual: Any = None
    answered: bool = False  # tells an output of null from no output


class Report(Struct, frozen=True):
    implementation: Handshake
    results: list[Result]
    malformed: list[str]  # a message for each file that could not be loaded; each is also a failed result

    @property
    def passed(self) -> int:
        return _count(self.results, "passed")

    @property
    def failed(self) -> int:
        return _count(self.results, "failed")

    def by_unit(self) -> dict[str, list[Result]]:
        units: dict[str, list[Result]] = {}
        for result in self.results:
            units.setdefault(result.unit, []).append(result)
        return units

    def summary(self) -> str:
        name, version = self.implementation.name, self.implementation.contract_version
        return visible(f"{cut(name)}, contract {cut(version)}: {_tally(self.results)}")

    def as_text(self) -> str:
        lines = []
        failures = (result for result in self.results if result.status == "failed")
        for (_, _, answered), group in groupby(failures, lambda r: (r.unit, r.problem, r.answered)):
            results = list(group)
            # Cases that got no output for one reason, such as a missing unit, are one finding.
            for result in results if answered else results[:1]:
                lines += _describe(result)
            if not answered and len(results) > 1:
                lines += [f"and the unit's next {len(results) - 1} failing cases, for the same reason", ""]
        lines += [f"{unit:<32}{_tally(results)}" for unit, results in self.by_unit().items()]
        return "\n".join([*map(visible, lines), self.summary()])

    def as_json(self) -> dict[str, Any]:
        return {
            "implementation": self.implementation.name,
            "contract_version": self.implementation.contract_version,
            "passed": self.passed,
            "failed": self.failed,
            "cases": [_as_json(result) for result in self.results],
        }


def _count(results: list[Result], status: Status) -> int:
    return sum(result.status == status for result in results)


def _tally(results: list[Result]) -> str:
    gaps = _count(results, "known-gap")
    tally = f"{_count(results, 'passed')} passed, {_count(results, 'failed')} failed"
    return f"{tally}, {gaps} known gaps" if gaps else tally


def _describe(result: Result) -> list[str]:
    lines = [f"FAILED {result.unit} {result.id}: {cut(result.problem, width=400)}"]
    if result.description:
        lines.append(f"  about:    {cut(result.description)}")
    if result.options:
        lines.append(f"  options:  {cut(show(result.options))}")
    if result.answered or (result.input, result.expected) != (None, None):
        expected, actual = excerpts(result.expected, result.actual)
        lines += [f"  input:    {cut(show(result.input))}", f"  expected: {expected}"]
        lines += [f"  actual:   {actual}"] if result.answered else []
    return [*lines, ""]


def _as_json(result: Result) -> dict[str, Any]:
    fields = ["unit", "id", "status"]
    if result.status != "passed":
        fields += ["problem", "options", "input", "expected"] + ["actual"] * result.answered
    return {field: getattr(result, field) for field in fields}
