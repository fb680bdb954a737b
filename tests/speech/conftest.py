from functools import cache

import pytest

from yazses.core.transcript import ModelOptions
from yazses.speech import store
from yazses.speech.transcriber import Transcriber


@pytest.fixture(scope="package")
def transcriber():
    """Gives the one `Transcriber` for a model's name."""

    @cache
    def load(name="base.en"):
        store.fetch(name)
        return Transcriber(ModelOptions(name))

    return load
