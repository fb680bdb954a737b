"""Hears the hotkey through low-level keyboard and mouse hooks."""

import ctypes
import sys
from collections.abc import Callable
from contextlib import suppress

assert sys.platform == "win32"

from yazses.core.errors import SetupError
from yazses.core.keys import unsided
from yazses.core.ports import KeyRole, NotDeliveredError
from yazses.desktop.matcher import KeyMatcher
from yazses.desktop.ports import OUR_MARK
from yazses.desktop.windows.api import HookProc, KeyEvent, MouseEvent, WinEventProc, user32
from yazses.desktop.windows.keyboard import is_key_down, tap_codes
from yazses.desktop.windows.keycodes import NAMES, UNASSIGNED
from yazses.desktop.windows.message_window import MessageWindow

RENEW_MS = 3000

_WH_KEYBOARD_LL, _WH_MOUSE_LL = 13, 14
_WM_TIMER, _WM_START = 0x113, 0x8000
_EVENT_SYSTEM_DESKTOPSWITCH = 0x20
_KEY_UP = 0x80
_MADE_UP = 0x200  # in the scan code of the Left Ctrl that Windows sends along with AltGr
# Message -> button name and whether it went down. The side buttons share their messages.
_BUTTONS = {
    0x201: ("", True), 0x202: ("", False), 0x204: ("", True), 0x205: ("", False),
    0x207: ("mouse_middle", True), 0x208: ("mouse_middle", False), 0x20B: ("", True), 0x20C: ("", False),
}  # fmt: skip
_SIDE_BUTTONS = {1: "mouse_back", 2: "mouse_forward"}


class HookHotkeys(KeyMatcher):
    def __init__(self) -> None:
        super().__init__()
        self._alt_gr = False
        self._menu_keys: set[str] = set()  # Alt and Windows keys that are down as part of a hotkey
        self._hooks: list[int] = []
        self._procedures = {_WH_KEYBOARD_LL: _hook(self._on_keyboard), _WH_MOUSE_LL: _hook(self._on_mouse)}
        self._on_switch = WinEventProc(self._on_desktop_switch)
        self._window = MessageWindow("hotkeys", {_WM_START: self._start, _WM_TIMER: self._renew_hooks})
        self._window.send(_WM_START)
        if not all(self._hooks):
            self.close()
            raise SetupError("Windows refused the keyboard hook; allow YazSes in your security software")

    def is_down(self, role: KeyRole) -> bool | None:
        keys = self.holding(role)
        return bool(keys) and all(map(self._still_down, keys))

    def close(self) -> None:
        self._window.close()

    def _start(self) -> None:
        self._renew_hooks()
        user32.SetTimer(self._window.handle, 1, RENEW_MS, None)
        switch = _EVENT_SYSTEM_DESKTOPSWITCH
        user32.SetWinEventHook(switch, switch, None, self._on_switch, 0, 0, 0)

    def _renew_hooks(self) -> None:
        """Windows removes a hook that once answered late, as around sleep, and there is no way to ask."""
        old = self._hooks
        self._hooks = [user32.SetWindowsHookExW(*hook, None, 0) for hook in self._procedures.items()]
        for hook in old:
            user32.UnhookWindowsHookEx(hook)

    def _on_desktop_switch(self, *details: int) -> None:
        """The lock screen and administrator prompts keep key releases to themselves."""
        self._alt_gr = False
        self.release_lost(lambda name: False)
        self._renew_hooks()

    def _on_keyboard(self, message: int, address: int) -> bool:
        event = KeyEvent.from_address(address)
        name, down = NAMES.get(event.key, ""), not event.flags & _KEY_UP
        if event.scan & _MADE_UP and name == "left_ctrl":
            self._alt_gr = down
            return False
        if event.mark == OUR_MARK:
            return False
        if name == "right_alt" and self._alt_gr and not self._wants_alt_gr():
            name = ""  # AltGr+Q types a character, and is not Alt+Q
        return self._report(name, down)

    def _on_mouse(self, message: int, address: int) -> bool:
        if message not in _BUTTONS:
            return False
        name, down = _BUTTONS[message]
        return self._report(_SIDE_BUTTONS.get(MouseEvent.from_address(address).data >> 16, name), down)

    def _report(self, name: str, down: bool) -> bool:
        if down:
            self.release_lost(lambda held: held == name or self._still_down(held))
        swallow = self.feed(name, down)
        if down:
            holding = self.holding("dictate") | self.holding("command")
            self._menu_keys |= {key for key in holding if unsided(key) in ("alt", "super")}
        elif name in self._menu_keys:
            # Released with no key between, Alt would focus the menu bar, and the Windows key open Start.
            self._menu_keys.remove(name)
            with suppress(NotDeliveredError):
                tap_codes([UNASSIGNED])
        return swallow

    def _still_down(self, name: str) -> bool:
        """A key that the hook swallowed never enters the system's key state."""
        return name in self._swallowed or is_key_down(name)

    def _wants_alt_gr(self) -> bool:
        return bool(self._on_name) or any("right_alt" in chord.names for chord in self.chords.values())


def _hook(swallows: Callable[[int, int], bool]) -> "ctypes._CFunctionType":
    def procedure(code: int, message: int, address: int) -> int:
        if code == 0 and swallows(message, address):
            return 1
        return int(user32.CallNextHookEx(None, code, message, address))

    return HookProc(procedure)
