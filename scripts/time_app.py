"""Measure the whole app on a private desktop: start-up, CPU, memory and the quick commands.

Run from the checkout: python -m scripts.time_app [MODEL]
"""

import os
import subprocess
import sys
import time
from statistics import median

import psutil
import pytest

from tests.support.app import App
from tests.support.session import YAZSES
from tests.support.x11 import X11Session


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def cpu_share(processes, job):
    """Of one core, while `job` runs."""

    def used():
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    before, elapsed = used(), seconds(job)
    return (used() - before) / elapsed


def main(model="small.en"):
    with X11Session() as desktop:
        desktop.export(pytest.MonkeyPatch())
        desktop.start_tray()
        desktop.start_sound()
        desktop.text_box()
        app = App(desktop, f'[stt]\nmodel = "{model}"\nlanguage = "en"\n')
        print(f"ready after launch: {seconds(app.start):.2f} s")
        parent = psutil.Process(app.process.pid)
        processes = [parent, *parent.children(recursive=True)]

        held = cpu_share(processes, lambda: app.dictate("garden", "library", "weather")) / os.cpu_count()
        print(f"CPU while the key is held: {held:.0%} of the machine")
        print(f"memory, all processes: {sum(each.memory_info().rss for each in processes) / 1e6:.0f} MB")
        time.sleep(3)
        print(f"CPU when idle: {cpu_share(processes, lambda: time.sleep(10)):.2%} of a core")

        def run(*words):
            return seconds(lambda: subprocess.run([*YAZSES, *words], check=True, capture_output=True))

        for command in ("toggle", "--help"):
            print(f"yazses {command}: {1000 * median(run(command) for _ in range(10)):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
