"""The kernel's key codes and XKB's keysyms for the names in `core.keys`."""

from yazses.core.keys import CHARACTERS

XKB_OFFSET = 8  # an XKB keycode is the kernel's plus this

# The rows of a US keyboard, by the code of their first key: plain, then with Shift.
_US_ROWS = {
    2: ("1234567890-=", "!@#$%^&*()_+"),
    16: ("qwertyuiop[]", "QWERTYUIOP{}"),
    30: ("asdfghjkl;'`", 'ASDFGHJKL:"~'),
    43: ("\\zxcvbnm,./", "|ZXCVBNM<>?"),
    57: (" ",),
}
US_LAYOUT = {  # character -> key code, and whether it needs Shift
    character: (first + column, level == 1)
    for first, levels in _US_ROWS.items()
    for level, row in enumerate(levels)
    for column, character in enumerate(row)
}

_FUNCTION_CODES = (*range(59, 69), 87, 88, *range(183, 195))
_SPECIAL_KEYS = {  # name -> key code, keysym, the keysym's name
    "left_ctrl": (29, 0xFFE3, "Control_L"),
    "right_ctrl": (97, 0xFFE4, "Control_R"),
    "left_shift": (42, 0xFFE1, "Shift_L"),
    "right_shift": (54, 0xFFE2, "Shift_R"),
    "left_alt": (56, 0xFFE9, "Alt_L"),
    "right_alt": (100, 0xFFEA, "Alt_R"),
    "left_super": (125, 0xFFEB, "Super_L"),
    "right_super": (126, 0xFFEC, "Super_R"),
    "enter": (28, 0xFF0D, "Return"),
    "tab": (15, 0xFF09, "Tab"),
    "escape": (1, 0xFF1B, "Escape"),
    "backspace": (14, 0xFF08, "BackSpace"),
    "delete": (111, 0xFFFF, "Delete"),
    "insert": (110, 0xFF63, "Insert"),
    "home": (102, 0xFF50, "Home"),
    "end": (107, 0xFF57, "End"),
    "page_up": (104, 0xFF55, "Prior"),
    "page_down": (109, 0xFF56, "Next"),
    "left": (105, 0xFF51, "Left"),
    "up": (103, 0xFF52, "Up"),
    "right": (106, 0xFF53, "Right"),
    "down": (108, 0xFF54, "Down"),
    "caps_lock": (58, 0xFFE5, "Caps_Lock"),
    "scroll_lock": (70, 0xFF14, "Scroll_Lock"),
    "pause": (119, 0xFF13, "Pause"),
    "print_screen": (99, 0xFF61, "Print"),
    "menu": (127, 0xFF67, "Menu"),
} | {f"f{index + 1}": (code, 0xFFBE + index, f"F{index + 1}") for index, code in enumerate(_FUNCTION_CODES)}

CODES = {name: US_LAYOUT[character][0] for name, character in CHARACTERS.items()}
CODES |= {name: code for name, (code, _, _) in _SPECIAL_KEYS.items()}
NAMES = {code: name for name, code in CODES.items()}
KEYSYMS = {name: ord(character) for name, character in CHARACTERS.items()}
KEYSYMS |= {name: keysym for name, (_, keysym, _) in _SPECIAL_KEYS.items()}
# For the keys that are missing here, the two names are the same.
KEYSYM_NAMES = {name: keysym_name for name, (_, _, keysym_name) in _SPECIAL_KEYS.items()}
KEYSYM_NAMES |= {"left_bracket": "bracketleft", "right_bracket": "bracketright"}

MODIFIER_MASKS = {"shift": 0x01, "ctrl": 0x04, "alt": 0x08, "super": 0x40}
