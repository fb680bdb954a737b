"""The whole app, started as a user starts it, on a private desktop."""

from contextlib import contextmanager
from pathlib import Path

from tests.support.recordings import AUDIO
from tests.support.session import YAZSES
from tests.support.x11 import RIGHT_CTRL
from yazses import control
from yazses.core.errors import NotRunningError

CONFIG = '[stt]\nmodel = "base.en"\nlanguage = "en"\n'


class App:
    """The desktop must have been exported to this process."""

    def __init__(self, desktop, config=CONFIG):
        self.desktop = desktop
        self.config = Path(desktop.env["XDG_CONFIG_HOME"], "yazses", "config.toml")
        self.config.parent.mkdir(exist_ok=True)
        self.config.write_text(config)

    def start(self, until="idle", **options):
        self.process = self.desktop.start(*YAZSES, **options)
        self.wait_for(state=until)
        return self

    def status(self):
        try:
            return control.request("status")
        except NotRunningError:
            return {}

    def wait_for(self, **fields):
        self.desktop.wait_until(lambda: fields.items() <= self.status().items(), f"status {fields}", 120)

    def say(self, *clips):
        for clip in clips:
            self.desktop.play(AUDIO / f"{clip}.flac")

    @contextmanager
    def holding(self, key=RIGHT_CTRL):
        with self.desktop.hold(key):
            self.wait_for(state="recording")
            self.desktop.wait_until(self.desktop.microphone_is_open, "the microphone to open")
            yield

    def dictate(self, *clips, key=RIGHT_CTRL):
        with self.holding(key):
            self.say(*clips)
        self.wait_for(state="idle")

    def wait_until_microphone_closes(self):
        self.desktop.wait_until(lambda: not self.desktop.microphone_is_open(), "the microphone to close")
