"""Which apps are terminals, where Ctrl+C and Ctrl+Z mean something else."""

import re

# One word of a window class, executable name or bundle id: "org.kde.konsole", "xfce4-terminal".
_TERMINAL = re.compile(
    r"\w*terminal\w*|\w*term2?|u?rxvt|alacritty|blackbox|cmd|conemu\d*|conhost|console|contour|foot(client)?"
    r"|ghostty|guake|hyper|kgx|kitty|konsole|mintty|openconsole|powershell|ptyxis|putty|pwsh|rio|sakura|st"
    r"|tabby|terminator|terminology|termite|termius|tilda|tilix|warp|yakuake"
)


def is_terminal(app: str) -> bool:
    return any(_TERMINAL.fullmatch(word) for word in re.split(r"\W", app))
