"""Model-written dictations, each batch written before its output was seen.

In `sentences/`, a line is a trap that must come through intact, or `spoken => wanted`. `[de]` sets the
language. A leading `?` marks a wanted change that the rules are too careful to make in full.
"""

from pathlib import Path

import pytest

from yazses.core.text.options import FilterOptions, TextOptions
from yazses.core.text.pipeline import process_dictation
from yazses.core.text.tokens import phrase_key

BATCHES = sorted(Path(__file__).with_name("sentences").glob("*.txt"))


def cases(batch):
    language = "en"
    for line in batch.read_text(encoding="utf-8").splitlines():
        if len(line) == 4 and line.startswith("["):
            language = line[1:3]
        elif not line.startswith("# "):
            spoken, arrow, wanted = line.removeprefix("? ").partition(" => ")
            yield language, spoken, wanted.replace("\\n", "\n") if arrow else spoken, line.startswith("? ")


@pytest.mark.parametrize("guard", [True, False], ids=["guarded", "unguarded"])
@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch.stem)
def test_traps_stay_and_wanted_changes_are_made(batch, guard):
    options = TextOptions(FilterOptions(meaning_guard=guard))
    wrong = [
        (spoken, delivered)
        for language, spoken, wanted, is_missed in cases(batch)
        if ((delivered := process_dictation(spoken, language, options).text) == wanted) == is_missed
    ]
    assert wrong == []


@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch.stem)
def test_a_missed_change_loses_no_wanted_word(batch):
    for language, spoken, wanted, is_missed in cases(batch):
        if is_missed:
            delivered = phrase_key(process_dictation(spoken, language).text).split()
            assert set(phrase_key(wanted).split()) <= set(delivered)
