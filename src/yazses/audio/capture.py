"""The microphone, open only while it is being recorded."""

import queue
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from yazses.audio import devices, portaudio
from yazses.core.errors import SetupError
from yazses.core.gate import FRAME_MS
from yazses.core.ports import MicrophoneLost, Sound
from yazses.core.transcript import SAMPLE_RATE

if TYPE_CHECKING:
    from yazses.audio.frames import Framer

# A longer buffer arrives in larger pieces, which delays the text. On Linux the sound server holds audio
# while this process is busy; elsewhere this buffer is all there is.
_BUFFER_S = 0.02 if sys.platform == "linux" else 0.06

_Blocks = queue.SimpleQueue[Any]  # arrays of samples, then None
_NO_MICROPHONE = "no microphone could be opened: connect one, or start the sound server"


class SystemMicrophone:
    """Each recording has its own thread, since opening or closing a stream can hang."""

    def prepare(self) -> None:
        """Load the libraries, which would delay the first recording. Raises SetupError with no microphone."""
        _framer(SAMPLE_RATE)
        if not devices.any_connected():
            raise SetupError(_NO_MICROPHONE)

    def record(
        self, preferred: Sequence[str], on_event: Callable[[Sound | MicrophoneLost], None]
    ) -> Callable[[], None]:
        blocks, closed = _Blocks(), threading.Event()

        def run() -> None:
            try:
                _capture(preferred, blocks, on_event)
                problem = "the microphone was disconnected: check its cable and the sound server"
            except SetupError as error:
                problem = str(error)
            if not closed.is_set():
                on_event(MicrophoneLost(problem))

        def close() -> None:
            closed.set()
            blocks.put(None)

        threading.Thread(target=run, name="microphone", daemon=True).start()
        return close


def _framer(rate: int) -> "Framer":
    from yazses.audio.frames import Framer  # numpy is slow to import, and the recognizer starts first

    return Framer(rate)


def _capture(preferred: Sequence[str], blocks: _Blocks, on_sound: Callable[[Sound], None]) -> None:
    failures = (portaudio.library().PortAudioError, ValueError)
    with ExitStack() as cleanup:
        # A device that was plugged in or out since PortAudio started shows only after a refresh.
        for refresh, choice in ((False, preferred), (True, preferred), (False, ())):
            try:
                if refresh:
                    portaudio.refresh_devices()
                stream = cleanup.enter_context(portaudio.running(lambda: _open(choice, blocks)))  # noqa: B023
                break
            except failures:
                continue
        else:
            raise SetupError(_NO_MICROPHONE)
        framer = _framer(int(stream.samplerate))
        while (block := blocks.get()) is not None:
            if (sound := framer.push(block)).frames:
                on_sound(sound)
    # So that the next dictation finds a favourite or a new default. Linux's sound server follows the default.
    if preferred or sys.platform != "linux":
        portaudio.refresh_devices()


def _open(preferred: Sequence[str], blocks: _Blocks) -> Any:
    sounddevice = portaudio.library()
    device = devices.select(preferred)
    rate = int(sounddevice.query_devices(device, "input")["default_samplerate"])
    return sounddevice.InputStream(
        device=device,
        samplerate=rate,
        channels=1,  # the others of an audio interface may carry music
        dtype="float32",
        blocksize=rate * FRAME_MS // 1000,
        latency=_BUFFER_S,
        callback=lambda samples, *_: blocks.put(samples[:, 0].copy()),
        finished_callback=lambda: blocks.put(None),
    )
