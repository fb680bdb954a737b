"""Virtual-key codes. Those of letters and digits hold on every layout, Cyrillic ones too."""

from string import ascii_lowercase, digits

# Without the extended flag these would be keys of the number pad, or the left-hand modifiers.
EXTENDED = {
    "page_up": 0x21, "page_down": 0x22, "end": 0x23, "home": 0x24, "insert": 0x2D, "delete": 0x2E,
    "left": 0x25, "up": 0x26, "right": 0x27, "down": 0x28, "print_screen": 0x2C, "menu": 0x5D,
    "left_super": 0x5B, "right_super": 0x5C, "right_ctrl": 0xA3, "right_alt": 0xA5,
}  # fmt: skip
# Where a US keyboard has them.
PUNCTUATION = {
    "semicolon": 0xBA, "equal": 0xBB, "comma": 0xBC, "minus": 0xBD, "period": 0xBE, "slash": 0xBF,
    "grave": 0xC0, "left_bracket": 0xDB, "backslash": 0xDC, "right_bracket": 0xDD, "apostrophe": 0xDE,
}  # fmt: skip
CODES = {
    **EXTENDED,
    **PUNCTUATION,
    **{character: ord(character.upper()) for character in ascii_lowercase + digits},
    **{f"f{number}": 0x6F + number for number in range(1, 25)},
    "backspace": 0x08, "tab": 0x09, "enter": 0x0D, "escape": 0x1B, "space": 0x20,
    "pause": 0x13, "caps_lock": 0x14, "scroll_lock": 0x91,
    "left_shift": 0xA0, "right_shift": 0xA1, "left_ctrl": 0xA2, "left_alt": 0xA4,
    "mouse_middle": 0x04, "mouse_back": 0x05, "mouse_forward": 0x06,
}  # fmt: skip
NAMES = {code: name for name, code in CODES.items()}
UNASSIGNED = 0xE8
