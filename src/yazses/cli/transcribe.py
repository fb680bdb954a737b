"""`yazses transcribe`: recordings to text, JSON or subtitles."""

import os
import sys
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING

import click

from yazses.cli.models import fetch_with_bar
from yazses.core.errors import SetupError

if TYPE_CHECKING:
    from yazses.batch.job import FileJob, Outcome

_BAR = "{desc} {percentage:3.0f}%|{bar}| {n:.0f} s of audio [{elapsed}<{remaining}]"


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--model", help="A name, a folder or a repository id.  [default: your setting]")
@click.option("--language", help="A name, a code, or auto.  [default: your setting]")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["txt", "json", "srt", "vtt"], case_sensitive=False),
    default="txt",
    help="Text, JSON with times, or subtitles.  [default: txt]",
)
@click.option("--raw", is_flag=True, help="Give the words as recognised, with no tidying.")
@click.option("--translate", is_flag=True, help="Write English whatever is spoken.")
@click.option("--save", is_flag=True, help="Save each result beside its recording, and print its path.")
@click.option("--output-dir", type=click.Path(file_okay=False, path_type=Path), help="Save there instead.")
@click.option("--overwrite", is_flag=True, help='Replace earlier results. Otherwise "talk (2).txt" is made.')
def transcribe(
    files: tuple[Path, ...],
    model: str | None,
    language: str | None,
    format_name: str,
    raw: bool,
    translate: bool,
    save: bool,
    output_dir: Path | None,
    overwrite: bool,
) -> int:
    """Turn audio or video files into text or subtitles.

    \b
    Examples:
      yazses transcribe memo.m4a
      yazses transcribe talk.mp4 --format srt > talk.srt
      yazses transcribe *.opus --language French --save
    """
    if overwrite and not (save or output_dir):
        raise click.UsageError("--overwrite goes with --save or --output-dir")

    os.environ["OPENBLAS_NUM_THREADS"] = (
        "1"  # before numpy loads, or its idle threads spin beside the model's
    )
    from yazses.audio.files import UnreadableRecordingError, shown
    from yazses.batch import formats, output

    job = _job(model, language, translate, raw)
    if output_dir:
        output.make_folder(output_dir)
    replaceable = {output.usual_path(file, format_name, output_dir) for file in files if overwrite} - {*files}
    failed = False
    for file in files:
        try:
            outcome = _with_bar(job, file)
        except UnreadableRecordingError as error:
            problem = str(error)
        else:
            problem, text = outcome.problem, formats.render(outcome.transcript, format_name)
            if not outcome.transcript.text and not problem:
                click.echo(f"yazses: {shown(file)}: no speech was heard", err=True)
            if save or output_dir:
                try:
                    path = output.save(text, file, format_name, output_dir, replaceable)
                    replaceable.discard(path)  # "talk.wav" must not replace what "talk.mp3" has just given
                    text = f"{shown(path)}\n"
                except SetupError as error:
                    problem = f"{error}. The result is printed instead"
            elif len(files) > 1:
                text = formats.labelled(outcome.transcript, format_name, shown(file))
            _print(text)
        if problem:
            failed = True
            click.echo(f"yazses: {problem}", err=True)
    return int(failed)


def _print(text: str) -> None:
    try:
        click.echo(text.encode(), nl=False)  # UTF-8 whatever the locale, as players and parsers expect
    except BrokenPipeError:
        raise  # the reader has had enough, and click ends quietly
    except OSError as error:
        sys.stdout = None  # or Python would try again as it exits
        raise SetupError(f"cannot write the result: {error.strerror}; send it elsewhere") from error


def _job(model: str | None, language: str | None, translate: bool, raw: bool) -> "FileJob":
    from msgspec.structs import replace

    from yazses.batch.job import FileJob
    from yazses.config.phrases import load_phrases
    from yazses.config.store import load_settings

    settings = load_settings()
    stt = settings.stt
    stt = replace(
        stt, model=model or stt.model, language=language or stt.language, translate=translate or stt.translate
    )
    return FileJob(replace(settings, stt=stt), load_phrases(), raw, fetch_with_bar)


def _with_bar(job: "FileJob", file: Path) -> "Outcome":
    from tqdm import tqdm

    from yazses.audio.files import shown

    tqdm.set_lock(RLock())  # its own lock is one between processes, which on some systems starts another
    # A short job needs no bar, and a log needs few updates.
    delay, interval = (1, 0.1) if sys.stderr.isatty() else (10, 10)
    name = shown(Path(file.name))
    with tqdm(desc=name, bar_format=_BAR, delay=delay, mininterval=interval, leave=False) as bar:

        def show(done: float, total: float | None) -> None:
            bar.total = total and max(total, done)
            bar.update(done - bar.n)

        return job.transcribe(file, show)
