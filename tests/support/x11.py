"""A private X11 desktop with a window manager."""

import os
import secrets
from contextlib import closing, contextmanager
from unittest.mock import patch

from tests.support.session import Session

# Keycodes, because xdotool presses Left Ctrl as well when it is asked for Control_R by name.
RIGHT_CTRL, RIGHT_ALT, RIGHT_SHIFT, LEFT_CTRL, CAPS_LOCK, SCROLL_LOCK = "105", "108", "62", "37", "66", "78"


class X11Session(Session):
    terminal_command = ("xterm", "-u8", "-e")

    def open(self):
        super().open()
        authority, number = self.folder / "xauthority", self.folder / "display"
        self.env |= {"XAUTHORITY": str(authority), "XDG_SESSION_TYPE": "x11", "QT_QPA_PLATFORM": "xcb"}
        cookie = secrets.token_hex(16)
        authority.touch()
        self.run("xauth", "add", ":0", ".", cookie)
        with number.open("w") as output:
            self.server = self.start(
                *("Xvfb", "-displayfd", "1", "-auth", authority, "-nolisten", "tcp", "-noreset"),
                *("-screen", "0", "1280x800x24"),
                stdout=output,
            )
        self.wait_until(lambda: number.read_text().endswith("\n"), "the X server")
        self.env["DISPLAY"] = f":{number.read_text().strip()}"
        self.run("xauth", "add", self.env["DISPLAY"], ".", cookie)
        ready = self.folder / "managed"
        self.start("openbox", "--sm-disable", "--startup", f"touch {ready}", env={"HOME": str(self.folder)})
        self.wait_until(ready.exists, "the window manager")

    def start_tray(self):
        self.start("trayer", "--edge", "top", "--align", "right", "--widthtype", "pixel", "--width", "200")
        self.wait_until(
            lambda: self.succeeds("xdotool", "search", "--onlyvisible", "--class", "trayer"), "a tray"
        )

    def xdotool(self, *arguments):
        return self.run("xdotool", *map(str, arguments)).stdout.strip()

    @contextmanager
    def hold(self, key=RIGHT_CTRL):
        """Keep a keycode, or a key or chord by its xdotool name, down as the person would."""
        self.xdotool("keydown", key)
        try:
            yield
        finally:
            self.xdotool("keyup", key)

    def tap(self, key):
        self.xdotool("key", key)

    def activate(self, window):
        pid = str(window.process.pid)

        def focused():
            self.succeeds(
                "xdotool", "search", "--all", "--onlyvisible", "--pid", pid, "--class", ".", "windowactivate"
            )
            return self.run("xdotool", "getwindowfocus", "getwindowpid", check=False).stdout.strip() == pid

        self.wait_until(focused, "the focus")

    @contextmanager
    def keyboard(self, layout, caps_lock=False):
        """Of several layouts, as in "us,ru", the last is made active."""
        self.run("setxkbmap", layout, "-option", "grp:sclk_toggle")
        group = layout.count(",")
        self._lock([CAPS_LOCK] * caps_lock + [SCROLL_LOCK] * group, caps_lock << 1 | group << 13)
        try:
            yield
        finally:
            self._lock([CAPS_LOCK] * caps_lock + [SCROLL_LOCK] * bool(group), 0)
            self.run("setxkbmap", "us", "-option", "")

    def _lock(self, keys, state):
        """Not with xdotool, which switches the layout back after each key."""
        from Xlib import X  # this module is also imported on Windows
        from Xlib.display import Display

        with patch.dict(os.environ, self.env), closing(Display()) as display:
            for key in keys:
                display.xtest_fake_input(X.KeyPress, int(key))
                display.xtest_fake_input(X.KeyRelease, int(key))
            assert display.screen().root.query_pointer().mask == state

    def clipboard(self, kind="UTF8_STRING", selection="clipboard"):
        """The bytes that another program would paste."""
        return self.run("xclip", "-o", "-selection", selection, "-t", kind, check=False, encoding=None).stdout
