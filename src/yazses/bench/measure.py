"""Plays the same dictations to the engine and to stock faster-whisper."""

import os
import time
from collections.abc import Sequence

import numpy as np
from faster_whisper import WhisperModel
from msgspec import Struct
from tqdm import tqdm

from yazses.bench.clips import Clip, Recipe, Take, takes
from yazses.bench.replay import bench_settings, open_rig
from yazses.config.settings import Settings
from yazses.core import languages
from yazses.core.transcript import AUTO, SAMPLE_RATE
from yazses.speech import store
from yazses.speech.errors import LanguageNotSupportedError


class Heard(Struct, frozen=True):
    text: str  # as recognised, before any tidying
    language: str | None
    wait_ms: float | None  # from release to text; None where no words were recognised


class Row(Struct, frozen=True):
    clip: str
    seconds: float  # for which the key was held
    language: str
    reference: str
    yazses: Heard
    typed: str  # after tidying
    stages_ms: dict[str, float]
    stock: Heard | None


def languages_needed(groups: Sequence[Sequence[Clip]], recipe: Recipe) -> tuple[str, ...]:
    spoken = languages.resolve_all(group[0].language or languages.ENGLISH for group in groups)
    return (AUTO,) if recipe.language == "any" else spoken


def require_languages(model: str, needed: Sequence[str]) -> None:
    """Raises ModelMissingError or LanguageNotSupportedError without loading anything."""
    multilingual = store.is_multilingual(store.require(model))
    if not multilingual and (problem := languages.english_only_problem(model, AUTO, needed)):
        raise LanguageNotSupportedError(problem)


def measure(
    groups: Sequence[Sequence[Clip]],
    recipe: Recipe,
    model: str,
    baseline: str | None,
    *,
    real_time: bool,
    timeout_s: float,
) -> list[Row]:
    """The two take turns with each dictation, so that other load on the machine falls on both."""
    stock = _Stock(baseline) if baseline else None
    rows = []
    with open_rig(bench_settings(model, languages.ENGLISH)) as rig:
        for take in tqdm(takes(groups, recipe), total=len(groups), unit="clip", leave=False, disable=None):
            settings = _settings(model, take, recipe)
            result = rig.dictate(
                take.samples, take.release, settings, real_time=real_time, timeout_s=timeout_s
            )
            ours, stages = Heard("", None, None), {}
            if result.transcript and result.transcript.text:
                wait_ms = round(sum(result.stages_ms.values()), 1)
                ours = Heard(result.transcript.text, result.transcript.language, wait_ms)
                stages = result.stages_ms | {
                    f"recognition: {k}": ms for k, ms in result.recognizer_ms.items()
                }
            theirs = stock.hear(take, pinned=recipe.language == "pinned") if stock else None
            seconds = round(take.release / SAMPLE_RATE, 2)
            rows.append(Row(take.name, seconds, take.language, take.text, ours, result.typed, stages, theirs))
    return rows


def _settings(model: str, take: Take, recipe: Recipe) -> Settings:
    if recipe.language == "pinned":
        return bench_settings(model, take.language)
    return bench_settings(
        model, AUTO, (languages.ENGLISH, take.language) if recipe.language == "auto" else ()
    )


class _Stock:
    """faster-whisper with its own defaults, in int8 on every core. Only its decoding is timed."""

    def __init__(self, model: str) -> None:
        folder = str(store.require(model))
        self._model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=os.cpu_count())
        warm_up = np.zeros(SAMPLE_RATE, np.float32)
        list(self._model.transcribe(warm_up, languages.ENGLISH, temperature=0, max_new_tokens=4)[0])

    def hear(self, take: Take, pinned: bool) -> Heard:
        released_at = time.perf_counter()
        segments, info = self._model.transcribe(
            take.samples[: take.release], take.language if pinned else None
        )
        text = "".join(segment.text for segment in segments).strip()
        return Heard(
            text, info.language, round(1000 * (time.perf_counter() - released_at), 1) if text else None
        )
