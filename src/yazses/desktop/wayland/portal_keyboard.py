"""Keys through the RemoteDesktop portal of GNOME and KDE."""

import time
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Queue
from threading import Thread
from uuid import UUID

import platformdirs
from jeepney import Message

from yazses.core.keys import CHARACTERS, Chord, physical
from yazses.core.ports import Focus, NotDeliveredError
from yazses.desktop.linux.held import modifier_held
from yazses.desktop.linux.keycodes import CODES, KEYSYMS
from yazses.desktop.ports import no_key_for
from yazses.desktop.wayland.portal import Options, Portal, PortalError

INTERFACE = "RemoteDesktop"
_KEYBOARD, _UNTIL_REVOKED = 1, 2
_JUST_ASKED_S, _CONSENT_S = 5.0, 60.0
_REFOCUS_S = 0.5
_NOT_ALLOWED = "YazSes may not press keys here: restart it and allow that, or see `yazses doctor`"


class PortalKeyboard:
    """Sends shortcuts only. GNOME drops characters that the layout lacks, without a word, and turns their
    case under Caps Lock. Neither can be seen from here, so all text is pasted."""

    burst = 64
    paste_from = 0

    def __init__(self) -> None:
        self._portal: Portal | None = None
        self._connect()

    def focus(self) -> Focus:
        return Focus()

    def prepare(self, target: Focus) -> None:
        # Ask again after a lock screen has ended the session, but not after a no.
        if self._session and not self._ended.empty():
            self.close()
            self._connect()
        # Wait only for a question that this very text has raised. An old dialog may lie forgotten.
        if self._asking.is_alive() and time.monotonic() - self._asked_at < _JUST_ASKED_S:
            self._asking.join(_CONSENT_S)
            time.sleep(_REFOCUS_S)  # the focus returns from the dialog
        if not self._session:
            raise NotDeliveredError(_NOT_ALLOWED)

    def keys_held(self) -> bool:
        return modifier_held()

    def can_type(self, text: str) -> bool:
        return False

    def type(self, text: str) -> None:
        raise NotDeliveredError("text can only be pasted on this desktop")

    def tap(self, chord: Chord) -> None:
        if physical(chord.key) not in CODES:
            raise no_key_for(chord.key)
        try:
            with ExitStack() as down:
                for name in map(physical, chord.names):
                    self._key(name, 1)
                    down.callback(self._key, name, 0)
        except PortalError:
            self._ended.put(None)
            raise NotDeliveredError(_NOT_ALLOWED) from None

    def close(self) -> None:
        if self._portal:
            self._portal.close()
            self._portal = None

    def _key(self, name: str, state: int) -> None:
        assert self._portal
        # A letter goes by its meaning, since its place differs between layouts.
        kind, key = ("Keysym", KEYSYMS[name]) if name in CHARACTERS else ("Keycode", CODES[name])
        self._portal.call(f"NotifyKeyboard{kind}", "oa{sv}iu", self._session, {}, key, state)

    def _connect(self) -> None:
        """Ask now, and not when the first text is waiting."""
        self._session, self._asked_at = "", time.monotonic()
        self._ended: Queue[Message | None] = Queue()
        self._asking = Thread(target=self._ask, name="remote-desktop", daemon=True)
        self._asking.start()

    def _ask(self) -> None:
        options: Options = {"types": ("u", _KEYBOARD), "persist_mode": ("u", _UNTIL_REVOKED)}
        if token := saved_token():
            options["restore_token"] = ("s", token)
        with suppress(PortalError):
            portal = self._portal = Portal(INTERFACE)
            session = portal.create_session({})
            portal.watch(self._ended, "org.freedesktop.portal.Session", session)
            portal.request("SelectDevices", "o", session, options=options)
            granted = portal.request("Start", "os", session, "", options={}, timeout=None)
            _save_token(granted.get("restore_token", ""))
            if granted.get("devices", 0) & _KEYBOARD:
                self._session = session


def saved_token() -> str:
    """The token that spares the person the dialog, or ""."""
    try:
        return str(UUID(_token_file().read_text()))  # the portal fails a call with anything else
    except (OSError, ValueError):
        return ""


def _save_token(token: str) -> None:
    """A token works once, and each start brings the next."""
    with suppress(OSError):
        _token_file().parent.mkdir(parents=True, exist_ok=True)
        _token_file().touch(mode=0o600)
        _token_file().write_text(token)


def _token_file() -> Path:
    return platformdirs.user_state_path("yazses") / "remote-desktop-token"
