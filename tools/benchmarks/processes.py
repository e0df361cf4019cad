"""Where a frame's time goes: the processor time of each program during a drag.

python -m tools.benchmarks.processes
"""

import psutil

from tools.benchmarks.controls import serving_copies
from tools.benchmarks.explorers import probed, watch
from tools.benchmarks.report import head, row
from tools.lab import Lab

DRAGS = 5
# Words in a command line, and the program that they mark. The first to match counts.
PROGRAMS = {
    "ipykernel_launcher": "Kernel",
    "--ServerApp.root_dir": "Server",
    "--type=renderer": "Browser's page",
    "chrom": "Rest of the browser",
}


def processor_seconds() -> dict[str, float]:
    seconds: dict[str, float] = dict.fromkeys(PROGRAMS.values(), 0)
    for child in psutil.Process().children(recursive=True):
        if child.status() == psutil.STATUS_ZOMBIE:
            continue
        command = " ".join(child.cmdline())
        for clue, name in PROGRAMS.items():
            if clue in command:
                times = child.cpu_times()
                seconds[name] += times.user + times.system
                break
    return seconds


def milliseconds_a_frame(lab: Lab, notebook: str, position: int) -> list[float]:
    with probed(lab, notebook) as (page, views):
        view = views[position]
        watch(view)
        before = processor_seconds()
        for _ in range(DRAGS):
            view.locator(".noUi-handle").first.evaluate("handle => probe.dragSlider(handle)")
        frames = len(page.evaluate("probe.settle(100, 1000)")["frames"])
        after = processor_seconds()
        return [1000 * (after[name] - before[name]) / frames for name in PROGRAMS.values()]


def main() -> None:
    with serving_copies() as lab:
        floor = milliseconds_a_frame(lab, "scene0.ipynb", 0)
        ours = milliseconds_a_frame(lab, "notebooks/02_gradient_descent.ipynb", 2)
    head("Processor time a frame, ms", "floor", "02.3")
    for name, least, mine in zip(PROGRAMS.values(), floor, ours, strict=True):
        row(name, f"{least:.1f}", f"{mine:.1f}")


if __name__ == "__main__":
    main()
