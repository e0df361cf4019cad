"""Finds the usual reasons why no slider appears. Each check returns a fault and its remedy."""

import os
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

PIP = f'"{sys.executable}" -m pip'
JUPYTER = f'"{sys.executable}" -m jupyter'
REINSTALL = "then install the course again, as its README says"
FRONT_ENDS = {"@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets", "anywidget": "anywidget"}
OUR_FRONT_END = "mllib-course"
OUR_SERVER_EXTENSION = "mllib_cli.server"


def report() -> int:
    print(f"Python {sys.version.split()[0]} at {sys.executable}")
    faults = 0
    for title, check in {
        "The mllib package": package,
        "Versions": versions,
        "Widget front ends": front_ends,
        "The server extension": server_extension,
        "The kernel": kernel,
        "The jupyter command": jupyter_command,
    }.items():
        try:
            fault = check()
        except ImportError as error:
            fault = f"This could not be checked ({error}). Mend the faults above first."
        print(f"FAULT  {title}: {fault}" if fault else f"ok     {title}")
        if fault:
            faults += 1
    if not faults:
        print(
            "Nothing is wrong here. If no slider appears, reload the page and run the cell again."
        )
    return 1 if faults else 0


def package() -> str | None:
    if _version("mllib"):
        return (
            "An unrelated package, also called mllib, is installed and hides the course's. "
            f"Run: {PIP} uninstall mllib mllib-course, {REINSTALL}."
        )
    if _failure(sys.executable, "import mllib_cli"):
        return (
            "Python finds the course only from the course's own folder, or when run.py points "
            "to it, so a notebook that is opened in another way cannot import it. On macOS, run: "
            f'chflags -R nohidden "{sys.prefix}". On Windows, if the path of that folder has an '
            "accent in it, use Python 3.12.4 or newer. Otherwise, install the course again."
        )
    if error := _failure(sys.executable, "import mllib.live, mllib.plots"):
        return f"It cannot be imported ({error}). Run: {PIP} uninstall mllib-course, {REINSTALL}."
    return None


def versions() -> str | None:
    from packaging.requirements import Requirement

    causes, wanted = [], []
    for need in map(Requirement, metadata.requires("mllib-course") or ()):
        found = _version(need.name)
        is_optional = need.marker is not None and not need.marker.evaluate({"extra": "lab"})
        if is_optional or (found and need.specifier.contains(found, prereleases=True)):
            continue
        causes.append(f"{need.name} {found} is too old" if found else f"{need.name} is missing")
        wanted.append(f'"{need}"')
    return f"{'; '.join(causes)}. Run: {PIP} install {' '.join(wanted)}" if causes else None


def front_ends() -> str | None:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_federated_extensions, get_static_page_config

    found = get_federated_extensions(jupyter_path("labextensions"))
    if missing := [owner for name, owner in FRONT_ENDS.items() if name not in found]:
        return (
            f"JupyterLab cannot find the browser half of {' and '.join(missing)}. Run: {PIP} "
            f"install --force-reinstall --no-deps {' '.join(missing)}, then restart JupyterLab."
        )
    if OUR_FRONT_END not in found:
        return (
            "JupyterLab cannot find the course's extension, which wakes saved pictures. "
            "Install the course again as the README says, then restart JupyterLab."
        )
    disabled = get_static_page_config(level="all").get("disabledExtensions", {})
    for name, is_off in disabled.items():
        # A name with a colon in it stands for one part of an extension.
        if is_off and (name in FRONT_ENDS or name.partition(":")[0] == OUR_FRONT_END):
            return f"{name} is switched off. Run: {JUPYTER} labextension enable {name}"
    return None


def server_extension() -> str | None:
    from jupyter_core.paths import jupyter_config_path
    from jupyter_server.extension.config import ExtensionConfigManager

    settings = ExtensionConfigManager(read_config_path=jupyter_config_path())
    if settings.enabled(OUR_SERVER_EXTENSION):
        return None
    return (
        "It is not switched on, so dragging may be jerky and the contents page will not change. "
        f"Run: {JUPYTER} server extension enable {OUR_SERVER_EXTENSION}"
    )


def kernel() -> str | None:
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    remedy = f'"{sys.executable}" -m ipykernel install --sys-prefix'
    try:
        spec = KernelSpecManager().get_kernel_spec("python3")
    except NoSuchKernel:
        return f"There is no Python kernel. Run: {remedy}"
    python = spec.argv[0]
    # Jupyter takes a bare "python" to mean the one that it is itself running on.
    if python in ("python", "python3") or not _failure(
        python, f"import sys; assert sys.prefix == {sys.prefix!r}"
    ):
        return None
    return (
        f"Notebooks run in another environment, {python}, not in the one that has the course. "
        f"Move the folder {spec.resource_dir} away, then run: {remedy}"
    )


def jupyter_command() -> str | None:
    found = shutil.which("jupyter-lab")
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    ours = [Path(sysconfig.get_path("scripts", scheme)).resolve() for scheme in schemes]
    # A pyenv or asdf shim stands for whichever Python is selected, so it proves nothing.
    if not found or Path(found).resolve().parent in ours or Path(found).parent.name == "shims":
        return None
    return (
        f"Typing `jupyter lab` starts {found}, which belongs to another environment. "
        "Start with `mllib start` or `python run.py` instead."
    )


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _failure(python: str, code: str) -> str | None:
    """The last line of the error from running `code`, if there is one."""
    # As a notebook's kernel may be started: away from the clone, and without run.py's help.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    try:
        result = subprocess.run(
            [python, "-c", code],
            cwd=sys.prefix,
            env=variables,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        return str(error)
    if result.returncode == 0:
        return None
    lines = result.stderr.strip().splitlines()
    return lines[-1] if lines else "it crashed"
