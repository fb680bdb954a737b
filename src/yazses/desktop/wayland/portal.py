"""Calls to the desktop portal, which asks the person before it grants anything."""

import re
import secrets
from contextlib import closing, suppress
from queue import Empty, Queue
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, Message, message_bus, new_method_call
from jeepney.io.common import RouterClosed
from jeepney.io.threading import DBusRouter, open_dbus_connection
from jeepney.wrappers import Introspectable, unwrap_msg

from yazses.desktop.launcher import APP_ID

Options = dict[str, tuple[str, Any]]  # name -> D-Bus signature, value

_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_REPLY_S = 10.0


class PortalError(Exception):
    """The portal is missing, has failed, or was told no."""


class Portal:
    """One of the portal's interfaces, on a connection of its own: closing that ends its sessions."""

    def __init__(self, interface: str) -> None:
        self._address = DBusAddress(_PATH, _NAME, f"org.freedesktop.portal.{interface}")
        try:
            self._router = DBusRouter(open_dbus_connection(auth_timeout=_REPLY_S))
        except (KeyError, OSError, ValueError, RuntimeError) as failure:  # no address, or a bad one
            raise PortalError from failure
        # Newer portals refuse an app with no id, which must come first. Older ones lack this call.
        registry = self._address.with_interface("org.freedesktop.host.portal.Registry")
        with suppress(PortalError):
            self._send(new_method_call(registry, "Register", "sa{sv}", (APP_ID, {})))

    def call(self, method: str, signature: str, *arguments: Any) -> None:
        self._send(new_method_call(self._address, method, signature, arguments))

    def interfaces_of(self, service: str) -> list[str]:
        (listing,) = self._send(Introspectable(_PATH, service).Introspect())
        return re.findall(r'interface name="[\w.]+\.portal\.(\w+)"', listing)

    def create_session(self, options: Options) -> str:
        token = {"session_handle_token": ("s", _token())}
        return str(self.request("CreateSession", "", options=options | token)["session_handle"])

    def request(
        self, method: str, signature: str, *arguments: Any, options: Options, timeout: float | None = _REPLY_S
    ) -> dict[str, Any]:
        """A call whose results come later, perhaps after a dialog."""
        token, sender = _token(), self._router.unique_name[1:].replace(".", "_")
        responses: Queue[Message] = Queue()
        self.watch(responses, "org.freedesktop.portal.Request", f"{_PATH}/request/{sender}/{token}")
        self.call(method, signature + "a{sv}", *arguments, options | {"handle_token": ("s", token)})
        try:
            refused, results = responses.get(timeout=timeout).body
        except Empty:
            raise PortalError from None
        if refused:
            raise PortalError
        return {name: value for name, (_, value) in results.items()}

    def watch(self, signals: "Queue[Message]", interface: str = "", path: str = _PATH) -> None:
        """Put the signals of `interface`, by default this portal's own, in `signals`."""
        match = {"type": "signal", "interface": interface or self._address.interface, "path": path}
        self._router.filter(MatchRule(**match), queue=signals)
        self._send(message_bus.AddMatch(MatchRule(sender=_NAME, **match)))

    def close(self) -> None:
        self._router.close()
        self._router.conn.close()

    def _send(self, message: Message) -> Any:
        try:
            return unwrap_msg(self._router.send_and_get_reply(message, timeout=_REPLY_S))
        except (DBusErrorResponse, RouterClosed, OSError) as failure:
            raise PortalError from failure


def offers(interface: str, desktop: str) -> bool:
    """Only looks: a trial session could disturb the shortcuts of the app that is running."""
    try:
        with closing(Portal(interface)) as portal:
            if interface not in portal.interfaces_of(_NAME):
                return False
            # A portal also lists what it borrows from another desktop's backend, where it cannot work.
            with suppress(PortalError, ValueError):  # this desktop has no backend of its own
                return interface in portal.interfaces_of(
                    f"org.freedesktop.impl.portal.desktop.{desktop.lower()}"
                )
    except PortalError:
        return False
    return True


def _token() -> str:
    return f"yazses_{secrets.token_hex(8)}"
