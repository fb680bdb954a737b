"""Windows, through ctypes."""

import sys

assert sys.platform == "win32"

from yazses.core.keys import Chord
from yazses.desktop.ports import Description, Method
from yazses.desktop.windows.clipboard import WindowsClipboard
from yazses.desktop.windows.hotkeys import HookHotkeys
from yazses.desktop.windows.keyboard import SendInputKeyboard

open_hotkeys = HookHotkeys
open_keyboard = SendInputKeyboard
open_clipboard = WindowsClipboard


def describe(key: Chord) -> Description:
    problem = "Windows does not report the Fn key. Choose another hotkey." if "fn" in key.names else ""
    return Description(
        "Windows",
        hotkey=Method("low-level keyboard hook", works=not problem, advice=problem),
        typing=Method("Unicode SendInput"),
    )
