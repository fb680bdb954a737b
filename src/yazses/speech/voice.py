"""Silero's opinion of a stream of audio, one step at a time."""

from collections.abc import Iterator

import numpy as np
from faster_whisper.vad import get_vad_model

from yazses.speech.backend import Floats
from yazses.speech.stretches import STEP_SAMPLES

_CONTEXT_SAMPLES = 64  # Silero reads each step together with the end of the one before


class VoiceDetector:
    """faster-whisper's wrapper forgets the model's state between calls, so this drives its session."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._pending = np.zeros(_CONTEXT_SAMPLES, np.float32)
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)

    def hear(self, samples: Floats) -> Iterator[tuple[float, float]]:
        """The probability of speech and the RMS level of each step that `samples` completes."""
        self._pending = np.concatenate([self._pending, samples])
        width = _CONTEXT_SAMPLES + STEP_SAMPLES
        if len(self._pending) < width:
            return iter(())
        steps = np.lib.stride_tricks.sliding_window_view(self._pending, width)[::STEP_SAMPLES].copy()
        self._pending = self._pending[len(steps) * STEP_SAMPLES :]
        speech, self._hidden, self._cell = self._session.run(
            None, {"input": steps, "h": self._hidden, "c": self._cell}
        )
        return zip(speech.ravel().tolist(), steps[:, _CONTEXT_SAMPLES:].std(axis=1).tolist(), strict=True)
