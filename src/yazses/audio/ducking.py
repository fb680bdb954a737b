"""Lowers or pauses other audio while the microphone is open, and puts it back afterwards."""

import logging
import math
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Literal

log = logging.getLogger(__name__)

LOWERED_SHARE = 0.4  # of the volume slider's position
REPLY_TIMEOUT_S = 2

# Read and set one volume for each channel, from 0 to 1.
Volume = tuple[Callable[[], list[float]], Callable[[list[float]], object]]


class Ducker:
    """No call but `close` blocks: a slow player or sound server must not delay a dictation."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "ducking")
        self._undo = ExitStack()

    def duck(self, mode: Literal["lower", "pause"]) -> None:
        change = _lowered(LOWERED_SHARE) if mode == "lower" else _paused()
        self.restore()
        self._worker.submit(self._undo.enter_context, change).add_done_callback(_log_failure)

    def restore(self) -> None:
        self._worker.submit(self._undo.close).add_done_callback(_log_failure)

    def close(self) -> None:
        self.restore()
        self._worker.shutdown()


def _log_failure(job: Future[Any]) -> None:
    if error := job.exception():
        log.warning("could not change other audio: %r", error)


@contextmanager
def _lowered(share: float) -> Iterator[None]:
    # The output is lowered, not each stream: a sound server would remember the low volume
    # of a stream that ends meanwhile, and that app would stay quiet for good.
    with _output_volume() as (read, write):
        before = read()
        write([level * share for level in before])
        lowered = read()
        yield
        if math.dist(read(), lowered) < 0.005:  # else the person has chosen a new volume
            write(before)


if sys.platform == "linux":
    from jeepney import DBusAddress, Message, Properties, message_bus, new_method_call
    from jeepney.io.blocking import open_dbus_connection

    @contextmanager
    def _output_volume() -> Iterator[Volume]:
        import pulsectl  # loads libpulse, which a plain ALSA system lacks

        with pulsectl.Pulse("yazses") as server:
            sink = server.sink_default_get()
            yield (
                lambda: server.sink_info(sink.index).volume.values,
                lambda levels: server.volume_set(sink, pulsectl.PulseVolumeInfo(levels)),
            )

    @contextmanager
    def _paused() -> Iterator[None]:
        """Pause the MPRIS players that are playing, and resume only those."""
        with open_dbus_connection() as bus, ExitStack() as resume:

            def call(message: Message) -> Any:
                with suppress(TimeoutError):  # one hung player must not keep the others playing
                    return bus.send_and_get_reply(message, timeout=REPLY_TIMEOUT_S).body

            for name in call(message_bus.ListNames())[0]:
                if name.startswith("org.mpris.MediaPlayer2."):
                    player = DBusAddress("/org/mpris/MediaPlayer2", name, "org.mpris.MediaPlayer2.Player")
                    if call(Properties(player).get("PlaybackStatus")) == (("s", "Playing"),):
                        call(new_method_call(player, "Pause"))
                        resume.callback(call, new_method_call(player, "Play"))
            yield

else:

    @contextmanager
    def _paused() -> Iterator[None]:
        """Mute instead. The media key only toggles, so it would start music that was not playing."""
        with _lowered(0):
            yield


if sys.platform == "win32":

    @contextmanager
    def _output_volume() -> Iterator[Volume]:
        import comtypes
        from pycaw.utils import AudioUtilities

        comtypes.CoInitialize()
        output = AudioUtilities.GetSpeakers().EndpointVolume
        yield (
            lambda: [output.GetMasterVolumeLevelScalar()],
            lambda levels: output.SetMasterVolumeLevelScalar(levels[0], None),
        )


if sys.platform == "darwin":

    @contextmanager
    def _output_volume() -> Iterator[Volume]:
        def script(line: str) -> bytes:
            return subprocess.check_output(["osascript", "-e", line], timeout=REPLY_TIMEOUT_S)

        yield (
            lambda: [int(script("output volume of (get volume settings)")) / 100],
            lambda levels: script(f"set volume output volume {round(levels[0] * 100)}"),
        )
