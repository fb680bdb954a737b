"""Which window has the focus, where the compositor tells."""

from array import array
from functools import partial
from itertools import count

from yazses.core.ports import Focus
from yazses.desktop.wayland.wire import Arguments, Wire

_MANAGER = "zwlr_foreign_toplevel_manager_v1"
_APP_ID, _STATE, _CLOSED = 1, 4, 6  # a window's events
_DESTROY = 7
_ACTIVATED = 2


class Windows:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._windows: dict[int, Focus] = {}
        self._active = 0
        self._serials = count()  # the protocol's ids are used again
        if _MANAGER in wire.globals:
            wire.bind(_MANAGER, handler=self._on_new_window)
            wire.sync()

    def focus(self) -> Focus:
        """Blank while a launcher or a lock screen has the keyboard, and always on GNOME and KDE."""
        return self._windows.get(self._active, Focus())

    def _on_new_window(self, opcode: int, arguments: Arguments) -> None:
        if opcode == 0:
            handle = arguments.number()
            self._windows[handle] = Focus(window=str(next(self._serials)))
            self._wire.handlers[handle] = partial(self._on_window, handle)

    def _on_window(self, handle: int, opcode: int, arguments: Arguments) -> None:
        if opcode == _APP_ID:
            self._windows[handle] = Focus(self._windows[handle].window, arguments.string().lower())
        elif opcode == _STATE and _ACTIVATED in array("I", arguments.array()):
            self._active = handle
        elif opcode in (_STATE, _CLOSED) and self._active == handle:
            self._active = 0
        if opcode == _CLOSED:
            del self._windows[handle]
            self._wire.send(handle, _DESTROY)
