"""Two days of a learner's life, through `python run.py` and with JupyterLab's default settings."""

import functools
import json
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from running import RELEASED, read
from using import (
    ANSWER,
    CELL,
    FOLLOWS,
    LESSON,
    NOTEBOOK,
    PICTURE,
    STUB,
    cell,
    course_started,
    lower_alpha,
    open_lesson,
    rewrite_and_run,
    save,
    saved_cell,
    wake,
)

from mllib_cli import notebooks
from tools import lab

pytestmark = pytest.mark.skipif(not lab.CHROMIUM, reason="needs chromium or google-chrome on PATH")

CELLS = read("02")[1].cells
FIRST, *_, LAST = (cell.id for cell in CELLS if re.match(r"explore\.(?!your_)", cell.source))
# Each code cell's outputs, by their kinds alone.
OUTPUTS = f"""[...{NOTEBOOK}.model.cells].map(cell => (cell.toJSON().outputs ?? []).map(output =>
  output.data?.['{notebooks.WIDGET_VIEW}'] ? 'live' : output.metadata?.mllib === 'live' ? 'still'
  : output.output_type)).flat()"""


@pytest.fixture(scope="module")
def browser():
    with lab.chromium() as browser:
        yield browser


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "ml-lessons"


@pytest.fixture
def day(browser, folder, tmp_path):
    yield functools.partial(course_started, browser, folder, tmp_path)
    for context in browser.contexts:
        context.close()


@pytest.fixture
def mllib(folder, tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "mllib_cli", *arguments, str(folder)]
        return subprocess.run(
            command, env=lab.own_jupyter(tmp_path), capture_output=True, text=True
        )

    return run


def test_two_days(day, folder, mllib):
    # The folder begins as the first release laid it out.
    folder.mkdir()
    (folder / LESSON).write_bytes((RELEASED / LESSON).with_suffix(".json").read_bytes())

    with day() as page:
        contents = page.locator(".jp-RenderedMarkdown")
        expect(contents).to_contain_text("Next: 0. Start here. An update is waiting")
        open_lesson(page)
        lab.run_all(page)
        view = cell(page, PICTURE)
        expect(view.get_by_role("status")).to_contain_text("Not yet")
        view.locator(".noUi-handle").first.press("ArrowRight")
        expect(view.locator(".widget-readout").first).to_have_text("0.11")

        rewrite_and_run(page, STUB, ANSWER.replace("w * x + b - y", "y - w * x - b"))
        expect(cell(page, PICTURE).get_by_role("status")).to_contain_text("The sign is wrong")
        rewrite_and_run(page, STUB, ANSWER)
        expect(cell(page, PICTURE).get_by_role("status")).to_contain_text(FOLLOWS)
        expect(view.locator(".widget-readout").first).to_have_text("0.11")
        expect(view.locator("canvas")).to_have_count(1)

        count = f"{NOTEBOOK}.content.widgets.length"
        cells = page.evaluate(count)
        for target in (".noUi-handle", "canvas", ".widget-label"):
            view.locator(target).first.click()
            page.keyboard.type("xddabm")
        assert page.evaluate(count) == cells
        save(page)  # with the focus still in the explorer
        expect(view.locator("canvas")).to_be_visible()
        assert not page.get_by_text("Jupyter news").count()

        page.get_by_role("tab", name="contents.ipynb").click()
        expect(contents.first).to_contain_text("1 of 3")
        page.get_by_role("tab", name=LESSON).click()
    expect(cell(page, PICTURE).get_by_role("button", name="Wake this")).to_be_visible()

    saved = (folder / LESSON).read_bytes()
    assert b"widget-view" not in saved
    assert b"Your gradient follows the right one" in saved
    assert len(saved) < 620_000

    with day() as page:
        expect(page.get_by_role("tabpanel", name="contents.ipynb")).to_contain_text(
            "You left off in 2."
        )
        open_lesson(page)
        expect(cell(page, PICTURE).locator("img")).to_be_visible()
        expect(page.get_by_text(re.compile("model not found|Loading widget"))).to_have_count(0)
        wake(page, PICTURE)
        expect(cell(page, PICTURE).get_by_role("status")).to_contain_text(FOLLOWS)
        lower_alpha(cell(page, PICTURE))

        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        wake(page, PICTURE)
        lower_alpha(cell(page, PICTURE))
        save(page)

        before = (folder / LESSON).read_bytes()
        assert "is open in JupyterLab" in mllib("update").stderr
        assert (folder / LESSON).read_bytes() == before

    assert f"Updated {LESSON}" in mllib("update").stdout
    sources = [notebooks.source(each) for each in notebooks.read(folder / LESSON)["cells"]]
    assert ANSWER in sources
    assert "explore.surface(x, y, descend)" in sources
    assert "02_gradient_descent,line_gradient,passed" in mllib("progress", "--csv").stdout

    # Changed outside Jupyter, the notebook is not trusted.
    with day() as page:
        open_lesson(page)
        expect(cell(page, PICTURE).locator("img")).to_be_visible()
        expect(page.get_by_text(re.compile("model not found|Loading widget"))).to_have_count(0)
        wake(page, PICTURE)
        expect(cell(page, PICTURE).get_by_role("status")).to_contain_text(FOLLOWS)


def test_a_return_with_a_broken_cell_and_a_restart(day, folder, mllib, tmp_path):
    with day() as page:
        note = {"cell_type": "markdown", "source": "A note that is not yet saved."}
        page.evaluate(f"cell => void {NOTEBOOK}.model.sharedModel.addCell(cell)", note)
        open_lesson(page)
        published = page.evaluate(OUTPUTS)
        wake(page, PICTURE)
        assert page.evaluate(OUTPUTS).count("live") == 1
        # The pass is counted with no save of the learner's, although the check is not last.
        rewrite_and_run(page, STUB, f"{ANSWER}\nprint('done')")
        expect(cell(page, STUB)).to_contain_text("Right.")
        page.get_by_role("tab", name="contents.ipynb").click()
        expect(page.locator(".jp-RenderedMarkdown").first).to_contain_text("1 of 3")
        page.wait_for_timeout(1000)
        save(page)  # which would stop at a question if the page had missed the server's change
        assert note["source"] in (folder / "contents.ipynb").read_text(encoding="utf-8")
        page.get_by_role("tab", name=LESSON).click()

        view = wake(page, LAST)
        first_still = saved_cell(folder / LESSON, LAST)["outputs"][0]["data"]
        lower_alpha(view)
        page.wait_for_timeout(1000)
        page.screenshot(path=tmp_path / "live.png")
        left_at = view.locator(".widget-readout").all_inner_texts()
        caption = view.get_by_role("status").inner_text()
        broken = {"cell_type": "code", "id": "broken", "source": "plt.plot(costs"}
        page.evaluate(f"cell => void {NOTEBOOK}.model.sharedModel.insertCell(8, cell)", broken)
        save(page)
        still = saved_cell(folder / LESSON, LAST)["outputs"][0]["data"]
        assert "".join(still["text/plain"]) == caption
        assert still["image/png"] != first_still["image/png"]

    with day() as page:
        open_lesson(page)
        before = page.evaluate(OUTPUTS)
        assert before.count("still") == published.count("still")
        cell(page, LAST).locator("img").hover()
        top = cell(page, LAST).bounding_box()["y"]
        page.screenshot(path=tmp_path / "still.png")
        view = wake(page, LAST)
        assert view.bounding_box()["y"] == pytest.approx(top, abs=100)
        expect(view.get_by_role("alert")).to_contain_text("“plt.plot(costs” failed (SyntaxError")
        expect(view.locator(".widget-readout")).to_have_text(left_at)
        expect(view.get_by_role("status")).to_have_text(caption)
        page.screenshot(path=tmp_path / "woken.png")
        assert [kind.replace("live", "still") for kind in page.evaluate(OUTPUTS)] == before

        # Pictures that were never scrolled to say that their kernel has gone, like the rest.
        page.evaluate(f"{NOTEBOOK}.model.sharedModel.deleteCell(8)")
        lab.run_all(page)
        cell(page, FIRST)
        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        assert page.evaluate(OUTPUTS).count("still") == published.count("still")
        expect(cell(page, LAST).get_by_role("button", name="Wake this")).to_be_visible()

        # Running the answer too soon wipes its verdict, but not the pass.
        cell(page, STUB).locator(".cm-content").click()
        page.keyboard.press("Control+Enter")
        expect(cell(page, STUB)).to_contain_text("NameError")
        lower_alpha(wake(page, PICTURE))
        save(page)
    assert "02_gradient_descent,line_gradient,passed" in mllib("progress", "--csv").stdout


def test_a_tab_left_open_while_the_server_is_stopped_and_started(day, folder, mllib, tmp_path):
    with day() as page:
        open_lesson(page)
        wake(page, PICTURE)
        rewrite_and_run(page, STUB, ANSWER)
        expect(cell(page, PICTURE).get_by_role("status")).to_contain_text(FOLLOWS)
        save(page)
        before = page.evaluate(OUTPUTS)

    page.add_locator_handler(
        page.locator(".jp-Dialog").get_by_role("button", name=re.compile("Close|Dismiss")),
        lambda close: close.click(),
    )
    view = cell(page, PICTURE)
    view.get_by_role("button", name="Wake this").click()
    expect(view).to_contain_text("Jupyter is not running")
    page.screenshot(path=tmp_path / "stopped.png")
    with lab.serving(["mllib_cli", "start", str(folder)], tmp_path, urlsplit(page.url).port):
        expect(wake(page, PICTURE).get_by_role("status")).to_contain_text(FOLLOWS)
        lower_alpha(view)
        assert page.evaluate(OUTPUTS) == before
        save(page)
    assert "02_gradient_descent,line_gradient,passed" in mllib("progress", "--csv").stdout


def test_nothing_in_a_file_runs_or_becomes_trusted_by_itself(day, folder):
    def html(text, mark=None):
        data = {"text/html": text, "text/plain": "from the file"}
        return {"output_type": "display_data", "data": data, "metadata": {"mllib": mark}}

    lesson = read("02")[1]
    first = next(each for each in lesson.cells if each.id == FIRST)
    first.source = f"open('ran', 'w').close()\n{first.source}"
    old_button = '<button data-commandlinker-command="notebook:run-all-cells">Old</button>'
    first.outputs += [html("<script>window.leaked = 1</script>"), html(old_button, "wake")]
    folder.mkdir()
    (folder / LESSON).write_bytes(notebooks.encode(lesson))
    with day() as page:
        open_lesson(page)
        view = cell(page, FIRST)
        view.locator("img").click()
        expect(view).to_contain_text("runs this notebook's code")
        expect(view.get_by_role("button", name="Old")).to_be_hidden()
        assert not (folder / "ran").exists()
        wake(page, FIRST)
        assert (folder / "ran").exists()
        assert page.evaluate("window.leaked") is None
        assert not page.evaluate(f"id => {CELL}.model.trusted", LAST)


def test_other_widgets_are_saved_as_they_are_and_the_users_own_hook_still_runs(
    day, folder, tmp_path
):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/jupyter_server_config.py").write_text(
        "def hook(model, **_):\n"
        "    if model['type'] == 'notebook': model['content']['metadata']['mine'] = True\n"
        "c.ContentsManager.pre_save_hook = hook\n"
    )
    with day() as page:
        page.evaluate(f"{NOTEBOOK}.model.sharedModel.addCell({{cell_type: 'code', id: 'mine'}})")
        page.wait_for_function(f"{NOTEBOOK}.sessionContext.session?.kernel?.status === 'idle'")
        rewrite_and_run(page, "mine", "import ipywidgets; ipywidgets.IntSlider()")
        expect(cell(page, "mine").locator(".noUi-handle")).to_be_visible()
        save(page)
    saved = json.loads((folder / "contents.ipynb").read_bytes())
    assert saved["metadata"]["mine"]
    assert notebooks.WIDGET_VIEW in saved["cells"][-1]["outputs"][0]["data"]
