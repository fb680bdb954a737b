"""What the tray, the overlay and every page share: the engine's news as signals, and the user's files."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from yazses.config import derived, paths
from yazses.config import phrases as phrase_file
from yazses.config.store import SettingsStore
from yazses.core import languages
from yazses.core.keys import parse_hotkey
from yazses.core.text.options import Phrases
from yazses.core.transcript import AUTO
from yazses.engine.engine import Engine
from yazses.engine.published import (
    Dictated,
    Level,
    NothingHeard,
    Notice,
    Preview,
    Published,
    Status,
    sentence,
)
from yazses.history import History
from yazses.ui.background import in_background, on_ui_thread
from yazses.ui.services import Desktop, Services

T = TypeVar("T")
Failed = Callable[[str], object]

HISTORY_LEFT = "Keep history is off, but earlier dictations are still on disk. Use History > Erase all."
_ENGLISH_ONLY = ("tiny.en", "base.en", "small.en")
_RELOAD_DELAY_MS = 150  # an editor may save in several steps


class Hub(QObject):
    status_changed = Signal(Status)
    level = Signal(float)
    preview = Signal(str)
    nothing_heard = Signal()
    notice = Signal(Notice)
    settings_changed = Signal()
    phrases_changed = Signal()
    history_changed = Signal()
    microphones_changed = Signal()
    files_dropped = Signal(list)
    page_wanted = Signal(str)
    quit_wanted = Signal()

    def __init__(self, engine: Engine, store: SettingsStore, services: Services) -> None:
        super().__init__()
        self.engine, self.store, self.services = engine, store, services
        self.status = engine.status
        self.settings = store.settings
        self.phrases = Phrases()
        self.phrase_problems: list[str] = []
        self.desktop = Desktop()
        self.microphones: list[str] = []  # those that were connected at the last look
        self.last_notice: Notice | None = None
        self.history = History(paths.data_folder() / "history.sqlite3")
        self._phrases_path = store.path.with_name(phrase_file.FILE_NAME)
        self._disk = ThreadPoolExecutor(1, "ui-disk")  # one thread, so that changes land in order
        self._unsaved = 0
        self._reload = QTimer(self, singleShot=True, interval=_RELOAD_DELAY_MS)
        self._reload.timeout.connect(self._reload_files)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda: self._reload.start())
        self._watcher.directoryChanged.connect(lambda: self._reload.start())
        engine.subscribe(lambda news: on_ui_thread(self._pass_on, news))
        self._reload_files()
        self._configure_history()
        self.describe_desktop()

    @property
    def key_name(self) -> str:
        return self.desktop.key or parse_hotkey(self.settings.hotkey.key).label

    def on_disk(
        self, job: Callable[[], T], done: Callable[[T], object] | None = None, failed: Failed | None = None
    ) -> None:
        """Run a job that reads or writes the user's files. By default a failure becomes a notice."""
        in_background(job, done, failed or self.engine.notify, self._disk)

    def save(self, changes: Mapping[str, Any], failed: Failed | None = None) -> None:
        """Change settings by their dotted keys. A refused value goes back to what it was."""
        self._unsaved += 1
        self.on_disk(lambda: self.store.update(changes), None, failed)
        self.on_disk(lambda: None, self._saved)

    def choose_language(self, code: str) -> None:
        self._save_speech(language=code)

    def choose_own_languages(self, codes: list[str]) -> None:
        """A list that was empty also gets the language in use: adding German does not mean dropping it."""
        spoken = derived.language(self.settings)
        if not self.settings.stt.languages and spoken not in (AUTO, *codes):
            codes = [spoken, *codes]
        self._save_speech(languages=tuple(codes))

    def _save_speech(self, **changes: Any) -> None:
        """Where an English-only model would no longer do, its multilingual twin takes over."""
        wanted = replace(self.settings, stt=replace(self.settings.stt, **changes))
        if wanted.stt.model in _ENGLISH_ONLY and derived.language(wanted) != languages.ENGLISH:
            changes["model"] = wanted.stt.model.removesuffix(".en")
        self.save({f"stt.{name}": value for name, value in changes.items()})

    def find_microphones(self) -> None:
        in_background(
            self.services.microphone_names, self._set_microphones, lambda _: self._set_microphones([])
        )

    def microphone_choices(self) -> dict[str, str]:
        return {"": "System default"} | {name: name for name in self.microphones}

    def microphone_in_use(self) -> str:
        return self.services.match_microphone(self.settings.audio.microphones, self.microphones)

    def choose_microphone(self, name: str) -> None:
        """Put `name` first in the order of preference. Empty means the system's default."""
        others = [other for other in self.settings.audio.microphones if other != name]
        self.save({"audio.device": [name, *others] if name else ""})

    def use_smaller_model(self) -> None:
        english_only = derived.model_options(self.settings).model.endswith(".en")
        self.save({"stt.model": "base.en" if english_only else "base"})

    def edit_phrases(
        self, edit: Callable[[Phrases], Phrases], done: Callable[[], object], failed: Failed
    ) -> None:
        """Apply `edit` to what the file holds now, so that nothing added to it meanwhile is lost."""
        path = self._phrases_path

        def rewrite() -> tuple[Phrases, list[str]]:
            phrase_file.save(path, edit(phrase_file.load(path)[0]))
            return phrase_file.load(path)

        def show(loaded: tuple[Phrases, list[str]]) -> None:
            self._set_phrases(loaded)
            done()

        self.on_disk(rewrite, show, failed)

    def change_history(self, change: Callable[[], object], failed: Failed | None = None) -> None:
        self.on_disk(change, lambda _: self.history_changed.emit(), failed)

    def stop_keeping_history(self, failed: Failed) -> None:
        def erase() -> None:
            if not self.store.settings.history.keep:  # the save may have failed
                self.history.configure(keep=False, retention_days=None)
                self.history.erase()

        self.save({"history.keep": False}, failed)
        self.change_history(erase, failed)

    def describe_desktop(self) -> None:
        settings = self.settings
        in_background(lambda: self.services.desktop(settings), self._set_desktop, self.engine.notify)

    def close(self) -> None:
        self._watcher.blockSignals(True)
        self._reload.stop()
        self._disk.submit(self.history.close)
        self._disk.shutdown()

    def _pass_on(self, news: Published) -> None:
        match news:
            case Status():
                self.status = news
                self.status_changed.emit(news)
            case Level():
                self.level.emit(news.level)
            case Preview():
                self.preview.emit(news.text)
            case NothingHeard():
                self.nothing_heard.emit()
            case Notice():
                self.last_notice = news
                self.notice.emit(news)
            case Dictated():
                self.change_history(lambda: self.history.add(news))

    def _reload_files(self) -> None:
        def read_settings() -> None:
            with suppress(OSError):
                self.store.path.parent.mkdir(parents=True, exist_ok=True)  # only what exists can be watched
            self.store.reload()

        self._unsaved += 1
        self.on_disk(read_settings)
        self.on_disk(
            lambda: phrase_file.load(self._phrases_path), self._set_phrases, self._phrases_unreadable
        )
        self.on_disk(lambda: None, self._saved)

    def _saved(self, _: None) -> None:
        self._unsaved -= 1
        if self._unsaved:  # showing the file now would undo, for a moment, what the person did since
            return
        # A file that is saved by renaming is a new file, which the watcher does not know yet.
        watched = (self.store.path.parent, self.store.path, self._phrases_path)
        for path in filter(os.path.exists, watched):
            self._watcher.addPath(str(path))
        before, self.settings = self.settings, self.store.settings
        if before.history != self.settings.history:
            self._configure_history()
        if before.hotkey != self.settings.hotkey:
            self.describe_desktop()
        self.settings_changed.emit()

    def _configure_history(self) -> None:
        wanted = self.settings.history
        # A mistyped retention time falls back to the default, which must not erase older dictations.
        mistyped = any("retention_days" in problem for problem in self.store.problems)
        days = None if mistyped else wanted.retention_days

        def configure() -> None:
            self.history.configure(wanted.keep, days)
            if not wanted.keep and self.history.has_file():
                self.engine.notify(HISTORY_LEFT)

        self.change_history(configure)

    def _set_microphones(self, names: list[str]) -> None:
        if names != self.microphones:
            self.microphones = names
            self.microphones_changed.emit()

    def _set_desktop(self, desktop: Desktop) -> None:
        self.desktop = desktop
        self.settings_changed.emit()

    def _set_phrases(self, loaded: tuple[Phrases, list[str]]) -> None:
        phrases, problems = loaded
        if problems and problems != self.phrase_problems:
            self.engine.notify(sentence(problems[0]))
        if loaded != (self.phrases, self.phrase_problems):
            self.phrases, self.phrase_problems = loaded
            self.engine.set_phrases(phrases)
            self.phrases_changed.emit()

    def _phrases_unreadable(self, problem: str) -> None:
        self._set_phrases((self.phrases, [problem]))
