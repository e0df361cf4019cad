"""What a learner does in JupyterLab, and the parts of lesson 2 that the tests do it to."""

import contextlib
import re

from playwright.sync_api import expect
from running import python_blocks, read, tagged

from mllib_cli import notebooks
from tools import lab

expect.set_options(timeout=90_000)

LESSON = "02_gradient_descent.ipynb"
STUB, PICTURE = "2bf32482", "89a2dd5d"
SOLUTION = python_blocks(tagged(read("02")[1], "solution")[0].source)[0]
ANSWER = f'{SOLUTION}\n\nexercises.check("line_gradient", my_gradient)'
FOLLOWS = "follows the right one"
NOTEBOOK = "jupyterapp.shell.currentWidget"
CELL = f"[...{NOTEBOOK}.content.widgets].find(cell => cell.model.id === id)"
READY = f"window.jupyterapp && {NOTEBOOK}?.context?.isReady"


@contextlib.contextmanager
def course_started(browser, folder, home, viewport=None):
    """`python run.py`, and the page that it opens, which may ask no other server for anything."""
    page, asked = browser.new_page(viewport=viewport or {"width": 1280, "height": 900}), []
    page.set_default_timeout(90_000)
    page.on("request", lambda request: asked.append(request.url))
    with lab.serving(["tests.browser.run_py", str(folder)], home) as (address, token):
        page.goto(f"{address}/?token={token}")
        page.wait_for_function(f"{READY} && {NOTEBOOK}.context.path === 'contents.ipynb'")
        yield page
    is_ours = re.compile(f"data|blob|attachment|{address}").match
    assert not [url for url in asked if "/news" in url or not is_ours(url)]


def open_lesson(page, title="2. Gradient descent", file_name=LESSON):
    page.get_by_role("tabpanel", name="contents.ipynb").get_by_role("link", name=title).last.click()
    page.wait_for_function(f"{READY} && {NOTEBOOK}.context.path === '{file_name}'")


def cell(page, id_):
    """That cell, scrolled into view. The key ends any hold on the place where the lesson opened."""
    page.keyboard.press("Shift")
    page.evaluate(f"id => {NOTEBOOK}.content.scrollToCell({CELL}, 'center')", id_)
    page.evaluate(f"id => {CELL}.node.dataset.id = id", id_)
    return page.locator(f".jp-Cell[data-id='{id_}']")


def rewrite_and_run(page, id_, source):
    cell(page, id_).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)
    page.keyboard.press("Control+Enter")


def save(page):
    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and ".ipynb" in reply.url
    ):
        page.keyboard.press("ControlOrMeta+s")


def wake(page, id_):
    """One click, and no question from Jupyter, whether or not it trusts the notebook."""
    view = cell(page, id_)
    view.get_by_role("button", name="Wake this").click()
    expect(view.locator("canvas")).to_be_in_viewport()
    expect(page.locator(".jp-Dialog")).to_have_count(0)
    return view


def saved_cell(path, id_):
    return next(each for each in notebooks.read(path)["cells"] if each["id"] == id_)


def lower_alpha(view):
    """Drag the first slider a little to the left, and see the caption follow."""
    caption = view.get_by_role("status")
    before = caption.inner_text()
    view.locator(".noUi-handle").first.hover()
    track = view.locator(".noUi-base").first.bounding_box()
    handle = view.locator(".noUi-handle").first.bounding_box()
    view.page.mouse.down()
    view.page.mouse.move(handle["x"] - 0.08 * track["width"], track["y"], steps=5)
    view.page.mouse.up()
    expect(caption).not_to_have_text(before)
