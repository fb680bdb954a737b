"""Real processes are killed and frozen around a dictation. The words arrive once, or are kept."""

import os
import signal
from contextlib import contextmanager

import psutil
import pytest

from tests.support.session import MIC_SOURCE
from tests.support.x11 import RIGHT_CTRL

THANKS = "Thank you."


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        if psutil.pid_exists(pid):
            os.kill(pid, signal.SIGCONT)


def next_hold_works(app, box, so_far=THANKS):
    app.dictate("yes")
    box.expect(f"{so_far} Yes.")
    assert not box.modifiers_down()


def test_the_recognizer_is_killed_while_recording(app, box):
    with app.holding():
        app.say("thank_you")
        os.kill(app.status()["recognizer_pid"], signal.SIGKILL)
        app.say("yes")
    box.wait_for(r"^Thank you\W+yes\W$")


@pytest.mark.parametrize("fate", ["killed", "hung"])
def test_the_recognizer_fails_while_decoding_and_texts_stay_in_order(app, box, fate):
    pid = app.status()["recognizer_pid"]
    with frozen(pid):
        for clip in ("thank_you", "yes"):
            with app.holding():
                app.say(clip)
            app.wait_for(state="transcribing")
        if fate == "killed":
            os.kill(pid, signal.SIGKILL)
        app.wait_for(state="idle")
    box.expect(f"{THANKS} Yes.")
    assert app.status()["recognizer_pid"] != pid


def test_the_sound_server_dies(app, box):
    with app.holding():
        app.say("thank_you")
        app.desktop.sound.kill()
        app.desktop.notifications.wait_for("microphone")
    box.expect(THANKS)
    with app.desktop.hold():
        app.desktop.notifications.wait_for("No microphone could be opened")
    app.desktop.start_sound()
    next_hold_works(app, box)


def test_the_sound_server_freezes(app, box):
    app.desktop.yazses("toggle")
    app.wait_for(listening=True)
    app.say("thank_you")
    with frozen(app.desktop.sound.pid):
        app.desktop.notifications.wait_for("stopped sending sound")
        box.expect(THANKS)
    app.wait_until_microphone_closes()
    next_hold_works(app, box)


def test_the_microphone_vanishes_and_leaves_zeros(app, box):
    pactl = lambda *arguments: app.desktop.run("pactl", *arguments)  # noqa: E731
    with app.holding():
        app.say("thank_you")
        pactl("unload-module", "module-remap-source")
        app.desktop.notifications.wait_for("microphone")
    box.expect(THANKS)
    pactl("load-module", "module-remap-source", f"source_name={MIC_SOURCE}", "master=mouth.monitor")
    pactl("set-default-source", MIC_SOURCE)
    next_hold_works(app, box)


@pytest.mark.parametrize("fate", ["loses the focus", "closes"])
def test_the_target_goes_away_after_release(app, box, fate):
    target = app.desktop.text_box()
    with frozen(app.status()["recognizer_pid"]):
        with app.holding():
            app.say("thank_you")
        app.wait_for(state="transcribing")
        if fate == "closes":
            target.close()
        app.desktop.activate(box)
    app.desktop.notifications.wait_for("yazses again")
    assert box.text() == "" and (fate == "closes" or target.text() == "")
    app.desktop.yazses("again")
    box.expect(THANKS)
    target.close()


def test_the_target_stalls(app, box):
    with box.stalled():
        app.dictate("thank_you")
    box.expect(THANKS)
    assert not box.modifiers_down()


def test_the_app_is_frozen_while_the_key_comes_up(app, box):
    with app.holding():
        app.say("thank_you")
        with frozen(app.process.pid):
            app.desktop.xdotool("keyup", RIGHT_CTRL)
    box.expect(THANKS)
    app.wait_until_microphone_closes()
