"""Lesson 02 in a real JupyterLab with its default settings, used as a learner uses it."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from mllib import gradient_descent
from mllib.files import NOTEBOOKS
from mllib_course.plots import MODEL
from mllib_course.words import number
from tools import lab
from tools.shots import settle

pytestmark = pytest.mark.skipif(not lab.CHROMIUM, reason="needs chromium or google-chrome on PATH")
expect.set_options(timeout=20_000)

# The middle of the pixels of one colour between two x positions, as fractions of the canvas.
FIND = """(canvas, [colour, from, to]) => {
  const { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  let [sumX, sumY, count] = [0, 0, 0];
  for (let i = 0; i < width * height; i++) {
    const x = (i % width) / width;
    if (from < x && x < to && colour.every((part, k) => data[4 * i + k] === part))
      [sumX, sumY, count] = [sumX + x, sumY + Math.floor(i / width) / height, count + 1];
  }
  return [sumX / count, sumY / count];
}"""
# JupyterLab 4.2 keeps only the cells that are in view on the page.
THIRD_EXPLORER = """async () => {
  const notebook = jupyterapp.shell.currentWidget.content;
  const isPicture = (output) => output.metadata?.mllib === "live";
  const isLive = (cell) => cell.model.toJSON().outputs?.some(isPicture);
  const index = notebook.widgets.indexOf(notebook.widgets.filter(isLive)[2]);
  await notebook.scrollToItem(index, "center");
  return index;
}"""
COUNT_BUSY = """() => {
  window.busy = 0;
  window.session = jupyterapp.shell.currentWidget.sessionContext;
  session.statusChanged.connect((_, status) => busy += status === "busy");
}"""


@pytest.fixture(scope="module")
def page():
    with (
        lab.jupyterlab(NOTEBOOKS, whole_page=False) as server,
        server.open("02_gradient_descent.ipynb", scale=2) as page,
    ):
        lab.run_all(page)
        yield page


@pytest.fixture
def view(page):
    index = page.evaluate(THIRD_EXPLORER)
    view = page.locator(f".jp-Cell[data-windowed-list-index='{index}'] .mllib-explorer")
    view.evaluate("node => node.scrollIntoView({block: 'center'})")
    settle(page)  # a recorded frame can be on show while the last test's moves are on their way
    view.get_by_role("button", name="Reset").click()
    expect(view.get_by_role("status")).to_contain_text("At step 150, w = 2")
    expect(view.locator(".widget-readout")).to_have_text(["0.1", "150", re.compile("50"), "250"])
    return view


@pytest.fixture
def on_canvas(lesson):
    """Where a point of the contour map lies, as fractions of the canvas from its top left."""
    figure = lesson("02").explorers[2].stage.figure

    def locate(w, b):
        across, up = figure.axes[1].transData.transform((w, b)) / figure.bbox.size
        return np.array([across, 1 - up])

    return locate


@pytest.fixture
def shows(lesson, view, on_canvas):
    """Check the caption and the orange dot against an independent run of descent."""

    def check(alpha, w, b):
        run = gradient_descent(lesson("02")["x"], lesson("02")["y"], alpha, 150, w=w, b=b)
        words = f"w = {number(run.w)}, b = {number(run.b)} and the cost is {number(run.costs[-1])}."
        expect(view.get_by_role("status")).to_contain_text(words)
        area = [list(bytes.fromhex(MODEL[1:])), on_canvas(-100, 0)[0], on_canvas(500, 0)[0]]
        dot = view.locator("canvas").evaluate(FIND, area)
        assert dot == pytest.approx(on_canvas(run.w, run.b), abs=0.006)

    return check


def to_page(view, fractions):
    view.locator("canvas").hover()  # waits for any scrolling to finish
    box = view.locator("canvas").bounding_box()
    return box["x"] + box["width"] * fractions[0], box["y"] + box["height"] * fractions[1]


def test_dragging_alpha_moves_the_picture_before_the_button_is_released(page, view, shows):
    height = view.bounding_box()["height"]
    view.locator(".noUi-handle").first.hover()
    track = view.locator(".noUi-base").first.bounding_box()
    page.mouse.down()
    page.mouse.move(track["x"] + 0.3 * track["width"], track["y"], steps=10)
    alpha = float(view.locator(".widget-readout").first.inner_text())
    assert alpha < 0.02
    shows(alpha, -50, 250)
    page.mouse.up()
    assert view.bounding_box()["height"] == height


def test_clicking_and_dragging_on_the_map_moves_the_start(page, view, shows, on_canvas):
    page.mouse.click(*to_page(view, on_canvas(400, -100)))
    shows(0.1, 400, -100)
    start, end = (to_page(view, on_canvas(*point)) for point in [(400, -100), (0, -150)])
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=40)
    page.mouse.up()
    shows(0.1, 0, -150)
    expect(view.locator(".widget-readout").nth(2)).to_have_text("0")


@pytest.mark.parametrize("time", ["first", "second"])
def test_play_runs_from_the_start_and_reset_stops_it(page, view, time):
    view.locator(".widget-play button").first.click()
    expect(view.get_by_role("status")).to_contain_text(re.compile(r"At step \d\d?,"))
    view.get_by_role("button", name="Reset").click()
    expect(view.get_by_role("status")).to_contain_text("At step 150,")
    page.wait_for_timeout(500)
    expect(view.get_by_role("status")).to_contain_text("At step 150,")


def test_the_picture_is_sharp_and_fits_when_the_window_narrows(page, view):
    page.set_viewport_size({"width": 1000, "height": 900})
    canvas = view.locator("canvas")
    sharp = (
        "canvas => canvas.clientWidth < 700 && Math.abs(canvas.width - 2 * canvas.clientWidth) < 3"
    )
    page.wait_for_function(sharp, arg=canvas.element_handle())
    assert view.evaluate("node => node.scrollWidth <= node.clientWidth")
    page.set_viewport_size({"width": 1280, "height": 900})


def test_only_a_slow_callback_shows_the_kernel_as_busy(page, view):
    page.evaluate(COUNT_BUSY)
    handle = view.locator(".noUi-handle").nth(1)
    for step in range(149, 139, -1):
        handle.press("ArrowLeft")
        expect(view.get_by_role("status")).to_contain_text(f"At step {step},")
    assert page.evaluate("busy") < 5

    slow = "import time; gradient = lambda *case: time.sleep(0.005) or linear.gradient(*case)"
    page.evaluate("code => session.session.kernel.requestExecute({code}).done", slow)
    page.evaluate("busy = 0")
    view.locator(".noUi-handle").first.press("ArrowLeft")
    page.wait_for_function("busy > 0")
