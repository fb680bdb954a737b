"""A private, headless sway."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.support.session import Session, stop

NOBODY = 65534


class SwaySession(Session):
    terminal_command = ("foot",)

    def open(self):
        super().open()
        home = self.folder / "sway"
        home.mkdir()
        (home / "config").write_text("xwayland disable\n")
        as_user = {}
        if os.getuid() == 0:  # sway is not meant for root
            self.folder.chmod(0o711)
            shutil.chown(home, NOBODY, NOBODY)
            as_user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        self.env |= {
            "SWAYSOCK": str(home / "ipc"),
            "XDG_SESSION_TYPE": "wayland",
            "QT_QPA_PLATFORM": "wayland",
        }
        own_folders = dict.fromkeys(
            ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(home)
        )
        self.server = self.start(
            "sway", "-c", home / "config", env=headless | own_folders, cwd=home, **as_user
        )
        self.wait_until(lambda: self.succeeds("swaymsg", "-t", "get_version"), "sway")
        self.env["WAYLAND_DISPLAY"] = str(home / "wayland-1")
        self.config = home / "config"
        self._plug_in_keyboard()

    def _plug_in_keyboard(self, *keys):
        """The person's keyboard."""
        before = self._keyboards()
        keyboard = self.start("wtype", *keys, "-s", "3600000")
        self.wait_until(lambda: self._keyboards() > before, "a keyboard")
        return keyboard

    def _keyboards(self):
        return len(json.loads(self.run("swaymsg", "-t", "get_inputs").stdout))

    @contextmanager
    def hold(self, key):
        """Keep down a key, named by its keysym, until wtype's input ends."""
        hand = self.start("wtype", "-P", key, "-", "-p", key, stdin=subprocess.PIPE)
        try:
            yield
        finally:
            hand.communicate()

    @contextmanager
    def configured(self, lines):
        before = self.config.read_text()
        try:
            self._load(f"{before}{lines}\n")
            yield
        finally:
            self._load(before)

    def _load(self, config):
        self.config.write_text(config)
        self.run("swaymsg", "reload")
        self.wait_until(
            lambda: json.loads(self.run("swaymsg", "-rt", "get_config").stdout)["config"] == config,
            "sway to reload",
        )

    def activate(self, window):
        self.wait_until(lambda: self.succeeds("swaymsg", f"[pid={window.process.pid}] focus"), "the focus")

    @contextmanager
    def keyboard(self, layout, caps_lock=False):
        self.run("swaymsg", f"input type:keyboard xkb_layout '{layout}'")
        self.succeeds("swaymsg", f"input type:keyboard xkb_switch_layout {layout.count(',')}")
        locked = self._plug_in_keyboard("-M", "capslock") if caps_lock else None
        try:
            yield
        finally:
            if locked:
                stop(locked)
            self.run("swaymsg", "input type:keyboard xkb_layout us")
