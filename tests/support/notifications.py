"""A notification server for a private session, which records what it is asked to show."""

import threading
from contextlib import suppress
from typing import NamedTuple

from jeepney import DBusAddress, HeaderFields, MessageType, message_bus, new_method_return, new_signal
from jeepney.io.blocking import open_dbus_connection

from tests.support.waiting import wait_until

NAME = "org.freedesktop.Notifications"
ADDRESS = DBusAddress("/org/freedesktop/Notifications", interface=NAME)


class Notification(NamedTuple):
    number: int
    summary: str
    body: str
    actions: list  # key, label, key, label, ...


class Notifications:
    def __init__(self, session):
        self.shown = []
        self._bus = open_dbus_connection(session.env["DBUS_SESSION_BUS_ADDRESS"])
        self._bus.send_and_get_reply(message_bus.RequestName(NAME))
        threading.Thread(target=self._serve, daemon=True).start()

    def wait_for(self, words):
        """The first notification that holds `words`."""
        return wait_until(
            lambda: next((each for each in self.shown if words in f"{each.summary} {each.body}"), None),
            lambda: f"a notification with {words!r}; got {self.shown}",
        )

    def click(self, notification, action):
        self._bus.send(new_signal(ADDRESS, "ActionInvoked", "us", (notification.number, action)))

    def _serve(self):
        with self._bus, suppress(OSError):  # the bus ends with the session
            while True:
                call = self._bus.receive()
                if call.header.message_type is MessageType.method_call:
                    self._bus.send(new_method_return(call, *self._answer(call)))

    def _answer(self, call):
        match call.header.fields[HeaderFields.member]:
            case "Notify":
                self.shown.append(Notification(len(self.shown) + 1, *call.body[3:6]))
                return "u", (len(self.shown),)
            case "GetCapabilities":
                return "as", (["actions", "body", "body-markup"],)
            case "GetServerInformation":
                return "ssss", ("recorder", "tests", "1", "1.2")
        return ()
