import importlib
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from running import NUMBERS, read, tagged

from mllib_cli import doctor
from mllib_cli.__main__ import main


def test_start_says_what_to_install_when_there_is_no_jupyterlab(tmp_path, monkeypatch):
    importlib.import_module("mllib_cli.launcher")  # while its own imports can still be found
    monkeypatch.setattr(sys, "path", [])
    for name in [name for name in sys.modules if name.partition(".")[0] == "jupyterlab"]:
        monkeypatch.delitem(sys.modules, name)
    with pytest.raises(SystemExit, match=r"needs JupyterLab.*pip install \".\[lab\]"):
        main(["start", str(tmp_path / "lessons")])
    assert not any(tmp_path.iterdir())


def test_copy_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "my lessons"
    assert main(["copy", str(folder)]) == 0
    mine, deleted = folder / read("02")[0].name, folder / read("03")[0].name
    mine.write_text("my work")
    deleted.unlink()
    capsys.readouterr()
    assert main(["copy", str(folder)]) == 0
    said = capsys.readouterr().out
    assert (mine.read_text(), deleted.read_bytes()) == ("my work", read("03")[0].read_bytes())
    assert mine.name in said
    assert deleted.name not in said
    assert len(list(folder.glob("*.ipynb"))) == len(NUMBERS)
    assert (folder / "glossary.md").exists()


def test_a_name_that_the_terminal_cannot_show_stops_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    assert main(["copy", str(tmp_path / "Łukasz")]) == 0


def test_a_new_file_is_as_readable_as_any_other_in_its_folder(tmp_path, monkeypatch):
    def replace(staged, path):
        folders.add(staged.parent)  # on Windows, a file inherits its rights from where it is made
        return staged.rename(path)

    folders = set()
    monkeypatch.setattr(Path, "replace", replace)
    (tmp_path / "mine").touch()
    main(["copy", str(tmp_path)])
    assert folders == {tmp_path}
    assert len({path.stat().st_mode for path in tmp_path.iterdir()}) == 1


def test_a_file_in_place_of_the_folder_is_explained(tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(SystemExit, match="Could not use .*taken"):
        main(["copy", str(tmp_path / "taken")])


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert main(["export", "--stills", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("trace", ["an answer", "half an answer", "a run"])
def test_export_refuses_a_lesson_that_the_teacher_has_worked_in(tmp_path, monkeypatch, trace):
    path, _ = read("02")
    notebook = nbformat.read(path, as_version=4)
    cell = tagged(notebook, "exercise")[0]
    if trace == "a run":
        notebook.metadata.language_info.version = "3.11.7"
    else:
        cell.source = cell.source.replace("...", "0", 2 if trace == "an answer" else 1)
    nbformat.write(notebook, tmp_path / path.name)
    monkeypatch.setattr("mllib_cli.course.NOTEBOOKS", tmp_path)
    with pytest.raises(SystemExit, match=f"your own answers or results are saved in {path.name}"):
        main(["export", str(tmp_path / "handouts")])
    assert not (tmp_path / "handouts").exists()


@pytest.mark.browser
def test_the_html_edition_reads_on_a_phone_with_no_network(exported):
    from tools import lab  # here, since the quick tests install no browser driver

    if not lab.CHROMIUM:
        pytest.skip("needs chromium or google-chrome on PATH")
    with lab.chromium() as browser:
        page, requests = browser.new_page(offline=True, viewport={"width": 390, "height": 844}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((exported / "html/index.html").as_uri())
        lessons = page.locator(".contents a").evaluate_all("links => links.map(link => link.href)")
        assert len(lessons) == len(NUMBERS) + 1  # and the glossary
        for address in [requests[0], *lessons]:
            page.goto(address)
            assert page.evaluate("document.documentElement.scrollWidth") == 390, address
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
            links = page.locator("a").evaluate_all("links => links.map(link => link.href)")
            assert {link.split("#")[0] for link in links if link.startswith("file:")} <= {
                *lessons,
                requests[0],
            }
            prose = "".join(page.locator("section :is(p, li, td, div.math)").all_inner_texts())
            assert not re.search(r"\\[a-z]{2,}|\$[\w\\][^$\n]*\w\$", prose), address
        assert all(url.startswith(("file:", "data:")) for url in requests)


def diagnose(folder, **environment):
    """The doctor's faults, with `folder` ahead of the installed packages."""
    paths = {"PYTHONPATH": str(folder), "PATH": os.defpath}
    command = [sys.executable, "-m", "mllib_cli", "doctor"]
    result = subprocess.run(
        command, env=os.environ | paths | environment, cwd=folder, capture_output=True, text=True
    )
    faults = [line for line in result.stdout.splitlines() if line.startswith("FAULT")]
    assert result.returncode == bool(faults), result.stderr
    return "\n".join(faults)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def pretend_installed(folder, name, version):
    write(folder / f"{name}-{version}.dist-info/METADATA", f"Name: {name}\nVersion: {version}\n")


def test_doctor_passes_a_sound_set_up(tmp_path):
    assert diagnose(tmp_path) == ""


def test_doctor_runs_even_when_the_unrelated_mllib_hides_ours(tmp_path):
    write(tmp_path / "mllib/__init__.py", "raise ImportError")
    pretend_installed(tmp_path, "mllib", "1.0")
    assert "uninstall mllib" in diagnose(tmp_path)


def test_doctor_is_not_fooled_by_being_run_in_the_clone(tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    monkeypatch.setattr(sys, "executable", str(next(tmp_path.glob("*/python*"))))
    clone = Path(doctor.__file__).parents[1]
    monkeypatch.setenv("PYTHONPATH", str(clone))  # as run.py does
    monkeypatch.chdir(clone)
    assert "only from the course's own folder" in doctor.package()


def test_doctor_finds_that_our_own_extension_is_missing(monkeypatch):
    found = "jupyterlab_server.config.get_federated_extensions"
    monkeypatch.setattr(found, lambda _: doctor.FRONT_ENDS)
    assert "the course's extension" in doctor.front_ends()


def test_doctor_finds_that_our_extensions_are_switched_off(tmp_path):
    server = {"ServerApp": {"jpserver_extensions": {"mllib_cli.server": False}}}
    write(tmp_path / "jupyter_server_config.json", json.dumps(server))
    page = {"disabledExtensions": {"mllib-course:lessons": True}}
    write(tmp_path / "labconfig/page_config.json", json.dumps(page))
    faults = diagnose(tmp_path, JUPYTER_CONFIG_PATH=str(tmp_path))
    assert "server extension enable mllib_cli.server" in faults
    assert "labextension enable mllib-course:lessons" in faults


def test_doctor_finds_an_old_jupyterlab(tmp_path):
    pretend_installed(tmp_path, "jupyterlab", "4.1.8")
    assert "jupyterlab 4.1.8 is too old" in diagnose(tmp_path)


def test_doctor_finds_a_kernel_in_another_environment(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "other"], check=True)
    python = next((tmp_path / "other").glob("*/python*"))
    spec = {"argv": [str(python), "-m", "ipykernel_launcher"], "display_name": "", "language": ""}
    write(tmp_path / "kernels/python3/kernel.json", json.dumps(spec))
    assert f"another environment, {python}" in diagnose(tmp_path, JUPYTER_PATH=str(tmp_path))


def test_doctor_finds_a_disabled_or_missing_front_end(tmp_path, monkeypatch):
    write(tmp_path / "labconfig/page_config.json", '{"disabledExtensions": {"anywidget": true}}')
    assert "enable anywidget" in diagnose(tmp_path, JUPYTER_CONFIG_PATH=str(tmp_path))
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *_: [str(tmp_path)])
    assert "--no-deps jupyterlab_widgets anywidget" in doctor.front_ends()
