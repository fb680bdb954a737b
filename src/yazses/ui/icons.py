"""The tray's icons. Each state has its own shape, so none depends on telling colours apart."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap

from yazses.engine.published import State

RED = QColor("#e5484d")
AMBER = QColor("#f5a524")
_INK = QColor("#20232a")
_WHITE = QColor("white")
_GRID = 24  # the shapes' coordinates run from 0 to this
_SIZE = 96


def _microphone() -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(QRectF(9, 2.5, 6, 11.5), 3, 3)
    cradle = QRectF(5.5, 4.5, 13, 13)
    path.arcMoveTo(cradle, 180)
    path.arcTo(cradle, 180, 180)
    path.moveTo(12, 17.5)
    path.lineTo(12, 21.5)
    return path


def _lines(*strokes: tuple[float, float, float, float]) -> QPainterPath:
    path = QPainterPath()
    for x1, y1, x2, y2 in strokes:
        path.moveTo(x1, y1)
        path.lineTo(x2, y2)
    return path


def _shape(state: State) -> QPainterPath:
    if state == "transcribing":
        return _lines((4, 7, 20, 7), (4, 12, 20, 12), (4, 17, 13, 17))
    if state == "error":
        return _lines((12, 4, 12, 14), (12, 19.5, 12, 19.6))
    path = _microphone()
    if state == "paused":
        path.addPath(_lines((3.5, 3.5, 20.5, 20.5)))
    return path


def _draw(
    shape: QPainterPath, ink: QColor, *, halo: QColor | None = None, disc: QColor | None = None
) -> QIcon:
    pixmap = QPixmap(_SIZE, _SIZE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_SIZE / _GRID, _SIZE / _GRID)
        width = 2.0
        if disc is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(disc)
            painter.drawEllipse(QPointF(12, 12), 11.5, 11.5)
            painter.translate(4.2, 4.2)
            painter.scale(0.65, 0.65)
            width = 2.8
        for colour, extra in ((halo, 1.6), (ink, 0.0)):
            if colour is not None:
                pen = QPen(colour, width + extra, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
                painter.strokePath(shape, pen)
    return QIcon(pixmap)


def app_icon() -> QIcon:
    return QIcon(str(files("yazses") / "icon.svg"))


@cache
def tray_icon(state: State, dark_panel: bool) -> QIcon:
    if state == "recording":
        return _draw(_shape(state), _WHITE, disc=RED)
    if state == "error":
        return _draw(_shape(state), _INK, disc=AMBER)
    # No desktop reports its panel's colour, so an outline keeps a wrong guess readable.
    ink, halo = map(QColor, (_WHITE, _INK) if dark_panel else (_INK, _WHITE))
    halo.setAlpha(150)
    if state == "loading":
        ink.setAlpha(110)
    icon = _draw(_shape(state), ink, halo=halo)
    icon.setIsMask(True)  # macOS then colours it to suit the menu bar
    return icon
