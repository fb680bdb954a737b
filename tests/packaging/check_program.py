"""Tries a packaged build on a private desktop. Not part of the default run:

YAZSES_PROGRAM=dist/yazses/yazses scripts/test tests/packaging/check_program.py
"""

import json
import os
from pathlib import Path

import psutil
import pytest

CLIP = Path(__file__).parents[2] / "audio" / "report.flac"
SPOKEN = "Please send the report to my manager before lunch."


@pytest.fixture
def program():
    return Path(os.environ["YAZSES_PROGRAM"]).absolute()


def test_it_passes_the_self_test(program, x11):
    report = json.loads(x11.run(program, "contract", "run", "--json").stdout)
    assert report["passed"] and not report["failed"]


def test_it_downloads_a_model_and_transcribes(program, x11, tmp_path):
    x11.env["XDG_CACHE_HOME"] = str(tmp_path)
    assert x11.run(program, "transcribe", "--model", "tiny.en", CLIP, timeout=280).stdout.strip() == SPOKEN


def test_it_dictates_through_its_own_recognizer_process(program, desktop):
    config = Path(desktop.env["XDG_CONFIG_HOME"], "yazses", "config.toml")
    config.parent.mkdir()
    config.write_text('[stt]\nmodel = "tiny.en"\n')
    app = desktop.start(program, cwd=desktop.folder)

    def status():
        return json.loads(desktop.run(program, "status", "--json", check=False).stdout or "{}")

    desktop.wait_until(lambda: status().get("state") == "idle", "the model", timeout=180)
    assert psutil.Process(status()["recognizer_pid"]).exe() == psutil.Process(app.pid).exe()
    box = desktop.text_box()
    with desktop.hold():
        desktop.wait_until(desktop.microphone_is_open, "the microphone")
        desktop.play(CLIP)
    box.wait_for("send the report to my manager")
    desktop.run(program, "quit")
    assert app.wait(60) == 0
    assert "Traceback" not in desktop.log
