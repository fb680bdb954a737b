"""Light and dark colours, and the style sheet that uses them."""

from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

STYLE_FOLDER = Path(__file__).with_name("style")

LIGHT = {
    "window": "#f5f6f8",
    "side": "#eaecf1",
    "card": "#ffffff",
    "field": "#ffffff",
    "line": "#d9dce3",
    "edge": "#aeb4c0",
    "text": "#1b1e25",
    "muted": "#5a6170",
    "accent": "#3b5bdb",
    "link": "#3250c8",
    "tint": "#dde3fa",
    "good": "#1d7a3e",
    "bad": "#c22f2f",
}
DARK = {
    "window": "#1b1d23",
    "side": "#15161b",
    "card": "#252830",
    "field": "#1b1d23",
    "line": "#373b46",
    "edge": "#565c6b",
    "text": "#e9ebf0",
    "muted": "#a3aab8",
    "accent": "#4763e4",
    "link": "#9db0ff",
    "tint": "#303a63",
    "good": "#62cf86",
    "bad": "#ff8585",
}

_Role = QPalette.ColorRole
_ROLES = {
    _Role.Window: "window",
    _Role.Base: "card",
    _Role.Button: "card",
    _Role.ToolTipBase: "card",
    _Role.WindowText: "text",
    _Role.Text: "text",
    _Role.ButtonText: "text",
    _Role.ToolTipText: "text",
    _Role.PlaceholderText: "muted",
    _Role.Highlight: "accent",
    _Role.Link: "link",
}


def system_is_dark() -> bool:
    return QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def apply(app: QApplication, theme: str) -> None:
    """Style every window as "light", "dark" or like the "system"."""
    colours = DARK if theme == "dark" or (theme == "system" and system_is_dark()) else LIGHT
    template = Template((STYLE_FOLDER / "app.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(colours, folder=STYLE_FOLDER.as_posix())
    if sheet == app.styleSheet():  # restyling every widget is slow
        return
    palette = QPalette(QColor(colours["card"]), QColor(colours["window"]))
    for role, name in _ROLES.items():
        palette.setColor(role, QColor(colours[name]))
    palette.setColor(_Role.HighlightedText, QColor("white"))
    app.setPalette(palette)
    app.setStyleSheet(sheet)
