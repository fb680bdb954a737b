"""Wires up and runs the tray app."""

import gc
import logging
import signal
import sys
import threading
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from importlib import import_module
from typing import TYPE_CHECKING

import click
import msgspec

from yazses import __version__, contract, control, desktop
from yazses.audio.capture import SystemMicrophone
from yazses.config import paths
from yazses.config.store import SettingsStore
from yazses.core.errors import NotRunningError, SetupError, YazsesError
from yazses.engine.engine import Engine
from yazses.engine.parts import Parts
from yazses.engine.published import sentence
from yazses.speech import store as models
from yazses.speech.client import RecognizerProcess

if TYPE_CHECKING:
    from yazses.ui.app import Ui

_PROBLEMS_SHOWN = 3
# Python's default lets a busy window keep the hotkey and typing threads waiting for 5 ms at each step.
_THREAD_SWITCH_S = 0.001


def run() -> None:
    try:
        with control.only_instance(), ExitStack() as cleanup:
            _run(cleanup)
    except control.AlreadyRunningError:
        with suppress(NotRunningError):  # it is still starting
            control.request("open")
        click.echo("yazses: the app is already running", err=True)


def _run(cleanup: ExitStack) -> None:
    logging.basicConfig(format="yazses: %(message)s")
    sys.setswitchinterval(_THREAD_SWITCH_S)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # until the UI takes the signal over
    store = SettingsStore()
    typist = cleanup.enter_context(closing(desktop.open_typist()))
    hotkeys = cleanup.enter_context(closing(desktop.open_hotkeys(store.settings.hotkey.evdev)))
    microphone = SystemMicrophone()
    parts = Parts(
        microphone,
        typist,
        RecognizerProcess,
        paths.state_folder(),
        hotkeys,
        is_installed=lambda model: models.locate(model) is not None,
    )
    engine = cleanup.enter_context(closing(Engine(parts, store.settings)))
    _follow(store, engine)
    if store.exists:  # on a first run, the welcome window asks before it downloads
        engine.allow_download()
    # Qt loads while the model does, but before the threads below: its start-up crashed now and then
    # when one of them was importing numpy at the same moment.
    import_module("yazses.ui.app")
    engine.start()
    threading.Thread(target=_prepare, args=(microphone, engine), name="prepare", daemon=True).start()
    ui: Future[Ui] = Future()
    cleanup.enter_context(control.serving(_handlers(engine, ui)))

    from yazses.cli.services import build_ui

    ui.set_result(build_ui(engine, store, hotkeys))
    gc.freeze()  # a full collection of all that has been loaded could fall between a release and its text
    ui.result().run()


def _follow(store: SettingsStore, engine: Engine) -> None:
    """Apply the settings whenever they change, and report each problem in the file once."""
    reported: list[str] = []

    def report() -> None:
        if new := [problem for problem in store.problems if problem not in reported]:
            more = f" (and {len(new) - _PROBLEMS_SHOWN} more)" if len(new) > _PROBLEMS_SHOWN else ""
            engine.notify("; ".join(new[:_PROBLEMS_SHOWN]) + more)
        reported[:] = store.problems

    store.subscribe(engine.apply)
    store.subscribe(lambda _: report())
    report()


def _prepare(microphone: SystemMicrophone, engine: Engine) -> None:
    try:
        microphone.prepare()
    except SetupError as error:
        engine.notify(sentence(str(error)))


def _handlers(engine: Engine, ui: "Future[Ui]") -> control.Handlers:
    def status() -> control.Reply:
        versions = {"version": __version__, "contract_version": contract.version()}
        return msgspec.structs.asdict(engine.status) | versions

    def again() -> None:
        if not engine.last_text:
            raise YazsesError("nothing has been dictated yet")
        engine.again()

    def recover() -> None:
        if not engine.status.kept:
            raise YazsesError("no recording is being kept")
        engine.recover()

    return {
        "status": status,
        "press": engine.press,
        "release": engine.release,
        "toggle": engine.toggle,
        "cancel": engine.cancel,
        "again": again,
        "recover": recover,
        "discard": engine.discard_kept,
        "open": lambda: ui.result().open_window(),
        "quit": lambda: ui.result().quit(),
    }
