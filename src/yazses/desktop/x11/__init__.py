"""X11: XInput 2 for the hotkey, XTest for keys, and the selections for pasting."""

from yazses.core.keys import Chord
from yazses.desktop.ports import Description, Method
from yazses.desktop.x11.clipboard import X11Clipboard
from yazses.desktop.x11.connection import Connection
from yazses.desktop.x11.hotkeys import X11Hotkeys
from yazses.desktop.x11.keyboard import X11Keyboard

open_hotkeys = X11Hotkeys
open_keyboard = X11Keyboard
open_clipboard = X11Clipboard


def describe(key: Chord) -> Description:
    connection = Connection()

    def method(name: str, extension: str) -> Method:
        if connection.display.has_extension(extension):
            return Method(name)
        return Method(name, works=False, advice=f"Turn on the X server's {extension} extension.")

    description = Description(
        "X11", method("raw key events", "XInputExtension"), method("key events and paste", "XTEST")
    )
    connection.close()
    return description
