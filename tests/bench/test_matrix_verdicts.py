import hashlib
import json
import math

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.recordings import AUDIO
from yazses.bench.matrix import data as matrix_data
from yazses.bench.matrix import report as reports
from yazses.bench.matrix.verdicts import Failure, Observation, edge_tolerance, judge
from yazses.core.errors import YazsesError
from yazses.core.transcript import Segment, Token, Transcript

DATA = matrix_data.load(AUDIO / "languages")
TRIALS = {trial.cell.id: trial for trial in DATA.trials("full")}
ENGLISH = DATA.script(TRIALS["en-pinned"].cell)
END = ENGLISH.duration


def observed(cell="en-pinned", text=None, start=0.2, end=None, **changes):
    """A flawless trial, but for what the arguments change."""
    trial = TRIALS[cell]
    clip = DATA.clip(trial.cell)
    text = text or clip.text
    segment = Segment(start, end or clip.duration - 0.2, text, (Token(text, 0.9),))
    heard = Transcript(text, (segment,), clip.duration, trial.cell.expected_hint, clip.language, 0.98)
    return Observation(trial, clip.sha256, clip.duration, (replace(heard, **changes),) * 3)


def with_last(other):
    return replace(observed(), transcripts=observed().transcripts[:2] + other.transcripts[:1])


def with_segment(**changes):
    return observed(segments=(replace(observed().transcripts[0].segments[0], **changes),))


def without_words(count):
    return " ".join(ENGLISH.text.split()[count:])


def verdict(seen, skip_output=False):
    return judge([seen], DATA, skip_output)[0]


def test_the_shipped_data():
    assert [len(DATA.trials(subset)) for subset in ("full", "quick", "cohort")] == [19, 7, 15]
    assert {trial.cell.script_language for trial in DATA.trials("quick")} == {"en", "fr"}
    for clip in (*DATA.corpus.scripts, DATA.corpus.control):
        assert hashlib.sha256((DATA.folder / clip.audio).read_bytes()).hexdigest() == clip.sha256


@pytest.mark.parametrize(
    ("language", "text", "problem"),
    [
        ("de", "Wort, " * 14 + "- !", "14 words"),
        ("de", "Wort " * 15, ""),
        ("ja", "あ。" * 23, "23 characters"),
    ],
)
def test_short_scripts_are_linted(language, text, problem):
    scripts = [
        replace(each, text=text) if each.language == language else each for each in DATA.corpus.scripts
    ]
    found = list(matrix_data.lint(replace(DATA, corpus=replace(DATA.corpus, scripts=scripts))))
    assert [problem in line for line in found] == ([True] if problem else [])


def test_a_matrix_without_its_control_is_linted():
    cells = tuple(cell for cell in DATA.matrix.cells if not cell.control)
    assert "control" in next(matrix_data.lint(replace(DATA, matrix=replace(DATA.matrix, cells=cells))))


@pytest.mark.parametrize(
    "seen",
    [
        observed(),
        observed(text=without_words(3)),
        observed(start=1.0, end=END + 0.24),
        observed(end=END - 1.0),
        with_last(observed(text=ENGLISH.text.upper())),
        observed("zh-auto", text="今天下午我們一起去圖書館看書,然後在學校附近的飯店吃晚飯"),
    ],
)
def test_what_passes(seen):
    assert verdict(seen).passed


@pytest.mark.parametrize(
    ("seen", "kind", "scored"),
    [
        (observed(text=without_words(4)), "accuracy", True),
        (observed(text=without_words(4), start=3), "accuracy", True),
        (observed("ja-file", text="明日の朝は電車で会社に行きます。"), "accuracy", True),
        (with_last(observed(text=without_words(1))), "inconsistent_transcripts", False),
        (with_last(observed(language="de")), "inconsistent_transcripts", False),
        (observed(language="de"), "wrong_language", True),
        (with_last(observed(language_score=0.3)), "wrong_language", True),
        (observed(language_score=math.nan), "wrong_language", True),
        (with_last(observed(start=1.1)), "evidence_gap", True),
        (observed(end=END - 1.1), "evidence_gap", True),
        (observed(end=END + 0.26), "evidence_gap", True),
        (observed(segments=()), "evidence_gap", False),
        (observed(start=math.nan), "evidence_gap", False),
        (observed(start=3, end=2), "evidence_gap", False),
        (with_segment(text="Other words.", tokens=(Token("Other words.", 1),)), "evidence_gap", False),
        (with_segment(tokens=(Token("Other words.", 1),)), "evidence_gap", False),
        (with_segment(language="de"), "wrong_language", True),
        *(
            (observed(duration=wrong), "evidence_gap", False)
            for wrong in (0, -1, math.inf, math.nan, END + 1)
        ),
        *(
            (replace(observed(), duration=wrong), "evidence_gap", False)
            for wrong in (None, math.nan, END + 1)
        ),
        (replace(observed(), sha256="0" * 64), "evidence_gap", False),
        (replace(observed(), transcripts=observed().transcripts[:2]), "evidence_gap", False),
        (replace(observed(), error=Failure("timeout", "")), "timeout", False),
    ],
)
def test_each_failure_has_its_type_and_no_invented_score(seen, kind, scored):
    result = verdict(seen)
    assert (result.passed, result.output_gate.failure.kind, result.score is not None) == (False, kind, scored)


def test_edge_tolerance():
    assert [edge_tolerance(seconds) for seconds in (2, 10, 60)] == [1.0, 1.5, 2.5]


def test_the_two_gates_are_separate():
    result = verdict(observed(language_hint="auto"))
    assert (result.passed, result.hint_gate.result, result.output_gate.result) == (False, "failed", "passed")
    gibberish = observed(text="Nothing like it.")
    result = verdict(replace(gibberish, transcripts=gibberish.transcripts[:1]), skip_output=True)
    assert (result.passed, result.output_gate.result, result.score) == (True, "skipped", None)


def test_the_control_must_fail_and_by_its_words():
    assert verdict(observed("control")).passed
    assert not verdict(observed("control", text=ENGLISH.text)).passed
    assert not verdict(replace(observed("control"), error=Failure("timeout", ""))).passed


def test_auto_must_resolve_as_pinned_does():
    auto = judge([observed("fr-pinned", language="it"), observed("fr-auto")], DATA, False)[1]
    assert auto.output_gate.failure == Failure("wrong_language", "fr-pinned resolved to it")


def report_of(first):
    rest = [observed(trial.cell.id) for trial in DATA.trials("quick")[1:]]
    return reports.make("test", reports.Plan("quick", "small"), DATA, [first, *rest])


GOOD, BAD = report_of(observed()), report_of(observed(text=without_words(9)))


def with_first(report, **changes):
    return replace(report, results=(replace(report.results[0], **changes), *report.results[1:]))


def test_honest_reports_verify_whether_they_passed_or_not():
    assert (GOOD.passed, BAD.passed) == (True, False)
    assert [*reports.discrepancies(GOOD, DATA), *reports.discrepancies(BAD, DATA)] == []


@pytest.mark.parametrize(
    "doctored",
    [
        replace(BAD, passed=True),
        replace(with_first(BAD, verdict=GOOD.results[0].verdict), passed=True),
        replace(BAD, results=BAD.results[1:], passed=True),
        replace(BAD, results=BAD.results[1:2] + BAD.results[1:], passed=True),
        with_first(BAD, verdict=replace(BAD.results[0].verdict, score=GOOD.results[0].verdict.score)),
        with_first(GOOD, observation=observed(text=without_words(1))),
        with_first(GOOD, observation=replace(observed(), sha256="0" * 64)),
        replace(GOOD, plan=reports.Plan("full", "small")),
        replace(GOOD, plan=reports.Plan("quick", "small", skip_output=True)),
        replace(GOOD, normalisation="kinder-1"),
        replace(GOOD, data_sha256="0" * 64),
        replace(GOOD, label="fine\n"),
        replace(GOOD, run_id=""),
    ],
)
def test_a_doctored_report_is_rejected(doctored):
    assert list(reports.discrepancies(doctored, DATA))


@pytest.mark.parametrize(
    ("honest", "doctored"),
    [
        ('"passed":false', '"passed":true,"passed":false'),
        ('"passed":false', '"verdict":"PASSED","passed":false'),
        ('"wer":{', '"wer":{"percent":0,'),
        (',"skip_output":false', ""),
    ],
)
def test_a_report_says_nothing_that_is_not_checked(tmp_path, honest, doctored):
    text, path = msgspec.json.encode(BAD).decode(), tmp_path / "report.json"
    path.write_text(json.dumps(json.loads(text), indent=4, sort_keys=True), "utf-8-sig", newline="\r\n")
    assert reports.verified(path, DATA) == BAD
    path.write_text(text.replace(honest, doctored, 1), "utf-8")
    with pytest.raises(YazsesError, match="repeated or missing key"):
        reports.verified(path, DATA)
