"""Versions and credits."""

from PySide6.QtCore import qVersion

from yazses import __version__, contract
from yazses.ui.hub import Hub
from yazses.ui.widgets import Page, card, column, label, logo, row, selectable


def about(hub: Hub) -> Page:
    page = Page("About")
    versions = selectable(label(f"Version {__version__}, contract {contract.version()}"))
    words = column(
        label("YazSes", "title"), versions, label("Hold a key, speak, release.", "muted"), spacing=2
    )
    page.add(
        card(row(logo(88), words, spacing=16, grow=1)),
        label(
            "Your voice and your words stay on this computer. The network is used only to download a model."
        ),
        label(
            "Free software under the Apache License 2.0. It recognises speech with OpenAI's Whisper models, "
            f"faster-whisper, ONNX Runtime and Silero VAD, and draws with Qt {qVersion()} under the LGPL.",
            "muted",
        ),
        None,
    )
    return page
