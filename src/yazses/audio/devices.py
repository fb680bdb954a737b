"""Microphones by name. An index is never kept, because a replug changes it."""

import os
import sys
from collections.abc import Iterable, Sequence

from yazses.audio import portaudio

_PULSE = "pulse"
_USERS_SOURCE = os.environ.get("PULSE_SOURCE")


def microphone_names() -> list[str]:
    """What is connected now. Can block, so not for the UI thread."""
    if sources := _sound_server_sources():
        return list(sources)
    portaudio.refresh_devices()
    return list(_portaudio_inputs())


def any_connected() -> bool:
    return bool(_portaudio_inputs())


def select(preferred: Sequence[str]) -> int | None:
    """PortAudio's device for the first connected of `preferred`; None is the system's default."""
    os.environ.pop("PULSE_SOURCE", None)
    if _USERS_SOURCE:
        os.environ["PULSE_SOURCE"] = _USERS_SOURCE
    if not preferred:
        return None
    inputs, sources = _portaudio_inputs(), _sound_server_sources()
    name = first_match(preferred, [*sources, *inputs])
    if name in sources:
        os.environ["PULSE_SOURCE"] = sources[name]  # read by ALSA's pulse plugin as the stream opens
        return inputs.get(_PULSE)
    return inputs.get(name)


def first_match(preferred: Iterable[str], names: Sequence[str]) -> str:
    for wanted in map(str.casefold, preferred):
        if matches := [name for name in names if wanted in name.casefold()]:
            return min(matches, key=len)
    return ""


def _portaudio_inputs() -> dict[str, int]:
    """Windows lists each device once per audio API; the first listing stands for it."""
    inputs: dict[str, int] = {}
    for device in portaudio.devices():
        if device["max_input_channels"]:
            inputs.setdefault(device["name"], device["index"])
    return inputs


def _sound_server_sources() -> dict[str, str]:
    """Description -> name. Under PulseAudio or PipeWire, PortAudio sees only the server."""
    if sys.platform != "linux":
        return {}
    try:
        import pulsectl
    except OSError:  # no libpulse
        return {}
    try:
        with pulsectl.Pulse("yazses") as server:
            sources = server.source_list()
    except pulsectl.PulseError:
        return {}
    return {source.description: source.name for source in sources if not source.monitor_of_sink_name}
