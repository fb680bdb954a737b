"""The key codes that no layout changes (Events.h), and the flags of the modifiers (IOLLEvent.h)."""

from yazses.core.keys import CHARACTERS, MODIFIERS, MOUSE_BUTTONS, unsided

_FUNCTION_KEYS = (
    *(0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D),
    *(0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A, 0x40, 0x4F, 0x50, 0x5A),
)
CODES = {
    "enter": 0x24, "tab": 0x30, "space": 0x31, "backspace": 0x33, "escape": 0x35, "delete": 0x75,
    "home": 0x73, "end": 0x77, "page_up": 0x74, "page_down": 0x79, "insert": 0x72, "menu": 0x6E,
    "left": 0x7B, "right": 0x7C, "down": 0x7D, "up": 0x7E, "fn": 0x3F,
    "left_super": 0x37, "left_shift": 0x38, "left_alt": 0x3A, "left_ctrl": 0x3B,
    "right_super": 0x36, "right_shift": 0x3C, "right_alt": 0x3D, "right_ctrl": 0x3E,
    **{f"f{number}": code for number, code in enumerate(_FUNCTION_KEYS, 1)},
}  # fmt: skip
NAMES = {code: name for name, code in CODES.items()}
GLOBE_TAP = 0xB3  # no key: macOS adds it after a short press of Fn
BUTTONS = dict(enumerate(MOUSE_BUTTONS, 2))

FLAGS = {"shift": 0x20000, "ctrl": 0x40000, "alt": 0x80000, "super": 0x100000, "fn": 0x800000}
_SIDE_FLAGS = {
    "left_ctrl": 0x1, "left_shift": 0x2, "left_super": 0x8, "left_alt": 0x20,
    "right_ctrl": 0x2000, "right_shift": 0x4, "right_super": 0x10, "right_alt": 0x40,
}  # fmt: skip


def can_be_held(name: str) -> bool:
    """Not Caps Lock, for one, which reports its light and not its key."""
    return name in (*CODES, *CHARACTERS, *MODIFIERS, *MOUSE_BUTTONS)


def is_flagged(name: str, flags: int) -> bool:
    """Whether an event's flags show this modifier as down. Remote keyboards may leave out the side."""
    modifier = unsided(name)
    sides = _SIDE_FLAGS.get(f"left_{modifier}", 0) | _SIDE_FLAGS.get(f"right_{modifier}", 0)
    return bool(flags & FLAGS[modifier]) and (not flags & sides or bool(flags & _SIDE_FLAGS[name]))
