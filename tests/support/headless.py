"""The real engine, gate and recognizer with no desktop, so that speech can outrun the clock."""

import queue
import threading

import numpy as np

from tests.support.waiting import wait_until
from yazses.audio.frames import Framer
from yazses.config import reader
from yazses.core.ports import Focus, NotDeliveredError
from yazses.engine.engine import Engine
from yazses.engine.parts import Parts
from yazses.engine.published import Notice
from yazses.speech.client import RecognizerProcess

BLOCK = 1600


def settings(toml="", model="base.en", language="en"):
    base = f'stt = {{model = "{model}", language = "{language}"}}\nhotkey.hold_threshold_ms = 0\n'
    result, problems = reader.read(base + toml)
    assert not problems
    return result


class Window:
    """A typist whose one window is a string."""

    def __init__(self):
        self.focused = Focus("1", "editor")
        self.text = self.clipboard = ""
        self.keys, self.methods = [], []

    def focus(self):
        return self.focused

    def type_text(self, text, target, method="auto"):
        if target != self.focused:
            raise NotDeliveredError("the focus moved")
        self.text += text
        self.methods.append(method)

    def press(self, chords, target):
        self.keys += chords
        self.text = self.text[: len(self.text) - chords.count("backspace")]

    def copy(self, text):
        self.clipboard = text


class Keys:
    def __init__(self):
        self.held = False  # None stands for a desktop that cannot tell

    def listen(self, keys, on_key):
        self.send = on_key

    def is_down(self, role):
        return self.held


class Headless:
    def __init__(self, folder, chosen=None, open_recognizer=RecognizerProcess):
        self.window, self.keys, self.news = Window(), Keys(), []
        self.recordings = folder / "recordings"
        self.openings = queue.SimpleQueue()
        self.engine = Engine(
            Parts(self, self.window, open_recognizer, folder, self.keys), chosen or settings()
        )
        self.engine.subscribe(self.news.append)
        self.engine.start()
        self.catch_up()

    def close(self):
        self.engine.close()

    def record(self, preferred, on_event):
        closed = threading.Event()
        self.openings.put((on_event, closed))
        return closed.set

    def begin(self):
        """Start a hands-free dictation."""
        self.engine.toggle()
        self.listen()

    def listen(self):
        self.microphone, self.microphone_closed = self.openings.get(timeout=60)
        self._framer = Framer()

    def say(self, samples, pause_s=0.5):
        samples = np.pad(samples, (0, int(pause_s * 16_000)))
        samples = samples + np.random.default_rng(0).normal(0, 3e-4, len(samples)).astype(np.float32)
        for start in range(0, len(samples), BLOCK):
            self.microphone(self._framer.push(samples[start : start + BLOCK]))
        self.catch_up()

    def finish(self, timeout=120):
        self.engine.toggle()
        self.settle(timeout)

    def dictate(self, samples):
        self.begin()
        self.say(samples)
        self.finish()
        return self.window.text

    def catch_up(self):
        done = threading.Event()
        self.engine.post(lambda: self.engine.post(done.set))
        assert done.wait(60)

    def settle(self, timeout=120):
        self.catch_up()
        wait_until(lambda: self.engine.status.state in ("idle", "error"), "the engine to settle", timeout)
        self.catch_up()

    def published(self, kind):
        return [message for message in self.news if isinstance(message, kind)]

    def told(self):
        return " ".join(notice.message for notice in self.published(Notice))
