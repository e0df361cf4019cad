"""Set up the course in .venv, if need be, and start it.

python run.py                open JupyterLab; options such as --no-browser are passed on to it
python run.py update         get the newest lessons, keeping your work; --no-pull leaves git alone
python run.py progress       show which exercises you have passed
python run.py reset NAME     start an exercise or a lesson afresh
python run.py test           run the quick tests; options are passed on to pytest
python run.py test --all     run every test, those in browsers too; this takes a long time
python run.py doctor         look for faults in the set-up
python run.py export DIR     make handouts
"""

# Python 3.6 can read this whole file, so an old Python gets as far as being told so.
import ast
import enum
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

OLDEST: "tuple[int, int]" = (3, 11)  # This needs Python 3.11 or newer. Try: python3 run.py
NEWEST = (3, 15)  # the newest Python that the lock covers
HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LESSONS = HERE / "ml-lessons"  # the learner's own copies, which git ignores
OURS = ENVIRONMENT / "made-by-run-py"  # an environment without this is never deleted
UNFINISHED = ENVIRONMENT / "installing"

LOCK = "constraints.txt"  # the versions that we have tested, which tools/lock.py renews
UV = "uv>=0.8"
BUILDER = "hatchling>=1.27"  # as in pyproject.toml
PIP_INSTALL = ["-m", "pip", "install", "--disable-pip-version-check", "--only-binary=:all:"]
MEGABYTES_NEEDED = 1000  # for .venv and the downloads

IN_PARALLEL = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadgroup"]
PYTEST_INTERRUPTED, PYTEST_FOUND_NO_TESTS = 2, 5  # two of its exit statuses
LONG_TESTS = (
    "This installs JupyterHub, Voila and a browser driver, and runs every test. "
    "It is long: allow half an hour. Without --all, the tests take about two minutes."
)

# For each of pip's settings, uv's variable, and what it puts between the items of a list.
IN_UV = {
    "index-url": ("UV_DEFAULT_INDEX", ""),
    "extra-index-url": ("UV_INDEX", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "constraint": ("UV_CONSTRAINT", " "),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "cache-dir": ("UV_CACHE_DIR", ""),
    "cert": ("SSL_CERT_FILE", ""),
    "client-cert": ("SSL_CLIENT_CERT", ""),
    "timeout": ("UV_HTTP_TIMEOUT", ""),
    "default-timeout": ("UV_HTTP_TIMEOUT", ""),
    "retries": ("UV_HTTP_RETRIES", ""),
}
HARMLESS = {
    "break-system-packages",
    "config-file",
    "disable-pip-version-check",
    "progress-bar",
    "require-virtualenv",
    "root-user-action",
}


class InstallError(Exception):
    """Its message says what went wrong, and what to do."""


class Cause(enum.Enum):
    """Why an installation failed, and what to tell the learner."""

    DISK = (
        f"A disk is full, or nearly so. Make {MEGABYTES_NEEDED} MB of room for this folder, your "
        "home folder and temporary files, then run the same command again."
    )
    NETWORK = (
        "pip could not fetch even one small package. Check your connection, and any proxy or "
        "package index that pip is set to use, then run the same command again."
    )
    NO_WHEEL = (
        "The package that pip names above has no wheel (a ready-built copy) that suits this "
        f"computer and Python. Use a 64-bit Python from {OLDEST[0]}.{OLDEST[1]} to "
        f"{NEWEST[0]}.{NEWEST[1]}, or from 3.12 on Windows on Arm. If there is a .venv folder, "
        "delete it first."
    )
    OTHER = (
        "The packages are available, but could not be put in place, and pip's reason is above. "
        "Close any JupyterLab that this folder started, then run the same command again."
    )


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST:
        sys.exit(
            f"The course needs Python {OLDEST[0]}.{OLDEST[1]} or newer, and this is "
            f"{sys.version.split()[0]}. Get one from https://www.python.org/downloads/ "
            "and run this again with it."
        )
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if arguments[:1] == ["update"]:
        if {"--no-pull", "-h", "--help"}.isdisjoint(arguments):
            return pull_and_update(arguments)
        arguments = [argument for argument in arguments if argument != "--no-pull"]
    is_testing = arguments[:1] == ["test"]
    extras = []
    if is_testing:
        extras.append("test")
    if is_testing and "--all" in arguments:
        extras.append("test-all")
        say(LONG_TESTS)
    try:
        prepare(extras)
    except KeyboardInterrupt:
        sys.exit("\nThe installation was interrupted. Run the same command again to finish it.")

    if is_testing:
        return run_tests(arguments[1:])
    os.environ["MLLIB_FOLDER"] = str(LESSONS)
    if arguments and not arguments[0].startswith("-"):
        return hand_over("mllib_cli", *arguments)
    return hand_over("mllib_cli", "start", str(LESSONS), *arguments)


def pull_and_update(arguments: "list[str]") -> int:
    from mllib_cli import pull

    is_pulled = pull.pull(HERE)
    # The pull may have replaced this very file, and it is the new one that knows what to install.
    status = subprocess.call([sys.executable, str(HERE / "run.py"), *arguments, "--no-pull"])
    if not is_pulled:
        say("No newer version was fetched: the first message above says why.")
    return status if is_pulled else 1


def run_tests(options: "list[str]") -> int:
    os.chdir(HERE)
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")  # the tests already keep every core busy
    # The tests start Python dozens of times, and with this set, each would compile every library.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # On Windows, pytest's workers may not start if the path has an accent in it.
    in_parallel = [] if os.name == "nt" and not str(HERE).isascii() else IN_PARALLEL
    if "--all" not in options:
        return hand_over("pytest", "--tier=quick", *in_parallel, *options)

    options = [option for option in options if option != "--all"]
    statuses = set()
    # The browser tests run last and one at a time, as they need a machine that answers promptly.
    for tier in (["--tier=no-browser", *in_parallel], ["--tier=browser"]):
        statuses.add(run_module("pytest", *tier, *options))
        if PYTEST_INTERRUPTED in statuses:
            break
    # The options may select tests from only one of the two tiers.
    return max(statuses - {PYTEST_FOUND_NO_TESTS}, key=abs, default=PYTEST_FOUND_NO_TESTS)


def prepare(extras: "list[str]") -> None:
    """Install the course with these extras from pyproject.toml, unless that is already done."""
    sources = [HERE / "pyproject.toml", HERE / LOCK, *sorted(HERE.glob("jupyter-config/**/*.js*"))]
    contents = b"".join(path.read_bytes() for path in sources)
    wanted = hashlib.sha256(os.fsencode(HERE) + contents).hexdigest()
    receipts = [ENVIRONMENT / f"installed-{part}" for part in ["lessons", *extras]]
    is_current = all(path.exists() and path.read_text() == wanted for path in receipts)
    if is_current and not UNFINISHED.exists() and python_runs():
        return

    try:
        make_environment()
        install(f".[{','.join(['lab', *extras])}]")
    except (InstallError, OSError) as error:
        if OURS.exists() and not receipts[0].exists():  # it has never worked, so holds nothing
            shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit(f"\nThe installation failed. {error}")
    for path in receipts:
        path.write_text(wanted)
    UNFINISHED.unlink()


def make_environment() -> None:
    if OURS.exists() and not python_runs("import pip.__main__"):
        say("The environment in .venv was never finished, or its Python has gone. Making it again.")
        shutil.rmtree(ENVIRONMENT)
    if not ENVIRONMENT.exists():
        ENVIRONMENT.mkdir()
        OURS.touch()
    if python_runs(f"import sys; sys.exit(sys.version_info >= {OLDEST})"):
        raise InstallError(f"The Python in {ENVIRONMENT} is too old. Move that folder away.")
    if python_runs("import pip") or not subprocess.call(
        [sys.executable, "-m", "venv", ENVIRONMENT]
    ):
        return
    if is_disk_full():
        raise InstallError(Cause.DISK.value)
    raise InstallError(
        f"Could not make an environment in {ENVIRONMENT}. If that folder is left from "
        "something else, move it away. On Debian or Ubuntu, install python3-venv."
    )


def install(project: str) -> None:
    """Install the locked versions. A computer that cannot have those gets the newest it can."""
    resuming = UNFINISHED.exists()
    say("Going on with the installation." if resuming else "Installing the course into .venv.")
    UNFINISHED.touch()
    causes = attempt(project, [LOCK], resuming)
    if causes == [Cause.NO_WHEEL]:
        say("The versions that we have tested are not all available here. Trying other versions.")
        causes = attempt(project, [], resuming)
    if causes:
        raise InstallError("\n".join(cause.value for cause in causes))


def attempt(project: str, locks: "list[str]", resuming: bool) -> "list[Cause]":
    """Install, and return the causes of any failure.

    uv is several times faster, so it goes first wherever it can do just what pip would.
    """
    pip = [str(PYTHON), *PIP_INSTALL, *(f"--constraint={lock}" for lock in locks)]
    # A package may be half there. Putting all back is quick, as the downloads are kept.
    again = ["--force-reinstall"] if resuming else []
    for_uv = uv_environment(pip_settings(), locks)
    if for_uv and not subprocess.call([*pip, "--quiet", *again, UV], cwd=HERE):
        uv = [str(PYTHON), "-m", "uv", "pip", "install", "--no-config", "--python", str(PYTHON)]
        uv.append("--only-binary=:all:")
        if os.name == "nt":
            uv.append("--link-mode=copy")  # hard links fail in a OneDrive folder
        if installs([*uv, *again], project, for_uv):
            return []
        again = ["--force-reinstall"]  # uv may have stopped halfway through a package
    say("Installing with pip, which takes a few minutes.")
    return [] if installs([*pip, *again], project) else causes_of_failure(pip, project)


def installs(installer: "list[str]", project: str, env: "dict[str, str] | None" = None) -> bool:
    """Run uv or pip. The builder goes into .venv, so that the lock applies to it too."""
    for needs in ([BUILDER], ["--no-build-isolation", "--editable", project]):
        if subprocess.call([*installer, *needs], cwd=HERE, env=env):
            return False
    spell_path_in_ascii()
    return True


def spell_path_in_ascii() -> None:
    """Rewrite the .pth file that points Python to this folder, if its path has an accent in it.

    The file is in UTF-8, but before 3.12.4 Python reads it in Windows' own code page. It then
    cannot find the course, or with some letters cannot even start.
    """
    if not str(HERE).isascii():
        for path in ENVIRONMENT.glob("**/site-packages/*mllib_course.pth"):
            path.write_text(f"import sys; sys.path.append({str(HERE)!a})\n", encoding="ascii")


def causes_of_failure(pip: "list[str]", project: str) -> "list[Cause]":
    """Found by experiment, as pip's exit status is the same for them all."""

    def could_install(*needs: str) -> bool:
        trial = [*pip, "--dry-run", "--retries=1", *needs]
        return subprocess.run(trial, cwd=HERE, capture_output=True).returncode == 0

    say("Looking for the cause.")
    causes = []
    if is_disk_full():
        causes.append(Cause.DISK)
    if not could_install("--ignore-installed", "--no-cache-dir", "pip"):
        causes.append(Cause.NETWORK)
    if causes:
        return causes
    if could_install(BUILDER) and could_install("--editable", project):
        return [Cause.OTHER]
    return [Cause.NO_WHEEL]


def is_disk_full() -> bool:
    folders = ENVIRONMENT, Path.home(), Path(tempfile.gettempdir())
    free = min(shutil.disk_usage(folder).free for folder in folders if folder.exists())
    return free < MEGABYTES_NEEDED * 1e6


def pip_settings() -> "dict[str, str]":
    """What `pip install` would take from the learner's configuration files and environment."""
    listing = subprocess.check_output([str(PYTHON), "-m", "pip", "config", "list"], text=True)
    return {
        name: ast.literal_eval(value)
        for section in ("global", "install", ":env:")  # each overrides the one before
        for name, value in re.findall(rf"^{section}\.([\w-]+)=(.*)", listing, re.MULTILINE)
    }


def uv_environment(settings: "dict[str, str]", locks: "list[str]") -> "dict[str, str] | None":
    """The same settings in uv's words, or None if it has no word for one of them."""
    if settings.keys() - IN_UV.keys() - HARMLESS:
        return None
    # Variables, not options, as an index's address may hold a password.
    variables = dict(os.environ, UV_INDEX_STRATEGY="unsafe-best-match")  # pip's own rule
    for name in settings.keys() & IN_UV.keys():
        variable, between = IN_UV[name]
        variables[variable] = between.join(settings[name].split()) if between else settings[name]
    # As an option, the lock would replace the learner's own constraints.
    constraints = [*variables.get("UV_CONSTRAINT", "").split(), *locks]
    if constraints:
        variables["UV_CONSTRAINT"] = " ".join(constraints)
    return variables


def python_runs(code: str = "pass") -> bool:
    try:
        return subprocess.call([str(PYTHON), "-c", code], stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


def hand_over(module: str, *arguments: str) -> int:
    """Become a module in the environment. Windows cannot do that, so there this waits for it."""
    if os.name != "nt":
        os.execve(PYTHON, [str(PYTHON), "-m", module, *arguments], activated())
    return run_module(module, *arguments)


def run_module(module: str, *arguments: str) -> int:
    """Run a module in the environment, leaving Ctrl-C for it to handle."""
    child = subprocess.Popen([str(PYTHON), "-m", module, *arguments], env=activated())
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            continue


def activated() -> "dict[str, str]":
    """The variables for a program that runs in .venv."""
    variables = dict(os.environ, JUPYTER_PREFER_ENV_PATH="1")  # .venv's kernel before the user's
    # The installation also points Python to this folder, but on macOS Python ignores that if .venv
    # is marked as hidden.
    for name, folder in (("PATH", PYTHON.parent), ("PYTHONPATH", HERE)):
        others = variables.get(name)
        variables[name] = f"{folder}{os.pathsep}{others}" if others else str(folder)
    return variables


def say(message: str) -> None:
    print(message, flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
