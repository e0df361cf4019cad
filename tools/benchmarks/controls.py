"""Every control beside the floor, and one scene beside bqplot, near and far from the server.

python -m tools.benchmarks.controls           the scenes, all the lessons, and `watch`
python -m tools.benchmarks.controls 02 09     only these

"The floor" is a slider that moves one dot, which is the least that asking the kernel could cost.
The summary is printed, and a row for each control goes to standard error.
"""

import contextlib
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat

from tools.benchmarks import memory
from tools.benchmarks.explorers import Timing, probed, time_view
from tools.benchmarks.report import head, row
from tools.lab import Lab, jupyterlab

ROOT = Path(__file__).resolve().parents[2]
SCENES = ["floor()", "ours(100)", "peer(100)", "ours(10_000)", "peer(10_000)"]
WATCHED = ["50, 1", "100_000, 1", "300, 2, classes=True", "20_000, 12", "1000, 3, looped=True"]
CONTINUOUS = ("slider", "drag", "Play")  # the kinds of control that send a stream of values
DISTANCE = 100  # ms to a distant server and back
WORST = 5  # how many of the slowest controls are listed


@contextlib.contextmanager
def serving_copies() -> Iterator[Lab]:
    """The lessons, and a notebook for each scene."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        shutil.copytree(ROOT / "notebooks", root / "notebooks")
        start = f"import sys; sys.path.append({str(ROOT)!r})\nfrom tools.benchmarks.scenes import *"
        books = {f"scene{k}": [call] for k, call in enumerate(SCENES)}
        books["watch"] = [f"watched({arguments})" for arguments in WATCHED]
        for name, calls in books.items():
            cells = [nbformat.v4.new_code_cell(source) for source in (start, *calls)]
            about = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            nbformat.write(
                nbformat.v4.new_notebook(cells=cells, metadata=about), root / f"{name}.ipynb"
            )
        with jupyterlab(root, whole_page=False) as lab:
            yield lab


def scene(lab: Lab, k: int, distance: int = 0) -> Timing:
    name = f"{SCENES[k]}, {distance} ms away" if distance else SCENES[k]
    with probed(lab, f"scene{k}.ipynb") as (page, views):
        page.evaluate("distance => probe.distance = distance", distance)
        timings = time_view(views[0], name, presses=40)
        return next(each for each in timings if each.kind == "slider")


def summarise(timings: list[Timing], floor: Timing) -> None:
    moving = [each for each in timings if each.kind in CONTINUOUS]
    head(
        "Controls", "Count", "Median delay ÷ floor", "Slowest ÷ floor", "Median frame rate ÷ floor"
    )
    for kind in ("slider", "Play", "cold press", "drag", "menu", "checkbox", "button"):
        if group := [each for each in timings if each.kind == kind]:
            delays = [each.delay / floor.delay for each in group]
            rates = [each.fps / floor.fps for each in group if each.fps and floor.fps]
            rate = f"{statistics.median(rates):.2f}" if rates else ""
            row(kind, len(group), f"{statistics.median(delays):.2f}", f"{max(delays):.2f}", rate)
    head("Slowest", "Kind", "Delay, ms", "÷ floor", "Frames a second")
    for group in (moving, [each for each in timings if each not in moving]):
        for each in sorted(group, key=lambda each: -each.delay)[:WORST]:
            show(each, floor)


def show(timing: Timing, floor: Timing) -> None:
    ratio = timing.delay / floor.delay
    row(timing.name, timing.kind, f"{timing.delay:.1f}", f"{ratio:.2f}", timing.fps or "")


def main(only: list[str]) -> None:
    books = {
        path.name[:2]: f"notebooks/{path.name}" for path in sorted(ROOT.glob("notebooks/*.ipynb"))
    }
    timings: list[Timing] = []
    with serving_copies() as lab:
        head("Scene", "Kind", "Delay, ms", "÷ floor", "Frames a second")
        floor = scene(lab, 0)
        show(floor, floor)
        if not only or "scenes" in only:
            for k in range(1, len(SCENES)):
                show(scene(lab, k), floor)
            for k in (SCENES.index("ours(100)"), SCENES.index("peer(100)")):
                show(scene(lab, k, DISTANCE), floor)
        for name, path in (books | {"watch": "watch.ipynb"}).items():
            if only and name not in only:
                continue
            with probed(lab, path) as (_, views):
                for k, view in enumerate(views, 1):
                    for timing in time_view(view, f"{name}.{k}"):
                        timings.append(timing)
                        with contextlib.redirect_stdout(sys.stderr):
                            show(timing, floor)
        summarise(timings, floor)
        if not only:
            head("Measure", "Result")
            readings = ", ".join(f"{mb:.1f}" for mb in memory.megabytes(lab))
            row("Kernel memory after 80, 1,040 and 2,080 moves", f"{readings} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
