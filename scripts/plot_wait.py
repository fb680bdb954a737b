# /// script
# dependencies = ["matplotlib"]
# ///
"""Draw the wait against the length of the dictation, from reports of `yazses bench latency --json`.

uv run scripts/plot_wait.py REPORT.json...
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "images" / "wait.png"


def main(paths):
    reports = [json.loads(Path(path).read_bytes()) for path in paths]
    rows = [row for report in reports for row in report["rows"]]
    names = {
        "stock": f"stock faster-whisper, {reports[0]['baseline']}",
        "yazses": f"YazSes, {reports[0]['model']}",
    }
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for (side, name), colour, marker in zip(names.items(), ("grey", "royalblue"), "so", strict=True):
        lengths, waits = [row["seconds"] for row in rows], [row[side]["wait_ms"] for row in rows]
        axes.scatter(lengths, waits, color=colour, marker=marker, label=name, clip_on=False)
    axes.set(xlabel="Length of the dictation (s)", ylabel="Wait after release (ms)", xlim=0, ylim=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(PICTURE, dpi=110)


if __name__ == "__main__":
    main(sys.argv[1:])
