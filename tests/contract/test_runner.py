"""Other people's contract folders, and the command that runs them."""

import json

import pytest

from tests.support.contract import case, contract_command, statuses, write_json, write_vectors
from yazses.contract import runner
from yazses.contract.values import MAX_BYTES, MAX_DEPTH, excerpts, same
from yazses.core.errors import SetupError

UNIT = "postprocess.spacing"
GOOD = case("good", "next", " ", had_recent_injection=True)


def test_a_foreign_folder_needs_only_vectors(tmp_path):
    bare = {"id": "No_Options", "input": "next", "expected": "", "tags": ["new"]}
    file = {"unit": UNIT, "contract_version": "7.2.0", "generator": "theirs", "cases": [GOOD, bare]}
    write_json(tmp_path / "vectors/Spacing.JSON", file)
    (tmp_path / "vectors/._Spacing.json").write_bytes(b"\0\5\26\7")
    assert statuses(runner.run(tmp_path)) == {"good": "passed", "No_Options": "passed"}


def test_null_stands_for_what_is_left_out(tmp_path):
    cases = [
        {"id": "bare", "description": None, "options": None, "input": "next", "expected": ""},
        case("no-tail", "next", " ", had_recent_injection=True, previous_tail=None, language=None),
    ]
    file = {"unit": UNIT, "contract_version": 7, "source": None, "cases": cases}
    write_json(tmp_path / "vectors/spacing.json", file)
    assert statuses(runner.run(tmp_path)) == {"bare": "passed", "no-tail": "passed"}


def test_any_unit_is_held_to_the_expectations_for_our_platforms(tmp_path):
    expectations = {"ours": {"linux": "", "android": " "}, "wrong": {"macos": " "}, "none": {"android": ""}}
    cases = [case(name, "next", {"by_platform": each}) for name, each in expectations.items()]
    write_vectors(tmp_path, UNIT, *cases)
    assert statuses(runner.run(tmp_path)) == {"ours": "passed", "wrong": "failed", "none": "failed"}


def test_a_file_saved_by_notepad_reads_the_same(tmp_path):
    path = write_vectors(tmp_path, UNIT, GOOD)
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2), encoding="utf-8-sig", newline="\r\n")
    assert statuses(runner.run(tmp_path)) == {"good": "passed"}


@pytest.mark.parametrize(
    ("unit", "bad", "message"),
    [
        ("postprocess.sparkle", case("bad", "a", "a"), 'no unit "postprocess.sparkle"'),
        ("postprocess.clean_text", case("bad", "a", "a", sparkle=True), "no option sparkle"),
        ("text.pipeline", case("bad", "a", "a", filters={"sparkle": True}), "no option filters.sparkle"),
        ("filters.disfluency", case("bad", "a", "a", enabled="yes"), "bad options"),
        ("filters.disfluency", case("bad", 7, "7"), "bad input"),
        ("filters.disfluency", case("bad", None, ""), "input:    null"),
    ],
)
def test_what_we_lack_fails_those_cases_and_the_rest_run(tmp_path, unit, bad, message):
    write_vectors(tmp_path, UNIT, GOOD)
    write_vectors(tmp_path, unit, bad)
    report = runner.run(tmp_path)
    assert statuses(report) == {"good": "passed", "bad": "failed"}
    assert message in report.as_text()


def test_a_rule_that_crashes_fails_its_case(tmp_path, monkeypatch):
    monkeypatch.setattr("yazses.core.text.spacing.separator", lambda *args: 1 / 0)
    write_vectors(tmp_path, UNIT, GOOD)
    assert "ZeroDivisionError" in runner.run(tmp_path).results[0].problem


def _file(*cases):
    return json.dumps({"unit": UNIT, "cases": cases}).encode()


MALFORMED = {
    "empty": (b"", "not JSON"),
    "cut-off": (b'{\n"unit": "a",\n"cases": [', "line 3"),
    "utf-16": (_file(GOOD).decode().encode("utf-16"), "not UTF-8"),
    "list": (b"[]", "Expected `object`"),
    "no-unit": (b'{"cases": []}', "`unit`"),
    "no-cases": (_file(), "no cases"),
    "no-expectation": (
        _file({"id": "lazy", "input": ""}),
        'case "lazy": Object missing required field `expected`',
    ),
    "no-id": (_file(GOOD, {"input": "", "expected": ""}), "case number 2"),
    "options-as-list": (_file(GOOD | {"options": []}), 'case "good"'),
    "id-twice": (_file(GOOD, GOOD), 'case "good": the id is used twice'),
    "too-deep": (b"[" * MAX_DEPTH + b"0" + b"]" * MAX_DEPTH, "deeper than the limit"),
    "too-large": (_file(GOOD).ljust(MAX_BYTES + 1), "larger than the limit of 16 MB"),
}


@pytest.mark.parametrize("kind", MALFORMED)
def test_a_malformed_file_is_named_and_the_rest_run(tmp_path, kind):
    content, message = MALFORMED[kind]
    write_vectors(tmp_path, UNIT, GOOD).with_name("broken.json").write_bytes(content)
    report = runner.run(tmp_path)
    assert statuses(report) == {"broken.json": "failed", "good": "passed"}
    (problem,) = report.malformed
    assert "broken.json" in problem
    assert message in problem


def test_a_folder_without_cases_is_not_green(tmp_path):
    with pytest.raises(SetupError, match="has no vectors"):
        runner.run(tmp_path)


def test_values_are_compared_as_json():
    assert same({"a": [1, None], "b": ""}, {"b": "", "a": [1.0, None]})
    for left, right in [(True, 1), ([0], [False]), ("", None), ("1", 1), ([1], [1, 1]), ({}, {"a": None})]:
        assert not same(left, right)
        assert not same(right, left)


def test_a_long_diff_shows_the_place_that_differs():
    expected, actual = excerpts("la " * 500 + "yes" + " la" * 500, "la " * 500 + "no" + " la" * 500)
    assert ("yes" in expected, "no" in actual, len(expected) < 200) == (True, True, True)


def test_the_command_reports_failures_as_json_and_exits_with_1(tmp_path):
    write_vectors(tmp_path, UNIT, GOOD, case("bad", "سلام", " "))
    done = contract_command("run", "--dir", tmp_path, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["passed"], report["failed"]) == (1, 1, 1)
    assert report["cases"][0] == {"unit": UNIT, "id": "good", "status": "passed"}
    assert report["cases"][1].items() >= {"status": "failed", "input": "سلام", "actual": ""}.items()


def test_the_command_names_a_malformed_file_in_one_line_and_exits_with_2(tmp_path):
    write_vectors(tmp_path, UNIT, {"id": "lone-\ud800\n", "input": ""})
    done = contract_command("run", "--dir", tmp_path)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert f'{UNIT}.json: case "lone-\\ud800\\n"' in line
