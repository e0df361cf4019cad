"""Upgrades of real checkouts of both releases, from a repository in a temporary folder."""

import errno
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from folders import (
    ANSWER,
    LESSON,
    OTHER_STUB,
    STUB,
    edit,
    left_off_in,
    markdown,
    renumber,
    run_and_save,
    snapshot,
    sources,
)

import run
from mllib_cli import course, launcher, pull
from mllib_cli.__main__ import main

ROOT = Path(__file__).parents[2]
FIRST, SECOND = "4ab819e", "a54087a"
PUBLISHED = sources(ROOT / "notebooks" / LESSON)
pytestmark = pytest.mark.usefixtures("no_servers", "plain_git")


def git(folder, *arguments, check=True):
    command = ["git", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=check, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def plain_git():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "A learner")
            patch.setenv(f"GIT_{role}_EMAIL", "learner@example.com")
        yield


@pytest.fixture(scope="module")
def origin(tmp_path_factory, plain_git):
    """The project's history up to the second release, and then today's files as one commit."""
    project = ["-c", "safe.directory=*"]
    if not shutil.which("git") or not git(ROOT, *project, "log", "-1", FIRST, check=False):
        pytest.skip("needs git, and a clone with the whole history")
    origin = tmp_path_factory.mktemp("origin")
    objects = ROOT / git(ROOT, *project, "rev-parse", "--git-path", "objects").strip()
    git(origin, "init", "--initial-branch=main")
    (origin / ".git/objects/info/alternates").write_bytes(os.fsencode(objects))
    git(origin, "update-ref", "HEAD", SECOND)
    listing = git(ROOT, *project, "ls-files", "--cached", "--others", "--exclude-standard")
    for name in listing.splitlines():
        if (ROOT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, origin / name)
    # So that lesson 2 is sure to conflict with a learner's, even when its text has not changed.
    edit(origin / "notebooks" / LESSON, change=lambda cells: renumber(cells, 100))
    git(origin, "add", "--all")
    git(origin, "commit", "-m", "Today")
    return origin


@pytest.fixture
def clone_at(origin, tmp_path, monkeypatch):
    """Makes a clone of that release, with an answer saved in its notebooks/."""

    def clone_at(release):
        clone = tmp_path / "my course"
        git(tmp_path, "clone", "--shared", "--no-checkout", origin, clone)
        git(clone, "reset", "--hard", release)
        git(clone, "update-ref", "refs/remotes/origin/main", release)
        edit(clone / "notebooks" / LESSON, {STUB: ANSWER})
        run_and_save(clone / "notebooks" / LESSON)
        monkeypatch.setattr(course, "NOTEBOOKS", clone / "notebooks")
        return clone

    return clone_at


def follow_the_changelog(clone):
    """Its very lines, except that the last one uses this Python and does not install another."""
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    steps = re.search(r"```sh\n(git fetch\n.*?)```", changelog, re.DOTALL)[1].splitlines()
    for step in steps:
        step = step.replace("python run.py", "python -m mllib_cli")
        command = step.replace("python", f'"{sys.executable}"')
        result = subprocess.run(command, shell=True, cwd=clone, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


def pull_and_update(clone):
    assert pull.pull(clone)
    assert main(["update", str(clone / "ml-lessons")]) == 0


def assert_upgraded(clone, answers):
    assert sources(clone / "ml-lessons" / LESSON) == PUBLISHED | answers
    assert git(clone, "diff", "origin/main") == git(clone, "status", "--porcelain", "-uno") == ""


@pytest.mark.parametrize("release", [pytest.param(FIRST, marks=pytest.mark.slow), SECOND])
def test_the_changelogs_steps_get_past_a_refused_pull_and_can_be_done_twice(clone_at, release):
    clone = clone_at(release)
    own = shutil.copytree(clone / "notebooks", clone / "ml-lessons")
    (own / LESSON).write_text(git(clone, "show", f"HEAD:notebooks/{LESSON}"))
    edit(own / LESSON, {OTHER_STUB: "in my folder"})
    (clone / "notebooks/my table.csv").write_text("x,y")
    with (clone / "notebooks/glossary.md").open("a") as glossary:  # the first release had none
        glossary.write("My own term\n")
    mine = (clone / "notebooks" / LESSON).read_bytes()
    with pytest.raises(subprocess.CalledProcessError):
        git(clone, "pull")

    follow_the_changelog(clone)
    assert_upgraded(clone, {STUB: ANSWER, OTHER_STUB: "in my folder"})
    assert (own / "my table.csv").read_text() == "x,y"
    assert sum(path.read_bytes().count(b"My own term") for path in own.glob("glossary*")) == 1
    once = snapshot(own)
    assert mine in once.values()
    follow_the_changelog(clone)
    assert snapshot(own) == once


DETOURS = {
    "a stash": ["stash", "pull"],
    "a popped stash": ["stash", "pull", "stash pop"],
    "a popped and dropped stash": ["stash", "pull", "stash pop", "stash drop"],
    "a commit": ["commit -am Mine"],
    "a commit and a pull": ["commit -am Mine", "pull --no-rebase"],
    "a staged answer": ["add ."],
    "a detached head": ["switch --detach"],
}


@pytest.mark.slow
@pytest.mark.parametrize("release", [FIRST, SECOND])
@pytest.mark.parametrize("detour", DETOURS)
def test_the_answer_arrives_after(clone_at, release, detour):
    clone = clone_at(release)
    for command in DETOURS[detour]:
        git(clone, *command.split(), check=False)
    pull_and_update(clone)
    assert_upgraded(clone, {STUB: ANSWER})
    assert main(["reset", "2", str(clone / "ml-lessons")]) == 0
    pull_and_update(clone)
    assert_upgraded(clone, {})


@pytest.mark.parametrize("release", [pytest.param(FIRST, marks=pytest.mark.slow), SECOND])
@pytest.mark.parametrize("detour", ["a popped stash", "a commit and a pull"])
@pytest.mark.parametrize("place", ["notebooks", "ml-lessons"])
def test_conflict_markers_are_read_without_git(clone_at, release, detour, place):
    clone = clone_at(release)
    git(clone, "config", "merge.conflictStyle", "diff3" if place == "notebooks" else "merge")
    for command in DETOURS[detour]:
        git(clone, *command.split(), check=False)
    marked = (clone / "notebooks" / LESSON).read_bytes()
    assert b"\n<<<<<<< " in marked
    (clone / ".git").rename(clone / "no git")
    if place == "ml-lessons":  # as the second release's run.py left it
        (clone / place).mkdir()
        (clone / "notebooks" / LESSON).rename(clone / place / LESSON)
    assert main(["update", str(clone / "ml-lessons")]) == 0
    assert sources(clone / "ml-lessons" / LESSON) == PUBLISHED | {STUB: ANSWER}
    assert marked in snapshot(clone / place).values()


@pytest.mark.slow
@pytest.mark.parametrize("has_git", [True, False])
def test_a_start_untangles_every_lesson_after_a_popped_stash(clone_at, has_git):
    """Since the first release, cells have moved, and git joins the lines of different ones."""
    clone, wanted = clone_at(FIRST), {}
    for path in clone.glob("notebooks/*.ipynb"):
        texts = sources(path).items()
        stubs = {id_: text for id_, text in texts if "..." in text and "exercises.check(" in text}
        answers = {id_: text.replace("...", f"mine_{id_}") for id_, text in stubs.items()}
        wanted[path.name] = sources(ROOT / "notebooks" / path.name) | answers | {"mine": "Note"}
        edit(path, answers, lambda cells: cells.insert(9, markdown("mine", "Note")))
        run_and_save(path)
    wanted[LESSON][STUB] = ANSWER
    for command in DETOURS["a popped stash"]:
        git(clone, *command.split(), check=False)
    if not has_git:
        (clone / ".git").rename(clone / "no git")

    launcher.prepare(clone / "ml-lessons")
    assert main(["update", str(clone / "ml-lessons")]) == 0
    for name, cells in wanted.items():
        found = sources(clone / "ml-lessons" / name)
        assert cells.items() <= found.items()
        for id_ in found.keys() - cells.keys():
            assert not has_git
            assert found[id_].startswith("**git left this in a conflict.")


def test_notes_in_a_glossary_with_conflict_markers_arrive_without_them(clone_at):
    clone = clone_at("origin/main")
    published = (clone / "notebooks/glossary.md").read_bytes()
    conflict = b"<<<<<<< Updated upstream\n=======\nMy note\n>>>>>>> Stashed changes\n"
    (clone / "notebooks/glossary.md").write_bytes(published + conflict)
    launcher.prepare(clone / "ml-lessons")
    assert (clone / "ml-lessons/glossary.md").read_bytes() == published + b"My note\n"


def test_a_committed_answer_is_neither_handed_out_nor_kept_by_a_reset(clone_at, tmp_path):
    clone = clone_at("origin/main")
    git(clone, "commit", "-am", "Mine")
    assert left_off_in(clone / "ml-lessons") == LESSON
    main(["reset", "line_gradient", str(clone / "ml-lessons")])
    main(["copy", str(tmp_path / "for a friend")])
    for folder in (clone / "ml-lessons", tmp_path / "for a friend"):
        assert sources(folder / LESSON) == PUBLISHED


@pytest.mark.parametrize(
    ("obstacle", "reason"),
    [
        ("a full disk", "No space left"),
        ("a nearly full disk", "nearly full"),
        ("no connection", "git fetch"),
        ("other edits", "README.md"),
        ("other commits", "both changed README.md"),
    ],
)
def test_a_pull_that_cannot_be_done_leaves_the_clone_as_it_was(
    clone_at, monkeypatch, capsys, obstacle, reason
):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    clone = clone_at(FIRST)
    if obstacle == "a full disk":
        monkeypatch.setattr(os, "fsync", fsync)
    elif obstacle == "a nearly full disk":
        monkeypatch.setattr(pull, "ROOM_NEEDED", 10**18)
    elif obstacle == "no connection":
        git(clone, "remote", "set-url", "origin", clone / "nowhere")
    else:
        (clone / "README.md").write_text("My own")
    if obstacle == "other commits":
        git(clone, "commit", "README.md", "-m", "Mine")
    git(clone, "fetch", check=False)
    before = snapshot(clone / "notebooks"), git(clone, "status", "-uno")
    assert not pull.pull(clone)
    assert reason in capsys.readouterr().err
    assert (snapshot(clone / "notebooks"), git(clone, "status", "-uno")) == before


def test_run_py_pulls_and_then_hands_over_to_the_new_run_py(clone_at, monkeypatch):
    def call(command):
        calls.append((command[2:], Path(command[1]).read_bytes()))
        return 0

    clone, calls = clone_at(FIRST), []
    monkeypatch.setattr(run, "HERE", clone)
    monkeypatch.setattr(subprocess, "call", call)
    assert run.main(["update"]) == 0
    assert calls == [(["update", "--no-pull"], (ROOT / "run.py").read_bytes())]


def test_the_script_is_ascii_so_that_any_shell_can_pipe_it():
    assert Path(pull.__file__).read_bytes().isascii()


def test_no_page_or_message_gives_a_step_that_discards_a_file():
    discards = re.compile(
        r"git (restore|checkout|clean|reset|stash (drop|clear))\b|\brm -|\bcp -r|\b(xcopy|rmdir) "
    )
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *course.ORIGINALS.glob("*.*")]
    pages += [ROOT / "run.py", *ROOT.glob("mllib*/**/*.py")]
    assert [page.name for page in pages if discards.search(page.read_text(encoding="utf-8"))] == []


def test_a_rewritten_lesson_that_is_staged_stays_where_it_is(clone_at, capsys):
    clone = clone_at("origin/main")
    git(clone, "branch", "newer", git(clone, "commit-tree", "HEAD:", "-p", "HEAD", "-mx").strip())
    git(clone, "branch", "--set-upstream-to=newer")
    edit(clone / pull.ORIGINALS / f"{Path(LESSON).stem}.json", {STUB: ANSWER})
    git(clone, "add", "--all")
    before = git(clone, "diff", "--cached")
    assert not pull.pull(clone)
    assert "You have rewritten lessons" in capsys.readouterr().err
    assert (git(clone, "diff", "--cached"), git(clone, "diff")) == (before, "")


def test_a_merge_of_somebodys_own_branch_is_not_finished_for_them(clone_at, capsys):
    clone = clone_at("origin/main")
    git(clone, "branch", "mine", git(clone, "commit-tree", "HEAD:", "-p", "HEAD", "-mx").strip())
    git(clone, "commit", "-am", "An answer")
    git(clone, "merge", "--no-commit", "mine")
    before = git(clone, "rev-parse", "HEAD", "MERGE_HEAD")
    assert not pull.pull(clone)
    assert "in the middle of a merge" in capsys.readouterr().err
    assert git(clone, "rev-parse", "HEAD", "MERGE_HEAD") == before
    assert sources(clone / "notebooks" / LESSON)[STUB] == ANSWER
