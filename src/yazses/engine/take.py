"""What the engine holds for one recording, from key-down to its end."""

from collections.abc import Callable
from dataclasses import dataclass, field

from yazses.core.gate import Gate, GateOptions
from yazses.core.ports import Focus
from yazses.core.transcript import Hints, Transcript
from yazses.engine.recordings import Audio


@dataclass
class Take:
    number: int
    audio: Audio
    hints: Hints
    began_at: int
    command: bool = False  # the command key was held
    recovered: bool = False
    secure: bool = False  # spoken into a password field, so it is never shown or saved
    target: Focus | None = None  # the window that had the focus at release; None means "type nowhere"
    gate: Gate = field(default_factory=lambda: Gate(GateOptions()))
    close_microphone: Callable[[], None] | None = None
    told_of_zeros: bool = False
    released_at: int | None = None  # None while recording, and where the wait says nothing about speed
    finished: bool = False
    transcript: Transcript | None = None
    text: str = ""  # after the text pipeline

    @property
    def listening(self) -> bool:
        """A Bluetooth headset sends only zeros while it changes profile, which takes under a second."""
        return self.gate.heard_ms > self.gate.zeros_ms or self.gate.heard_ms >= 1000

    def stop_listening(self) -> None:
        if self.close_microphone:
            self.close_microphone()
            self.close_microphone = None
