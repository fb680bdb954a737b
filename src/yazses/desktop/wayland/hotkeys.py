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


class ShortcutEdges:
    """Presses and releases from the portal's signals. `Activated` may repeat while the key is held,
    and GNOME loses `Deactivated` if a modifier comes up first."""

    def __init__(self, on_key: Callable[[KeyRole, bool], None] = lambda role, down: None) -> None:
        self.on_key = on_key
        self._presses: dict[KeyRole, Press] = {}

    def feed(self, role: KeyRole, down: bool, now: float) -> None:
        press = self._presses.get(role)
        if down and press and now - press.last_heard < REPEAT_GAP_S:
            press.last_heard, press.repeats = now, True
            return
        self._presses.pop(role, None)
        if press and press.reported:
            self.on_key(role, False)
        if down:
            # With no repeats to show that a release was lost, the next press stands for it.
            starts = not press or press.repeats or not press.reported
            self._presses[role] = Press(now, reported=starts)
            if starts:
                self.on_key(role, True)

    def is_down(self, role: KeyRole, now: float) -> bool | None:
        press = self._presses.get(role)
        return now - press.last_heard < REPEAT_GAP_S if press and press.repeats else None


class PortalHotkeys:
    def __init__(self) -> None:
        self._chords: dict[KeyRole, Chord] = {}
        self._edges = ShortcutEdges()
        self._signals: Queue[Message | None] = Queue()
        self._modifiers_until = 0.0

    def listen(self, keys: Mapping[KeyRole, str], on_key: Callable[[KeyRole, bool], None]) -> None:
        wanted = {role: parse_hotkey(keys[role]) for role in _TITLES if keys.get(role)}
        chords: dict[KeyRole, Chord] = {"dictate": FALLBACK_CHORD}
        chords |= {role: chord for role, chord in wanted.items() if can_bind(chord)}
        self._edges.on_key = on_key
        if chords != self._chords:  # a session binds once
            self.close()
            self._chords, self._signals = chords, Queue()
            held.WITNESSES.add(self._modifier_held)
            Thread(target=self._run, args=(chords, self._signals), name="shortcuts", daemon=True).start()

    def is_down(self, role: KeyRole) -> bool | None:
        return self._edges.is_down(role, time.monotonic())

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
                edge, (source, role, *_) = signal.header.fields[HeaderFields.member], signal.body
                if edge in ("Activated", "Deactivated") and source == session and role in chords:
                    now = time.monotonic()
                    self._modifiers_until = now + _FINGERS_LIFT_S * bool(chords[role].modifiers)
                    self._edges.feed(role, edge == "Activated", now)


def _trigger(chord: Chord) -> str:
    modifiers = (_MODIFIER_NAMES[unsided(name)] for name in chord.modifiers)
    return "+".join((*modifiers, KEYSYM_NAMES.get(chord.key, chord.key)))
