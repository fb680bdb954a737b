"""Long use, with the real engine and recognizer. Run from the checkout's root:

python -m scripts.soak many   1,000 dictations with random faults, faster than real time
python -m scripts.soak long   one dictation of 30 minutes, faster than real time
python -m scripts.soak busy   capture from a real sound server while every core is busy

Each prints one JSON object, and exits with 1 if its promise is broken.
"""

import argparse
import json
import logging
import os
import random
import re
import signal
import sys
import tempfile
import wave
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil

from tests.support.headless import Headless, settings
from tests.support.recordings import speech
from tests.support.session import Session
from tests.support.waiting import wait_until
from yazses.audio.capture import SystemMicrophone
from yazses.core.ports import Focus, MicrophoneLost
from yazses.engine.published import Dictated

# A word that each clip has once and no other has, so that counting words counts clips.
MARKS = {
    "report": "manager",
    "weather": "sunny",
    "question": "train",
    "garden": "tomatoes",
    "library": "books",
}
FAULTS = {"none": 88, "kill early": 1.5, "kill late": 1.5, "hang": 0.2, "unplug": 3, "focus": 3, "cancel": 3}
WARM_UP = 100
MEMORY_SLACK_MB = 30


def marks_in(text):
    return re.findall("|".join(MARKS.values()), text.lower())


def usage(rig):
    app, recognizer = psutil.Process(), psutil.Process(rig.engine.status.recognizer_pid)
    return {
        "app_mb": app.memory_info().rss >> 20,
        "recognizer_mb": recognizer.memory_info().rss >> 20,
        "threads": app.num_threads() + recognizer.num_threads(),
        "files": app.num_fds() + recognizer.num_fds(),
    }


def dictate_with_fault(rig, samples, fault):
    """The text that reached the window."""

    def strike(number):
        with suppress(ProcessLookupError):
            os.kill(rig.engine.status.recognizer_pid, number)

    rig.window.text = ""
    rig.news.clear()
    rig.begin()
    if fault in ("hang", "focus", "kill late"):
        strike(signal.SIGSTOP)
    rig.say(samples)
    if fault == "kill early":
        strike(signal.SIGKILL)
    if fault == "unplug":
        rig.microphone(MicrophoneLost("unplugged"))
    elif fault == "cancel":
        rig.engine.cancel()
    else:
        rig.engine.toggle()
    rig.catch_up()
    if fault == "kill late":
        strike(signal.SIGKILL)
    if fault == "focus":
        rig.window.focused = Focus(str(int(rig.window.focused.window) + 1))
        strike(signal.SIGCONT)
    rig.settle()
    if fault == "focus" and not rig.window.text and rig.published(Dictated):
        rig.engine.again()
        wait_until(lambda: rig.window.text, "the kept text")
    return rig.window.text


def many(rig, arguments):
    rng, faults, wrong, readings = random.Random(arguments.seed), Counter(), [], []
    clips = {name: speech(name) for name in ("report", "weather", "question")}
    for number in range(1, arguments.dictations + 1):
        name = rng.choice(list(clips))
        # Usage is read after a quiet stretch, since a recognizer that has just restarted is smaller.
        measured = -number % WARM_UP < 10
        [fault] = ["none"] if measured else rng.choices(list(FAULTS), list(FAULTS.values()))
        faults[fault] += 1
        text = dictate_with_fault(rig, clips[name], fault)
        if (
            marks_in(text) != ([] if fault == "cancel" else [MARKS[name]])
            or not rig.microphone_closed.is_set()
        ):
            wrong.append((number, fault, text))
        if number % WARM_UP == 0:
            readings.append(usage(rig))
            print(f"{number} dictations, {len(wrong)} wrong, {readings[-1]}", file=sys.stderr)
    first, last = readings[0], readings[-1]
    flat = all(last[key] <= first[key] + (MEMORY_SLACK_MB if key.endswith("_mb") else 0) for key in first)
    return not wrong and flat, {"faults": faults, "lost_or_doubled": wrong, "first": first, "last": last}


def long(rig, arguments):
    rng, said, seconds = random.Random(arguments.seed), [], 0.0
    clips = {name: speech(name) for name in MARKS}
    rig.begin()
    while seconds < arguments.minutes * 60:
        name, pause_s = rng.choice(list(clips)), rng.choice((0, 0.2, 0.5, 2))
        rig.say(clips[name], pause_s)
        said.append(MARKS[name])
        seconds += len(clips[name]) / 16_000 + pause_s
    rig.finish(timeout=3600)
    heard = marks_in(rig.window.text)
    whole = heard == said and not any(rig.recordings.iterdir())
    return whole, {"minutes": round(seconds / 60, 1), "clips_said": len(said), "clips_typed": len(heard)}


def busy():
    """Play a long tone, which any dropped block would shorten."""
    seconds, sounds = 20, []
    time = np.arange(seconds * 48_000) / 48_000
    with Session() as session:
        session.start_sound()
        os.environ.update(session.env)
        with wave.open(str(session.folder / "tone.wav"), "w") as tone:
            tone.setparams((1, 2, 48_000, 0, "NONE", ""))
            tone.writeframes((16_000 * np.sin(2 * np.pi * 440 * time)).astype("<i2").tobytes())
        for _ in range(2 * os.cpu_count()):
            session.start(sys.executable, "-c", "while True: pass")
        close = SystemMicrophone().record((), sounds.append)
        wait_until(lambda: sounds, "the microphone")
        session.run("paplay", "--latency-msec=500", "--device=mouth", session.folder / "tone.wav")
        wait_until(lambda: not any(sounds[-1].pcm), "the end of the tone")
        close()
    loud = np.flatnonzero(abs(np.frombuffer(b"".join(sound.pcm for sound in sounds), "<i2")) > 4000)
    missing_ms = round(seconds * 1000 - (loud[-1] - loud[0]) / 16)
    return abs(missing_ms) <= 1, {"seconds": seconds, "missing_ms": missing_ms}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=("many", "long", "busy"))
    parser.add_argument("--dictations", type=int, default=1000, help=f"at least {WARM_UP}")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--model", default="tiny.en")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    logging.disable()  # the notices that the faults cause
    if arguments.run == "busy":
        passed, figures = busy()
    else:
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Headless(Path(folder), settings(model=arguments.model))) as rig,
        ):
            rig.settle()
            passed, figures = (many if arguments.run == "many" else long)(rig, arguments)
    print(json.dumps({"passed": passed, **figures}))
    sys.exit(not passed)


if __name__ == "__main__":
    main()
