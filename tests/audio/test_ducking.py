import re
import threading
from contextlib import closing, suppress

import pytest
from jeepney import HeaderFields, MessageType, message_bus, new_method_return
from jeepney.io.blocking import open_dbus_connection

from tests.support.session import Session
from yazses.audio.ducking import Ducker


@pytest.fixture
def session(monkeypatch):
    with Session() as session:
        session.export(monkeypatch)
        yield session


@pytest.fixture
def speakers(session):
    session.start_sound()
    session.run("pactl", "set-sink-volume", "speakers", "50%", "80%")
    return lambda: re.findall(r"(\d+)%", session.run("pactl", "get-sink-volume", "speakers").stdout)


class Player:
    """A media player on the session bus, as far as MPRIS shows it."""

    def __init__(self, session, name, status):
        self.status, self.commands = status, []
        self.bus = open_dbus_connection(session.env["DBUS_SESSION_BUS_ADDRESS"])
        self.bus.send_and_get_reply(message_bus.RequestName(f"org.mpris.MediaPlayer2.{name}"))
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with suppress(ConnectionError), self.bus:
            while call := self.bus.receive():
                if call.header.message_type != MessageType.method_call:
                    continue
                member = call.header.fields[HeaderFields.member]
                if member != "Get":
                    self.commands.append(member)
                self.bus.send(new_method_return(call, "v", (("s", self.status),)))


def test_lowering_keeps_the_balance_and_does_not_add_up(session, speakers):
    with closing(Ducker()) as ducker:
        ducker.duck("lower")
        ducker.duck("lower")
        session.wait_until(lambda: speakers() == ["20", "32"], "the lower volume")
    assert speakers() == ["50", "80"]


def test_a_volume_chosen_meanwhile_stays(session, speakers):
    with closing(Ducker()) as ducker:
        ducker.duck("lower")
        session.wait_until(lambda: speakers() == ["20", "32"], "the lower volume")
        session.run("pactl", "set-sink-volume", "speakers", "5%")
    assert speakers() == ["5", "5"]


def test_only_what_was_playing_is_resumed(session):
    music, film = Player(session, "music", "Playing"), Player(session, "film", "Paused")
    with closing(Ducker()) as ducker:
        ducker.duck("pause")
        session.wait_until(lambda: music.commands == ["Pause"], "the pause")
    assert (music.commands, film.commands) == (["Pause", "Play"], [])


def test_without_a_sound_server_the_failure_is_only_logged(session, caplog):
    with closing(Ducker()) as ducker:
        ducker.duck("lower")
    assert "could not change other audio" in caplog.text
