"""Recorded frames, typed values, folding and the toolbar, in a real JupyterLab."""

import io

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

from tools import lab

pytestmark = pytest.mark.skipif(not lab.CHROMIUM, reason="needs chromium or google-chrome on PATH")
expect.set_options(timeout=60_000)

SET_UP = """
import time
from pathlib import Path
from mllib import live, plots

word = "first"

def backdrop(figure, shape):
    return figure.add_subplot(xlim=(0, 10), ylim=(0, 1), xlabel=shape)

def draw(axes, alpha, step, shape, height):
    axes.plot(step, alpha + height, "o")
    return f"{word} {shape} at step {step}, alpha {alpha}."

def picture():
    return live.Explorer(
        backdrop, draw, play="step",
        alpha=live.log_slider("alpha", 0.1, 0.01, 1, colour=plots.PATH),
        step=live.slider("step", 5, 0, 10),
        shape=live.choice("shape", ["dot", "ring"]),
        height=live.rare(live.slider("height", 0.0, 0, 1, 0.1)),
    )
"""
RUN = """code => {
  jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({ code });
}"""
SIZES = """view => [
  view.querySelector("canvas").width,
  parseFloat(getComputedStyle(view.querySelector("p")).fontSize),
]"""
# From now on the kernel hears nothing, as if it were very far away.
HOLD = """() => {
  const send = WebSocket.prototype.send;
  const held = [];
  WebSocket.prototype.send = function (data) { held.push([this, data]) };
  window.release = () => {
    WebSocket.prototype.send = send;
    for (const [socket, data] of held) socket.send(data);
  };
}"""
COUNT_FRAMES = """() => {
  const { sessionContext } = jupyterapp.shell.currentWidget;
  sessionContext.iopubMessage.connect((_, { content }) => {
    if (content.data?.content?.kind === "frames") window.lastBatch = performance.now();
  });
}"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ahead")
    cells = [nbformat.v4.new_code_cell(SET_UP), nbformat.v4.new_code_cell("picture()")]
    about = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=about), folder / "own.ipynb")
    with lab.jupyterlab(folder) as server, server.open("own.ipynb") as page:
        page.evaluate(COUNT_FRAMES)
        page.folder = folder
        yield page


@pytest.fixture
def view(page):
    page.mouse.move(0, 0)
    lab.run_all(page)
    (view,) = lab.explorers(page)
    expect(view.get_by_role("status")).to_have_text("first dot at step 5, alpha 0.1.")
    return view


def reach(control):
    """Rest the pointer on a control, until its frames have stopped coming."""
    control.page.evaluate("window.lastBatch = Infinity")
    control.hover()
    control.page.wait_for_function("performance.now() - lastBatch > 1500")


def pixels(view):
    return view.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_a_slider_a_menu_and_play_move_with_no_answer_from_the_kernel(page, view):
    caption, step = view.get_by_role("status"), view.get_by_role("slider", name="step")
    reach(step)
    reach(view.get_by_label("shape"))
    page.evaluate(HOLD)
    view.get_by_label("shape").select_option("ring")
    expect(caption).to_have_text("first ring at step 5, alpha 0.1.")
    view.get_by_label("shape").select_option("dot")
    view.locator(".widget-play button").first.click()
    expect(caption).to_have_text("first dot at step 10, alpha 0.1.")
    recorded = pixels(view)
    page.evaluate("release()")

    view.get_by_role("button", name="Reset").click()
    expect(caption).to_contain_text("step 5")
    page.evaluate(HOLD)
    step.press("End")  # Reset has ended the recording, so this can only come from the kernel
    expect(view.locator(".mllib-picture")).to_have_attribute("aria-busy", "true")
    expect(caption).to_contain_text("step 5")
    page.evaluate("release()")
    expect(caption).to_contain_text("step 10")
    expect(view.locator(".mllib-picture")).not_to_have_attribute("aria-busy", "true")
    assert pixels(view) == recorded


def test_a_move_with_no_recorded_frame_does_not_bring_back_an_earlier_one(page, view):
    caption, step = view.get_by_role("status"), view.get_by_role("slider", name="step")
    reach(step)
    page.evaluate(HOLD)
    step.press("End")
    expect(caption).to_contain_text("step 10")
    view.get_by_role("slider", name="alpha").press("End")
    expect(view.locator(".mllib-picture")).to_have_attribute("aria-busy", "true")
    while_waiting = caption.inner_text()
    page.evaluate("release()")
    assert while_waiting == "first dot at step 10, alpha 0.1."
    expect(caption).to_have_text("first dot at step 10, alpha 1.")


def test_no_frame_is_shown_for_older_code_and_a_busy_kernel_is_explained(page, view):
    caption, step = view.get_by_role("status"), view.get_by_role("slider", name="step")
    reach(step)
    page.evaluate(
        RUN,
        "word = 'second'\nPath('began').touch()\nwhile not Path('go').exists(): time.sleep(0.05)",
    )
    while not (page.folder / "began").exists():
        page.wait_for_timeout(100)
    page.wait_for_timeout(500)
    step.press("ArrowRight")
    expect(view.locator("[aria-busy][data-waiting*='cell still running']")).to_be_visible()
    expect(caption).to_contain_text("step 5")
    (page.folder / "go").touch()
    expect(caption).to_have_text("second dot at step 6, alpha 0.1.")


@pytest.mark.parametrize(
    ("typed", "shown"), [("0.35", "0.35"), ("7", "1"), ("0,02", "0.02"), ("big", "0.1")]
)
def test_a_typed_alpha_is_the_alpha_of_the_picture(page, view, typed, shown):
    readout = view.locator(".widget-readout").first
    readout.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(typed)
    page.keyboard.press("Enter")
    expect(readout).to_have_text(shown)
    expect(view.get_by_role("status")).to_contain_text(f"alpha {shown}.")


def test_a_caption_too_long_for_its_lines_is_shown_whole(page, view):
    page.evaluate(RUN, "word = 'A long sentence about a fault. ' * 20")
    view.get_by_role("slider", name="step").press("ArrowRight")
    caption = view.locator(".mllib-picture p")
    expect(caption).to_contain_text("a fault. dot at step 6")
    assert caption.evaluate("words => words.scrollHeight <= words.clientHeight")


def test_sliders_have_their_colours_and_rare_ones_unfold(view):
    expect(view.locator(".noUi-handle").first).to_have_css("background-color", "rgb(91, 58, 148)")
    expect(view.get_by_role("slider")).to_have_count(2)
    view.get_by_role("button", name="More").click()
    expect(view.get_by_role("slider")).to_have_count(3)


def test_tabbing_to_a_slider_brings_its_whole_picture_into_view(page, view):
    page.set_viewport_size({"width": 1280, "height": 650})
    view.locator(".widget-readout").first.evaluate(
        "node => { node.focus(); node.scrollIntoView({block: 'end'}) }"
    )
    expect(view.locator("canvas")).not_to_be_in_viewport(ratio=0.5)
    page.keyboard.press("Tab")
    expect(view.locator("canvas")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 1280, "height": 900})


def test_the_toolbar_saves_copies_and_fills_the_screen(page, view):
    view.get_by_role("slider", name="step").press("End")
    expect(view.get_by_role("status")).to_contain_text("step 10")
    files = {}
    for kind in ("PNG", "SVG"):
        with page.expect_download() as download:
            view.get_by_role("button", name=f"Save {kind}").click()
        files[kind] = download.value.path().read_bytes()
    assert Image.open(io.BytesIO(files["PNG"])).width > 2000
    assert b"first dot at step 10" in files["SVG"]

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    view.get_by_role("button", name="Copy settings").click()
    expect(view.locator(".mllib-toolbar")).to_contain_text("Copied")
    line = "picture().at(alpha=0.1, step=10, shape='dot', height=0.0)"
    assert page.evaluate("navigator.clipboard.readText()") == line

    before = view.evaluate(SIZES)
    view.get_by_role("button", name="Full screen").click()
    page.wait_for_function(
        f"([view, before]) => ({SIZES})(view).every((size, k) => size > 1.3 * before[k])",
        arg=[view.element_handle(), before],
    )
    expect(view.locator(".mllib-toolbar")).to_be_in_viewport(ratio=1)
    view.get_by_role("button", name="Full screen").click()
    page.wait_for_function("!document.fullscreenElement")
