"""The engine: one thread owns the state, and every call from outside only enqueues."""

from collections import deque
from collections.abc import Callable
from functools import partial

from yazses.config import derived
from yazses.config.settings import Settings
from yazses.core import dictation, languages
from yazses.core.dictation import Dictation, Rules
from yazses.core.errors import SetupError
from yazses.core.hold import KeyEvent
from yazses.core.ports import KeyRole
from yazses.core.text.options import Phrases
from yazses.engine.clock import now_ms
from yazses.engine.courier import Courier
from yazses.engine.news import News
from yazses.engine.parts import Parts
from yazses.engine.published import Notice, State, Status, sentence
from yazses.engine.take import Take
from yazses.engine.takes import Takes
from yazses.engine.worker import Job, Worker

_CLOSING_S = 3
_NO_PHRASES = Phrases()


class Engine:
    """Public methods may be called from any thread, and only `close` blocks."""

    def __init__(self, parts: Parts, settings: Settings, phrases: Phrases = _NO_PHRASES) -> None:
        self._parts, self._settings, self._phrases = parts, settings, phrases
        self._news = News()
        self.subscribe, self.publish = self._news.subscribe, self._news.publish
        self._thread = Worker("engine", self.notify, self._seconds_to_deadline, partial(self._send, "tick"))
        self._typing = Worker("typing", self.notify)
        self._takes = Takes(parts, self, self.publish, settings)
        self._courier = Courier(parts, self.publish, settings)
        self._state, self._rules = Dictation(), Rules()
        self._events: deque[dictation.Event] = deque()
        self._keys: dict[KeyRole, str] = {}
        self._remote_hold = False
        self._model = self._language = self._model_problem = self._key_problem = ""
        self.now = now_ms()
        self._configure(settings, phrases)  # so that the model loads while the caller builds its windows
        self.status = self._read_status()

    def start(self) -> None:
        self.post(self._listen)
        self.post(self._takes.offer_kept)
        self.publish(self.status)
        if self.status.problem:
            self.notify(self.status.problem)
        self._thread.start()
        self._typing.start()

    def close(self) -> None:
        """Speech that has not been typed yet is kept for the next start."""
        self._typing.close(_CLOSING_S)
        self._send("quit")
        self._thread.close(_CLOSING_S)
        self._takes.recognition.close()

    def allow_download(self) -> None:
        """Until this is called, only a model that is already installed is loaded."""
        self.post(self._takes.allow_download)

    def apply(self, settings: Settings) -> None:
        self.post(lambda: self._configure(settings, self._phrases))
        self.post(self._listen)

    def set_phrases(self, phrases: Phrases) -> None:
        self.post(lambda: self._configure(self._settings, phrases))

    def press(self) -> None:
        self.post(partial(self._key, "dictate", down=True, remote=True))

    def release(self) -> None:
        self.post(partial(self._key, "dictate", down=False, remote=True))

    def toggle(self) -> None:
        self.post(lambda: self.dispatch(KeyEvent(self.now, "toggle")))

    def cancel(self) -> None:
        """Drop the recording or, if there is none, whatever is still being recognised."""
        self._send("cancel")

    def pause(self, paused: bool) -> None:
        self._send("pause" if paused else "resume")

    def recover(self) -> None:
        """Turn the kept recordings into text, for the clipboard and the history."""
        self.post(self._recover)

    def discard_kept(self) -> None:
        self.post(self._takes.discard_kept)

    @property
    def last_text(self) -> str:
        return self._courier.last_text

    def again(self) -> None:
        self.type_text(self.last_text)

    def type_text(self, text: str) -> None:
        self._typing.submit(partial(self._hand_out, self._courier.type_text, text))

    def copy(self, text: str) -> None:
        self._typing.submit(partial(self._hand_out, self._parts.typist.copy, text))

    def notify(self, message: str) -> None:
        self.publish(Notice(message))

    def post(self, job: Job) -> None:
        """Run `job` on the engine's thread. Its time is that of this call, however long it has to wait."""
        self._thread.submit(partial(self._run, job, now_ms()))

    def dispatch(self, event: dictation.Event) -> None:
        """For the engine's thread: give `event` to the state machine once the current job has returned."""
        self._events.append(event)

    def _send(self, event: dictation.Event) -> None:
        self.post(partial(self.dispatch, event))

    def _run(self, job: Job, at: int) -> None:
        self.now = max(self.now, at)
        job()
        while self._events:
            self._state, effects = dictation.step(self._state, self._events.popleft(), self.now, self._rules)
            for effect in effects:
                self._thread.attempt(partial(self._perform, effect))
        self._show_status()

    def _seconds_to_deadline(self) -> float | None:
        due = dictation.deadline(self._state, self._rules)
        return None if due is None else max(0, due - now_ms()) / 1000

    def _perform(self, effect: dictation.Effect) -> None:
        takes = self._takes
        match effect:
            case dictation.Record():
                takes.record(effect.take, effect.command)
            case dictation.Replay():
                takes.replay(effect.take)
            case dictation.CheckKey():
                hotkeys = None if self._remote_hold else self._parts.hotkeys
                checked = dictation.KeyChecked(hotkeys.is_down(effect.key) if hotkeys else None)
                self._send(checked)  # behind any audio that is still queued, which a release would cut off
            case dictation.Warn():
                self.notify(effect.message)
            case _ if effect.take not in takes.open:
                pass  # it was refused
            case dictation.Release():
                takes.release(takes.open[effect.take], effect.attended)
            case dictation.Finish():
                takes.finish(takes.open[effect.take])
            case dictation.Deliver():
                self._typing.submit(partial(self._deliver, takes.open[effect.take]))
            case dictation.End():
                takes.end(takes.open[effect.take], effect.outcome)

    def _deliver(self, take: Take) -> None:
        outcome: dictation.Outcome = "kept"
        try:
            if take.transcript:
                outcome = self._courier.deliver(take, take.transcript)
        finally:
            self.post(partial(self._settle, take, outcome))

    def _hand_out(self, send: Callable[[str], None], text: str) -> None:
        send(text)
        self.post(partial(self._takes.collected, text))

    def _settle(self, take: Take, outcome: dictation.Outcome) -> None:
        if outcome == "delivered" and take.released_at:
            self._takes.waits_ms.append(self.now - take.released_at)
        self.dispatch(dictation.Settled(take.number, outcome))

    def _recover(self) -> None:
        for _ in self._takes.kept:
            self.dispatch("recover")

    def _key(self, role: KeyRole, down: bool, remote: bool = False) -> None:
        if down and role in ("other", "escape"):
            self._courier.keystrokes += 1
        elif down:
            if self._remote_hold and self._state.hold.phase == "spent":  # `cancel` needs no `release`
                self.dispatch(KeyEvent(self.now, self._state.hold.key, down=False))
            self._remote_hold = remote
        self.dispatch(KeyEvent(self.now, role, down))

    def _configure(self, settings: Settings, phrases: Phrases) -> None:
        self._settings, self._phrases = self._courier.settings, self._courier.phrases = settings, phrases
        self._rules = Rules(settings.hotkey, settings.audio.max_record_seconds)
        self._model, self._language = derived.model_options(settings).model, derived.language(settings)
        problem = self._model.endswith(".en") and languages.english_only_problem(
            self._model, self._language, languages.resolve_all(settings.stt.languages)
        )
        self._model_problem = problem or ""
        self._takes.configure(settings, phrases)
        self._typing.submit(self._courier.warm_up)

    def _listen(self) -> None:
        hotkey = self._settings.hotkey
        keys: dict[KeyRole, str] = {"dictate": hotkey.key, "command": hotkey.command_key}
        if self._parts.hotkeys and keys != self._keys:
            try:
                self._parts.hotkeys.listen(keys, lambda role, down: self.post(partial(self._key, role, down)))
                self._keys, self._key_problem = keys, ""
            except SetupError as error:
                self._keys, self._key_problem = {}, str(error)

    def _read_status(self) -> Status:
        recognition, recording = self._takes.recognition, self._state.recording
        take = self._takes.open.get(recording.take) if recording and recording.shown else None
        problem = self._model_problem or recognition.failure or self._key_problem
        states: dict[State, object] = {
            "recording": take,
            "transcribing": self._state.pending,
            "paused": self._state.paused,
            "error": problem,
            "loading": not recognition.ready,
        }
        return Status(
            state=next((state for state, applies in states.items() if applies), "idle"),
            model=self._model,
            language=self._language,
            listening=bool(take and take.listening),
            hands_free=bool(take and recording and recording.hands_free),
            problem=problem and sentence(problem),
            download=recognition.download,
            recognizer_pid=recognition.recognizer.pid if recognition.recognizer else None,
            recent_latency_ms=tuple(self._takes.waits_ms),
            kept=len(self._takes.kept),
        )

    def _show_status(self) -> None:
        shown, status = self.status, self._read_status()
        self.status = status
        if status != shown:
            self.publish(status)
        if status.problem and status.problem != shown.problem:
            self.notify(status.problem)
