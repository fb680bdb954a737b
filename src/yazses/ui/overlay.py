"""The pill that shows the level, the state and the words so far. It takes neither focus nor clicks."""

from collections import deque

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QCursor,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QRegion,
    QTextOption,
)
from PySide6.QtWidgets import QWidget

from yazses.engine.published import Status
from yazses.ui.icons import AMBER, RED
from yazses.ui.words import is_right_to_left, one_line

_BARS = 9
_BAR_STEP = 5
_PADDING = 16
_SCREEN_MARGIN = 48
_WORDS_WIDTH_IN_CHARACTERS = 52
_NOTHING_HEARD_MS = 1500
_BACKGROUND = QColor("#1d1f26")
_BORDER = QColor("#565c6b")
_MUTED = QColor("#b4bac7")
_WORKING = QColor("#9db0ff")


def place(width: int, height: int, screen: QRect, position: str) -> QRect:
    """Centre the pill at the "top" or "bottom" of one screen of a desktop that may have several."""
    width = min(width, screen.width())
    top = _SCREEN_MARGIN if position == "top" else screen.height() - height - _SCREEN_MARGIN
    return QRect(screen.x() + (screen.width() - width) // 2, screen.y() + top, width, height)


class Overlay(QWidget):
    def __init__(self) -> None:
        super().__init__(
            None,
            Qt.WindowType.Tool
            | Qt.WindowType.FramelessWindowHint
            | Qt.WindowType.WindowStaysOnTopHint
            | Qt.WindowType.WindowDoesNotAcceptFocus
            | Qt.WindowType.WindowTransparentForInput
            | Qt.WindowType.BypassWindowManagerHint,
        )
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setWindowTitle("YazSes overlay")
        self.position = "bottom"
        self.caption = ""
        self.words = ""
        self._colour = _MUTED
        self._status = Status("idle", "", "")
        self._levels = deque([0.0] * _BARS, maxlen=_BARS)
        self._screen = QRect()
        self._linger = QTimer(self, singleShot=True, interval=_NOTHING_HEARD_MS)
        self._linger.timeout.connect(lambda: self.show_status(self._status))
        # Loading fonts holds the interpreter for a while, which the first recording cannot afford.
        self.fontMetrics().horizontalAdvance("Listening")

    def show_status(self, status: Status) -> None:
        if status.state == "recording" and self._status.state != "recording":
            self.words = ""  # they belong to the dictation before
        self._status = status
        if status.state == "transcribing":
            self._show("Working", _WORKING)
        elif status.state != "recording":
            self.words = ""
            if not self._linger.isActive():
                self.hide()
        elif status.listening:
            self._show("Hands-free" if status.hands_free else "Listening", RED)
        else:
            self._show("Waiting for the microphone", _MUTED)

    def show_nothing_heard(self) -> None:
        self.words = ""
        self._show("Nothing heard", AMBER)
        self._linger.start()

    def show_level(self, level: float) -> None:
        self._levels.append(level)
        self.update(_PADDING, 0, _BARS * _BAR_STEP, self.height())

    def show_words(self, text: str) -> None:
        if self._status.state in ("recording", "transcribing") and not self._linger.isActive():
            # Only the end can be seen, and laying out a long dictation would take ever longer.
            self.words = one_line(text[-3 * _WORDS_WIDTH_IN_CHARACTERS :])
            self._lay_out()

    def _show(self, caption: str, colour: QColor) -> None:
        self._linger.stop()
        if not self.isVisible():
            screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
            self._screen = screen.availableGeometry()
        if colour != self._colour or not self.isVisible():
            self._levels.extend([0.0] * _BARS)
        self.caption, self._colour = caption, colour
        self.setAccessibleName(f"Dictation: {caption}")
        self._lay_out()
        self.show()

    def _caption_box(self) -> QRect:
        left = _PADDING + _BARS * _BAR_STEP + 8
        return QRect(left, 0, self.fontMetrics().horizontalAdvance(self.caption) + 2, self.height())

    def _lay_out(self) -> None:
        metrics = self.fontMetrics()
        width = self._caption_box().right() + _PADDING + 2
        if self.words:  # one width for any words, so that the pill does not twitch as they come
            width += metrics.averageCharWidth() * _WORDS_WIDTH_IN_CHARACTERS
        box = place(width, metrics.height() + 24, self._screen, self.position)
        if box != self.geometry():
            self.setGeometry(box)
            # Without a compositor the corners would be black, not clear.
            self.setMask(QRegion(self._outline(0).toFillPolygon().toPolygon()))
        self.update()

    def _outline(self, inset: float) -> QPainterPath:
        box = QRectF(self.rect()).adjusted(inset, inset, -inset, -inset)
        path = QPainterPath()
        path.addRoundedRect(box, box.height() / 2, box.height() / 2)
        return path

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(_BORDER)
            painter.setBrush(_BACKGROUND)
            painter.drawPath(self._outline(1))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._colour)
            for index, level in enumerate(self._levels):
                height = 4 + level**2 * (self.height() - 20)
                bar = QRectF(_PADDING + index * _BAR_STEP, (self.height() - height) / 2, 3, height)
                painter.drawRoundedRect(bar, 1.5, 1.5)
            if event.rect().right() >= self._caption_box().left():
                self._paint_text(painter)

    def _paint_text(self, painter: QPainter) -> None:
        caption = self._caption_box()
        painter.setPen(_MUTED if self.words else QColor("white"))
        painter.drawText(caption, Qt.AlignmentFlag.AlignVCenter, self.caption)
        box = QRectF(self.rect().adjusted(caption.right() + 12, 0, -_PADDING, 0))
        option = QTextOption(Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeading)
        option.setWrapMode(QTextOption.WrapMode.NoWrap)
        if is_right_to_left(self.words):
            option.setTextDirection(Qt.LayoutDirection.RightToLeft)
        newest = self.fontMetrics().elidedText(self.words, Qt.TextElideMode.ElideLeft, int(box.width()))
        painter.setPen(QColor("white"))
        painter.drawText(box, newest, option)
