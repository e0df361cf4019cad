"""Lesson 2 beyond JupyterLab in Chromium: Notebook 7, Firefox, Voilà and JupyterHub.

Each test leaves a screenshot in its temporary folder.
"""

import errno
import json
import os
import re
import runpy
import subprocess
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import pytest
from playwright.sync_api import expect
from traitlets.config import Config
from using import (
    ANSWER,
    CELL,
    FOLLOWS,
    LESSON,
    NOTEBOOK,
    PICTURE,
    READY,
    cell,
    lower_alpha,
    rewrite_and_run,
    save,
    wake,
)

from mllib_cli import course, notebooks
from tools import firefox, front_ends, lab

PUBLISHED = course.lessons()[Path(LESSON).stem]
STUB = PUBLISHED.exercises["line_gradient"]
# How many of a canvas's pixels are orange: the model's colour, which moves with every slider.
ORANGE = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, i) => i % 4 === 0 && red - data[i + 2] > 100).length;
}"""


def needs(program, is_there):
    return pytest.mark.skipif(not is_there, reason=f"needs {program}")


needs_chromium = needs("chromium or google-chrome on PATH", lab.CHROMIUM)


@pytest.fixture
def browser():
    with lab.chromium() as browser:
        yield browser


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons" / LESSON).write_bytes(PUBLISHED.content)
    return tmp_path / "lessons"


def drag_and_see_the_picture_follow(view):
    canvas = view.locator("canvas")
    canvas.hover()
    view.page.wait_for_function(f"canvas => ({ORANGE})(canvas)", arg=canvas.element_handle())
    before = canvas.evaluate(ORANGE)
    lower_alpha(view)
    assert 0 < canvas.evaluate(ORANGE) != before


def do_the_exercise_and_save(page, path):
    lab.run_all(page)
    expect(cell(page, PICTURE).get_by_role("status")).to_contain_text("Not yet")
    rewrite_and_run(page, STUB["id"], ANSWER)
    expect(cell(page, PICTURE).get_by_role("status")).to_contain_text(FOLLOWS)
    drag_and_see_the_picture_follow(cell(page, PICTURE))
    save(page)
    saved = path.read_text(encoding="utf-8")
    assert notebooks.WIDGET_VIEW not in saved
    assert FOLLOWS in saved


def come_back_and_wake(page):
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    page.reload()
    page.wait_for_function(f"{READY} && {NOTEBOOK}.context.path === '{LESSON}'")
    expect(cell(page, PICTURE).locator("img")).to_be_visible()
    expect(page.get_by_text(re.compile("model not found|Loading widget"))).to_have_count(0)
    wake(page, PICTURE)
    expect(cell(page, PICTURE).get_by_role("status")).to_contain_text(FOLLOWS)
    drag_and_see_the_picture_follow(cell(page, PICTURE))


@needs_chromium
@needs("notebook", find_spec("notebook"))
def test_notebook_7(browser, folder, tmp_path):
    with lab.serving(["notebook", str(folder)], tmp_path) as (address, token):
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(90_000)
        page.goto(f"{address}/notebooks/{LESSON}?token={token}")
        page.wait_for_function(READY)
        assert page.evaluate("jupyterapp.name") == "Jupyter Notebook"
        do_the_exercise_and_save(page, folder / LESSON)
        come_back_and_wake(page)
        page.screenshot(path=tmp_path / "notebook.png")


@needs("firefox-esr or firefox on PATH", firefox.FIREFOX)
def test_firefox(folder, tmp_path):
    def show(id_):
        """An expression for that cell's element, once it is in view."""
        found = f"(id => {CELL})('{id_}')"
        tab.evaluate(f"{NOTEBOOK}.content.scrollToCell({found}, 'center')")
        return f"{found}.node"

    with (
        lab.serving(["jupyterlab", str(folder)], tmp_path) as (address, token),
        firefox.firefox(tmp_path / "firefox") as tab,
    ):
        tab.goto(f"{address}/lab/tree/{LESSON}?token={token}")
        tab.wait_for(READY)
        assert "Firefox" in tab.evaluate("navigator.userAgent")
        tab.evaluate(f"({lab.RUN_ALL})()")
        view = show(PICTURE)
        status, canvas, handle, track = (
            f"{view}.querySelector('{part}')"
            for part in ("[role=status]", "canvas", ".noUi-handle", ".noUi-base")
        )
        caption = f"{status}?.textContent"
        tab.wait_for(f"{caption}?.includes('Not yet')")

        tab.drag(tab.point(f"{show(STUB['id'])}.querySelector('.cm-content')"))
        tab.press(firefox.CONTROL, "a")
        tab.evaluate(f"document.execCommand('insertText', false, {json.dumps(ANSWER)})")
        tab.press(firefox.CONTROL, firefox.ENTER)
        show(PICTURE)
        tab.wait_for(f"{caption}?.includes('{FOLLOWS}') && ({ORANGE})({canvas})")

        said, painted = tab.evaluate(caption), tab.evaluate(f"({ORANGE})({canvas})")
        tab.drag(tab.point(handle), tab.point(track, 0.4))
        tab.wait_for(f"{caption} !== {json.dumps(said)}")
        assert 0 < tab.evaluate(f"({ORANGE})({canvas})") != painted
        tab.screenshot(tmp_path / "firefox.png")


@needs_chromium
@needs("voila", find_spec("voila"))
def test_voila(browser, folder, tmp_path):
    # Nobody can type code in Voilà, so the teacher has done the exercise, and added `watch`.
    talk = notebooks.read(folder / LESSON)
    talk["cells"][talk["cells"].index(STUB)]["source"] = ANSWER
    watching = "from mllib import watch\nwatch(x, y, gradient=my_gradient)"
    talk["cells"].append(STUB | {"id": "watch", "metadata": {}, "source": watching})
    (folder / LESSON).write_bytes(notebooks.encode(talk))

    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(90_000)
    page.route("https://**", lambda route: route.abort())  # a lecture room with no network
    with front_ends.voila(folder / LESSON) as (process, link):
        address, token = link.split("?token=")
        assert len(token) >= 32
        assert "/login" in page.request.get(address, max_redirects=0).headers["location"]

        page.goto(link)
        drag_and_see_the_picture_follow(page.locator("[id='cell-id=watch']"))
        page.screenshot(path=tmp_path / "watch.png")
        view = page.locator(".mllib-explorer", has_text=FOLLOWS).first
        drag_and_see_the_picture_follow(view)
        page.screenshot(path=tmp_path / "voila.png")
        assert front_ends.listening(process) == {"127.0.0.1"}

        assert not re.search(r"def \w+\(|import ", page.locator("body").inner_text())
        expect(page.locator("mjx-container").first).to_be_visible()
        question = page.locator("details", has=page.get_by_text(re.compile(r"^A\. "))).first
        question.locator("summary").click()
        expect(question.locator("p").first).to_be_visible()
    # Voilà has no command that runs the cells, so a button to wake them would do nothing.
    expect(view.get_by_role("alert")).to_contain_text("reload the page")
    expect(page.get_by_role("button", name="Wake this")).to_have_count(0)


@needs_chromium
@needs("jupyterhub", find_spec("jupyterhub"))
@needs("configurable-http-proxy on PATH", front_ends.PROXY)
def test_jupyterhub(browser, tmp_path):
    with front_ends.jupyterhub(tmp_path, {"ada", "bob"}) as hub:
        ada, bob = (hub.log_in(browser, learner) for learner in ("ada", "bob"))
        hers, his = (hub.homes / learner / "ml-lessons" for learner in ("ada", "bob"))
        ada.get_by_role("link", name=PUBLISHED.title).first.click()
        ada.wait_for_function(f"{READY} && {NOTEBOOK}.context.path === '{LESSON}'")
        assert ada.url.startswith(f"{hub.address}user/ada/lab")
        assert hub.address.endswith("/course/")
        do_the_exercise_and_save(ada, hers / LESSON)
        come_back_and_wake(ada)
        ada.screenshot(path=tmp_path / "hub.png")
        assert not ada.get_by_text("Jupyter news").count()
        assert front_ends.listening(hub.process) == {"127.0.0.1"}

        expect(bob.locator(".jp-RenderedMarkdown")).to_contain_text("Next: 0.")
        assert ", exercise 2]" in (hers / "contents.ipynb").read_text(encoding="utf-8")
        assert course.holds_work(hers / LESSON)
        assert not course.holds_work(his / LESSON)
        assert bob.goto(f"{hub.address}user/ada/files/{LESSON}").status == 403

        # In a terminal of hers, the command is found, and knows that the lesson is open.
        reset = ["mllib", "reset", "line_gradient"]
        terminal = {"cwd": hers, "env": hub.server("ada").environ(), "text": True}
        assert "is open in" in subprocess.run(reset, capture_output=True, **terminal).stderr


@needs("jupyterhub", find_spec("jupyterhub"))
def test_the_hub_as_given_lets_in_only_its_group_and_runs_each_server_as_its_learner():
    from jupyterhub.app import JupyterHub
    from jupyterhub.auth import PAMAuthenticator
    from jupyterhub.spawner import LocalProcessSpawner

    config = Config()
    runpy.run_path(str(front_ends.DOCS / "jupyterhub_config.py"), {"get_config": lambda: config})
    hub = JupyterHub(config=config)
    assert (hub.authenticator_class, hub.spawner_class) == (PAMAuthenticator, LocalProcessSpawner)
    authenticator = PAMAuthenticator(config=config)
    assert authenticator.allowed_groups == {"learners"}
    assert not authenticator.check_allowed("root", {})


@needs("jupyterhub", find_spec("jupyterhub"))
def test_a_learner_whose_disk_is_full_still_gets_a_server(tmp_path, caplog):
    from mllib_cli.server import hub

    with (
        mock.patch.dict(os.environ, JUPYTERHUB_ROOT_DIR=str(tmp_path)),
        mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")),
        mock.patch.object(hub.launcher, "serve") as serve,
    ):
        hub.main([])
    assert serve.called
    assert "No space left" in caplog.text
