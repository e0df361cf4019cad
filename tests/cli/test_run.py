"""run.py's decisions, with a real environment but stand-in installers. CI really installs."""

import os
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

import run


class Installs(list):
    command = environment = None  # of the last
    refused = ()  # a command fails if it has one of these words


@pytest.fixture
def pip(tmp_path, monkeypatch):
    """The list of what was installed. Append an exception to have the next install raise it."""
    here = tmp_path / "a folder"
    here.mkdir()
    (here / "pyproject.toml").write_text("first")
    (here / run.LOCK).write_text("numpy==1")
    for name in ("ENVIRONMENT", "PYTHON", "OURS", "UNFINISHED", "LESSONS", "HERE"):
        monkeypatch.setattr(run, name, here / getattr(run, name).relative_to(run.HERE))
    installs, call = Installs(), subprocess.call

    def without_pip(command, **options):
        if set(installs.refused) & set(command):
            return 1
        if {"import pip.__main__", run.UV, run.BUILDER} & set(command):
            return 0
        if "install" not in command:
            return call([*command, "--without-pip"] if "venv" in command else command, **options)
        if installs and isinstance(installs[-1], BaseException):
            raise installs.pop()
        installs.append(command[-1])
        installs.command, installs.environment = command, options.get("env")
        return 0

    monkeypatch.setattr(subprocess, "call", without_pip)
    listing = subprocess.check_output
    monkeypatch.setattr(
        subprocess, "check_output", lambda c, **_: listing([sys.executable, *c[1:]], text=True)
    )
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setattr(run, "hand_over", lambda *arguments: arguments)
    monkeypatch.setenv("MLLIB_FOLDER", "")  # so that what run.py sets is undone
    monkeypatch.chdir(tmp_path)
    return installs


def test_it_installs_only_when_something_new_is_needed(pip):
    assert run.main(["--no-browser"]) == (
        "mllib_cli",
        "start",
        str(run.HERE / "ml-lessons"),
        "--no-browser",
    )
    assert run.main(["doctor"]) == ("mllib_cli", "doctor")
    assert pip == [".[lab]"]
    for _ in range(2):
        assert run.main(["test", "-q"]) == ("pytest", "--tier=quick", *run.IN_PARALLEL, "-q")
    assert pip == [".[lab]", ".[lab,test]"]
    (run.HERE / "pyproject.toml").write_text("second")
    run.main([])
    assert pip == [".[lab]", ".[lab,test]", ".[lab]"]


def test_a_new_lock_is_installed(pip):
    run.main([])
    (run.HERE / run.LOCK).write_text("numpy==2")
    run.main([])
    assert len(pip) == 2


def test_the_lock_applies_as_well_as_the_learners_own_constraints(pip, monkeypatch):
    monkeypatch.setenv("PIP_CONSTRAINT", "mine.txt")
    run.main([])
    assert pip.environment["UV_CONSTRAINT"] == "mine.txt constraints.txt"
    pip.refused = ["uv"]
    run.main(["test"])
    assert {"pip", "--constraint=constraints.txt", "--only-binary=:all:"} <= set(pip.command)


def test_other_versions_are_tried_only_if_the_locked_ones_have_no_wheels(pip, monkeypatch, capsys):
    pip.refused = ["--constraint=constraints.txt"]
    monkeypatch.setattr(run, "causes_of_failure", lambda *_: [run.Cause.NETWORK])
    with pytest.raises(SystemExit, match="Check your connection"):
        run.main([])
    assert pip == []
    monkeypatch.setattr(run, "causes_of_failure", lambda *_: [run.Cause.NO_WHEEL])
    run.main([])
    assert "UV_CONSTRAINT" not in pip.environment
    assert "Trying other versions" in capsys.readouterr().out


def test_a_failure_removes_the_environment_only_if_it_has_never_worked(pip, monkeypatch):
    monkeypatch.setattr(run, "causes_of_failure", lambda *_: [run.Cause.OTHER])
    pip.refused = ["--editable"]
    with pytest.raises(SystemExit, match="failed"):
        run.main([])
    assert not run.ENVIRONMENT.exists()
    pip.refused = []
    run.main([])
    pip.refused = ["--editable"]
    with pytest.raises(SystemExit, match="failed"):
        run.main(["test"])
    assert run.python_runs()


BACKEND = """
from pathlib import Path

build_editable = None  # pip only looks for this


def prepare_metadata_for_build_editable(folder, config_settings=None):
    Path(folder, "course-1.dist-info").mkdir()
    text = "Metadata-Version: 2.1\\nName: course\\nVersion: 1\\nRequires-Dist: needed\\n"
    Path(folder, "course-1.dist-info/METADATA").write_text(text)
    return "course-1.dist-info"
"""


def offer_wheel(folder, name, tag="py3-none-any"):
    with zipfile.ZipFile(folder / f"{name}-99-{tag}.whl", "w") as wheel:
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: 99\n"
        wheel.writestr(f"{name}-99.dist-info/METADATA", metadata)
        wheel.writestr(f"{name}-99.dist-info/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")


@pytest.mark.slow
def test_the_real_pip_tells_the_causes_apart(pip, tmp_path, monkeypatch):
    def causes(free=10**12):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
        index = ["--no-index", f"--find-links={tmp_path}"]
        return run.causes_of_failure([sys.executable, *run.PIP_INSTALL, *index], ".")

    (run.HERE / "backend.py").write_text(BACKEND)
    settings = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    (run.HERE / "pyproject.toml").write_text(settings)
    assert causes() == [run.Cause.NETWORK]
    offer_wheel(tmp_path, "pip")
    offer_wheel(tmp_path, "hatchling")
    offer_wheel(tmp_path, "needed", tag="cp27-cp27m-win32")
    assert causes() == [run.Cause.NO_WHEEL]
    offer_wheel(tmp_path, "needed")
    assert causes() == [run.Cause.OTHER]
    assert causes(free=10**6) == [run.Cause.DISK]


def test_an_interrupted_install_resumes_and_mends_what_was_half_done(pip):
    run.main([])
    assert "--force-reinstall" not in pip.command
    pip.append(KeyboardInterrupt())
    with pytest.raises(SystemExit, match="interrupted"):
        run.main(["test"])
    (run.ENVIRONMENT / "a whole package").touch()
    for _ in range(2):
        run.main([])
    assert pip == [".[lab]", ".[lab]"]
    assert "--force-reinstall" in pip.command
    assert (run.ENVIRONMENT / "a whole package").exists()


def test_uv_gets_pips_settings_and_no_password_is_on_a_command_line(pip, tmp_path, monkeypatch):
    index = "https://me:secret@mirror.example/simple"
    (tmp_path / "pip.conf").write_text(
        "[global]\nindex-url = https://overridden.example\ntimeout = 5\n"
        f"[install]\nindex-url = {index}\nfind-links =\n  /one\n  /two\n"
    )
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_TIMEOUT", "70")
    run.main([])
    given = {"UV_DEFAULT_INDEX": index, "UV_FIND_LINKS": "/one,/two", "UV_HTTP_TIMEOUT": "70"}
    assert given.items() <= pip.environment.items()
    assert pip.command[2] == "uv"
    assert "secret" not in " ".join(pip.command)


@pytest.mark.parametrize("setting", ["PIP_NO_INDEX", "PIP_REQUIRE_HASHES"])
def test_pip_does_the_work_where_uv_would_ignore_a_setting(pip, monkeypatch, setting):
    monkeypatch.setenv(setting, "1")
    run.main([])
    assert pip.command[2] == "pip"


def test_an_environment_that_somebody_else_made_is_never_deleted(pip):
    run.ENVIRONMENT.mkdir()
    (run.ENVIRONMENT / "theirs").touch()
    run.main([])
    assert (run.ENVIRONMENT / "theirs").exists()


def test_an_old_python_is_told_so(pip, monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 10, 13))
    with pytest.raises(SystemExit, match="needs Python 3.11"):
        run.main([])
    assert not run.ENVIRONMENT.exists()


def test_an_environment_with_an_old_python_is_named_and_kept(pip, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", run.ENVIRONMENT], check=True)
    monkeypatch.setattr(run, "OLDEST", (3, 99))
    with pytest.raises(SystemExit, match=r"\.venv is too old"):
        run.prepare([])
    assert run.python_runs()


def test_a_path_with_an_accent_is_found_whatever_the_code_page(pip, tmp_path, monkeypatch):
    run.main([])
    pointer = next(run.ENVIRONMENT.glob("**/site-packages")) / "_mllib_course.pth"
    clone = tmp_path / "Álvaro's"
    clone.mkdir()
    (clone / "only_in_the_clone.py").touch()
    pointer.write_text(str(clone), encoding="utf-8")
    monkeypatch.setattr(run, "HERE", clone)
    run.spell_path_in_ascii()
    assert pointer.read_bytes().isascii()
    assert run.python_runs("import only_in_the_clone")


@pytest.mark.parametrize(
    ("statuses", "status"),
    [([0, 0], 0), ([1, 0], 1), ([0, 1], 1), ([0, -9], -9), ([5, 0], 0), ([5, 5], 5), ([2], 2)],
)
def test_all_warns_then_runs_the_browsers_alone(pip, monkeypatch, capsys, statuses, status):
    commands = []

    def run_module(*command):
        commands.append(command)
        return statuses[len(commands) - 1]

    monkeypatch.setattr(run, "run_module", run_module)
    assert run.main(["test", "--all", "-q"]) == status
    assert "It is long" in capsys.readouterr().out
    assert pip == [".[lab,test,test-all]"]
    assert commands[0] == ("pytest", "--tier=no-browser", *run.IN_PARALLEL, "-q")
    assert commands[1:] in ([], [("pytest", "--tier=browser", "-q")])


def test_the_course_is_found_even_where_python_ignores_the_installation(pip, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (run.HERE / "only_in_the_clone.py").write_text("raise SystemExit(7)")
    run.main([])
    assert run.run_module("only_in_the_clone") == 7
