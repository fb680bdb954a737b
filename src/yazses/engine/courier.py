"""Takes recognised words through the text pipeline to the focused window. Runs on the typing thread."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from yazses.config import derived
from yazses.config.settings import AppRule, Settings
from yazses.core import languages, shortcuts
from yazses.core.dictation import Outcome
from yazses.core.errors import YazsesError
from yazses.core.ports import Focus, NotDeliveredError, TypingMethod
from yazses.core.text.options import Phrases
from yazses.core.text.pipeline import Command, Text, process_dictation
from yazses.core.text.spacing import grapheme_count, separator
from yazses.core.transcript import Transcript
from yazses.engine.clock import now_ms
from yazses.engine.parts import Parts
from yazses.engine.published import Dictated, NothingHeard, Notice, Published, sentence
from yazses.engine.take import Take

_ERASABLE = 20  # dictations in a row that "scratch that" can take back
_GUESSED_CONTINUATION_MS = 30_000
_TAIL = 20  # characters that spacing looks back on


class _Trail(NamedTuple):
    """What was typed in one place, with nothing else happening in between."""

    window: str = ""
    texts: tuple[str, ...] = ()
    at: int = 0
    keystrokes: int = 0


class Courier:
    def __init__(self, parts: Parts, publish: Callable[[Published], None], settings: Settings) -> None:
        self._typist, self._hotkeys, self._publish = parts.typist, parts.hotkeys, publish
        self._trail = _Trail()
        # The engine's thread assigns these three.
        self.settings, self.phrases = settings, Phrases()
        self.keystrokes = 0  # the person's own keys and clicks, any of which may have moved the cursor
        self.last_text = ""
        self._kept_at: int | None = None  # when `last_text` failed to arrive, until it has been typed

    def warm_up(self) -> None:
        """Word lists and patterns load on first use, which must not fall between a release and its text."""
        options = derived.text_options(self.settings, self.phrases)
        own = languages.resolve_all((derived.language(self.settings), *self.settings.stt.languages))
        for language in own or (languages.ENGLISH,):
            process_dictation("Um, the the first, no wait, not 2 comma.", language, options)

    def deliver(self, take: Take, transcript: Transcript) -> Outcome:
        target = take.target or Focus()
        language = languages.ENGLISH if take.hints.translate else transcript.rules_language
        result = self._process(transcript.text, language, take, self.settings.rule_for(target.app))
        if isinstance(result, Command):
            return self._obey(result, take.target)
        if not result.text:
            self._publish(NothingHeard())
            return "silent"
        whole = result.text
        if self._spoken_unaware(take):
            whole = self.last_text + separator(whole, True, self.last_text[-_TAIL:], language) + whole
        problem = self._hand_over(whole if take.recovered else result.text, language, take)
        if not take.secure:
            take.text = result.text
            if problem:
                self.last_text, self._kept_at = whole, now_ms()
            elif not self._spoken_unaware(take):
                self.last_text, self._kept_at = result.text, None
            verbatim = transcript.text.strip()
            self._publish(
                Dictated(result.text, verbatim, result.edits, transcript.language, target.app, not problem)
            )
        if problem and take.secure:
            self._publish(Notice(f"{problem} What is spoken into a password field is not kept."))
        elif problem:
            self._publish(Notice(f"{problem} The text is kept: `yazses again` types it.", "again"))
        return "kept" if problem else "delivered"

    def type_text(self, text: str) -> None:
        """Type `text` as it is, wherever the focus is now."""
        self._trail = _Trail()
        self._type(text, self._typist.focus())
        if text == self.last_text:
            self._kept_at = None

    def _spoken_unaware(self, take: Take) -> bool:
        """`take` began before the last text was reported as kept, so it must not push that text aside."""
        return self._kept_at is not None and take.began_at < self._kept_at

    def _process(self, words: str, language: str, take: Take, rule: AppRule) -> Text | Command:
        options = derived.text_options(self.settings, self.phrases)
        if rule.verbatim or take.secure:
            untidied = replace(options.filters, disfluency=replace(options.filters.disfluency, enabled=False))
            unmarked = replace(options.commands, voice_punctuation=False)
            options = replace(options, filters=untidied, commands=unmarked)
        if take.target is None:
            options = replace(options, commands=replace(options.commands, enabled=False))
        try:
            return process_dictation(words.strip(), language, options, take.command)
        except Exception as error:  # the words matter more than their tidying
            self._publish(Notice(f"Tidying failed ({type(error).__name__}), so the words are as spoken."))
            return Text(words.strip())

    def _hand_over(self, text: str, language: str, take: Take) -> str:
        """Why the text is not in the window; "" if it is."""
        try:
            if take.recovered:
                self._typist.copy(text)
                return "The recovered dictation is on the clipboard."
            if take.target is None:
                return "The computer slept during the dictation, so nothing was typed."
            if take.command:
                return "That was not a command."
            self._append(text, language, take, take.target)
        except YazsesError as error:
            return sentence(str(error))
        except Exception as error:
            return f"Typing failed ({type(error).__name__})."
        return ""

    def _append(self, text: str, language: str, take: Take, target: Focus) -> None:
        keystrokes, typed_at, before = self.keystrokes, self._trail.at, self._take_trail(target)
        window_ms = self.settings.injection.continuation_window_ms
        if self._keys_hidden():
            window_ms = min(window_ms, _GUESSED_CONTINUATION_MS)
        recent = bool(before and window_ms) and take.began_at - typed_at <= window_ms
        text = separator(text, recent, before[-1][-_TAIL:] if before else "", language) + text
        if self._type(text, target) == "clipboard":
            return
        if self.settings.rule_for(target.app).press_enter:
            self._typist.press(["enter"], target)
        elif not take.secure:
            self._trail = _Trail(target.window, (*before, text)[-_ERASABLE:], now_ms(), keystrokes)

    def _type(self, text: str, target: Focus) -> TypingMethod:
        self._check_allowed(target)
        method = self.settings.typing_method(target.app)
        self._typist.type_text(text, target, method)
        if method == "clipboard":
            self._publish(Notice("The text is on the clipboard."))
        return method

    def _check_allowed(self, target: Focus) -> None:
        if self.settings.rule_for(target.app).never:
            raise NotDeliveredError(f"your rule for {target.app} forbids typing there")

    def _take_trail(self, target: Focus) -> tuple[str, ...]:
        """What is known to stand before the cursor. It is forgotten, in case the next step fails half-way."""
        trail, self._trail = self._trail, _Trail()
        return trail.texts if (trail.window, trail.keystrokes) == (target.window, self.keystrokes) else ()

    def _keys_hidden(self) -> bool:
        """Wayland does not tell of the person's typing, so the trail may be out of date."""
        return self._hotkeys is not None and self._hotkeys.is_down("dictate") is None

    def _obey(self, command: Command, target: Focus | None) -> Outcome:
        try:
            if target is None:
                raise NotDeliveredError("the computer slept, so the command was not run")
            self._check_allowed(target)
            if command.action == "erase_last":
                self._erase(target)
                return "delivered"
            self._trail = _Trail()
            for step in shortcuts.steps(
                command.action, command.args, sys.platform, target.terminal, target.app
            ):
                if isinstance(step, shortcuts.Keys):
                    self._typist.press(step.chords, target)
                else:
                    self._typist.type_text(step.text, target)
        except YazsesError as error:
            self._publish(Notice(sentence(str(error))))
            return "cancelled"
        return "delivered"

    def _erase(self, target: Focus) -> None:
        if self._keys_hidden():
            raise NotDeliveredError('this desktop hides typing, so erasing is not safe; say "undo"')
        trail = self._trail
        if not self._take_trail(target):
            raise NotDeliveredError("nothing was erased: the cursor is no longer at the end of a dictation")
        self._typist.press(["backspace"] * grapheme_count(trail.texts[-1]), target)
        self._trail = trail._replace(texts=trail.texts[:-1])
