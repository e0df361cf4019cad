"""Install the course in a clean environment. Run every lesson there, and one in a browser.

python -m tools.try_install newest   a wheel and the locked versions, on the newest Python
python -m tools.try_install oldest   a wheel, beside the oldest versions that pyproject.toml allows
python -m tools.try_install conda    environment.yml
python -m tools.try_install git      the last commit, as pip install git+file://... does

The newest and conda ways need micromamba.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tools import lock

ROOT = Path(__file__).resolve().parent.parent
COURSE = f"{ROOT}[lab]"
TESTERS = ["nbval", "pytest", "pytest-xdist", "playwright", "hypothesis"]
EXTENSIONS = [
    "etc/jupyter/jupyter_server_config.d/mllib.json",
    "share/jupyter/labextensions/mllib-course",
]


class Trial:
    """One way of installing, tried in a folder of its own."""

    def __init__(self, way: str, folder: Path) -> None:
        self.way, self.folder = way, folder
        # conda itself does not support a space in its path.
        self.prefix = folder / ("env" if way == "conda" else "env with spaces")
        programs = self.prefix / ("Scripts" if os.name == "nt" else "bin")
        self.python, self.mllib = programs / "python", programs / "mllib"
        self.variables = os.environ | {
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "JUPYTER_PREFER_ENV_PATH": "1",
            "OPENBLAS_NUM_THREADS": "1",  # other checks may be running too
        }
        self.variables.pop("PYTHONPATH", None)  # only the installed course may be found

    def install(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if self.way == "newest":
            self.install_locked()
        elif self.way == "oldest":
            self.install_beside_oldest()
        elif self.way == "conda":
            self.micromamba(self.prefix, f"--file={ROOT / 'environment.yml'}")
            self.pip(*TESTERS)
        else:
            self.run(sys.executable, "-m", "venv", self.prefix)
            self.pip(f"mllib-course[lab] @ git+{ROOT.as_uri()}", *TESTERS)
        for part in EXTENSIONS:
            if not (self.prefix / part).exists():
                sys.exit(f"{part} was not installed.")
        self.run(self.mllib, "doctor")
        self.run(self.mllib, "copy", "my lessons")
        self.run(self.mllib, "export", "handouts", "--stills")

    def install_locked(self) -> None:
        """With pip, since run.py has already tried the lock with uv."""
        base = self.folder / "python"
        self.micromamba(base, "--channel=conda-forge", f"python={lock.PYTHONS[-1]}")
        self.run(base / "bin/python", "-m", "venv", self.prefix)
        self.pip("--only-binary=:all:", f"--constraint={lock.LOCK}", COURSE, *TESTERS)

    def install_beside_oldest(self) -> None:
        project = tomllib.loads(lock.PYPROJECT.read_text("utf-8"))["project"]
        # Anaconda has pyarrow too. Without it, pandas 2.2.0 prints a notice that nbval rejects.
        needs = [*project["dependencies"], "notebook>=7.2", "pyarrow>=16.1"]
        needs += project["optional-dependencies"]["lab"]  # last, as it raises some minimums
        lowest = dict(need.split(">=") for need in needs)
        self.run(sys.executable, "-m", "venv", self.prefix)
        self.pip(*(f"{name}=={version}" for name, version in lowest.items()))
        before = self.versions()
        self.pip(COURSE)
        if replaced := before - self.versions():
            sys.exit(f"Installing the course replaced {replaced}.")
        self.pip(*TESTERS)

    def test(self) -> None:
        pytest = [str(self.python), "-m", "pytest", "-q"]
        # One at a time, as kernels that start together can be given the same port.
        self.run(*pytest, "--nbval", "--nbval-current-env", "my lessons")
        self.run(*pytest, ROOT / "tests/browser/test_browser.py")
        if self.way == "newest":  # from Python 3.14, annotations are evaluated late
            self.run(*pytest, ROOT / "tests/learner/test_learner.py", "-k", "annotation")

    def run(self, *command: str | Path) -> None:
        subprocess.run(command, cwd=self.folder, env=self.variables, check=True)

    def pip(self, *arguments: str) -> None:
        self.run(self.python, "-m", "pip", "install", "--quiet", "--no-compile", *arguments)

    def micromamba(self, prefix: Path, *arguments: str) -> None:
        self.run("micromamba", "create", "-qy", f"--prefix={prefix}", *arguments)

    def versions(self) -> set[str]:
        freeze = [str(self.python), "-m", "pip", "freeze"]
        return set(subprocess.check_output(freeze, env=self.variables, text=True).splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("way", choices=["newest", "oldest", "conda", "git"])
    halves = parser.add_mutually_exclusive_group()
    halves.add_argument("--install-in", type=Path, metavar="DIR", help="only install, and keep it")
    halves.add_argument("--test-in", type=Path, metavar="DIR", help="test what --install-in made")
    options = parser.parse_args()
    if options.install_in:
        Trial(options.way, options.install_in.resolve()).install()
    elif options.test_in:
        Trial(options.way, options.test_in.resolve()).test()
    else:
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(options.way, Path(folder))
            trial.install()
            trial.test()


if __name__ == "__main__":
    main()
