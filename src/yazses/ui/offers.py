"""What one click can do about a notice."""

from collections.abc import Callable
from typing import NamedTuple

from yazses.engine.published import Notice
from yazses.ui.hub import Hub


class Offer(NamedTuple):
    label: str
    accept: Callable[[], object]


def offer_for(hub: Hub, notice: Notice) -> Offer | None:
    match notice.offer:
        case "again":
            # Copied, not typed: the click has just moved the focus away from where the text belongs.
            return Offer("Copy the text", lambda: copy_last_text(hub))
        case "recover":
            return Offer("Recover the text", hub.engine.recover)
        case "smaller_model":
            return Offer("Use the smaller model", hub.use_smaller_model)
    return None


def copy_last_text(hub: Hub) -> None:
    if text := hub.engine.last_text:
        hub.engine.copy(text)
