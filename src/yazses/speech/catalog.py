"""The models that have a short name."""

from typing import NamedTuple

ENGLISH_ONLY_END = 50256  # the id of the end-of-text token, which is higher in multilingual models


class ModelInfo(NamedTuple):
    download_mb: int
    disk_mb: int
    multilingual: bool
    note: str
    # One padding position in this many is encoded: the most that leaves the model's predictions as they
    # are with the full window. Models that were not measured encode them all.
    padding_stride: int = 1


BUILT_IN = {
    "tiny.en": ModelInfo(151, 43, False, "For very slow machines", 2),
    "tiny": ModelInfo(151, 43, True, "For very slow machines; weak outside English"),
    "base.en": ModelInfo(290, 79, False, "Quick on any machine", 16),
    "base": ModelInfo(290, 79, True, "Quick on any machine; weak outside English"),
    "small.en": ModelInfo(967, 251, False, "The best balance for English", 16),
    "small": ModelInfo(967, 251, True, "The best balance for several languages", 8),
    "medium": ModelInfo(3056, 780, True, "More accurate; needs a fast machine"),
    "large-v3-turbo": ModelInfo(1618, 820, True, "The most accurate; best with a GPU"),
}


def source_repository(name: str) -> str:
    return f"openai/whisper-{name}"
