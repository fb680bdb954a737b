"""The start and stop sounds.

The microphone is open from key-down, and muting it for a sound would cut the first word. So both sounds lie
wholly above the highest pitch that a recording can hold, and resampling removes what the microphone hears.
"""

import logging
import threading
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from yazses.audio import portaudio

log = logging.getLogger(__name__)

Cue = Literal["start", "stop"]

RATE = 48_000
_LOW_HZ, _HIGH_HZ = 8_400, 9_400
_TICK_SECONDS = 0.045
_VOLUME = 0.12
_AT_ONCE = 2  # a frozen sound server must not collect a thread for each dictation

_players: list[threading.Thread] = []


def samples(cue: Cue) -> NDArray[np.float32]:
    """Two soft ticks that rise, for the start, or one low tick."""
    time = np.arange(int(RATE * _TICK_SECONDS)) / RATE
    # A smooth envelope: a sudden edge would spread down into the band of speech.
    envelope = _VOLUME * np.hanning(len(time))
    pitches = (_LOW_HZ, _HIGH_HZ) if cue == "start" else (_LOW_HZ,)
    return np.concatenate([envelope * np.sin(2 * np.pi * hz * time) for hz in pitches]).astype(np.float32)


def play(cue: Cue) -> None:
    """Does not block. A sound that cannot be played is no reason to disturb a dictation."""
    _players[:] = [player for player in _players if player.is_alive()]
    if len(_players) < _AT_ONCE:
        _players.append(threading.Thread(target=_play, args=(cue,), name="cue", daemon=True))
        _players[-1].start()


def finish() -> None:
    """Call before exiting: PortAudio must not be shut down under a stream that is being written."""
    for player in _players:
        player.join(1)


def _play(cue: Cue) -> None:
    try:
        sounddevice = portaudio.library()
        # Closing a stream drops what it still holds, so silence follows the sound.
        sound = np.pad(samples(cue), (RATE // 50, RATE // 8))
        with portaudio.running(lambda: sounddevice.OutputStream(RATE, channels=1, latency=0.04)) as stream:
            stream.write(sound)
    except Exception as error:
        log.info("could not play the %s sound: %r", cue, error)
