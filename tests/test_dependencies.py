"""What is declared is what is imported, for pip, conda and the lock alike."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run
from tools import lock

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = SETTINGS["project"]
# The lab extra comes last, as it raises some of the minimums.
LOWEST = dict(
    need.split(">=") for need in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["lab"]
)


def imported():
    for path in ROOT.glob("mllib*/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_everything_imported_is_declared_and_nothing_else():
    modules = set(imported()) - sys.stdlib_module_names - {"mllib", "mllib_course", "mllib_cli"}
    modules.remove("jupyterhub")  # only a hub runs the module that needs it
    modules.discard("annotationlib")  # in the standard library from Python 3.14
    owners = packages_distributions()
    assert {canonicalize_name(owners[module][0]) for module in modules} == LOWEST.keys()


def test_conda_gets_the_same_set():
    listed = re.findall(r"- (\S+>=\S+)", (ROOT / "environment.yml").read_text(encoding="utf-8"))
    needs = {need.replace("_", "-").replace("-base", "") for need in listed}
    others = {f"python{PROJECT['requires-python']}", *PROJECT["optional-dependencies"]["test"]}
    assert needs - others == {f"{name}>={version}" for name, version in LOWEST.items()}


def test_learners_and_the_quick_tests_get_no_hub_voila_or_browser_driver():
    def names(needs):
        return {Requirement(need).name for need in needs}

    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    *packages, course = (line for line in lines if line and not line.startswith("#"))
    assert names(packages) == {"numpy", "matplotlib", "ipywidgets", "jupyterlab", "nbval", "pytest"}
    assert course == "-e .[lab]"
    quick = names([*LOWEST, *PROJECT["optional-dependencies"]["test"]])
    assert quick.isdisjoint({"jupyterhub", "voila", "playwright", "axe-playwright-python"})


def test_the_lock_was_made_from_todays_requirements():
    lines = lock.LOCK.read_text(encoding="utf-8").splitlines()
    assert lock.fingerprint() in lines, "Run: python -m tools.lock"


@pytest.mark.parametrize("python", lock.PYTHONS)
def test_the_lock_pins_each_requirement_within_its_range(python):
    pinned = lock.pinned(python)
    for need in map(Requirement, lock.requirements()):
        assert pinned[canonicalize_name(need.name)] in need.specifier, need


def test_the_lock_holds_only_names_versions_and_pythons():
    """An address or a path would tie it to the computer that made it."""
    pin = r'[a-z0-9-]+==[\w.]+( ; python_version [<>]= "[\d.]+"( and python_version <= "[\d.]+")?)?'
    for line in lock.LOCK.read_text(encoding="utf-8").splitlines():
        assert re.fullmatch(rf"{pin}|#[^/\\]*", line)


def test_run_py_agrees_with_pyproject():
    assert SETTINGS["build-system"]["requires"] == [run.BUILDER]
    assert PROJECT["requires-python"] == f">={lock.PYTHONS[0]}"
