"""The small interface between the decoding policy and whatever runs the network."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from yazses.speech.errors import InterruptedPassError

Floats = NDArray[np.float32]
Tokens = tuple[int, ...]

FULL_WINDOW_FRAMES = 3000  # 30 s of 10 ms mel frames
POSITION_S = 0.02  # the encoder gives one position for every two frames


class Stop:
    """Lets another thread end a pass, so that a stale one never delays the one that matters."""

    def __init__(self) -> None:
        self._set = False
        self._interrupt: Callable[[], None] = lambda: None

    def set(self) -> None:
        self._set = True
        self._interrupt()

    def check(self) -> None:
        if self._set:
            raise InterruptedPassError

    @contextmanager
    def interrupting(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """Around a native call that `interrupt` makes fail."""
        self._interrupt = interrupt
        self.check()
        try:
            yield
        except Exception:
            self.check()
            raise


class Hypothesis(NamedTuple):
    tokens: Tokens
    log_probabilities: tuple[float, ...]
    ended: bool  # False when the token cap stopped it
    times: tuple[float, ...] = ()  # about when each token's sound begins, in seconds
    tried: tuple[Tokens, ...] = ()  # the paths that the search looked at: a draft for the next pass

    @property
    def mean_log_probability(self) -> float:
        return sum(self.log_probabilities) / max(1, len(self.log_probabilities))

    def first(self, count: int) -> "Hypothesis":
        return Hypothesis(self.tokens[:count], self.log_probabilities[:count], True, self.times[:count])


class Window(Protocol):
    """Encoded audio, which any number of searches can read."""

    def languages(self) -> dict[str, float]:
        """Each language's probability. Only for a multilingual model."""

    def search(self, prompt: Tokens, max_tokens: int, draft: Sequence[Tokens] = ()) -> Hypothesis:
        """The likeliest text after `prompt`. A draft changes the time taken, not the answer."""


class Backend(Protocol):
    gives_times: bool  # otherwise times are evenly spread and each token has the mean probability
    yields_quickly: bool  # a pass that is stopped hardly delays the next

    def encode(self, mel: Floats, stop: Stop) -> Window:
        """Once `stop` is set, this and the window's methods may raise InterruptedPassError."""
