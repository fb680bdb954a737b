"""The gate's side of capture, on real speech."""

import numpy as np
import pytest
import soxr

from tests.support.recordings import speech
from yazses.audio.frames import Framer
from yazses.core.gate import GateOptions, judge


def room(seconds, level=3e-4):
    return np.random.default_rng(0).normal(0, level, int(seconds * 16000)).astype(np.float32)


def verdict(samples):
    return judge(Framer().push(samples).frames, GateOptions())


@pytest.mark.parametrize("rate", [8000, 16000, 44100, 48000, 96000])
def test_any_rate_and_block_size_give_the_same_speech(rate):
    clip = speech("report")
    resampled, framer = soxr.resample(np.concatenate((clip, room(0.5))), 16000, rate), Framer(rate)
    sounds = [framer.push(resampled[start : start + 1023]) for start in range(0, len(resampled), 1023)]
    assert all(len(sound.pcm) == 320 * len(sound.frames) for sound in sounds)
    heard = np.frombuffer(b"".join(sound.pcm for sound in sounds), np.int16)[: len(clip)]
    below_3_khz = slice(len(clip) * 3 // 16)
    got, sent = (abs(np.fft.rfft(samples))[below_3_khz] for samples in (heard / 32768, clip))
    assert np.linalg.norm(got - sent) < 0.01 * np.linalg.norm(sent)


@pytest.mark.parametrize("name", ["yes", "thank_you"])
def test_one_quiet_word_in_ten_seconds_of_silence_passes(name):
    word = speech(name) * 0.03
    spans = verdict(np.concatenate((room(5), word, room(5)))).spans
    loudest_ms = 5000 + np.argmax(abs(word)) / 16
    assert any(span.start_ms < loudest_ms < span.end_ms < span.start_ms + 2000 for span in spans)


def test_zeros_do_not():
    assert not verdict(np.zeros(32000, np.float32)).speech


@pytest.mark.parametrize("noise", [3e-4, 5e-3])
def test_speaking_ends_with_the_voice_even_in_a_noisy_room(noise):
    clip = speech("report")
    end = np.flatnonzero(abs(clip) > 0.03)[-1]
    mixed = np.pad(clip, 16000)
    mixed += room(len(mixed) / 16000 + 1, noise)[: len(mixed)]
    assert verdict(mixed[: 16000 + np.argmax(abs(clip)) + 160]).speaking
    assert not verdict(mixed[: 16000 + end + 2400]).speaking
