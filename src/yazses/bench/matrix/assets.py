"""Whether the matrix has what it needs and, as a separate question, whether that loads."""

from collections.abc import Callable, Sequence

from yazses.bench.matrix.data import Data, Trial
from yazses.bench.matrix.run import observe
from yazses.bench.table import table
from yazses.core.errors import YazsesError
from yazses.speech import store


def prepare(
    trials: Sequence[Trial],
    data: Data,
    model: str,
    timeout_s: float,
    fetch: Callable[[str], object],
    say: Callable[[str], None],
) -> bool:
    before = _take_stock(trials, data, model)
    try:
        fetch(model)
    except YazsesError as error:
        say(f"model_missing: {error}")
    after = _take_stock(trials, data, model)
    say(table(("asset", "before", "after"), *((name, before[name], after[name]) for name in after)))
    complete = set(after.values()) == {"present"}
    say(f"assets: {'PASSED' if complete else 'FAILED'}\n")

    pinned = {trial.cell.expected_hint: trial for trial in reversed(trials) if _pins_its_language(trial)}
    loads = {}
    for seen in observe([pinned[language] for language in sorted(pinned)], data, model, 1, timeout_s):
        problem = "gave no words" if seen.transcripts else "not tried: its clip is missing or changed"
        if seen.error:
            problem = f"{seen.error.kind}: {seen.error.detail}"
        works = seen.transcripts and seen.transcripts[0].text
        loads[seen.trial.cell.expected_hint] = "loads" if works else problem
    say(table(("language", "recognizer"), *loads.items()))
    loaded = set(loads.values()) == {"loads"}
    say(f"recognizer: {'PASSED' if loaded else 'FAILED'}")
    return complete and loaded


def _pins_its_language(trial: Trial) -> bool:
    return trial.cell.expected_hint == trial.cell.script_language


def _take_stock(trials: Sequence[Trial], data: Data, model: str) -> dict[str, str]:
    stock = {f"model {model}": "present" if store.locate(model) else "missing"}
    for clip in dict.fromkeys(data.clip(trial.cell) for trial in trials):
        digest = data.sha256_on_disk(clip)
        stock[clip.audio] = "present" if digest == clip.sha256 else "wrong hash" if digest else "missing"
    return stock
