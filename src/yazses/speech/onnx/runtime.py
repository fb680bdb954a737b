"""The graphs as onnxruntime sessions that suit this CPU and can be interrupted."""

import os
from contextlib import suppress
from typing import Any, Literal, get_args

import numpy as np
import onnxruntime

from yazses.speech.backend import Floats, Stop
from yazses.speech.weights import HEAD_SIZE, Weights

GRAPH_REVISION = 1  # raise it with any change to `graphs`, or saved graphs will be used in their place

_Part = Literal["encoder", "decoder", "probe"]


class Network:
    def __init__(self, part: _Part, weights: Weights, threads: int, *, unsigned: bool) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # an interrupted run is not worth a line on stderr
        options.enable_mem_pattern = False  # no two runs have the same shapes
        options.enable_cpu_mem_arena = False  # an arena would keep what the longest stretch ever needed
        for key, value in {
            "session.model_external_initializers_file_folder_path": str(weights.file.parent),
            "session.x64quantprecision": str(int(unsigned)),
            # Threads that spin while they wait are slower than one thread once another program is busy.
            # The decoder's steps are so short that a brief spin still pays.
            "session.intra_op.allow_spinning": str(int(part == "decoder")),
            "session.intra_op.spin_duration_us": "25",
            "session.force_spinning_stop": "1",  # threads sleep as soon as a run ends
        }.items():
            options.add_session_config_entry(key, value)
        self._session = onnxruntime.InferenceSession(
            _graph(part, weights), options, ["CPUExecutionProvider"], enable_fallback=False
        )

    def run(self, feed: dict[str, Any], stop: Stop) -> list[Floats]:
        options = onnxruntime.RunOptions()
        with stop.interrupting(lambda: setattr(options, "terminate", True)):
            outputs: list[Floats] = self._session.run(None, feed, options)
        return outputs


def open_networks(weights: Weights, threads: int) -> tuple[Network, Network]:
    """The encoder and the decoder."""
    unsigned = _signed_products_saturate(weights)
    return (
        Network("encoder", weights, threads, unsigned=unsigned),
        Network("decoder", weights, threads, unsigned=unsigned),
    )


def save_graphs(weights: Weights) -> None:
    for part in get_args(_Part):
        _graph(part, weights)


def _signed_products_saturate(weights: Weights) -> bool:
    """They do on x86 without VNNI. Unsigned weights are right everywhere, but take twice as long."""
    probe = Network("probe", weights, 1, unsigned=False)
    products = (probe.run({"rows": np.full((rows, HEAD_SIZE), 255, np.uint8)}, Stop())[0] for rows in (1, 16))
    return any((product != HEAD_SIZE * 255 * 127).any() for product in products)


def _graph(part: _Part, weights: Weights) -> bytes:
    """Saved beside the model, because importing `onnx` to build it takes half a second."""
    saved = weights.file.with_name(f"{part}-{GRAPH_REVISION}.onnx")
    with suppress(FileNotFoundError):
        return saved.read_bytes()

    from yazses.speech.onnx.graphs import decoder_graph, encoder_graph, probe_graph

    graph = {"encoder": encoder_graph, "decoder": decoder_graph, "probe": probe_graph}[part](weights)
    partial = saved.with_suffix(f".{os.getpid()}")
    with suppress(OSError):  # on a full or read-only disk it is built again next time
        partial.write_bytes(graph)
        partial.replace(saved)
    return graph
