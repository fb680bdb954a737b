"""`yazses contract`: check an implementation, or be one."""

import json
import sys
from pathlib import Path

import click

from yazses.core.bundled import CONTRACT_FOLDER
from yazses.core.errors import SetupError


@click.group()
def contract() -> None:
    """Check this app, or a port of it, against the behaviour contract."""


@contract.command()
@click.option(
    "--dir",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=CONTRACT_FOLDER,
    help="A contract folder to run in place of the packaged one. It may have only vectors/.",
)
@click.option(
    "--impl", "command", metavar="COMMAND", help="A shell command that starts the program to check."
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 3600),
    default=5,
    show_default=True,
    metavar="SECONDS",
    help="How long that program may take over one case.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def run(folder: Path, command: str | None, timeout: int, as_json: bool) -> None:
    """Run every case, and exit with 1 if any fails."""
    from yazses.contract import runner
    from yazses.contract.program import Program

    if command is None:
        report = runner.run(folder)
    else:
        with Program(command, timeout) as program:
            report = runner.run(folder, program)
    text = json.dumps(report.as_json(), indent=2) if as_json else report.as_text()
    click.echo(text.encode())  # as bytes, because a redirected stdout on Windows cannot hold Persian
    if report.malformed:
        raise SetupError(report.malformed[0])
    if report.failed:
        sys.exit(1)


@contract.command()
def serve() -> None:
    """Answer the runner's protocol on stdin and stdout."""
    from yazses.contract import protocol
    from yazses.contract.adapter import ThisApp

    protocol.serve(ThisApp(), sys.stdin.buffer, sys.stdout.buffer)
