"""The hotkey through the GlobalShortcuts portal. Without one, the compositor runs `yazses press`."""

import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from queue import Queue
from threading import Thread

from jeepney import HeaderFields, Message
from msgspec import Struct

from yazses.core.keys import Chord, is_modifier, parse_hotkey, unsided
from yazses.core.ports import KeyRole
from yazses.desktop.linux import held
from yazses.desktop.linux.keycodes import KEYSYM_NAMES, KEYSYMS
from yazses.desktop.wayland.portal import Portal, PortalError

INTERFACE = "GlobalShortcuts"
FALLBACK_CHORD = Chord("space", ("ctrl", "alt"))
REPEAT_GAP_S = 1.2  # auto-repeat never pauses this long
_FINGERS_LIFT_S = 0.25
_TITLES: dict[KeyRole, str] = {"dictate": "Hold to dictate", "command": "Hold to speak a command"}
_MODIFIER_NAMES = {"ctrl": "CTRL", "alt": "ALT", "shift": "SHIFT", "super": "LOGO"}


def can_bind(chord: Chord) -> bool:
    """The portal has no form for a lone modifier or a mouse button."""
    return chord.key in KEYSYMS and not is_modifier(chord.key)


class Press(Struct):
    last_heard: float
    repeats: bool = False
    reported: bool = True


class PortalHotkeys:
    def __init__(self) -> None:
        self._chords: dict[KeyRole, Chord] = {}
        self._on_key: Callable[[KeyRole, bool], None] = lambda role, down: None
        self._signals: Queue[Message | None] = Queue()
        self._presses: dict[KeyRole, Press] = {}
        self._modifiers_until = 0.0

    def listen(self, keys: Mapping[KeyRole, str], on_key: Callable[[KeyRole, bool], None]) -> None:
        wanted = {role: parse_hotkey(keys[role]) for role in _TITLES if keys.get(role)}
        chords: dict[KeyRole, Chord] = {"dictate": FALLBACK_CHORD}
        chords |= {role: chord for role, chord in wanted.items() if can_bind(chord)}
        self._on_key = on_key
        if chords != self._chords:  # a session binds once
            self.close()
            self._chords, self._signals = chords, Queue()
            held.WITNESSES.add(self._modifier_held)
            Thread(target=self._run, args=(chords, self._signals), name="shortcuts", daemon=True).start()

    def is_down(self, role: KeyRole) -> bool | None:
        """GNOME loses the release if a modifier comes up first, but then the repeats stop too."""
        press = self._presses.get(role)
        return time.monotonic() - press.last_heard < REPEAT_GAP_S if press and press.repeats else None

    def capture(self, on_name: Callable[[str], None] | None) -> bool:
        return False

    def close(self) -> None:
        held.WITNESSES.discard(self._modifier_held)
        self._signals.put(None)

    def _modifier_held(self) -> bool:
        """The release tells of one key of the chord. The others follow within a moment."""
        return time.monotonic() < self._modifiers_until

    def _run(self, chords: dict[KeyRole, Chord], signals: "Queue[Message | None]") -> None:
        shortcuts = [
            (role, {"description": ("s", _TITLES[role]), "preferred_trigger": ("s", _trigger(chord))})
            for role, chord in chords.items()
        ]
        with suppress(PortalError), closing(Portal(INTERFACE)) as portal:
            portal.watch(signals)
            # Plasma 5 takes the shortcuts here, and only pretends to in the call that is meant for it.
            session = portal.create_session({"shortcuts": ("a(sa{sv})", shortcuts)})
            portal.call("BindShortcuts", "oa(sa{sv})sa{sv}", session, shortcuts, "", {})
            while signal := signals.get():
                edge = signal.header.fields[HeaderFields.member]
                if (
                    edge in ("Activated", "Deactivated")
                    and signal.body[0] == session
                    and signal.body[1] in chords
                ):
                    self._on_edge(signal.body[1], edge == "Activated")

    def _on_edge(self, role: KeyRole, down: bool) -> None:
        now = time.monotonic()
        if self._chords.get(role, FALLBACK_CHORD).modifiers:
            self._modifiers_until = now + _FINGERS_LIFT_S
        press = self._presses.get(role)
        if down and press and now - press.last_heard < REPEAT_GAP_S:
            press.last_heard, press.repeats = now, True
            return
        self._presses.pop(role, None)
        if press and press.reported:
            self._on_key(role, False)
        if down:
            # With no repeats to show that a release was lost, the next press stands for it.
            starts = not press or press.repeats or not press.reported
            self._presses[role] = Press(now, reported=starts)
            if starts:
                self._on_key(role, True)


def _trigger(chord: Chord) -> str:
    modifiers = (_MODIFIER_NAMES[unsided(name)] for name in chord.modifiers)
    return "+".join((*modifiers, KEYSYM_NAMES.get(chord.key, chord.key)))
