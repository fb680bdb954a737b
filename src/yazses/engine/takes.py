"""Carries out the state machine's effects on each take: its microphone, its recognition and its audio."""

from collections import deque
from collections.abc import Callable
from typing import Protocol

from msgspec.structs import replace

from yazses.config import derived
from yazses.config.settings import Settings
from yazses.core import dictation, languages
from yazses.core.gate import FRAME_MS, meter
from yazses.core.ports import (
    MicrophoneLost,
    RecognitionFailed,
    Recognized,
    Recognizer,
    RecognizerEvent,
    Sound,
    WordsSoFar,
)
from yazses.core.text.options import Phrases
from yazses.core.transcript import Hints
from yazses.engine.parts import Parts
from yazses.engine.published import Dictated, Level, NothingHeard, Notice, Preview, Published, sentence
from yazses.engine.recognition import Recognition
from yazses.engine.recordings import BYTES_PER_SECOND, Audio, left_behind
from yazses.engine.take import Take
from yazses.engine.worker import Job

_LEVEL_EVERY_MS = 70
_MUTED_MS = 3000
_RECENT_WAITS = 20
_MUTED = "The microphone gives only silence: check that it is connected, chosen and not muted."
_NO_MODEL = "no model is installed yet; choose one in the settings"
_RECOVER = "`yazses recover` turns it into text."


class Loop(Protocol):
    """The engine's thread, on which everything here runs."""

    now: int

    def post(self, job: Job) -> None: ...

    def dispatch(self, event: dictation.Event) -> None: ...


class Takes:
    def __init__(
        self, parts: Parts, loop: Loop, publish: Callable[[Published], None], settings: Settings
    ) -> None:
        self._parts, self._loop, self._publish, self._settings = parts, loop, publish, settings
        self._folder = parts.state_folder / "recordings"
        self._hints = Hints()
        self._previous_language: str | None = None
        self._zeros_are_normal = False
        self._may_download = False
        self.recognition = Recognition(parts.open_recognizer, parts.state_folder)
        self.open: dict[int, Take] = {}
        self.kept = left_behind(self._folder)
        self._uncollected: list[tuple[str, Audio]] = []  # long dictations whose text is only in memory
        self.waits_ms: deque[int] = deque(maxlen=_RECENT_WAITS)

    def configure(self, settings: Settings, phrases: Phrases) -> None:
        self._settings, self._hints = settings, derived.hints(settings, phrases)
        self._load_model()

    def allow_download(self) -> None:
        self._may_download = True
        self._load_model()

    def offer_kept(self) -> None:
        if self.kept:
            self._publish(Notice(f"A dictation from last time was never typed. {_RECOVER}", "recover"))

    def discard_kept(self) -> None:
        while self.kept:
            self.kept.pop().discard()
        while self._uncollected:
            self._uncollected.pop()[1].discard()

    def record(self, number: int, command: bool) -> None:
        focus = self._parts.typist.focus()
        rule = self._settings.rule_for(focus.app)
        if rule.never:
            self._loop.dispatch(dictation.Refused(number))
            return
        hints = replace(self._hints, previous_language=self._previous_language)
        if rule.language:
            hints = replace(hints, language=languages.resolve(rule.language))
        take = Take(number, Audio(self._folder), hints, self._loop.now, command, secure=focus.secure)
        self.open[number] = take
        take.close_microphone = self._parts.microphone.record(
            self._settings.audio.microphones, lambda event: self._loop.post(lambda: self._hear(take, event))
        )
        self._send(take)

    def replay(self, number: int) -> None:
        audio = self.kept.pop(0)
        take = Take(number, audio, self._hints, self._loop.now, recovered=True)
        try:
            audio.load()
        except OSError as error:
            self._publish(Notice(f"Cannot read {audio.path}: {error.strerror}."))
            self._loop.dispatch(dictation.Settled(number, "cancelled"))
        else:
            self.open[number] = take
            self._send(take)
            self.finish(take)

    def release(self, take: Take, attended: bool) -> None:
        self._tell_recognizer(lambda recognizer: recognizer.release(take.number))
        take.released_at = self._loop.now if self.recognition.ready else None
        if attended:
            take.target = self._parts.typist.focus()
            take.secure |= take.target.secure

    def finish(self, take: Take) -> None:
        if self.recognition.failure:  # the network or the disk may be back
            self._load_model()
        take.finished = True
        self._ask_for_text(take)
        take.stop_listening()
        if take.audio.path and not take.secure:
            take.audio.save()

    def end(self, take: Take, outcome: dictation.Outcome) -> None:
        del self.open[take.number]
        take.stop_listening()
        if not take.transcript:
            self._tell_recognizer(lambda recognizer: recognizer.cancel(take.number))
        if outcome == "silent" and not take.finished:
            self._publish(NothingHeard())
            if take.gate.zeros_ms == take.gate.heard_ms > 0:
                self._warn_of_zeros(take)
        wanted = outcome == "kept" or (outcome == "cancelled" and take.recovered)
        if not wanted or take.secure or (take.recovered and take.text):
            take.audio.discard()
        elif not take.text:
            take.audio.save()
            self.kept.append(take.audio)
        elif take.audio.path:
            self._uncollected.append((take.text, Audio(self._folder, take.audio.path)))

    def collected(self, text: str) -> None:
        """`text` has been typed or copied after all, so no later start has to offer its audio."""
        for entry in [entry for entry in self._uncollected if entry[0] in text]:
            self._uncollected.remove(entry)
            entry[1].discard()

    def _load_model(self) -> None:
        options = derived.model_options(self._settings)
        if options == self.recognition.options and not self.recognition.failure:
            return
        if self._may_download or self._parts.is_installed(options.model):
            self.recognition.restart(options, self._on_recognizer_thread)
            for take in self.open.values():
                if not take.transcript:
                    self._send(take)

    def _send(self, take: Take) -> None:
        """Tell the recognizer all there is of `take` so far."""
        if recognizer := self.recognition.recognizer:
            recognizer.begin(take.number, take.hints)
            for start in range(0, len(take.audio.pcm), BYTES_PER_SECOND):
                recognizer.feed(take.number, bytes(take.audio.pcm[start : start + BYTES_PER_SECOND]))
        if take.finished:
            self._ask_for_text(take)

    def _ask_for_text(self, take: Take) -> None:
        if recognizer := self.recognition.recognizer:
            recognizer.finish(take.number)
        else:
            self._fail(take, self.recognition.failure or _NO_MODEL)

    def _tell_recognizer(self, tell: Callable[[Recognizer], None]) -> None:
        if self.recognition.recognizer:
            tell(self.recognition.recognizer)

    def _hear(self, take: Take, event: Sound | MicrophoneLost) -> None:
        if not take.close_microphone:
            return
        if isinstance(event, MicrophoneLost):
            self._loop.dispatch(dictation.MicrophoneFailed(take.number, sentence(event.message)))
            return
        self._tell_recognizer(lambda recognizer: recognizer.feed(take.number, event.pcm))
        gate, ms = take.gate, len(event.frames) * FRAME_MS
        take.audio.pcm += event.pcm
        gate.push(event.frames)
        if gate.spans and not take.secure:
            take.audio.save_if_long()
        if gate.zeros_ms >= _MUTED_MS and not self._zeros_are_normal:
            self._warn_of_zeros(take)
        elif take.told_of_zeros:  # sound came back, so this microphone has a noise gate of its own
            self._zeros_are_normal = True
        if gate.heard_ms % _LEVEL_EVERY_MS < ms:
            self._publish(Level(meter(event.frames)))
        self._loop.dispatch(dictation.Heard(take.number, ms, bool(gate.spans), gate.speaking))

    def _warn_of_zeros(self, take: Take) -> None:
        if not take.told_of_zeros:
            take.told_of_zeros = True
            self._publish(Notice(_MUTED))

    def _on_recognizer_thread(self, generation: int, event: RecognizerEvent) -> None:
        self._loop.post(
            lambda: self._recognized(event) if generation == self.recognition.generation else None
        )

    def _recognized(self, event: RecognizerEvent) -> None:
        if not isinstance(event, WordsSoFar | Recognized | RecognitionFailed):
            self.recognition.note(event)
        elif not (take := self.open.get(event.take)):
            return
        elif isinstance(event, WordsSoFar):
            if not take.secure and not take.recovered and take.number == max(self.open):
                self._publish(Preview(event.text))
        elif isinstance(event, RecognitionFailed):
            if (words := event.text.strip()) and not take.secure:
                self._publish(Dictated(words, words, (), take.hints.language, "", delivered=False))
            self._fail(take, event.message)
        else:
            take.transcript = event.transcript
            self._loop.dispatch(dictation.Decoded(take.number))
            if event.transcript.text:
                self._previous_language = event.transcript.language
            if take.released_at and self.recognition.should_offer_smaller_model(
                self._loop.now - take.released_at
            ):
                slow = "Dictations take over a second on this computer. A smaller model would be quicker."
                self._publish(Notice(slow, "smaller_model"))

    def _fail(self, take: Take, cause: str) -> None:
        if take.secure:
            notice = Notice(sentence(cause))
        else:
            take.audio.save()
            until = f" only until you quit ({take.audio.disk_error})" if take.audio.disk_error else ""
            notice = Notice(f"{sentence(cause)} The recording is kept{until}: {_RECOVER}", "recover")
        self._loop.dispatch(dictation.Settled(take.number, "kept"))
        self._publish(notice)
