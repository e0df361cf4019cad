"""Work in notebooks/ and in glossary.md. No git is here, as in a ZIP download."""

import errno
import json
import os
import shutil

import nbformat
import pytest
from folders import (
    ANSWER,
    LESSON,
    OTHER_STUB,
    PROSE,
    STUB,
    edit,
    left_off_in,
    markdown,
    run_and_save,
    snapshot,
    sources,
)
from hypothesis import given
from hypothesis import strategies as st

from mllib.files import NOTEBOOKS
from mllib_cli import course, glossary, handouts, launcher, notebooks
from mllib_cli.__main__ import main

pytestmark = pytest.mark.usefixtures("no_servers")
PUBLISHED = sources(NOTEBOOKS / LESSON)
GLOSSARY = (NOTEBOOKS / "glossary.md").read_bytes()


@pytest.fixture
def download(tmp_path, monkeypatch):
    """The course's notebooks/, with an answer saved in lesson 2."""
    download = shutil.copytree(NOTEBOOKS, tmp_path / "course/notebooks")
    monkeypatch.setattr(course, "NOTEBOOKS", download)
    edit(download / LESSON, {STUB: ANSWER})
    run_and_save(download / LESSON)
    return download


@pytest.fixture
def own(download):
    return download.with_name("ml-lessons")


def update(folder, *options):
    return main(["update", str(folder), *map(str, options)])


def test_a_start_carries_everything_over_and_a_second_changes_no_byte(download, own):
    (download / "my data").mkdir()
    (download / "my data/table.csv").write_text("x,y")
    (download / ".upload-1.json").write_text("{}")
    before = snapshot(download)
    assert left_off_in(own) == LESSON
    assert all((own / p.relative_to(download)).read_bytes() == old for p, old in before.items())
    once = snapshot(own)
    launcher.prepare(own)
    assert update(own) == 0
    assert (snapshot(own), snapshot(download)) == (once, before)


@pytest.mark.parametrize("harm", ["answered", "damaged", "deleted"])
def test_the_published_lesson_outlives_its_only_copy(download, own, tmp_path, harm):
    if harm == "damaged":
        (download / LESSON).write_text("half a file")
    if harm == "deleted":
        (download / LESSON).unlink()
    main(["copy", str(tmp_path / "for a friend")])
    assert sources(tmp_path / "for a friend" / LESSON) == PUBLISHED
    nbformat.validate(nbformat.read(tmp_path / "for a friend" / LESSON, as_version=4))
    launcher.prepare(own)
    main(["reset", "2", str(own)])
    assert sources(own / LESSON) == PUBLISHED
    if harm == "damaged":
        assert (own / "02_gradient_descent (2).ipynb").read_text() == "half a file"


@pytest.mark.parametrize("what", ["2", "line_gradient"])
def test_an_answer_that_was_reset_does_not_come_back(download, own, what):
    main(["reset", what, str(own)])
    run_and_save(download / LESSON, first_count=300)
    launcher.prepare(own)
    assert sources(own / LESSON) == PUBLISHED


def test_work_in_both_places_is_joined_day_after_day(download, own):
    launcher.prepare(own)
    edit(own / LESSON, {OTHER_STUB: "in my folder"})
    better = f"# better\n{ANSWER}"
    edit(download / LESSON, {STUB: better}, lambda cells: cells.insert(3, markdown("new", "Note")))
    assert update(own) == 0
    assert sources(own / LESSON) == PUBLISHED | {
        STUB: better,
        OTHER_STUB: "in my folder",
        "new": "Note",
    }
    assert list(sources(own / LESSON)).index("new") == 3


def test_two_answers_to_one_exercise_are_both_kept_and_only_one_runs(download, own, capsys):
    main(["copy", str(own)])
    edit(own / LESSON, {STUB: "in my folder"})
    for _ in range(2):
        assert update(own) == 0
        (own / ".brought-in.json").write_text("damaged")
    assert capsys.readouterr().out.count("in two places") == 1
    cells = notebooks.read(own / LESSON)["cells"]
    place = [cell["id"] for cell in cells].index(STUB)
    assert notebooks.source(cells[place]) == "in my folder"
    assert [cell for cell in cells if ANSWER in notebooks.source(cell)] == [cells[place + 1]]
    assert cells[place + 1]["cell_type"] == "markdown"
    nbformat.validate(nbformat.read(own / LESSON, as_version=4))


def test_a_recorded_pass_comes_with_its_answer(download, own):
    main(["copy", str(own)])
    edit(own / LESSON, {PROSE: "My words"})
    notebook = notebooks.read(download / LESSON)
    notebook["metadata"]["mllib_passes"] = {"line_gradient": ["a hash"]}
    (download / LESSON).write_text(json.dumps(notebook))
    update(own)
    assert notebooks.read(own / LESSON)["metadata"]["mllib_passes"] == {"line_gradient": ["a hash"]}


def test_a_file_of_the_learners_follows_its_edits_but_never_replaces_other_work(download, own):
    for text in ("first", "second"):
        (download / "notes.txt").write_text(text)
        update(own)
    assert (own / "notes.txt").read_text() == "second"
    (own / "notes.txt").write_text("changed here")
    (download / "notes.txt").write_text("changed there")
    update(own)
    assert {path.name: path.read_text() for path in own.glob("notes*")} == {
        "notes.txt": "changed here",
        "notes (2).txt": "changed there",
    }


def test_a_link_stays_a_link_and_an_environment_stays_behind(download, own, tmp_path):
    (tmp_path / "data").mkdir()
    (download / "data").symlink_to(tmp_path / "data", target_is_directory=True)
    (download / "venv").mkdir()
    (download / "venv/pyvenv.cfg").touch()
    assert update(own) == 0
    assert (own / "data").samefile(tmp_path / "data")
    assert not (own / "venv").exists()


def test_a_teachers_answers_stay_out_of_a_students_folder(download, tmp_path):
    main(["copy", str(tmp_path / "ada/ml-lessons")])
    launcher.prepare(tmp_path / "ada/ml-lessons")
    update(tmp_path / "ada/ml-lessons")
    assert sources(tmp_path / "ada/ml-lessons" / LESSON) == PUBLISHED


@pytest.mark.parametrize("writes_that_fit", range(3))
def test_a_full_disk_loses_nothing_and_the_next_run_finishes(download, own, writes_that_fit):
    room = iter(range(writes_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(download)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit, match="No space left"):
        patch.setattr(os, "fsync", fsync)
        update(own)
    assert update(own) == 0
    assert sources(own / LESSON) == PUBLISHED | {STUB: ANSWER}
    assert snapshot(download) == before


def test_a_new_download_takes_the_work_from_both_folders_of_the_old(download, own, monkeypatch):
    main(["copy", str(own)])
    edit(own / LESSON, {OTHER_STUB: "in my folder"})
    old = download.parent
    (old / "run.py").touch()
    (old / "mllib_cli").mkdir()
    monkeypatch.setattr(course, "NOTEBOOKS", NOTEBOOKS)
    before, new = snapshot(old), old.with_name("new") / "ml-lessons"
    for _ in range(2):
        assert update(new, "--from", old) == 0
        assert sources(new / LESSON) == PUBLISHED | {STUB: ANSWER, OTHER_STUB: "in my folder"}
    assert snapshot(old) == before
    with pytest.raises(SystemExit, match="There is no folder"):
        update(new, "--from", old / "a slip")


def test_copy_adds_no_answer_to_handouts(tmp_path):
    folder = tmp_path / "notebooks"
    folder.mkdir()
    students = {
        lesson.file_name: handouts.without_answers(lesson.notebook)
        for lesson in course.lessons().values()
    }
    (folder / LESSON).write_bytes(notebooks.encode(students[LESSON]))
    assert main(["copy", str(folder)]) == 0
    assert {path.name: notebooks.read(path) for path in folder.glob("*.ipynb")} == students
    assert main(["update", str(folder)]) == 0
    assert (folder / "glossary.md").read_bytes() == handouts.glossary() != GLOSSARY
    assert not any(b'"solution"' in content for content in snapshot(folder).values())
    with pytest.raises(SystemExit, match="holds handouts"):
        main(["copy", str(tmp_path)])


def with_note(text, note):
    return text.replace(b"## Formulas\n", b"## Formulas\n\n" + note + b"\n")


def test_notes_in_either_glossary_stay_while_ours_changes(download, own, tmp_path, monkeypatch):
    main(["copy", str(own)])
    here, there = "Mine, in cp1252: é".encode("cp1252"), b"Written in notebooks/\n"
    (own / "glossary.md").write_bytes(with_note(GLOSSARY, here).replace(b"\n", b"\r\n"))
    before = (own / "glossary.md").read_bytes()
    update(own)
    assert (own / "glossary.md").read_bytes() == before

    newer = GLOSSARY.replace(b"## Notation\n", b"## Symbols\n")
    monkeypatch.setattr(course, "GLOSSARY", shutil.copy(course.GLOSSARY, tmp_path / "glossary.md"))
    monkeypatch.setattr(glossary, "EARLIER", tmp_path / "earlier")
    (download / "glossary.md").write_bytes(newer)
    glossary.keep_original()
    (download / "glossary.md").write_bytes(GLOSSARY + there)
    for _ in range(2):
        update(own)
        assert (own / "glossary.md").read_bytes() == with_note(newer, here) + there
    main(["copy", str(tmp_path / "for a friend")])
    assert (tmp_path / "for a friend/glossary.md").read_bytes() == newer


NOTES = st.lists(st.tuples(st.integers(0, 200), st.booleans()), max_size=4)


@given(NOTES, NOTES)
def test_joining_any_two_glossaries_keeps_every_note_once(first_notes, second_notes):
    def annotated(notes, word):
        lines = GLOSSARY.splitlines()
        for number, (place, replaces_a_line) in enumerate(notes):
            stop = place + 1 if replaces_a_line else place
            lines[place:stop] = [b"%s note %d" % (word, number)]
        return b"\n".join(lines)

    first, second = annotated(first_notes, b"first"), annotated(second_notes, b"second")
    joined = glossary.with_notes_from(first, second)
    notes = set((first + b"\n" + second).splitlines()) - set(GLOSSARY.splitlines())
    assert [joined.splitlines().count(note) for note in notes] == [1] * len(notes)
    assert glossary.with_notes_from(joined, second) == joined


def test_an_answer_stays_when_its_lesson_in_notebooks_is_put_back_and_used_again(download, own):
    launcher.prepare(own)
    shutil.copy(NOTEBOOKS / LESSON, download)  # as `git stash` does, or a ZIP unpacked over it
    edit(download / LESSON, {OTHER_STUB: "a later answer"})
    launcher.prepare(own)
    assert sources(own / LESSON) == PUBLISHED | {STUB: ANSWER, OTHER_STUB: "a later answer"}
