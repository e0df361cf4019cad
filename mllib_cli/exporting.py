"""What `mllib export` writes: student notebooks, and the files of the HTML edition."""

from pathlib import Path

from mllib_cli import course, edition, handouts, notebooks, recording, writing
from mllib_course.words import listed


def write(folder: Path, answers_in_html: bool, stills: bool) -> None:
    """Export everything, or nothing if an older file would be left standing in place of a new."""
    _refuse_own_work()
    full = {name: lesson.notebook for name, lesson in course.lessons().items()}
    students = {name: handouts.without_answers(notebook) for name, notebook in full.items()}
    exported = {f"notebooks/{course.GLOSSARY.name}": handouts.glossary()}
    for name, notebook in students.items():
        exported[f"notebooks/{name}.ipynb"] = notebooks.encode(notebook)
    _refuse_to_replace(folder, exported)  # before the recording, which takes minutes

    if answers_in_html:
        lessons, glossary = full, course.GLOSSARY.read_text(encoding="utf-8")
    else:
        lessons, glossary = students, handouts.glossary().decode()
    recorded = {} if stills else recording.record_all(lessons)
    for name, content in edition.files(lessons, glossary, recorded).items():
        exported[f"html/{name}"] = content
    _refuse_to_replace(folder, exported)

    for name, content in exported.items():
        writing.create(folder / name, content)
    print(f"The student notebooks are in {folder / 'notebooks'}")
    if answers_in_html:
        print(f"The web pages, with the answers, are in {folder / 'html'}")
    else:
        print(f"The web pages are in {folder / 'html'}")


def _refuse_own_work() -> None:
    if used := [path.name for path in course.paths() if course.holds_work(path)]:
        raise ValueError(
            "Nothing was exported, because your own answers or results are saved in "
            f"{', '.join(used)}. Export from a fresh clone. If you changed a lesson on purpose, "
            "put each exercise's stub back, and store it with: python tools/refresh.py NOTEBOOK"
        )


def _refuse_to_replace(folder: Path, exported: dict[str, bytes]) -> None:
    in_the_way = [
        name
        for name, content in exported.items()
        if (folder / name).exists() and (folder / name).read_bytes() != content
    ]
    if in_the_way:
        raise ValueError(
            f"Nothing was exported, because {folder} already has other versions of "
            f"{listed(in_the_way, 3)}. They may hold answers or somebody's work, so they were "
            "left alone. Export to a new folder."
        )
