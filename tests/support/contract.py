"""Small contract folders, and the commands that work on them."""

import json
import subprocess
import sys


def case(name, given, expected, **options):
    return {"id": name, "options": options, "input": given, "expected": expected}


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8")
    return path


def write_vectors(folder, unit, *cases):
    return write_json(folder / "vectors" / f"{unit}.json", {"unit": unit, "cases": cases})


def statuses(report):
    return {result.id: result.status for result in report.results}


def python_command(*args):
    """A shell command, quoted in the way that sh and cmd both read."""
    return " ".join(f'"{arg}"' for arg in (sys.executable, *args))


def contract_command(*args, **options):
    command = [sys.executable, "-m", "yazses", "contract", *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)
