"""From what was observed to verdicts. Pure, so that a run and `--verify` judge alike."""

import math
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from yazses.bench import scoring
from yazses.bench.matrix.data import Cell, Data, Script, Trial
from yazses.core.transcript import AUTO, Transcript

REPEATS = 3
MAX_ERROR_RATE = 0.15
MIN_LANGUAGE_SCORE = 0.5  # likelier than all other languages together
MAX_OVERRUN_S = 0.25
_CLIP_DURATION_SLACK_S = 0.01

FailureKind = Literal[
    "model_missing",
    "language_not_supported",
    "timeout",
    "engine_error",
    "inconsistent_transcripts",
    "wrong_language",
    "accuracy",
    "evidence_gap",
]


class Failure(Struct, frozen=True):
    kind: FailureKind
    detail: str


class Observation(Struct, frozen=True):
    """What happened in one trial, with no judgement in it."""

    trial: Trial
    sha256: str | None = None  # of the clip's file; None if that could not be read
    duration: float | None = None  # of its decoded audio
    transcripts: tuple[Transcript, ...] = ()  # every recognition, in order
    error: Failure | None = None  # what stopped the recognitions


class Gate(Struct, frozen=True):
    result: Literal["passed", "failed", "skipped"]
    failure: Failure | None = None


class Verdict(Struct, frozen=True):
    passed: bool  # for the control: it failed as it should
    hint_gate: Gate
    output_gate: Gate
    score: scoring.Score | None  # only where three recognitions agreed on sound evidence


def judge(observations: Sequence[Observation], data: Data, skip_output: bool) -> list[Verdict]:
    return [_verdict(seen, observations, data, skip_output) for seen in observations]


def edge_tolerance(duration: float) -> float:
    return min(2.5, max(1.0, 0.15 * duration))


def _verdict(seen: Observation, others: Sequence[Observation], data: Data, skip_output: bool) -> Verdict:
    cell = seen.trial.cell
    stopped = (
        seen.error or _clip_gap(seen, data.clip(cell)) or _count_gap(seen, 1 if skip_output else REPEATS)
    )
    hint_gate = _gate(stopped or _wrong_hint(seen))
    if skip_output:
        return Verdict(hint_gate.failure is None, hint_gate, Gate("skipped"), None)
    score = None
    if not (failure := stopped or _timing_gap(seen, data.clip(cell)) or _disagreement(seen)):
        score = scoring.score(data.script(cell).text, seen.transcripts[0].text, cell.script_language)
        failure = (
            _wrong_language(seen)
            or _inaccuracy(score, cell)
            or _uncovered_edge(seen, data.clip(cell))
            or _unlike_pinned(seen, others)
        )
    # A control that fails in any other way has not shown that wrong words are noticed.
    as_expected = (failure.kind if failure else None) == ("accuracy" if cell.control else None)
    return Verdict(hint_gate.failure is None and as_expected, hint_gate, _gate(failure), score)


def _gate(failure: Failure | None) -> Gate:
    return Gate("failed" if failure else "passed", failure)


def _gap(detail: str) -> Failure:
    return Failure("evidence_gap", detail)


def _clip_gap(seen: Observation, clip: Script) -> Failure | None:
    if seen.sha256 != clip.sha256:
        return _gap(f"{clip.audio} is missing or does not have the corpus's SHA-256")
    if not (
        seen.duration and clip.duration > 0 and abs(seen.duration - clip.duration) <= _CLIP_DURATION_SLACK_S
    ):
        return _gap(f"{clip.audio} lasts {seen.duration} s, and the corpus says {clip.duration}")
    return None


def _count_gap(seen: Observation, wanted: int) -> Failure | None:
    found = len(seen.transcripts)
    return None if found == wanted else _gap(f"{found} recognitions in place of {wanted}")


def _wrong_hint(seen: Observation) -> Failure | None:
    expected = seen.trial.cell.expected_hint
    for transcript in seen.transcripts:
        if transcript.language_hint != expected:
            return Failure("wrong_language", f"the hint was {transcript.language_hint}, not {expected}")
    return None


def _timing_gap(seen: Observation, clip: Script) -> Failure | None:
    for transcript in seen.transcripts:
        if not abs(transcript.duration - clip.duration) <= MAX_OVERRUN_S:  # so written that NaN fails
            return _gap(f"the engine heard {transcript.duration:.2f} s of a {clip.duration:.2f} s clip")
        times = [time for segment in transcript.segments for time in (segment.start, segment.end)]
        if not times or not all(map(math.isfinite, times)):
            return _gap("a recognition has no timings")
        if times != sorted(times) or not 0 <= times[0] < times[-1]:
            return _gap("a recognition's timings are out of order")
        if "".join(segment.text for segment in transcript.segments).split() != transcript.text.split():
            return _gap("a recognition's timed segments are not its text")
        if any(each.text != "".join(token.text for token in each.tokens) for each in transcript.segments):
            return _gap("a recognition's tokens are not its text")
    return None


def _disagreement(seen: Observation) -> Failure | None:
    language = seen.trial.cell.script_language
    heard = {(each.language, scoring.normalise(each.text, language)) for each in seen.transcripts}
    if len(heard) > 1:
        return Failure("inconsistent_transcripts", f"{REPEATS} recognitions gave {len(heard)} results")
    return None


def _wrong_language(seen: Observation) -> Failure | None:
    expected = seen.trial.cell.script_language
    for each in seen.transcripts:
        if each.rules_language != expected or not MIN_LANGUAGE_SCORE <= each.language_score <= 1:
            detail = f"{each.rules_language} with a score of {each.language_score:.2f}"
            return Failure("wrong_language", f"{detail}; wanted {expected} with {MIN_LANGUAGE_SCORE} or more")
    return None


def _inaccuracy(score: scoring.Score, cell: Cell) -> Failure | None:
    errors = score.main(cell.script_language)
    if errors.count / errors.length > MAX_ERROR_RATE:
        return Failure("accuracy", f"{errors.count} errors in {errors.length}, above {MAX_ERROR_RATE}")
    return None


def _uncovered_edge(seen: Observation, clip: Script) -> Failure | None:
    tolerance = edge_tolerance(clip.duration)
    for transcript in seen.transcripts:
        start, end = transcript.segments[0].start, transcript.segments[-1].end
        if start > tolerance or not -MAX_OVERRUN_S <= clip.duration - end <= tolerance:
            return _gap(f"words from {start:.2f} to {end:.2f} s do not fit a {clip.duration:.2f} s clip")
    return None


def _unlike_pinned(seen: Observation, others: Sequence[Observation]) -> Failure | None:
    """Pinned and auto play the same audio. They are one sample, so auto cannot pass on other terms."""
    cell = seen.trial.cell
    if cell.expected_hint != AUTO:
        return None
    for other in others:
        same_audio = (other.sha256, other.trial.condition) == (seen.sha256, seen.trial.condition)
        if same_audio and other.trial.cell.mode == cell.mode:
            for each in other.transcripts:
                if each.language != seen.transcripts[0].language:
                    return Failure("wrong_language", f"{other.trial.cell.id} resolved to {each.language}")
    return None
