"""Install the last commit beside Colab's libraries, run every lesson there, and one in a browser.

python -m tools.try_colab

This needs micromamba, for Colab's version of Python. Colab's own page cannot be run here. The
classic Notebook stands in for it, inside a frame that is as tall as its contents, as Colab's are.
"""

import os
import re
import secrets
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Frame, expect

from tools import front_ends, lab
from tools.try_install import ROOT, Trial

PYTHON_VERSION = "3.13"
PACKAGES = ROOT / "tools/colab-packages.txt"
# Colab has none of these. Before adding a name, look for it in Colab's full list.
NOT_IN_COLAB = {"jedi", "latex2mathml", "mllib-course"}
KERNEL = "colab"
FIND_FAILED_PICTURES = """
from mllib_course.live import cells as _cells
for _run in _cells.latest_runs.values():
    for _output in _run.shown:
        if getattr(_output, "error", None):
            raise _output.error
"""
EXPLORER = """
from mllib import live

def draw(axes, alpha, step, width):
    axes.plot([0, step / 100], [0, alpha], linewidth=width)
    return f"alpha {alpha}, step {step}."

live.Explorer(
    lambda figure: figure.add_subplot(xlim=(0, 1), ylim=(0, 1)), draw, play="step",
    alpha=live.log_slider("<b>alpha", 0.3, 0.001, 1, colour="#d55e00"),
    step=live.slider("step", 0, 0, 1000),
    width=live.rare(live.slider("width", 2, 1, 5)),
)
"""
FULL_WIDTH = 900  # pixels, of a picture that has all the room it wants
SELF_SIZING_PAGE = """
<iframe style="width: 1300px; height: 0; border: 0"></iframe>
<script>
  const frame = document.querySelector("iframe");
  frame.src = `/notebooks/picture.ipynb${location.search}`;
  frame.onload = () => {
    const site = frame.contentDocument.querySelector("#site");
    new ResizeObserver(() => (frame.style.height = `${site.offsetHeight}px`)).observe(site);
  };
</script>
"""
ONLY_THE_OUTPUT = """
#header, .input, .prompt, .end_space { display: none !important; }
#site, #notebook, #notebook-container { height: auto !important; min-height: 0; padding: 0; }
"""
# As it starts, ipywidgets 7 asks the kernel for its widgets. A cell must not run before the answer.
NOTE_WHEN_WIDGETS_ARE_READY = """
window.WebSocket = class extends WebSocket {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({ data }) => {
      window.widgetsAreReady ||= `${data}`.includes("comm_info_reply");
    });
  }
};
"""
HEIGHTS_IN_60_REPAINTS = """async () => {
  const heights = new Set();
  for (let repaint = 0; repaint < 60; repaint++) {
    heights.add(innerHeight);
    await new Promise(requestAnimationFrame);
  }
  return [...heights];
}"""


def main(scratch: Path) -> None:
    trial = Trial("colab", scratch)
    build_colab(trial)
    before = trial.versions()
    first, *others = sorted((ROOT / "notebooks").glob("*.ipynb"))
    # The kernel that installs the course goes on to run a lesson, as there is to be no restart.
    run_lesson(first, scratch, first_cell=documented_line())
    after = trial.versions()
    if replaced := before - after:
        sys.exit(f"Installing the course replaced Colab's {replaced}.")
    if unknown := {re.split("[= ]", line)[0] for line in after - before} - NOT_IN_COLAB:
        sys.exit(f"If Colab has {unknown}, add its version to {PACKAGES.name}, or else allow it.")
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        list(pool.map(lambda path: run_lesson(path, scratch), others))
    try_in_a_browser(trial.python, scratch)
    print("Nothing was replaced, every lesson ran, and a picture followed its controls in a frame.")


def build_colab(trial: Trial) -> None:
    """Make an environment with Colab's libraries, and have this program use it for kernels."""
    base = trial.folder / "python"
    trial.micromamba(base, "--channel=conda-forge", f"python={PYTHON_VERSION}")
    trial.run(base / "bin/python", "-m", "venv", "--without-pip", trial.prefix)
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", f"--python={trial.python}"]
    trial.run(*install, "--no-deps", "--requirements", PACKAGES)
    trial.variables["JUPYTER_PATH"] = str(trial.prefix / "share/jupyter")
    trial.variables["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or each kernel prints a notice
    os.environ.clear()
    os.environ.update(trial.variables)
    trial.run(trial.python, "-m", "ipykernel", "install", "--sys-prefix", f"--name={KERNEL}")


def documented_line() -> str:
    manual = (ROOT / "docs/where.md").read_text(encoding="utf-8")
    [line] = re.findall(r"^%pip install .*", manual, re.MULTILINE)
    return line.replace("URL", ROOT.as_uri())


def run_lesson(path: Path, scratch: Path, first_cell: str = "") -> None:
    """Run it alone in a folder, as an uploaded lesson is. A warning counts as a failure."""
    notebook, folder = nbformat.read(path, as_version=4), scratch / path.stem
    folder.mkdir()
    setup = new_code_cell(first_cell)
    notebook.cells = [setup, *notebook.cells, new_code_cell(FIND_FAILED_PICTURES)]
    resources = {"metadata": {"path": folder}}
    try:
        NotebookClient(notebook, kernel_name=KERNEL, resources=resources).execute()
    except CellExecutionError as error:
        from_pip = "".join(output.get("text", "") for output in setup.outputs)  # it raises nothing
        sys.exit(f"{from_pip}\n{path.name} failed. {error}")
    outputs = [output for cell in notebook.cells[1:] for output in cell.get("outputs", [])]
    if warnings := [output.text for output in outputs if output.get("name") == "stderr"]:
        sys.exit(f"{path.name} warned:\n{''.join(warnings)}")
    count = sum(output.get("metadata", {}).get("mllib") == "live" for output in outputs)
    print(f"{path.name} ran, with {count} live outputs.", flush=True)


def try_in_a_browser(python: Path, scratch: Path) -> None:
    kernel = {"name": KERNEL, "display_name": KERNEL}
    notebook = new_notebook(cells=[new_code_cell(EXPLORER)], metadata={"kernelspec": kernel})
    nbformat.write(notebook, scratch / "picture.ipynb")
    static = scratch / "static"
    static.mkdir(exist_ok=True)
    (static / "framed.html").write_text(SELF_SIZING_PAGE, encoding="utf-8")

    token = secrets.token_hex(16)
    command = [str(python), "-m", "nbclassic", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={front_ends.free_ports(1)}", f"--ServerApp.extra_static_paths={static}"]
    ready = r"(?s)is running at:.*?(http://127.0.0.1:\d+)/"
    with (
        front_ends.running(command, scratch, ready, JUPYTER_TOKEN=token) as (_, address),
        lab.chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(90_000)
        page.add_init_script(NOTE_WHEN_WIDGETS_ARE_READY)
        said: list[str] = []
        page.on("console", lambda message: said.append(message.text))
        page.goto(f"{address}/static/framed.html?token={token}")
        frame = page.frames[1]
        frame.add_style_tag(content=ONLY_THE_OUTPUT)
        frame.wait_for_function("window.widgetsAreReady", polling=100)
        frame.evaluate("Jupyter.notebook.get_cell(0).execute()")
        try:
            use_the_picture(frame)
        except AssertionError:
            print(*said, frame.inner_text("#site"), (scratch / "output.log").read_text(), sep="\n")
            raise


def use_the_picture(frame: Frame) -> None:
    expect.set_options(timeout=90_000)
    caption, canvas = frame.get_by_role("status"), frame.locator(".mllib-picture canvas")
    expect(caption).to_have_text("alpha 0.3, step 0.")
    frame.wait_for_selector(".mllib-measured")
    heights = frame.evaluate(HEIGHTS_IN_60_REPAINTS)
    assert len(heights) == 1, f"The frame's height does not settle: {heights}"
    width = canvas.evaluate("canvas => canvas.clientWidth")
    assert width >= FULL_WIDTH, f"The picture has shrunk to {width} pixels."

    painted = canvas.screenshot()
    alpha = frame.locator(".widget-slider").first
    expect(alpha.locator(".widget-label")).to_have_text("<b>alpha")
    alpha.get_by_role("slider").drag_to(alpha.locator(".widget-label"))
    expect(caption).to_have_text("alpha 0.001, step 0.")
    assert canvas.screenshot() != painted, "The picture did not follow its slider."
    alpha.locator(".widget-readout").fill("0.123")
    alpha.locator(".widget-readout").press("Enter")
    expect(caption).to_have_text("alpha 0.123, step 0.")

    play_or_pause = frame.locator(".widget-play button:visible")
    play_or_pause.click()
    expect(caption).not_to_contain_text("step 0.")
    play_or_pause.click()
    expect(frame.locator(".widget-play .fa-play")).to_be_visible()
    frame.get_by_role("button", name="Reset").click()
    expect(caption).to_have_text("alpha 0.3, step 0.")
    assert frame.evaluate(HEIGHTS_IN_60_REPAINTS) == heights, "The frame's height has changed."


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
