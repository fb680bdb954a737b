"""KDE's real GlobalShortcuts portal. It runs on X11 here, which needs no KWin."""

import sysconfig

from tests.support.gnome import PortalSession
from tests.support.x11 import X11Session


class KdeSession(X11Session, PortalSession):
    def open(self):
        super().open()
        self.env |= {"XDG_CURRENT_DESKTOP": "KDE", "KDE_SESSION_VERSION": "5"}
        self.start_service("org.kde.kglobalaccel", "kglobalaccel5")
        libraries = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"
        self.start_portal("kde", f"{libraries}/libexec/xdg-desktop-portal-kde")
