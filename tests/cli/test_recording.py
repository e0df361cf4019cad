"""`mllib export` runs the lessons to record their pictures."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mllib_cli import course, notebooks
from mllib_cli.__main__ import main

pytestmark = pytest.mark.slow

PICTURE = """
from mllib import live

live.Explorer(
    lambda figure: figure.add_subplot(),
    lambda axes, k: f"{k} gives {my_double(k)}.",
    k=live.slider("k", 21, 0, 1000),
)
"""


def only_lesson(monkeypatch, picture=PICTURE):
    still = new_output("display_data", {"text/plain": "A still"}, metadata={"mllib": "live"})
    solution = "```python\ndef my_double(k):\n    return 2 * k\n```"
    notebook = new_notebook(
        cells=[
            new_markdown_cell("# 1. Doubling"),
            new_code_cell("def my_double(k): ...", metadata={"tags": ["exercise"]}),
            new_code_cell(picture, id="picture", outputs=[still]),
            new_markdown_cell("Try k = 333."),
            new_markdown_cell(solution, metadata={"tags": ["solution"]}),
        ]
    )
    notebooks.stamp(notebook, "01_doubling")
    lesson = course.Lesson("01_doubling", nbformat.writes(notebook).encode())
    monkeypatch.setattr(course, "lessons", lambda: {lesson.name: lesson})
    monkeypatch.setattr(course, "paths", list)


def figure_in(folder):
    page = (folder / "html/01_doubling.html").read_text(encoding="utf-8")
    return BeautifulSoup(page, "html.parser").find(id="cell-id=picture").figure


def test_a_handouts_picture_runs_the_stub_and_is_the_same_each_time(tmp_path, monkeypatch):
    only_lesson(monkeypatch)
    assert main(["export", str(tmp_path)]) == main(["export", str(tmp_path)]) == 0
    figure = figure_in(tmp_path)
    assert figure.figcaption.text == "21 gives None."
    assert "solution" not in figure.text
    assert (tmp_path / "html" / figure["data-frames-file"]).is_file()
    assert int(figure.input["max"]) + 1 == len({*range(0, 1001, 10), 21, 333})


def test_with_the_answers_a_picture_runs_the_solution_and_says_so(tmp_path, monkeypatch):
    only_lesson(monkeypatch)
    main(["export", str(tmp_path), "--answers"])
    assert figure_in(tmp_path).figcaption.text == "21 gives 42."
    assert "runs the exercise's solution" in figure_in(tmp_path).text


@pytest.mark.parametrize(
    ("picture", "problem"),
    [
        ("import absent", "No module named 'absent'"),
        (PICTURE.replace("my_double(k)", "k / 0"), "ZeroDivisionError"),
        ("import os; os._exit(1)", "Its kernel died"),
    ],
    ids=["cell", "picture", "kernel"],
)
def test_a_lesson_that_fails_is_named_and_nothing_is_written(
    tmp_path, monkeypatch, picture, problem
):
    only_lesson(monkeypatch, picture)
    with pytest.raises(SystemExit, match=f"(?s)01_doubling.ipynb failed.*{problem}.*--stills"):
        main(["export", str(tmp_path)])
    assert not list(tmp_path.iterdir())
