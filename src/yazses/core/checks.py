"""What the doctor finds, for the command line and the window alike."""

from collections.abc import Iterable
from textwrap import indent

from msgspec import Struct


class Check(Struct, frozen=True):
    name: str
    ok: bool
    detail: str  # never holds dictated text
    fix: str = ""  # for a check that passed: advice


def report(checks: Iterable[Check]) -> str:
    lines = []
    for check in checks:
        lines.append(f"{'ok' if check.ok else 'FAILED':<8}{check.name:<12}{check.detail}")
        if check.fix:
            lines.append(indent(check.fix if check.ok else f"Fix: {check.fix}", " " * 20))
    return "\n".join(lines)
