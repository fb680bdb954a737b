"""What an app's name tells about its window."""

import re

from yazses.core.ports import Focus

# One word of a window class, executable name or bundle id: "org.kde.konsole", "xfce4-terminal".
_TERMINAL = re.compile(
    r"\w*terminal\w*|\w*term2?|u?rxvt|alacritty|blackbox|cmd|conemu\d*|conhost|console|contour|foot(client)?"
    r"|ghostty|guake|hyper|kgx|kitty|konsole|mintty|openconsole|powershell|ptyxis|putty|pwsh|rio|sakura|st"
    r"|tabby|terminator|terminology|termite|termius|tilda|tilix|warp|yakuake"
)
_PASSWORD_PROMPT = re.compile(r"pinentry|askpass|gcr-prompter|polkit|policykit|kdesu")


def is_password_prompt(app: str) -> bool:
    return bool(_PASSWORD_PROMPT.search(app))


def ignores_ctrl_v(target: Focus) -> bool:
    """Whether Ctrl+V means something other than paste there."""
    return target.terminal or target.app in ("emacs", "gvim")


def is_terminal(app: str) -> bool:
    return any(_TERMINAL.fullmatch(word) for word in re.split(r"\W", app))
