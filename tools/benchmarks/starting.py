"""Run All, and waking one picture, beside the last release's Run All.

python -m tools.benchmarks.starting           all the lessons
python -m tools.benchmarks.starting 02 09     only these

Run All is also timed with no picture drawn, which is the least that any way of drawing could take.
"""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from playwright.sync_api import Page

from tools.benchmarks.report import head, row
from tools.lab import Lab, jupyterlab, run_all

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "a54087a"
# Wakes the lesson's middle picture, and gives the seconds until it has been painted.
WAKE = """async () => {
  const panel = jupyterapp.shell.currentWidget;
  const until = async (isDone) => {
    while (!isDone()) await new Promise((wake) => setTimeout(wake, 10));
  };
  await panel.sessionContext.ready;
  await panel.sessionContext.session.kernel.info;
  const isStill = (output) => output.metadata?.mllib === "live" && output.data["image/png"];
  const cells = panel.content.widgets.filter((cell) => cell.model.toJSON().outputs?.some(isStill));
  const cell = cells[Math.floor(cells.length / 2)];
  await panel.content.scrollToCell(cell, "center");
  await until(() => cell.node.querySelector(".mllib-notice button"));
  await new Promise((wake) => setTimeout(wake, 1500));
  const start = performance.now();
  cell.node.querySelector(".mllib-notice button").click();
  await until(() => cell.node.querySelector("canvas")?.width > 300);
  return (performance.now() - start) / 1000;
}"""


@contextlib.contextmanager
def serving_version(code: Path, scratch: Path, pictures: str = "on") -> Iterator[Lab]:
    """JupyterLab with the packages, the extension and a copy of the lessons that are in `code`."""
    shutil.copytree(code / "notebooks", scratch / "notebooks")
    extension = scratch / "jupyter" / "labextensions" / "mllib-course"
    shutil.copytree(code / "jupyter-config" / "labextension", extension)
    subprocess.run([sys.executable, "-m", "compileall", "-q", *code.glob("mllib*")], check=True)
    paths = {"PYTHONPATH": str(code), "JUPYTER_PATH": str(scratch / "jupyter")}
    with (
        mock.patch.dict(os.environ, paths, MLLIB_PICTURES=pictures),
        contextlib.chdir(scratch),
        jupyterlab(scratch / "notebooks", whole_page=False) as lab,
    ):
        yield lab


def time_run_all(page: Page) -> float:
    page.wait_for_timeout(1500)  # for the page to finish opening
    return run_all(page)


def main(only: list[str]) -> None:
    lessons = [path.name for path in sorted(ROOT.glob("notebooks/*.ipynb"))]
    lessons = [name for name in lessons if not only or name[:2] in only]
    seconds: dict[str, list[float]] = {name: [] for name in lessons}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        archive = ["git", "archive", f"--output={scratch / 'release.zip'}", RELEASE]
        subprocess.run(archive, cwd=ROOT, check=True)
        shutil.unpack_archive(scratch / "release.zip", scratch / "release")
        with serving_version(scratch / "release", scratch / "then") as lab:
            for name in lessons:
                with lab.open(name) as page:
                    seconds[name].append(time_run_all(page))
        with serving_version(ROOT, scratch / "now") as lab:
            for name in lessons:
                with lab.open(name) as page:
                    seconds[name].append(time_run_all(page))
                with lab.open(name) as page:
                    seconds[name].append(page.evaluate(WAKE))
        with serving_version(ROOT, scratch / "bare", pictures="off") as lab:
            for name in lessons:
                with lab.open(name) as page:
                    seconds[name].append(time_run_all(page))

    head("Lesson", "The release's Run All, s", "Run All ÷ that", "Waking", "With no pictures")
    rows = {name: (then, *(each / then for each in now)) for name, (then, *now) in seconds.items()}
    for name, figures in rows.items():
        row(name, *(f"{figure:.2f}" for figure in figures))
    row("Median", *(f"{statistics.median(each):.2f}" for each in zip(*rows.values(), strict=True)))


if __name__ == "__main__":
    main(sys.argv[1:])
