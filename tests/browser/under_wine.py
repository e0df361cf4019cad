"""A learner's and a teacher's day on Windows' Python. `python -m tools.wine` runs this file.

The tests run in order, in one copy of the course. The browser is Linux's.
"""

import contextlib
import csv
import os
import secrets
import time
import urllib.request

import pytest
from folders import edit, sources
from handing_in import DESCENT, LESSONS, submit
from playwright.sync_api import expect
from running import RELEASED
from using import (
    ANSWER,
    FOLLOWS,
    LESSON,
    NOTEBOOK,
    PICTURE,
    READY,
    SOLUTION,
    STUB,
    cell,
    lower_alpha,
    rewrite_and_run,
    save,
    wake,
)

from tools import front_ends, lab, wine

FOLDER = wine.COURSE / "ml-lessons"
ENDLESS = ANSWER.replace(SOLUTION, "def my_gradient(x, y, w, b):\n    while True:\n        b += 1")
NOTE = "# Łukasz said: θ ≈ 2 😀"  # cp1252 has none of these
CTRL_C = b"\x03"


def run_py(*arguments):
    result = wine.python("run.py", *arguments)
    assert result.returncode == 0
    return result.stdout


def is_serving(address):
    with contextlib.suppress(OSError), urllib.request.urlopen(f"{address}/api"):
        return True
    return False


@contextlib.contextmanager
def jupyterlab():
    """`python run.py` in a console, and a page on lesson 2. Ctrl-C must then stop it."""
    port, token = front_ends.free_ports(1), secrets.token_hex(16)
    address = f"http://127.0.0.1:{port}"
    command = f"run.py --no-browser --expose-app-in-browser --ip=127.0.0.1 --port={port}"
    with wine.console(command, JUPYTER_TOKEN=token) as (process, keyboard):
        deadline = time.monotonic() + 300
        while not is_serving(address):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(1)
        with lab.chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            page.set_default_timeout(120_000)
            page.goto(f"{address}/lab/tree/{LESSON}?token={token}&reset")
            page.wait_for_function(f"{READY} && {NOTEBOOK}.context.path === '{LESSON}'")
            yield page
        os.write(keyboard, CTRL_C)
        deadline = time.monotonic() + 60
        while is_serving(address):
            assert time.monotonic() < deadline
            time.sleep(1)


def test_run_py_installs_the_locked_versions_with_uv():
    said = run_py("doctor")
    assert "Nothing is wrong" in said
    assert "with pip" not in said and "other versions" not in said


def test_an_editors_kernel_finds_the_course_without_run_py():
    code = "import locale, mllib; print(locale.getencoding())"
    result = wine.python("-I", "-c", code, program=".venv/Scripts/python.exe")
    assert (result.returncode, result.stdout.strip()) == (0, "cp1252")


def test_update_keeps_an_answer():
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / LESSON).write_bytes((RELEASED / "0.2.0" / LESSON).with_suffix(".json").read_bytes())
    edit(FOLDER / LESSON, {STUB: f"{NOTE}\n{ENDLESS}"})
    assert f"Updated {LESSON}" in run_py("update", "--no-pull")
    assert sources(FOLDER / LESSON)[STUB] == f"{NOTE}\n{ENDLESS}"


def test_jupyterlab_in_a_browser():
    with jupyterlab() as page:
        lab.run_all(page)
        expect(cell(page, STUB)).to_contain_text("a loop that never ends")
        rewrite_and_run(page, STUB, f"{NOTE}\n{ANSWER}")
        expect(cell(page, PICTURE).get_by_role("status")).to_contain_text(FOLLOWS)
        lower_alpha(cell(page, PICTURE))

        # A loop outside any exercise is the learner's to interrupt.
        rewrite_and_run(page, STUB, "print(6 * 7, flush=True)\nwhile True:\n    pass")
        expect(cell(page, STUB).locator(".jp-OutputArea")).to_contain_text("42")
        page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
        expect(cell(page, STUB)).to_contain_text("KeyboardInterrupt")

        rewrite_and_run(page, STUB, f"{NOTE}\n{ANSWER}")
        expect(cell(page, STUB)).to_contain_text("Right.")
        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        lower_alpha(wake(page, PICTURE))
        page.screenshot(path=wine.PREFIX / "jupyterlab.png")
        save(page)
        assert "is open in JupyterLab" in wine.python("run.py", "reset", "2").stdout
    assert "1 of 3" in (FOLDER / "contents.ipynb").read_text(encoding="utf-8")
    assert "02_gradient_descent,line_gradient,passed" in run_py("progress", "--csv")


def test_reset_keeps_a_backup():
    run_py("reset", "my_gradient")
    assert NOTE not in sources(FOLDER / LESSON)[STUB]
    assert f"{NOTE}\n{ANSWER}" in [sources(path)[STUB] for path in FOLDER.glob("backups/02*")]
    assert not list(FOLDER.rglob(".writing-*"))


def test_export():
    run_py("export", "Zoë's handouts", "--stills")
    handouts = wine.COURSE / "Zoë's handouts"
    assert len(list(handouts.rglob("[0-9]*.ipynb"))) == 17
    [page] = handouts.rglob("02_*.html")
    assert "▶" in page.read_text(encoding="utf-8")


@pytest.fixture
def submissions():
    folder = wine.COURSE / "submissions"
    printing = SOLUTION.replace(":\n", ':\n    print("θ")\n', 1)
    submit(folder / "Łukasz", DESCENT, {"line_gradient": printing})
    submit(folder / "Zoë", DESCENT, {"line_gradient": ENDLESS.rpartition("\n")[0]})


def test_marking_in_a_console(submissions):
    command = "run.py progress --run --limit 120 --sheet marks.csv submissions/*"
    with wine.console(command) as (process, _):
        assert process.wait(600) == 0
    with (wine.COURSE / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row[0]: " ".join(row) for row in csv.reader(file)}
    assert "passed" in rows["Łukasz"]
    assert "a loop that never ends" in rows["Zoë"]


def test_a_piped_table_of_marks_is_whole_and_in_utf8(submissions):
    command = "run.py progress --run --limit 120 --csv submissions/* > piped.csv"
    with wine.console(command) as (process, _):
        assert process.wait(600) == 0
    table = (wine.COURSE / "piped.csv").read_text(encoding="utf-8-sig").splitlines()
    assert "Łukasz,02_gradient_descent,line_gradient,passed" in table
    assert len(table) == 1 + 2 * sum(len(lesson.exercises) for lesson in LESSONS.values())


def test_every_lesson_prints_what_it_does_on_linux():
    run_py("test", "-q", "notebooks")
