"""The main window. It has all that the tray has, for desktops with no tray."""

from importlib import import_module

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidgetItem, QStackedWidget, QWidget

from yazses.ui.hub import Hub
from yazses.ui.widgets import Page, card, list_box, row, size_window

# Heading -> page name -> where in `pages` its builder is. A page is built when it is first shown.
PAGES = {
    "": {"Home": "home.HomePage", "History": "history.HistoryPage", "Files": "files.FilesPage"},
    "Settings": {
        "General": "settings.general",
        "Microphone": "settings.microphone",
        "Language and model": "settings.language_and_model",
        "Text": "settings.text",
        "Vocabulary": "phrases.vocabulary",
        "Replacements": "phrases.replacements",
        "Macros": "phrases.macros",
        "Apps": "apps.AppsPage",
        "Advanced": "settings.advanced",
    },
    "Help": {"Doctor": "doctor.DoctorPage", "Self-test": "self_test.SelfTestPage", "About": "about.about"},
}
_BUILDERS = {name: builder for group in PAGES.values() for name, builder in group.items()}


class MainWindow(QWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._built: dict[str, Page] = {}
        self.setWindowTitle("YazSes")
        self.setAcceptDrops(True)
        self._stack = QStackedWidget()
        self._side = list_box("Pages", "side")
        self._side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for heading, group in PAGES.items():
            if heading:
                item = QListWidgetItem(heading.upper(), self._side)
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            self._side.addItems(list(group))
        self._side.setFixedWidth(self.fontMetrics().horizontalAdvance(max(_BUILDERS, key=len)) + 50)
        self._side.currentTextChanged.connect(self._show)
        self.setLayout(row(card(self._side, look="side", margins=(6, 8)), self._stack, spacing=0, grow=1))
        size_window(self, 920, 650)
        for keys, action in {
            "Ctrl+W": self.close,
            "Ctrl+Q": hub.quit_wanted.emit,
            "F6": self._side.setFocus,
            "Ctrl+PgDown": lambda: self._turn(1),
            "Ctrl+PgUp": lambda: self._turn(-1),
        }.items():
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        self.go_to("Home")

    def page(self, name: str) -> Page:
        if name not in self._built:
            module, builder = _BUILDERS[name].split(".")
            self._built[name] = page = getattr(import_module(f"yazses.ui.pages.{module}"), builder)(self._hub)
            self._stack.addWidget(page)
        return self._built[name]

    def go_to(self, name: str) -> None:
        self._side.setCurrentItem(self._side.findItems(name, Qt.MatchFlag.MatchExactly)[0])

    def _show(self, name: str) -> None:
        self._stack.setCurrentWidget(self.page(name))

    def _turn(self, step: int) -> None:
        names = list(_BUILDERS)
        self.go_to(names[(names.index(self._side.currentItem().text()) + step) % len(names)])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a "move", the sender deletes its file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.go_to("Files")
        self._hub.files_dropped.emit(
            [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        )
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
