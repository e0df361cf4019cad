"""Lay out, open, update, mark and export the lessons."""

import argparse
import io
import os
import sys
from pathlib import Path

from mllib_cli import doctor, teaching

NEEDS_LAB = (
    "`mllib {command}` needs JupyterLab, and the course was installed without it. Install the "
    'course again with [lab] added, as in: pip install ".[lab]"'
)


def parser() -> argparse.ArgumentParser:
    # run.py names the folder beside itself. Inside a folder of lessons, that one is meant.
    usual = Path("." if Path("contents.ipynb").exists() else "ml-lessons")
    usual = Path(os.environ.get("MLLIB_FOLDER", usual))
    top = argparse.ArgumentParser(prog="mllib", description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)

    start = commands.add_parser(
        "start",
        help="open your lessons in JupyterLab, where you left off",
        epilog="Other options, written after the folder, are passed on to JupyterLab.",
    )
    update = commands.add_parser("update", help="bring in the current lessons, keeping your work")
    update.add_argument(
        "--from",
        dest="old",
        type=Path,
        metavar="OLD",
        help="also bring in your work from an older download of the course, or another folder",
    )
    reset = commands.add_parser("reset", help="start one exercise or lesson afresh")
    reset.add_argument("what", metavar="EXERCISE|LESSON", help="such as my_gradient, or 2")
    for command in (start, update, reset):
        command.add_argument("folder", type=Path, nargs="?", default=usual, metavar="DIR")

    copy = commands.add_parser("copy", help="put the lessons in a folder, keeping what is there")
    copy.add_argument("folder", type=Path, metavar="DIR")
    teaching.add_commands(commands, usual)
    commands.add_parser("pull", help="get the newest course with git, after saving your work")
    commands.add_parser("doctor", help="look for faults in the set-up")
    return top


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe cannot take every letter
        sys.stdout.reconfigure(errors="backslashreplace")
    options, for_jupyter = parser().parse_known_args(arguments)
    if for_jupyter and options.command != "start":
        parser().error(f"unrecognised arguments: {' '.join(for_jupyter)}")
    if options.command == "doctor":
        return doctor.report()
    try:
        if options.command == "pull":
            return pull_clone()
        if options.command == "progress":
            return teaching.show_progress(options)
        if options.command == "export":
            return teaching.export(options)
        return work_on(options.folder.expanduser().resolve(), options, for_jupyter)
    except ImportError as error:
        if error.name in ("jupyterlab", "jupyter_server"):
            sys.exit(NEEDS_LAB.format(command=options.command))
        sys.exit(f"The course is not properly installed ({error}). Run: mllib doctor")
    except ValueError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Could not use {error.filename or 'the folder'}: {error.strerror}.")


def pull_clone() -> int:
    from mllib_cli import course, pull

    return 0 if pull.pull(course.NOTEBOOKS.parent) else 1


def work_on(path: Path, options: argparse.Namespace, for_jupyter: list[str]) -> int:
    from mllib_cli import launcher

    if options.command == "start":
        launcher.start(path, for_jupyter)
        return 0
    if options.command == "copy":
        return copy_lessons(path)
    return update_or_reset(path, options)


def copy_lessons(path: Path) -> int:
    from mllib_cli import course, folder, writing

    lessons = course.lessons()
    if folder.Folder(path / "notebooks", lessons).has_handouts:
        raise ValueError(f"{path} holds handouts, so lessons with answers were not put in it.")
    own = folder.Folder(path, lessons)
    files = {course.GLOSSARY.name: own.fresh_glossary()}
    for name, lesson in lessons.items():
        copies = own.working(name)
        files[copies[0].path.name if copies else lesson.file_name] = own.fresh(lesson)
    writing.lay_out(files, path)
    return 0


def update_or_reset(path: Path, options: argparse.Namespace) -> int:
    from mllib_cli import contents, course, folder, rescue, reset, update

    if path == course.NOTEBOOKS.resolve():
        raise ValueError(
            "Those are the course's own lessons. Leave out the folder's name, and your work "
            "there is brought into ml-lessons."
        )
    old = options.old if options.command == "update" else None
    others = rescue.folders_in(old.expanduser().resolve()) if old else []
    lessons = course.lessons()
    own = folder.Folder(path, lessons)
    has_lessons = any(own.copies.values()) or own.damaged
    if not (has_lessons or others or rescue.is_beside_notebooks(path)):
        raise ValueError(f"There are no lessons in {path}. `mllib start` lays them out.")

    is_done = rescue.bring_in(path, [other for other in others if other != path])
    own = folder.Folder(path, lessons)
    if options.command == "reset":
        reset.reset(own, options.what)
    elif not update.update(own):
        is_done = False
    if contents.is_in(path):
        contents.write(folder.Folder(path, lessons))
    return 0 if is_done else 1


if __name__ == "__main__":
    sys.exit(main())
