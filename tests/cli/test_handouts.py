"""No exported file holds an answer, and the handouts still run."""

import ast
import html
import json
import re
import types
from unittest import mock

import nbformat
import numpy as np
import pytest
from handing_in import save, statuses
from running import NUMBERS, RELEASED, python_blocks, read, run_as_cell, tagged

from mllib import exercises
from mllib_cli import course, handouts, notebooks
from mllib_cli.__main__ import main
from mllib_course.exercises.hidden import run_hidden

LESSONS = course.lessons()
DESCENT = LESSONS["02_gradient_descent"]
# Two exercises ask for another way to write what a lesson shows: with no loop, and with no `@`.
PASSES_BUT_IS_NO_ANSWER = {("share_within", "share_within"), ("project", "matrix_product")}
OPERATIONS = ast.BinOp | ast.Call | ast.Compare
# Words that send the reader to a folded cell or answer, which a handout does not have.
INVITATION = re.compile(
    r"(?i)folded (cell|away|here)|is folded|unfold (`|<code)|open (the answer|it)|click your answer"
)
each_lesson = pytest.mark.parametrize("number", NUMBERS)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert main(["export", "--stills", str(folder)]) == 0
    return folder


def texts_in(folder):
    """Everything that can be read in each file: sources, stored outputs, metadata and pages."""

    def strings(value):
        if isinstance(value, dict):
            return [text for key in value if key != "image/png" for text in strings(value[key])]
        if isinstance(value, list):
            return [text for each in value for text in strings(each)]
        return [str(value)]

    texts = {}
    for path in folder.glob("*/*.*"):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".ipynb":
            text = "\n".join(strings(nbformat.reads(text, as_version=4)))
        texts[path.name] = html.unescape(re.sub(r"</?[a-z][^<>]*>", "", text))
    return texts


def calculations(code):
    """A pattern for each value that a solution works out. In a long one, any variable will do."""
    texts = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.If):
            value = node.test if isinstance(node, ast.If) else node.value
            if any(isinstance(part, OPERATIONS) for part in ast.walk(value)):
                texts.append(ast.get_source_segment(code, value).replace(" ", ""))
    if len("".join(texts)) <= 35:  # with any variable, `1 / sharpest` would match every fraction
        return [re.escape(text) for text in texts]
    variable = r"(?<![.\w])(?!np\b)[A-Za-z_]\w*(?![\w(=])"
    return [r"\w+".join(map(re.escape, re.split(variable, text))) for text in texts]


def solutions():
    """(exercise, code) for each printed solution, and for each folded cell."""
    for number in NUMBERS:
        notebook = read(number)[1]
        for stub, solution in zip(
            *(tagged(notebook, t) for t in ("exercise", "solution")), strict=True
        ):
            for code in python_blocks(solution.source):
                if code.startswith("def "):
                    yield notebooks.checked_in(stub)[0], code
        for cell in tagged(notebook, "reference"):
            yield cell.id, cell.source


def answers_in(texts):
    """(exercise, file) wherever a few lines together hold every calculation of a solution."""
    found = set()
    packed = {name: text.replace(" ", "") for name, text in texts.items()}
    for exercise, code in solutions():
        patterns = calculations(code)
        longest = re.compile(max(patterns, key=len).removeprefix(r"\w+"))
        for name, text in packed.items():
            for match in longest.finditer(text):
                nearby = text[max(match.start() - 400, 0) : match.end() + 400]
                if all(re.search(pattern, nearby) for pattern in patterns):
                    found.add((exercise, name))
    return found


@pytest.mark.slow
def test_no_exported_file_holds_the_text_of_a_solution(exported):
    assert sorted(answers_in(texts_in(exported))) == []


@pytest.mark.slow
def test_that_search_finds_every_solution_where_the_answers_were_asked_for(tmp_path):
    main(["export", "--stills", str(tmp_path), "--answers"])
    found = answers_in(texts_in(tmp_path))
    assert {exercise for exercise, _ in found} == {exercise for exercise, _ in solutions()}
    assert {exercise for exercise, _ in found} >= {e for x in LESSONS.values() for e in x.exercises}
    assert {name.rpartition(".")[2] for _, name in found} == {"html"}


def functions_in(notebook):
    """The source of each function that the notebook shows, by name. Stubs are left out."""
    return {
        node.name: ast.get_source_segment(cell.source, node)
        for cell in notebook.cells
        if cell.cell_type == "code" and cell not in tagged(notebook, "exercise")
        for node in ast.parse(cell.source).body
        if isinstance(node, ast.FunctionDef)
    }


def gives_the_answers(function, exercise):
    def numbers(formula, case):
        answer = formula(*(each.copy() if hasattr(each, "copy") else each for each in case))
        parts = answer if isinstance(answer, tuple) else [answer]
        return np.concatenate([np.ravel(np.array(part, dtype=float)) for part in parts])

    for case in exercise.cases:
        try:
            with np.errstate(all="ignore"):
                theirs = numbers(function, case)
        except Exception:
            return False
        ours = numbers(exercise.solution, case)
        if theirs.shape != ours.shape or not np.allclose(theirs, ours):
            return False
    return True


def pasted_functions_that_pass(shown):
    """Paste each function of `shown` into each exercise, with its own helpers or the lesson's."""

    def defined(notebook):
        return run_as_cell("\n".join(functions_in(notebook).values()), {"np": np})

    helpers = {number: defined(read(number)[1]) for number in NUMBERS}
    lesson_of = {name: lesson[:2] for lesson in LESSONS for name in LESSONS[lesson].exercises}
    found = set()
    for number, notebook in shown.items():
        functions = defined(notebook)
        for name in functions_in(notebook):
            code = functions[name].__code__
            for exercise, home in lesson_of.items():
                for names in (helpers[number], helpers[home]):
                    pasted = types.FunctionType(code, names, name, functions[name].__defaults__)
                    if gives_the_answers(pasted, exercises.catalogue()[exercise]):
                        found.add((name, exercise))
    return found


def test_no_function_in_a_handout_gives_an_exercises_answers(exported):
    shown = {number: read(number, exported / "notebooks")[1] for number in NUMBERS}
    assert pasted_functions_that_pass(shown) == PASSES_BUT_IS_NO_ANSWER
    full = {number: read(number)[1] for number in ("02", "09")}
    assert pasted_functions_that_pass(full) >= {("cost", "line_cost"), ("sigmoid", "sigmoid")}


@each_lesson
def test_a_handout_keeps_its_questions_and_exercises_and_has_no_answer_to_open(exported, number):
    path, full = read(number)
    student = read(number, exported / "notebooks")[1]
    nbformat.validate(student)
    text = "\n".join(cell.source for cell in student.cells)
    page = (exported / "html" / f"{path.stem}.html").read_text(encoding="utf-8")
    for question in tagged(full, "question"):
        assert all(choice in text for choice in re.findall("<summary>(.*?)</", question.source))
    assert tagged(student, "exercise") == tagged(full, "exercise")
    assert len(tagged(student, "hints")) == len(tagged(full, "hints"))
    assert all("Hint 1" in cell.source for cell in tagged(student, "hints"))
    assert text.count("<details>") == text.count("</details>")
    for shown in (text, page):
        assert not re.search(r"(\*\*|<strong>)(Right|Not quite)\.", shown)
        for summary in re.findall("<summary>(.*?)</summary>", shown):
            assert re.fullmatch(r"Hint \d|.*\(optional\)|With the cars", summary)
        assert not INVITATION.search(shown)
    for cell in tagged(full, "reference"):
        assert not set(cell.source.splitlines()) - {""} <= set(text.splitlines())
        (hidden,) = (each for each in student.cells if each.id == cell.id)
        assert "def " not in hidden.source


def test_the_full_lessons_do_invite_the_reader_to_open_things():
    assert len(INVITATION.findall("".join(map(notebooks.source, DESCENT.notebook["cells"])))) >= 4


def test_every_listed_change_still_applies():
    cells = [cell for lesson in LESSONS.values() for cell in lesson.notebook["cells"]]
    glossary = course.GLOSSARY.read_text(encoding="utf-8")
    text = "\n".join([*map(notebooks.source, cells), glossary])
    assert [each["old"] for each in handouts.CHANGES["rewordings"] if each["old"] not in text] == []
    assert handouts.CHANGES["hidden_cells"].keys() <= {cell["id"] for cell in cells}
    assert set(handouts.CHANGES["last_hint_left_out"]) <= exercises.catalogue().keys()


def test_the_glossary_and_a_last_hint_give_nothing_away(exported):
    texts = texts_in(exported)
    for name in ("glossary.md", "glossary.html"):
        assert "the best b is" not in texts[name]
        assert "Σⱼ wⱼ μⱼ" not in texts[name]
    for name in ("00_start_here.ipynb", "00_start_here.html"):
        assert "it needs one" in texts[name]
        assert "sum(y)" not in texts[name]


@pytest.mark.slow
@each_lesson
def test_a_handout_runs_and_prints_what_the_lesson_prints(exported, number, capsys):
    names = {}
    with mock.patch("matplotlib.pyplot.show"):
        for cell in read(number, exported / "notebooks")[1].cells:
            if cell.cell_type == "code":
                run_as_cell(cell.source, names)
                printed = capsys.readouterr().out
                if "nbval-ignore-output" not in cell.metadata.get("tags", []):
                    assert "".join(output.get("text", "") for output in cell.outputs) in printed


def test_a_hidden_cell_uses_the_notebooks_own_functions_and_a_missing_one_is_explained():
    names = {"predict": lambda x, w, b: 0 * x, "x_three": np.ones(3), "y_three": np.ones(3)}
    run_hidden("01_cost_surfaces", "685e497f", names)
    assert names["cost"](np.ones(2), np.array([2, 4]), 7, 7) == (4 + 16) / 4
    with pytest.raises(LookupError, match="your teacher"):
        run_hidden("01_cost_surfaces", "absent", names)


@pytest.fixture
def one_lesson(monkeypatch):
    """Typesetting all the lessons takes a second or two each time."""
    monkeypatch.setattr(course, "lessons", lambda: {"02_gradient_descent": DESCENT})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize(("first", "second"), [(["--answers"], []), ([], ["--answers"])])
def test_an_export_over_one_of_the_other_kind_is_refused(tmp_path, one_lesson, first, second):
    main(["export", "--stills", str(tmp_path), *first])
    before = contents(tmp_path)
    with pytest.raises(SystemExit, match="Nothing was exported.*new folder"):
        main(["export", "--stills", str(tmp_path), *second])
    assert contents(tmp_path) == before


def test_an_export_can_be_repeated_and_never_overwrites(tmp_path, one_lesson):
    mine = tmp_path / "notebooks" / read("02")[0].name
    main(["export", "--stills", str(tmp_path)])
    mine.unlink()
    assert main(["export", "--stills", str(tmp_path)]) == 0
    assert mine.exists()
    mine.write_text("my work")
    with pytest.raises(SystemExit, match=mine.name):
        main(["export", "--stills", str(tmp_path)])
    assert mine.read_text() == "my work"


def earlier_handout(notebook):
    """As both earlier releases made them: with the folded cells, and every hint."""
    cells = [cell for cell in notebook["cells"] if "solution" not in notebooks.tags(cell)]
    for cell in cells:
        if "question" in notebooks.tags(cell):
            choice = r"(?s)<details>\s*<summary>(.*?)</summary>.*?</details>"
            cell["source"] = re.sub(choice, r"- \1", notebooks.source(cell))
    notebook["cells"] = cells
    if stamp := notebook["metadata"].get("mllib"):
        notebooks.stamp(notebook, stamp["lesson"])
        notebook["metadata"]["mllib"]["handout"] = True
    return notebook


each_release = pytest.mark.parametrize(
    "release", [RELEASED, RELEASED / "0.2.0"], ids=["0.1", "0.2"]
)


@pytest.mark.slow
@each_release
def test_an_earlier_handout_is_marked(tmp_path, release):
    notebook = json.loads((release / f"{DESCENT.name}.json").read_bytes())
    solutions = [cell for cell in notebook["cells"] if "solution" in notebooks.tags(cell)]
    handout = earlier_handout(notebook)
    stub = next(cell for cell in handout["cells"] if "exercise" in notebooks.tags(cell))
    stub["source"] = python_blocks(notebooks.source(solutions[0]))[0] + stub["source"][-1]
    found = statuses(save(tmp_path / "ada.ipynb", handout), "--run", "--limit", 600)
    assert [found["ada", name] for name in DESCENT.exercises] == ["passed", *["not started"] * 2]


@each_release
def test_an_earlier_handout_becomes_todays_and_keeps_its_work(tmp_path, exported, release):
    for path in release.glob("*.json"):
        notebook = earlier_handout(json.loads(path.read_bytes()))
        for cell in notebook["cells"]:
            if cell["id"] == "2bf32482":
                cell["source"] = "my answer"
        save(tmp_path / f"{path.stem}.ipynb", notebook)
    assert len(list(tmp_path.iterdir())) >= 14
    (tmp_path / "glossary.md").write_bytes(course.GLOSSARY.read_bytes() + b"My note.\n")
    assert main(["update", str(tmp_path)]) == 0
    todays = (exported / "notebooks/glossary.md").read_bytes()
    assert (tmp_path / "glossary.md").read_bytes() == todays + b"My note.\n"
    for number in NUMBERS:
        wanted = {cell.id: cell.source for cell in read(number, exported / "notebooks")[1].cells}
        if number == "02":
            wanted["2bf32482"] = "my answer"
        assert {cell.id: cell.source for cell in read(number, tmp_path)[1].cells} == wanted


@pytest.mark.parametrize("command", ["update", "copy"])
def test_a_glossary_that_is_put_back_among_handouts_has_no_answers(tmp_path, exported, command):
    handout = exported / "notebooks" / DESCENT.file_name
    (tmp_path / handout.name).write_bytes(handout.read_bytes())
    main([command, str(tmp_path)])
    todays = (exported / "notebooks/glossary.md").read_bytes()
    assert (tmp_path / "glossary.md").read_bytes() == todays


def test_a_handout_whose_stamp_an_editor_dropped_stays_a_handout(tmp_path, no_servers):
    lesson = LESSONS["09_logistic_regression"]
    handout = handouts.without_answers(lesson.notebook)
    save(tmp_path / lesson.file_name, handout | {"metadata": {}})
    assert main(["update", str(tmp_path)]) == main(["reset", "9", str(tmp_path)]) == 0
    assert solutions_in(tmp_path) == []


def test_after_a_conflict_our_version_of_a_handout_is_a_handout(tmp_path, no_servers, capsys):
    older = handouts.without_answers(DESCENT.notebook)
    older["cells"][0]["source"] = "Our earlier words"
    older = course.Origin(
        DESCENT.name, {c["id"]: notebooks.fingerprint(c) for c in older["cells"]}, is_handout=True
    ).stamped_on(older)
    older["cells"][0]["source"] = "My words"
    save(tmp_path / DESCENT.file_name, older)
    assert main(["update", str(tmp_path)]) == 0
    ours = notebooks.read(tmp_path / re.search(r"ours, open (.*)", capsys.readouterr().out)[1])
    assert notebooks.source(ours["cells"][0]).startswith(f"# {DESCENT.title}")
    assert solutions_in(tmp_path) == []


def solutions_in(folder):
    cells = (cell for path in folder.rglob("*.ipynb") for cell in notebooks.read(path)["cells"])
    return [cell["id"] for cell in cells if "solution" in notebooks.tags(cell)]
