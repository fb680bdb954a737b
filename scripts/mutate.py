"""Does green mean right? Breaks the pinned modules one small change at a time, and runs the contract alone.

    nice python scripts/mutate.py [--sample N] [--seed N] [MODULE.py ...]

Prints each surviving mutant and the share killed. Needs fork, so not on Windows. No file is changed.
"""

import ast
import gc
import os
import random
import resource
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple
from unittest.mock import patch

import click

from yazses import core
from yazses.contract import runner
from yazses.contract.adapter import ThisApp
from yazses.contract.files import Vector, load_vectors, vector_paths
from yazses.core.bundled import CONTRACT_FOLDER

CORE = Path(core.__file__).parent
PINNED = [
    *sorted(CORE.glob("text/[!_]*.py")),
    *(CORE / f"{n}.py" for n in ("gate", "hold", "keys", "shortcuts")),
]
TARGET = 0.9
CPU_SECONDS = 5  # a mutant that takes longer loops for ever
MEMORY_BYTES = 2 << 30

PAIRS = [
    *((ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn), (ast.Is, ast.IsNot)),
    *((ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.BitOr, ast.BitAnd), (ast.And, ast.Or)),
    *(
        (ast.Break, ast.Continue),
        ("min", "max"),
        ("any", "all"),
        ("startswith", "endswith"),
        ("lstrip", "rstrip"),
    ),
]
OPPOSITE: dict[Any, Any] = dict(PAIRS) | {second: first for first, second in PAIRS} | {ast.FloorDiv: ast.Mult}


Case = tuple[str, Vector]  # with its unit


class Mutant(NamedTuple):
    path: Path
    tree: ast.Module
    node: Any
    replacement: ast.AST

    def __str__(self) -> str:
        before, after = (ast.unparse(node).partition("\n")[0] for node in (self.node, self.replacement))
        return f"{self.path.name}:{self.node.lineno}: {before}  ->  {after}"


def changed(node: ast.AST, **fields: Any) -> ast.AST:
    twin = copy(node)
    vars(twin).update(fields)
    return twin


def variants(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                yield changed(node, ops=[*ops[:at], OPPOSITE[type(op)](), *ops[at + 1 :]])
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in OPPOSITE:
            yield changed(node, op=OPPOSITE[type(op)]())
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Name(id=name) if name in OPPOSITE:
            yield changed(node, id=OPPOSITE[name])
        case ast.Attribute(attr=name) if name in OPPOSITE:
            yield changed(node, attr=OPPOSITE[name])
        case ast.If(test=test) | ast.IfExp(test=test):
            yield changed(node, test=ast.UnaryOp(ast.Not(), test))
        case ast.Break() | ast.Continue():
            yield OPPOSITE[type(node)]()
        case ast.Expr(value=ast.Call()):
            yield ast.Pass()
        case ast.Return(value=ast.expr() as value) if ast.unparse(value) not in ("None", "False"):
            yield ast.Return(None)


def behaviour(node: ast.AST) -> Iterator[ast.AST]:
    """Every node but those that only declare: annotations, decorators and class keywords such as frozen."""
    yield node
    declarations = {"annotation", "returns", "decorator_list"} | (
        {"keywords"} if isinstance(node, ast.ClassDef) else set()
    )
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and name not in declarations:
                yield from behaviour(child)


def mutants_of(path: Path) -> list[Mutant]:
    tree = ast.parse(path.read_bytes())
    return [Mutant(path, tree, node, variant) for node in behaviour(tree) for variant in variants(node)]


@contextmanager
def installed(mutant: Mutant) -> Iterator[None]:
    """Has the project imported afresh, with the mutant in place of its module. Only for a forked child."""

    class Replace(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            return mutant.replacement if node is mutant.node else self.generic_visit(node)

    code = compile(ast.fix_missing_locations(Replace().visit(mutant.tree)), mutant.path, "exec")
    original = SourceFileLoader.get_code
    for name in [name for name in sys.modules if name.partition(".")[0] == "yazses"]:
        del sys.modules[name]
    with patch.object(
        SourceFileLoader,
        "get_code",
        lambda self, name: code if self.path == str(mutant.path) else original(self, name),
    ):
        yield


def cases_by_line(cases: list[Case]) -> dict[tuple[str, int], dict[int, Case]]:
    """The cases that reach each line. They are the likely killers, so they are tried first."""
    reached: dict[tuple[str, int], dict[int, Case]] = defaultdict(dict)

    def trace(frame: FrameType, event: str, _: object) -> Any:
        reached[frame.f_code.co_filename, frame.f_lineno][at] = cases[at]
        return trace if frame.f_code.co_filename.startswith(str(CORE)) else None

    app = ThisApp()
    sys.settrace(trace)
    for at in range(len(cases)):
        runner.run_vector(*cases[at], app)
    sys.settrace(None)
    return reached


def is_green(cases: list[Case]) -> bool:
    """Stops at the first case that fails."""
    fresh = import_module("yazses.contract.runner")
    app = fresh.ThisApp()
    if any(fresh.run_vector(unit, case, app).status == "failed" for unit, case in cases):
        return False
    invariants = fresh.semantic.run_invariants(CONTRACT_FOLDER / fresh.semantic.INVARIANTS, app)
    return all(result.status != "failed" for result in invariants)


def is_killed(mutant: Mutant, cases: list[Case]) -> bool:
    """A crash or an endless loop kills too."""
    if not (child := os.fork()):
        survived = False
        try:
            gc.disable()  # collecting would copy every page that the child shares with its parent
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
            with installed(mutant):
                survived = is_green(cases)
        finally:
            os._exit(not survived)
    return os.waitpid(child, 0)[1] != 0


@click.command(help=__doc__)
@click.argument(
    "modules", nargs=-1, type=click.Choice([path.name for path in PINNED]), metavar="[MODULE.py]..."
)
@click.option("--sample", type=click.IntRange(1), help="Try this many mutants, drawn at random, not all.")
@click.option("--seed", default=1, show_default=True)
def main(modules: tuple[str, ...], sample: int | None, seed: int) -> None:
    paths = [path for path in PINNED if not modules or path.name in modules]
    mutants = [mutant for path in paths for mutant in mutants_of(path)]
    chosen = sorted(
        random.Random(seed).sample(range(len(mutants)), min(sample or len(mutants), len(mutants)))
    )
    cases = [(unit, case) for unit, file in map(load_vectors, vector_paths(CONTRACT_FOLDER)) for case in file]

    # The run also fills the regex caches that every child inherits. The empty mutant proves the harness.
    unchanged = mutants[0]._replace(replacement=mutants[0].node)
    if runner.run().failed or is_killed(unchanged, cases):
        raise click.ClickException("the contract is red before any change; run yazses contract run")

    reached = cases_by_line(cases)
    tried, killed = Counter[str](), Counter[str]()
    for mutant in (mutants[at] for at in chosen):
        tried[mutant.path.name] += 1
        likely = reached[str(mutant.path), mutant.node.lineno]
        if is_killed(mutant, [*likely.values(), *(c for at, c in enumerate(cases) if at not in likely)]):
            killed[mutant.path.name] += 1
        else:
            click.echo(f"survived {mutant}")
    for name in tried:
        click.echo(f"{name:<18}{killed[name]:>5} of {tried[name]}")
    share = killed.total() / tried.total()
    click.echo(
        f"killed {killed.total()} of {tried.total()} ({share:.1%}), out of {len(mutants)} mutants in all"
    )
    sys.exit(share < TARGET)


if __name__ == "__main__":
    main()
