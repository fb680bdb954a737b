"""Gives the windows the parts of the app that they may not import themselves."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Literal

from yazses import desktop
from yazses.audio import cues, devices
from yazses.audio.capture import SystemMicrophone
from yazses.audio.ducking import Ducker
from yazses.child import in_child
from yazses.config.settings import Settings
from yazses.config.store import SettingsStore
from yazses.core.checks import Check
from yazses.core.errors import SetupError, YazsesError
from yazses.core.ports import Hotkeys, Microphone
from yazses.core.text.options import Phrases
from yazses.desktop import autostart, launcher
from yazses.engine.engine import Engine
from yazses.speech import store as models
from yazses.speech.catalog import BUILT_IN
from yazses.ui.services import Desktop, FileProgress, Model

if TYPE_CHECKING:
    from yazses.ui.app import Ui


def build_ui(engine: Engine, store: SettingsStore, hotkeys: Hotkeys) -> "Ui":
    try:
        from yazses.ui.app import Ui  # here, so that a job's process need not load Qt
    except ImportError as error:
        raise SetupError(f"Qt cannot be loaded ({error}); install the package that has it") from None

    if sys.platform == "linux":
        with suppress(OSError):  # dictation works without an entry in the app menu
            launcher.install_menu_entry()
    return Ui(engine, store, AppServices(hotkeys), launcher.APP_ID)


class AppServices:
    def __init__(self, hotkeys: Hotkeys) -> None:
        self.hotkeys = hotkeys
        self.microphone: Microphone = SystemMicrophone()
        self._ducker = Ducker()
        self._ducked = False

    def microphone_names(self) -> list[str]:
        return devices.microphone_names()

    def match_microphone(self, preferred: Sequence[str], connected: Sequence[str]) -> str:
        return devices.first_match(preferred, connected)

    def models(self) -> list[Model]:
        installed = models.installed()
        built_in = [
            Model(name, info.note, info.download_mb, info.multilingual, name in installed)
            for name, info in BUILT_IN.items()
        ]
        others = [name for name in installed if name not in BUILT_IN]
        return built_in + [
            Model(name, "Your own choice", 0, models.is_multilingual(models.require(name)), True)
            for name in others
        ]

    def fetch_model(self, name: str, cancel: Event) -> Iterator[tuple[int, int]]:
        return in_child(_fetch_model, name, cancel=cancel)

    def remove_model(self, name: str) -> None:
        models.remove(name)

    def transcribe(
        self,
        recordings: list[Path],
        format_name: str,
        folder: Path | None,
        settings: Settings,
        words: Phrases,
        cancel: Event,
    ) -> Iterator[FileProgress]:
        return in_child(_transcribe, recordings, format_name, folder, settings, words, cancel=cancel)

    def desktop(self, settings: Settings) -> Desktop:
        found = desktop.describe(settings.hotkey.key, settings.hotkey.evdev)
        advice = dict.fromkeys(method.advice for method in (found.hotkey, found.typing) if method.advice)
        return Desktop(found.overlay_safe, found.key, "\n\n".join(advice))

    def check_up(self) -> Iterator[Check]:
        from yazses.doctor import check_up

        return check_up()

    def starts_at_login(self) -> bool:
        return autostart.is_enabled()

    def start_at_login(self, enabled: bool) -> None:
        autostart.set_enabled(enabled)

    def play(self, cue: Literal["start", "stop"]) -> None:
        cues.play(cue)

    def quieten(self, mode: Literal["keep", "lower", "pause"]) -> None:
        if mode != "keep":
            self._ducker.duck(mode)
        elif self._ducked:
            self._ducker.restore()
        self._ducked = mode != "keep"

    def close(self) -> None:
        self._ducker.close()
        cues.finish()


def _fetch_model(send: Callable[[tuple[int, int]], None], name: str) -> None:
    models.fetch(name, lambda done, total: send((done, total)))


def _transcribe(
    send: Callable[[FileProgress], None],
    recordings: list[Path],
    format_name: str,
    folder: Path | None,
    settings: Settings,
    words: Phrases,
) -> None:
    from yazses.batch import formats, output
    from yazses.batch.job import FileJob

    if sys.platform != "win32":
        os.nice(10)  # a dictation meanwhile comes first
    job = FileJob(settings, words)
    if not models.locate(job.model):
        raise SetupError(f"the model {job.model} is not here yet; download it under Language and model")

    def convert(recording: Path) -> FileProgress:
        last = FileProgress(recording)

        def report(done: float, total: float | None) -> None:
            nonlocal last
            if (now := FileProgress(recording, round(min(1, done / total), 2) if total else None)) != last:
                send(last := now)

        outcome = job.transcribe(recording, report)
        if not outcome.transcript.text:
            raise YazsesError(outcome.problem or "no speech was heard in it")
        saved = output.save(formats.render(outcome.transcript, format_name), recording, format_name, folder)
        return FileProgress(recording, 1, saved, outcome.problem)

    for recording in recordings:
        send(FileProgress(recording))
        try:
            send(convert(recording))
        except YazsesError as error:
            send(FileProgress(recording, problem=str(error)))
