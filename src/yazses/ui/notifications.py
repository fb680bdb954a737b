"""Linux's desktop notifications. Unlike Qt's, they work with no tray and can carry a button."""

import html
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from yazses.core.errors import YazsesError

_NAME = "org.freedesktop.Notifications"
_SERVER = DBusAddress("/org/freedesktop/Notifications", _NAME, _NAME)
_REPLY_TIMEOUT_S = 3
_ANSWER_TIMEOUT_S = 600


def notify(message: str, button: str = "") -> bool:
    """Show `message` as plain text. With a button, block until the person answers; True if they press it."""
    answers = MatchRule(type="signal", interface=_NAME)
    try:
        with open_dbus_connection() as bus, bus.filter(answers, bufsize=16) as received:

            def call(method: str, signature: str | None = None, *body: object) -> Any:
                request = new_method_call(_SERVER, method, signature, body)
                return unwrap_msg(bus.send_and_get_reply(request, timeout=_REPLY_TIMEOUT_S))[0]

            if "body-markup" in call("GetCapabilities"):
                message = html.escape(message, quote=False)
            bus.send_and_get_reply(message_bus.AddMatch(answers), timeout=_REPLY_TIMEOUT_S)
            actions = ["accept", button] if button else []
            icon = "audio-input-microphone"
            ours = call("Notify", "susssasa{sv}i", "YazSes", 0, icon, "YazSes", message, actions, {}, -1)
            with suppress(TimeoutError):
                while button:
                    number, answer = bus.recv_until_filtered(received, timeout=_ANSWER_TIMEOUT_S).body
                    # Some servers send an activation token just before the action.
                    if number == ours and (answer == "accept" or isinstance(answer, int)):
                        return bool(answer == "accept")
            return False
    except (OSError, KeyError, ValueError, RuntimeError, DBusErrorResponse) as error:
        raise YazsesError("there is no notification server") from error
