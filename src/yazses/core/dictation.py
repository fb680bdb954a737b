"""The dictation state machine: a state and an event in, the next state and effects out.

Each recording is a numbered take. It ends in exactly one `End`, and takes are delivered in order.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from yazses.core import hold
from yazses.core.hold import Hold, HotkeyOptions, KeyEvent

RUN_ON_MS = 400  # the most that recording continues after release, while the person is still speaking
BACKLOG_MS = 40  # audio that is later than this at release is waited for
STALL_MS = 3000  # without audio for this long, the microphone is given up
OPENING_MS = 5000  # the same, before its first samples
SLEEP_MS = 15_000  # a gap this long means that the machine slept
KEY_CHECK_MS = 500
ABANDONED_MS = 20_000  # silence that ends a hold whose key cannot be checked

STALLED = "The microphone stopped sending sound: check its cable and the sound server."

Outcome = Literal["delivered", "cancelled", "silent", "kept"]


class Heard(Struct, frozen=True):
    take: int
    ms: int  # how much audio arrived
    speech: bool  # anywhere in the take
    speaking: bool  # at its end


class MicrophoneFailed(Struct, frozen=True):
    take: int
    message: str


class Refused(Struct, frozen=True):
    """Nothing may be recorded where this take began."""

    take: int


class KeyChecked(Struct, frozen=True):
    down: bool | None  # None: the platform cannot tell


class Decoded(Struct, frozen=True):
    take: int


class Settled(Struct, frozen=True):
    """Recognition has failed, or delivery is over."""

    take: int
    outcome: Outcome


Request = Literal["tick", "cancel", "pause", "resume", "recover", "quit"]
Event = KeyEvent | Heard | MicrophoneFailed | Refused | KeyChecked | Decoded | Settled | Request


class Record(Struct, frozen=True):
    take: int
    command: bool


class Replay(Struct, frozen=True):
    """Recognise the oldest kept recording as this take."""

    take: int


class Release(Struct, frozen=True):
    take: int
    attended: bool  # False after sleep, when the focus may be on a lock screen


class Finish(Struct, frozen=True):
    take: int


class Deliver(Struct, frozen=True):
    take: int


class End(Struct, frozen=True):
    take: int
    outcome: Outcome


class CheckKey(Struct, frozen=True):
    key: hold.HeldKey


class Warn(Struct, frozen=True):
    message: str


Effect = Record | Replay | Release | Finish | Deliver | End | CheckKey | Warn


class Recording(Struct, frozen=True):
    take: int
    stalls_at: int
    voice_at: int
    shown: bool = False  # the press has proved to be a dictation
    hands_free: bool = False
    heard_until: int | None = None  # the moment up to which audio has arrived
    speech: bool = False
    speaking: bool = False
    problem: str = ""
    released_at: int | None = None


class Pending(Struct, frozen=True):
    take: int
    stage: Literal["decoding", "decoded", "delivering"] = "decoding"


class Dictation(Struct, frozen=True):
    hold: Hold = Hold()
    key_checked_at: int = 0
    recording: Recording | None = None
    pending: tuple[Pending, ...] = ()
    paused: bool = False
    takes: int = 0


class Rules(Struct, frozen=True):
    hotkey: HotkeyOptions = HotkeyOptions()
    max_record_seconds: int = hold.MAX_RECORD_SECONDS


def deadline(state: Dictation, rules: Rules) -> int | None:
    """When a "tick" is due, unless another event comes first."""
    due = [hold.deadline(state.hold, rules.hotkey, rules.max_record_seconds)]
    if state.hold.phase in hold.KEY_DOWN:
        due.append(state.key_checked_at + KEY_CHECK_MS)
    if (recording := state.recording) and recording.shown:
        due.append(
            recording.stalls_at if recording.released_at is None else recording.released_at + RUN_ON_MS
        )
    return min((at for at in due if at is not None), default=None)


def step(state: Dictation, event: Event, now: int, rules: Rules) -> tuple[Dictation, list[Effect]]:
    turn = _Turn(state, now, rules)
    turn.pass_time()
    turn.handle(event)
    turn.settle()
    return turn.state, turn.effects


class _Turn:
    """Scratch space for one step."""

    def __init__(self, state: Dictation, now: int, rules: Rules) -> None:
        self.state, self.now, self.rules = state, now, rules
        self.effects: list[Effect] = []

    def pass_time(self) -> None:
        if (recording := self.state.recording) and self.now >= recording.stalls_at:
            self._record(problem=recording.problem or STALLED)
        due = hold.deadline(self.state.hold, self.rules.hotkey, self.rules.max_record_seconds)
        if due is not None and self.now >= due:
            self._act(hold.expire(self.state.hold))
        self._stop_if_broken()

    def handle(self, event: Event) -> None:
        state, recording = self.state, self.state.recording
        match event:
            case KeyEvent() if not (state.paused and event.down):
                self._act(hold.step(state.hold, event, self.rules.hotkey))
            case Heard() if recording and event.take == recording.take:
                self._hear(recording, event)
            case MicrophoneFailed() if recording and event.take == recording.take:
                self._record(problem=event.message)
            case Refused() if recording and event.take == recording.take:
                self.handle("cancel")
            case KeyChecked(down=False):
                self.handle(KeyEvent(self.now, state.hold.key, down=False))
            case KeyChecked(down=None) if state.hold.phase == "spent":  # its release may never come
                self._act((Hold(), ()))
            case KeyChecked(down=None) if recording and self.now - recording.voice_at >= ABANDONED_MS:
                self._act((Hold(), ("stop",)))
            case Decoded() if Pending(event.take) in state.pending:
                self._advance(Pending(event.take, "decoded"))
            case Settled() if any(pending.take == event.take for pending in state.pending):
                self._end(event.take, event.outcome)
            case "cancel" if recording:
                self._act((hold.end(state.hold, "cancel")[0], ("cancel",)))
            case "cancel":
                for pending in state.pending:
                    if pending.stage != "delivering":
                        self._end(pending.take, "cancelled")
            case "pause" | "resume":
                if event == "pause":
                    self._act(hold.end(state.hold, "stop"))
                self.state = replace(self.state, paused=event == "pause")
            case "recover":
                take = state.takes + 1
                self.state = replace(state, takes=take, pending=(*state.pending, Pending(take)))
                self.effects.append(Replay(take))
            case "quit":
                for pending in state.pending:
                    self._end(pending.take, "kept")
                if recording:
                    self._end(recording.take, "kept" if recording.shown and recording.speech else "cancelled")
                self.state = replace(self.state, hold=Hold(), paused=True)

    def settle(self) -> None:
        self._stop_if_broken()
        if (recording := self.state.recording) and recording.released_at is not None:
            late = recording.heard_until is None or recording.released_at - recording.heard_until > BACKLOG_MS
            more_to_hear = (recording.speaking or late) and not recording.problem
            if not more_to_hear or self.now >= recording.released_at + RUN_ON_MS:
                self._finish(recording)
        state = self.state
        if state.hold.phase in hold.KEY_DOWN and self.now >= state.key_checked_at + KEY_CHECK_MS:
            self.state = replace(state, key_checked_at=self.now)
            self.effects.append(CheckKey(state.hold.key))
        # Text typed under a held Ctrl would fire shortcuts, so it waits for the next take's release.
        holding = state.recording and state.hold.phase in hold.KEY_DOWN
        if state.pending and state.pending[0].stage == "decoded" and not holding:
            self._advance(Pending(state.pending[0].take, "delivering"))
            self.effects.append(Deliver(state.pending[0].take))

    def _act(self, hold_step: hold.Step) -> None:
        self.state = replace(self.state, hold=hold_step[0])
        for action in hold_step[1]:
            recording = self.state.recording
            if action in ("arm", "arm_command"):
                if recording:  # still running on
                    self._finish(recording)
                take = self.state.takes + 1
                recording = Recording(take, stalls_at=self.now + OPENING_MS, voice_at=self.now)
                self.state = replace(self.state, takes=take, recording=recording, key_checked_at=self.now)
                self.effects.append(Record(take, action == "arm_command"))
            elif action in ("start", "latch"):
                self._record(shown=True, hands_free=action == "latch")
            elif recording and action == "cancel":
                self._end(recording.take, "cancelled")
            elif recording and recording.released_at is None:
                self._record(released_at=self.now)
                self.effects.append(
                    Release(recording.take, self.now - recording.stalls_at < SLEEP_MS - STALL_MS)
                )

    def _hear(self, recording: Recording, heard: Heard) -> None:
        # The extra millisecond keeps a slow audio clock or a dropped block from counting as backlog for ever.
        until = self.now if recording.heard_until is None else recording.heard_until + heard.ms + 1
        self._record(
            heard_until=min(self.now, until),
            stalls_at=self.now + STALL_MS,
            speech=heard.speech,
            speaking=heard.speaking,
            voice_at=self.now if heard.speaking else recording.voice_at,
        )

    def _stop_if_broken(self) -> None:
        """Only once shown, or every Right Ctrl+C on a machine with no microphone would raise a warning."""
        if (recording := self.state.recording) and recording.shown and recording.problem:
            self._act(hold.end(self.state.hold, "stop"))
            self._finish(recording)

    def _finish(self, recording: Recording) -> None:
        if recording.problem or recording.heard_until is None:
            self.effects.append(Warn(recording.problem or STALLED))
        if recording.speech:
            pending = (*self.state.pending, Pending(recording.take))
            self.state = replace(self.state, recording=None, pending=pending)
            self.effects.append(Finish(recording.take))
        else:
            self._end(recording.take, "silent")

    def _end(self, take: int, outcome: Outcome) -> None:
        recording = self.state.recording
        self.state = replace(
            self.state,
            recording=None if recording and recording.take == take else recording,
            pending=tuple(pending for pending in self.state.pending if pending.take != take),
        )
        self.effects.append(End(take, outcome))

    def _record(self, **changes: object) -> None:
        if self.state.recording:
            self.state = replace(self.state, recording=replace(self.state.recording, **changes))

    def _advance(self, changed: Pending) -> None:
        pending = tuple(changed if old.take == changed.take else old for old in self.state.pending)
        self.state = replace(self.state, pending=pending)
