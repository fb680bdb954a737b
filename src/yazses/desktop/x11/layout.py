"""The server's keyboard map: which key has which name, and which gives which character."""

from typing import Any

from yazses.desktop.linux.keycodes import KEYSYMS, NAMES, XKB_OFFSET

_KEYSYM_TO_NAME = {keysym: name for name, keysym in KEYSYMS.items()}
_UNICODE_KEYSYMS = 0x1000000
# Keys past the main block, such as a numeric pad's own parentheses, mean nothing to many programs.
_LAST_TYPING_KEYCODE = 135


class Layout:
    """Covers the first two levels of the first group. Anything else is pasted."""

    def __init__(self, display: Any) -> None:
        first, last = display.display.info.min_keycode, display.display.info.max_keycode
        rows = dict(enumerate(display.get_keyboard_mapping(first, last - first + 1), first))
        by_meaning = {
            code: _KEYSYM_TO_NAME[row[0]] for code, row in rows.items() if row[0] in _KEYSYM_TO_NAME
        }
        # A key that the layout has no known name for, as on a Russian one, goes by its place.
        taken = set(by_meaning.values())
        by_place = {code + XKB_OFFSET: name for code, name in NAMES.items() if name not in taken}
        self.names = by_place | by_meaning
        self.keycodes = {name: code for code, name in sorted(self.names.items(), reverse=True)}
        self.characters = {  # character -> keycode, and whether it needs Shift
            character: (code, level == 1)
            for level in (1, 0)
            for code in range(_LAST_TYPING_KEYCODE, first, -1)
            if (character := _character(rows[code][level]))
        }

    def held(self, display: Any) -> set[str]:
        """The names of the keys that are down now."""
        down = int.from_bytes(display.query_keymap(), "little")
        return {name for code, name in self.names.items() if down >> code & 1}


def _character(keysym: int) -> str:
    if 0x20 <= keysym <= 0xFF:
        return chr(keysym)
    return chr(keysym - _UNICODE_KEYSYMS) if 0x100 <= keysym - _UNICODE_KEYSYMS <= 0x10FFFF else ""
