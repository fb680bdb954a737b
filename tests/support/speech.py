"""Sounds for the recognizer's tests, and their words."""

import json
import re

import numpy as np

from tests.support.recordings import AUDIO

SAID = {
    row["audio"].removesuffix(".flac"): row["text"]
    for row in map(json.loads, (AUDIO / "manifest.jsonl").read_text("utf-8").splitlines())
}


def room(seconds, level=3e-4):
    return np.random.default_rng(0).normal(0, level, round(seconds * 16_000)).astype(np.float32)


def pcm(*sounds):
    return (np.clip(np.concatenate(sounds), -1, 1) * 32767).astype("<i2").tobytes()


def blocks(audio, size=3200):
    return [audio[start : start + size] for start in range(0, len(audio), size)]


def words(text):
    return re.findall(r"[\w']+", text.lower())
