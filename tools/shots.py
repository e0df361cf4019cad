"""Photograph a lesson in JupyterLab at 1280 px: every explorer at its start and at both ends.

python -m tools.shots notebooks/02_gradient_descent.ipynb FOLDER [--dark] [--pages]
"""

import argparse
import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page

from tools.lab import explorers, jupyterlab, run_all

KERNEL_IDLE = "jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === 'idle'"


def settle(page: Page) -> None:
    for _ in range(3):
        page.wait_for_timeout(150)
        page.wait_for_function(KERNEL_IDLE)


def contact_sheet(page: Page, explorer: Locator) -> Image.Image:
    """The start, then the first slider at each end, then all the sliders at each end."""
    explorer.evaluate("node => node.scrollIntoView({block: 'center'})")
    for more in explorer.get_by_role("button", name="More").all():
        more.click()
    sliders = explorer.locator(".noUi-target").all()
    # Each pose is some sliders, and the key that sends them to one end.
    poses = [([], "Home"), (sliders[:1], "Home"), (sliders[:1], "End")]
    if len(sliders) > 1:
        poses += [(sliders, "Home"), (sliders, "End")]
    shots = []
    for moved, key in poses:
        for slider in moved:
            slider.locator(".noUi-handle").press(key)
        settle(page)
        shots.append(Image.open(io.BytesIO(explorer.screenshot())))
    width, height = shots[0].size
    sheet = Image.new("RGB", (2 * width + 20, (height + 20) * ((len(shots) + 1) // 2)), "grey")
    for i, shot in enumerate(shots):
        row, column = divmod(i, 2)
        sheet.paste(shot, (column * (width + 20), row * (height + 20)))
    explorer.get_by_role("button", name="Reset").click()
    return sheet


def pages(page: Page, stem: Path) -> None:
    """The whole lesson, in tall screenfuls."""
    page.set_viewport_size({"width": 1280, "height": 2000})
    scroller = page.locator(".jp-WindowedPanel-outer")
    for number, top in enumerate(range(0, scroller.evaluate("node => node.scrollHeight"), 1800), 1):
        scroller.evaluate("(node, top) => node.scrollTop = top", top)
        settle(page)
        scroller.screenshot(path=f"{stem}-page{number}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    parser.add_argument("--pages", action="store_true", help="photograph the whole lesson too")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    stem = options.folder / options.notebook.stem

    root = options.notebook.parent.resolve()
    with jupyterlab(root, dark=options.dark) as lab, lab.open(options.notebook.name) as page:
        run_all(page)
        for number, explorer in enumerate(explorers(page), 1):
            contact_sheet(page, explorer).save(f"{stem}-{number}.png")
        if options.pages:
            pages(page, stem)
    print(*sorted(options.folder.glob(f"{stem.name}-*.png")), sep="\n")


if __name__ == "__main__":
    main()
