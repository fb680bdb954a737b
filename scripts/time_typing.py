"""Time from handing the typist a text until it stands in another program's text box.

Run from the checkout: python -m scripts.time_typing [x11|sway]
"""

import sys
import time
from contextlib import closing
from statistics import median

import pytest

from tests.support.sway import SwaySession
from tests.support.x11 import X11Session

PROSE = "On Monday, Ada walked to the harbour and counted 12 boats. " * 20
LENGTHS = (20, 60, 100, 300, 900)
METHODS = ("auto", "type", "paste")
RUNS = 9


def milliseconds(typist, box, text, method):
    typist.press(["end"], typist.focus())  # a window may copy only in answer to a key
    time.sleep(0.1)
    box.clear()
    box.copy({"text/plain": b"copied", "text/html": b"<i>copied</i>"})
    time.sleep(0.1)
    target, start = typist.focus(), time.perf_counter()
    typist.type_text(text, target, method)
    while box.text() != text:
        pass
    return 1000 * (time.perf_counter() - start)


def main(desktop="x11"):
    with {"x11": X11Session, "sway": SwaySession}[desktop]() as session:
        session.export(pytest.MonkeyPatch())
        with closing(session.open_typist()) as typist:
            box = session.text_box()
            print("characters", *METHODS, sep="\t")
            for length in LENGTHS:
                runs = (
                    [milliseconds(typist, box, PROSE[:length], method) for _ in range(RUNS)]
                    for method in METHODS
                )
                print(length, *(f"{median(times):.1f} ms" for times in runs), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
