"""The runner against real programs, each wrong in its own way."""

from pathlib import Path

import psutil
import pytest

from tests.support.contract import case, python_command, statuses, write_vectors
from tests.support.waiting import wait_until
from yazses.contract import runner
from yazses.contract.program import MAX_BREAKDOWNS, Program

UNIT = "toy.upper"
GOOD = case("good", "fine", "FINE")


@pytest.fixture
def check(tmp_path):
    def run(*cases, flaw="", timeout=60, command=None):
        write_vectors(tmp_path, UNIT, *cases)
        command = command or python_command("-I", "-S", Path(__file__).with_name("miniature.py"), flaw)
        with Program(command, timeout) as program:
            return runner.run(tmp_path, program)

    return run


def test_a_right_program_passes_and_is_named(check):
    report = check(GOOD, case("persian", "سلام\u2028🙂", "سلام\u2028🙂"), case("chatty", "chatty", "CHATTY"))
    assert report.summary() == "miniature, contract 0.0.1: 3 passed, 0 failed"


def test_a_wrong_answer_is_shown_beside_the_right_one(check):
    text = check(case("wrong", "a\u200cb", "AB")).as_text()
    assert 'expected: "AB"\n  actual:   "A\\u200cB"' in text


def test_the_program_sees_neither_expectation_nor_case_id(check):
    (result,) = check(case("secret-id", "echo", "secret", language="fa")).results
    assert result.actual == {"id": 1, "unit": UNIT, "options": {"language": "fa"}, "input": "echo"}


def test_one_process_answers_every_case(check):
    first, _, last = check(case("a", "pid", 0), case("b", "error", 0), case("c", "pid", 0)).results
    assert first.actual == last.actual


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", 'ended with status 1, saying "out of memory"'),
        ("garbage", '"Loading dictionary..."'),
        ("binary", "not UTF-8"),
        ("not-an-object", "garbled"),
        ("nan", "NaN is no finite number"),
        ("deep", "nested deeper"),
        ("endless", "larger than the limit"),
        ("stale-id", "answered request 1 with the id 0"),
        ("error", "cannot do that"),
        ("no-output", 'neither "output" nor "error"'),
    ],
)
def test_a_fault_fails_its_own_case_only(check, fault, message):
    report = check(case("bad", fault, fault.upper()), GOOD)
    assert statuses(report) == {"bad": "failed", "good": "passed"}
    assert message in report.as_text()
    assert "\x1b" not in report.as_text()


@pytest.mark.parametrize(
    ("flaw", "given"), [("", "silent"), ("deaf", "x" * 1_000_000)], ids=["never-answers", "never-reads"]
)
def test_silence_is_timed_out(check, flaw, given):
    (result,) = check(case("bad", given, ""), flaw=flaw, timeout=1).results
    assert (result.status, "no answer within" in result.problem) == ("failed", True)


def test_a_program_that_keeps_crashing_is_given_up(check):
    report = check(*(case(f"crash-{number}", "crash", "") for number in range(50)))
    assert report.failed == 50
    assert sum("ended with status" in result.problem for result in report.results) == MAX_BREAKDOWNS
    assert len(report.as_text().splitlines()) < 20


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"flaw": "mute", "timeout": 0.1}, "no answer within"),
        ({"flaw": "nameless"}, "missing required field `name`"),
        ({"command": "no-such-program-anywhere"}, "ended with status"),
    ],
)
def test_without_a_handshake_every_case_fails(check, how, message):
    (result,) = check(GOOD, **how).results
    assert result.status == "failed"
    assert result.problem.startswith("no handshake")
    assert message in result.problem


def test_a_missing_unit_fails_its_cases_only(check, tmp_path):
    write_vectors(tmp_path, "toy.lower", case("other", "A", "a"))
    report = check(GOOD)
    assert statuses(report) == {"other": "failed", "good": "passed"}
    assert "does not have the unit toy.lower" in report.as_text()


@pytest.mark.parametrize(("platform", "status"), [("linux", "passed"), ("", "failed"), ("android", "failed")])
def test_a_program_is_held_to_the_platforms_it_names(check, platform, status):
    expected = {"by_platform": {"linux": "Alinux", "macos": "something else"}}
    assert statuses(check(case("keys", "a", expected), flaw=platform)) == {"keys": status}


def test_nothing_that_the_program_started_outlives_the_run(check):
    (result,) = check(case("child", "child", 0)).results

    def has_ended():
        try:
            return psutil.Process(result.actual).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(has_ended, "the program's child to end")
