"""The keyboard layout and Secure Input. Only Carbon tells these, and pyobjc does not wrap it."""

import ctypes
import threading
from ctypes import byref, c_bool, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p

from PyObjCTools.AppHelper import callAfter

from yazses.core.keys import CHARACTERS

MAIN_THREAD_TIMEOUT_S = 0.25

_carbon = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
_carbon.IsSecureEventInputEnabled.restype = c_bool
_carbon.LMGetKbdType.restype = c_uint8
_carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource.restype = c_void_p
_carbon.TISGetInputSourceProperty.restype = c_void_p
_core = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
_core.CFDataGetBytePtr.restype = c_void_p

COMMAND, SHIFT = 0x1, 0x2  # cmdKey and shiftKey, shifted as UCKeyTranslate wants them
_KEY_ACTION_DISPLAY = 3
_NO_DEAD_KEYS = 1
_PRINTING_KEYS = range(0x33)
_NAME_OF = {character: name for name, character in CHARACTERS.items()}


def secure_input_is_on() -> bool:
    return bool(_carbon.IsSecureEventInputEnabled())


class Layout:
    """`names[modifiers][key code]`. Command has its own table, since some layouts move keys under it."""

    def __init__(self) -> None:
        self.names: dict[int, dict[int, str]] = {0: {}, SHIFT: {}, COMMAND: {}}

    def refresh(self) -> None:
        """macOS ends a process that asks on any but the main thread. If that is busy, keep what we have."""
        done = threading.Event()
        if threading.current_thread() is threading.main_thread():
            self._read(done)
        else:
            callAfter(self._read, done)
            done.wait(MAIN_THREAD_TIMEOUT_S)

    def _read(self, done: threading.Event) -> None:
        # Under a Cyrillic layout or an input method, shortcuts follow the last Latin layout.
        source = c_void_p(_carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource())
        key = c_void_p.in_dll(_carbon, "kTISPropertyUnicodeKeyLayoutData")
        if data := _carbon.TISGetInputSourceProperty(source, key):
            layout = c_void_p(_core.CFDataGetBytePtr(c_void_p(data)))
            self.names = {modifiers: _key_names(layout, modifiers) for modifiers in self.names}
        _core.CFRelease(source)
        done.set()


def _key_names(layout: c_void_p, modifiers: int) -> dict[int, str]:
    names = {}
    for code in _PRINTING_KEYS:
        unit, dead_keys, length = c_uint16(), c_uint32(), c_ulong()
        _carbon.UCKeyTranslate(
            *(layout, c_uint16(code), c_uint16(_KEY_ACTION_DISPLAY), c_uint32(modifiers)),
            *(c_uint32(_carbon.LMGetKbdType()), c_uint32(_NO_DEAD_KEYS), byref(dead_keys)),
            *(c_ulong(1), byref(length), byref(unit)),
        )
        if name := _NAME_OF.get(chr(unit.value)):
            names[code] = name
    return names
