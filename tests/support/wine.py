"""For scripts/test-wine: runs pytest in a Windows Python on a private display."""

import subprocess
import sys

from tests.support.session import ROOT
from tests.support.x11 import X11Session

TYPING = "tests/desktop/test_typing.py"
# Wine takes its keyboard layout from the X server, so a test inside cannot change it.
RUNS = [
    ("us", [TYPING, "tests/windows"]),
    ("fr", [TYPING, "-k", "every_script or chords or line_break"]),
    ("de", [TYPING, "-k", "every_script or chords or line_break"]),
    ("ru", [TYPING, "-k", "every_script or chords"]),  # Wine's edit control ignores Ctrl+V there
]


def run(place, layout, arguments):
    with X11Session() as session, session.keyboard(layout):
        session.callback(session.run, "wineserver", "--kill", check=False)
        session.run("wine", "winecfg", "-v", "win10", timeout=600)
        pytest = session.start(
            *(
                "wine",
                f"{place}/python/python.exe",
                "-m",
                "pytest",
                "-q",
                "-p",
                "no:cacheprovider",
                *arguments,
            ),
            env={"PYTHONPATH": f"Z:{ROOT}/src;Z:{place}/packages"},
            stdout=subprocess.PIPE,  # under Wine, Python cannot start with its output in a file
            stderr=subprocess.STDOUT,
        )
        print(f"Layout {layout}", flush=True)
        for line in pytest.stdout:
            sys.stdout.buffer.write(line)
        return pytest.wait()


if __name__ == "__main__":
    place, *arguments = sys.argv[1:]
    sys.exit(max(run(place, *each) for each in ([("us", arguments)] if arguments else RUNS)))
