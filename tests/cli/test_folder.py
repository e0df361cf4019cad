"""A learner's own folder: starting, updating and resetting it, without losing a character."""

import copy
import errno
import itertools
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from folders import (
    ANSWER,
    CHANGED_PROSE,
    LESSON,
    OTHER_STUB,
    PROSE,
    STUB,
    code,
    edit,
    left_off_in,
    markdown,
    snapshot,
    sources,
)
from hypothesis import given
from hypothesis import strategies as st
from running import RELEASED, Lesson

from mllib_cli import contents, course, merge, notebooks
from mllib_cli.__main__ import main
from mllib_cli.notebooks import source

pytestmark = pytest.mark.usefixtures("no_servers")


@pytest.fixture
def folder(tmp_path):
    """As the first release laid it out, and with an answer in lesson 2."""
    folder = tmp_path / "my lessons"
    folder.mkdir()
    for path in RELEASED.glob("*.json"):
        shutil.copy(path, folder / f"{path.stem}.ipynb")
    edit(folder / LESSON, {STUB: ANSWER})
    return folder


def test_every_published_lesson_is_stamped():
    assert [path.name for path in course.paths() if course.holds_work(path)] == []
    assert all(lesson.minutes for lesson in course.lessons().values())


def test_the_originals_are_those_of_the_published_lessons_and_glossary():
    wanted = {f"{p.stem}.json": course.original_of(notebooks.read(p)) for p in course.paths()}
    wanted["glossary.md"] = (course.NOTEBOOKS / "glossary.md").read_bytes()
    kept = {path.name: path.read_bytes() for path in course.ORIGINALS.glob("*.*")}
    stale = [name for name in wanted | kept if wanted.get(name) != kept.get(name)]
    assert not stale, "Run: python tools/keep_originals.py"


def test_an_untouched_first_release_becomes_the_current_one(folder):
    assert main(["update", str(folder)]) == 0
    for path in course.paths():
        wanted = sources(path) | ({STUB: ANSWER} if path.name == LESSON else {})
        assert list(sources(folder / path.name).items()) == list(wanted.items())
        nbformat.validate(nbformat.read(folder / path.name, as_version=4))


def test_update_keeps_all_that_the_learner_did_and_a_second_changes_no_byte(folder, capsys):
    def add_and_delete(cells):
        ids = [cell["id"] for cell in cells]
        cells.insert(ids.index(STUB) + 1, markdown("mine", "My note"))
        del cells[ids.index("91d602c4")]

    edit(folder / LESSON, {PROSE: "My words", CHANGED_PROSE: "Also mine"}, add_and_delete)
    before = (folder / LESSON).read_bytes()
    assert main(["update", str(folder)]) == 0
    said, now = capsys.readouterr().out, sources(folder / LESSON)
    assert [now[id_] for id_ in (STUB, PROSE, CHANGED_PROSE)] == [ANSWER, "My words", "Also mine"]
    assert list(now)[list(now).index(STUB) + 1] == "mine"
    assert "91d602c4" not in now
    assert "explore.surface(x, y, descend)" in now.values()
    assert f"We both changed the cell 'Also mine' ({CHANGED_PROSE}). Yours was kept." in said
    assert before in snapshot(folder / "backups").values()

    once = snapshot(folder)
    assert main(["update", str(folder)]) == 0
    assert snapshot(folder) == once
    assert capsys.readouterr().out == "Every lesson is up to date.\n"


IDS = st.lists(st.sampled_from("abcdefgh"), unique=True)


@given(IDS, IDS, st.lists(st.sampled_from("abcdefghxy"), max_size=12), st.data())
def test_any_merge_keeps_every_text_of_the_learners(old_ids, new_ids, their_ids, data):
    def version(ids, mark):
        texts = [id_ + mark * data.draw(st.booleans()) for id_ in ids]
        return {"cells": list(map(markdown, ids, texts)), "metadata": {}}

    old, ours, theirs = version(old_ids, ""), version(new_ids, " ours"), version(their_ids, " mine")
    for notebook in (old, ours):
        notebooks.stamp(notebook, "lesson")
    result, _ = merge.merged(copy.deepcopy(theirs), course.origin_of(old), ours)
    texts, ids = [source(c) for c in result["cells"]], [c["id"] for c in result["cells"]]
    own = [source(cell) for cell in theirs["cells"] if source(cell) not in old_ids]
    assert all(texts.count(text) >= own.count(text) for text in own)
    assert len(set(ids)) == len(ids)
    assert set(new_ids) - set(old_ids) <= set(ids)
    assert merge.merged(result, course.origin_of(result), ours) == (result, [])


def test_duplicated_or_missing_ids_lose_nothing(folder):
    edit(folder / LESSON, change=lambda cells: cells.append(markdown(STUB, "A twin")))
    bare = folder / "01_cost_surfaces.ipynb"
    mine = 'my_cost = 1\nexercises.check("line_cost", my_cost)'
    edit(bare, {"b82465c6": mine}, lambda cells: [cell.pop("id") for cell in cells])
    assert main(["update", str(folder)]) == 0
    assert {ANSWER, "A twin"} <= set(sources(folder / LESSON).values())
    assert sources(bare) == sources(course.NOTEBOOKS / bare.name) | {"b82465c6": mine}


def test_a_renamed_lesson_is_updated_where_it_is_and_a_spare_copy_is_left(folder):
    (folder / LESSON).rename(folder / "week one.ipynb")
    spare = shutil.copy(folder / "01_cost_surfaces.ipynb", folder / "01_cost_surfaces-Copy1.ipynb")
    before = spare.read_bytes()
    assert main(["update", str(folder)]) == 0
    assert sources(folder / "week one.ipynb") == sources(course.NOTEBOOKS / LESSON) | {STUB: ANSWER}
    assert not (folder / LESSON).exists()
    assert spare.read_bytes() == before
    assert left_off_in(folder) == "week one.ipynb"
    assert "(week%20one.ipynb)" in (folder / contents.FILE_NAME).read_text(encoding="utf-8")


@pytest.mark.parametrize("damage", [b"", b'{"cells": [', b"[]", b"\xff\xfe\x00", b'{"cells": 1}'])
def test_a_corrupt_notebook_is_left_alone_and_stops_nothing(folder, capsys, damage):
    broken = folder / "01_cost_surfaces.ipynb"
    broken.write_bytes(damage)
    assert main(["update", str(folder)]) == 1
    assert f"{broken.name} is damaged" in capsys.readouterr().err
    assert broken.read_bytes() == damage
    assert "explore.surface(x, y, descend)" in sources(folder / LESSON).values()
    assert main(["reset", "1", str(folder)]) == 0
    assert damage in snapshot(folder / "backups").values()


@pytest.mark.parametrize("writes_that_fit", [0, 1])
def test_a_full_disk_leaves_every_file_as_it_was(folder, monkeypatch, writes_that_fit):
    room = iter(range(writes_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    main(["copy", str(folder)])  # so that only rewriting is left to do
    before = snapshot(folder)
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(SystemExit, match="No space left"):
        main(["reset", "line_gradient", str(folder)])
    assert main(["update", str(folder)]) == 1
    after = snapshot(folder)
    assert before.items() <= after.items()
    assert set(after.values()) == set(before.values())  # a backup is whole, or not there


@pytest.mark.slow
@pytest.mark.parametrize("step", ["os.fsync", "os.replace"])
@pytest.mark.parametrize("survived", range(3, 7))
def test_a_kill_in_the_middle_loses_nothing_and_the_next_run_finishes(folder, step, survived):
    dies = f"""import os, sys
from mllib_cli.__main__ import main
real, lives = {step}, iter(range({survived}))
{step} = lambda *given: os._exit(9) if next(lives, None) is None else real(*given)
main(["update", sys.argv[1]])"""
    assert subprocess.run([sys.executable, "-c", dies, folder], capture_output=True).returncode == 9
    assert sources(folder / LESSON)[STUB] == ANSWER
    assert all(notebooks.read(path) for path in folder.rglob("*.ipynb"))
    assert main(["update", str(folder)]) == 0
    assert sources(folder / LESSON) == sources(course.NOTEBOOKS / LESSON) | {STUB: ANSWER}


def test_reset_restores_one_stub_or_one_lesson_and_no_other_answer(folder):
    other = folder / "01_cost_surfaces.ipynb"
    edit(folder / LESSON, {OTHER_STUB: "my other answer"})
    before, untouched = sources(folder / LESSON), other.read_bytes()
    assert main(["reset", "line_gradient", str(folder)]) == 0
    assert sources(folder / LESSON) == before | {STUB: sources(course.NOTEBOOKS / LESSON)[STUB]}
    assert main(["reset", "02", str(folder)]) == 0
    assert sources(folder / LESSON) == sources(course.NOTEBOOKS / LESSON)
    assert other.read_bytes() == untouched
    kept = [set(sources(path).values()) for path in (folder / "backups").iterdir()]
    assert sorted((ANSWER in each, "my other answer" in each) for each in kept) == [(0, 1), (1, 1)]


def test_reset_puts_back_a_deleted_stub_and_explains_an_unknown_name(folder):
    edit(
        folder / LESSON,
        change=lambda cells: cells.remove(next(c for c in cells if c["id"] == STUB)),
    )
    main(["reset", "line_gradient", str(folder)])
    ids = list(sources(folder / LESSON))
    assert ids[ids.index(STUB) + 1] == "3c137e6c"
    with pytest.raises(SystemExit, match="no lesson or exercise 'gradeint'"):
        main(["reset", "gradeint", str(folder)])


def test_reset_takes_the_name_of_a_function(folder):
    edit(folder / LESSON, {OTHER_STUB: 'def my_step(w:\n\nexercises.check("update", my_step)'})
    ours = sources(course.NOTEBOOKS / LESSON)
    assert main(["reset", "my_gradient", str(folder)]) == 0
    assert [sources(folder / LESSON)[id_] == ours[id_] for id_ in (STUB, OTHER_STUB)] == [1, 0]
    assert main(["reset", "my_step", str(folder)]) == 0
    assert sources(folder / LESSON)[OTHER_STUB] == ours[OTHER_STUB]


def test_reset_asks_which_when_two_answers_have_that_name(folder):
    other = 'def my_gradient(): ...\nexercises.check("line_cost", my_gradient)'
    edit(folder / "01_cost_surfaces.ipynb", {"b82465c6": other})
    before = snapshot(folder)
    with pytest.raises(SystemExit, match=r"line_cost \(lesson 1\) and line_gradient \(lesson 2"):
        main(["reset", "my_gradient", str(folder)])
    assert snapshot(folder) == before


def test_the_contents_list_every_lesson_and_lead_to_the_one_last_worked_on(tmp_path, capsys):
    folder = tmp_path / "ml-lessons"
    assert left_off_in(folder) is left_off_in(folder) is None
    assert "update" not in capsys.readouterr().out
    page = source(notebooks.read(folder / contents.FILE_NAME)["cells"][0])
    for lesson in course.lessons().values():
        assert (
            f"]({lesson.file_name}) | {lesson.minutes} min | 0 of {len(lesson.exercises)} |" in page
        )
    for age, name in enumerate([LESSON, "09_logistic_regression.ipynb"]):
        edit(folder / name, change=lambda cells: cells.append(markdown("mine", "note")))
        os.utime(folder / name, (0, 1e9 - age))
    assert left_off_in(folder) == LESSON


def test_start_says_when_an_update_is_waiting_and_an_update_keeps_the_place(folder, capsys):
    os.utime(folder / LESSON, (0, 1e9))
    assert left_off_in(folder) == LESSON
    assert "An update is waiting" in capsys.readouterr().out
    edit(folder / contents.FILE_NAME, change=lambda cells: cells.append(markdown("mine", "To do")))
    main(["update", str(folder)])
    assert left_off_in(folder) == LESSON
    page = sources(folder / contents.FILE_NAME)
    assert (page["mine"], "An update is waiting" in page[contents.CELL_ID]) == ("To do", False)


def test_an_update_brings_no_solution_into_a_handout(tmp_path):
    main(["export", "--stills", str(tmp_path)])
    folder = tmp_path / "notebooks"
    before = snapshot(folder)
    main(["update", str(folder)])
    assert snapshot(folder) == before
    edit(folder / LESSON, {STUB: ANSWER})
    main(["reset", "2", str(folder)])
    assert (folder / LESSON).read_bytes() == before[folder / LESSON]
    (folder / LESSON).unlink()
    main(["update", str(folder)])
    assert (folder / LESSON).read_bytes() == before[folder / LESSON]


def test_a_helper_above_an_exercise_stays_with_it_when_the_exercise_moves(folder):
    def add_helpers(cells):
        for stub in [cell for cell in cells if "exercise" in notebooks.tags(cell)]:
            cells.insert(cells.index(stub), code(f"for-{stub['id']}", "def helper(): ..."))

    for path in folder.iterdir():
        edit(path, change=add_helpers)
    main(["update", str(folder)])
    pairs = [pair for p in folder.glob("*.ipynb") for pair in itertools.pairwise(sources(p))]
    followed = [own == f"for-{stub}" for own, stub in pairs if own.startswith("for-")]
    assert followed == [True] * 38


def test_one_moved_cell_stays_moved_and_the_rest_take_our_order(folder):
    path = folder / "10_decision_boundaries.ipynb"
    *had, last = sources(path)
    edit(path, change=lambda cells: cells.insert(1, cells.pop()))
    main(["update", str(folder)])
    now, ours = list(sources(path)), list(sources(course.NOTEBOOKS / path.name))
    assert now.index(last) < 3
    assert [id_ for id_ in now if id_ in had] == [id_ for id_ in ours if id_ in had]


@pytest.mark.parametrize(
    ("name", "lesson"), [("predict_by_threshold", "09"), ("looped_gradient", "05")]
)
def test_resetting_a_new_exercise_before_an_update_does_not_upset_the_order(folder, name, lesson):
    main(["reset", name, str(folder)])
    main(["update", str(folder)])
    (path,) = folder.glob(f"{lesson}_*")
    assert list(sources(path)) == list(sources(course.NOTEBOOKS / path.name))


@pytest.mark.parametrize("number", ["01", "09", "10"])
def test_a_lesson_whose_imports_were_edited_still_runs_after_an_update(folder, number):
    def add_an_import(cells):
        first = next(cell for cell in cells if cell["cell_type"] == "code")
        first["source"] = f"import math\n{source(first)}"

    (path,) = folder.glob(f"{number}_*")
    edit(path, change=add_an_import)
    main(["update", str(folder)])
    assert Lesson(number, folder=folder)["math"].pi > 3


def test_windows_line_ends_inside_cells_are_no_edit(folder, capsys):
    path = folder / "01_cost_surfaces.ipynb"
    edit(path, {id_: text.replace("\n", "\r\n") for id_, text in sources(path).items()})
    main(["update", str(folder)])
    now = {id_: text.replace("\r", "") for id_, text in sources(path).items()}
    assert now == sources(course.NOTEBOOKS / path.name)


@pytest.mark.parametrize("trouble", ["damaged", "gone", "cut down"])
def test_reset_never_rewrites_a_spare_copy(folder, trouble):
    spare = folder / ("my experiments.ipynb" if trouble == "cut down" else "02-Copy1.ipynb")
    (folder / LESSON).rename(spare)
    if trouble == "damaged":
        (folder / LESSON).touch()
    if trouble == "cut down":
        edit(spare, change=lambda cells: cells.__delitem__(slice(10, None)))
    before = spare.read_bytes()
    main(["reset", "2", str(folder)])
    assert spare.read_bytes() == before
    assert sources(folder / LESSON) == sources(course.NOTEBOOKS / LESSON)


def test_reset_refuses_where_it_could_take_other_work_with_it(folder):
    edit(folder / LESSON, {STUB: f'{ANSWER}\nexercises.check("update", g)'})
    with pytest.raises(SystemExit, match="also holds update"):
        main(["reset", "line_gradient", str(folder)])
    shutil.copy((folder / LESSON).rename(folder / "mine.ipynb"), folder / "also mine.ipynb")
    before = snapshot(folder)
    with pytest.raises(SystemExit, match="are all that lesson"):
        main(["reset", "2", str(folder)])
    assert snapshot(folder) == before


def test_a_note_under_prose_stays_under_it_when_the_next_code_moves(folder):
    path = folder / "09_logistic_regression.ipynb"
    (recap,) = [id_ for id_, text in sources(path).items() if "## Recap" in text]
    place = list(sources(path)).index(recap) + 1
    edit(path, change=lambda cells: cells.insert(place, code("mine", "print(model.w)")))
    main(["update", str(folder)])
    assert (recap, "mine") in itertools.pairwise(sources(path))


def test_a_project_with_a_few_pasted_cells_is_not_taken_for_the_lesson(folder):
    def paste_three(cells):
        own = [markdown(f"mine-{k}", f"My note {k}") for k in range(40)]
        cells[:] = [*(cell | {"id": f"pasted-{cell['id']}"} for cell in cells[:3]), *own]

    project = shutil.copy(
        (folder / LESSON).rename(folder / "week 1.ipynb"), folder / "project.ipynb"
    )
    edit(project, change=paste_three)
    before = project.read_bytes()
    assert main(["update", str(folder)]) == main(["reset", "2", str(folder)]) == 0
    assert project.read_bytes() == before
