"""What is declared is what is imported, for pip and for conda alike."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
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
