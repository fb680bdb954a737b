"""`text_box.py` for Windows: a native edit control, since Wine cannot run current Qt."""

import ctypes
import json
import os
import sys
import threading
from ctypes.wintypes import MSG

from yazses.desktop.windows import clipboard
from yazses.desktop.windows.api import user32
from yazses.desktop.windows.keyboard import SendInputKeyboard

WM_SETTEXT, WM_GETTEXT, WM_KEYDOWN, WM_SYSKEYDOWN = 0xC, 0xD, 0x100, 0x104
EM_SETLIMITTEXT, VK_RETURN = 0xC5, 0xD
VISIBLE_FRAME, SCROLLS, PASSWORD, MULTILINE = 0x10CF0000, 0xC0, 0x20, 0x4


def format_number(kind):
    standard = {"text/plain": clipboard.TEXT, "image/bmp": 8, "CF_HDROP": 15, "CF_DSPTEXT": 0x81}
    return standard.get(kind) or user32.RegisterClipboardFormatW(kind)


class Box:
    def __init__(self, style):
        style |= VISIBLE_FRAME | SCROLLS
        self.window = user32.CreateWindowExW(0, "EDIT", "", style, 50, 50, 500, 300, None, None, None, None)
        user32.SendMessageW(self.window, EM_SETLIMITTEXT, 0, 0)
        self.pressed = []
        self.awake = threading.Event()
        self.awake.set()

    def run(self):
        message = MSG()
        while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
            self.awake.wait()
            if message.message == WM_KEYDOWN:
                self.pressed.append(message.wParam)
            if message.message == WM_SYSKEYDOWN:
                self.pressed.append(f"alt+{message.wParam}")
            user32.TranslateMessage(ctypes.byref(message))
            user32.DispatchMessageW(ctypes.byref(message))

    def text(self):
        buffer = ctypes.create_unicode_buffer(100_000)
        user32.SendMessageW(self.window, WM_GETTEXT, len(buffer), ctypes.addressof(buffer))
        return buffer.value.replace("\r\n", "\n")

    def reset(self):
        user32.SendMessageW(self.window, WM_SETTEXT, 0, 0)
        self.pressed.clear()

    def has_focus(self):
        user32.SetForegroundWindow(ctypes.c_void_p(self.window))
        return user32.GetForegroundWindow() == self.window

    def presses(self):
        return self.pressed

    def enters(self):
        return self.pressed.count(VK_RETURN)

    def modifiers_down(self):
        return SendInputKeyboard().keys_held()

    def stall(self, stalled):
        (self.awake.clear if stalled else self.awake.set)()

    def copy(self, formats):
        with clipboard.opened(self.window):
            user32.EmptyClipboard()
            for kind, data in formats.items():
                data = bytes.fromhex(data)
                text = kind == "text/plain"
                clipboard.put(
                    format_number(kind), (data.decode() + "\0").encode("utf-16-le") if text else data
                )

    def pasteable(self, kind):
        with clipboard.opened(self.window):
            data = clipboard.read_all([format_number(kind)]).get(format_number(kind), b"")
        if kind == "text/plain":
            data = data.decode("utf-16-le").partition("\0")[0].replace("\r\n", "\n").encode()
        return data.hex()


def answer(box):
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(getattr(box, name)(*arguments)), flush=True)
    os._exit(0)


box = Box(PASSWORD if "password" in sys.argv else MULTILINE)
threading.Thread(target=answer, args=(box,)).start()
box.run()
