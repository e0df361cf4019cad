"""A real JupyterLab in headless Chromium, for the tests, benchmarks and screenshots."""

import contextlib
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
RUN_ALL = """async () => {
  const panel = jupyterapp.shell.currentWidget;
  await panel.context.ready;
  await panel.sessionContext.ready;
  const kernel = panel.sessionContext.session.kernel;
  await kernel.info;
  while (kernel.status !== "idle") await new Promise(wake => setTimeout(wake, 50));
  const start = performance.now();
  await jupyterapp.commands.execute("notebook:run-all-cells");
  return (performance.now() - start) / 1000;
}"""


@dataclass(frozen=True)
class Lab:
    address: str
    token: str
    browser: Browser

    @contextlib.contextmanager
    def open(
        self, notebook: str, width: int = 1280, scale: float = 1, script: str = ""
    ) -> Iterator[Page]:
        """A page on that notebook, not yet run. `script` runs before the page loads."""
        page = self.browser.new_page(
            viewport={"width": width, "height": 900}, device_scale_factor=scale
        )
        page.set_default_timeout(90_000)
        page.add_init_script(script)
        page.goto(f"{self.address}/lab/tree/{notebook}?token={self.token}&reset")
        page.wait_for_selector(".jp-Notebook .jp-Cell")
        page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext")
        try:
            yield page
        finally:
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            page.close()


def run_all(page: Page) -> float:
    """Run every cell, and return the seconds that took."""
    return page.evaluate(RUN_ALL)


def explorers(page: Page) -> list[Locator]:
    """Every explorer on the page, once all have appeared."""
    page.wait_for_function(
        """() => {
          const outputs = [...jupyterapp.shell.currentWidget.model.cells]
            .flatMap(cell => cell.toJSON().outputs ?? [])
            .filter(output => output.data?.["application/vnd.jupyter.widget-view+json"]);
          const pictures = outputs.filter(output => output.metadata["image/png"]);
          return document.querySelectorAll(".mllib-picture canvas").length >= pictures.length;
        }"""
    )
    return page.locator(".mllib-explorer").all()


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@contextlib.contextmanager
def jupyterlab(root: Path, dark: bool = False, whole_page: bool = True) -> Iterator[Lab]:
    """Serve `root` on loopback, with throw-away settings and no saving.

    With `whole_page`, cells are rendered even when out of view, which is not JupyterLab's default.
    """
    settings: dict[str, dict[str, Any]] = {
        "docmanager-extension/plugin": {"autosave": False},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "apputils-extension/themes": {"theme": "JupyterLab Dark" if dark else "JupyterLab Light"},
        "notebook-extension/tracker": {"windowingMode": "none"} if whole_page else {},
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, values in settings.items():
            path = Path(scratch, "settings", "@jupyterlab", f"{name}.jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        command = ["jupyterlab", f"--ServerApp.root_dir={root}"]
        command += [f"--FileCheckpoints.checkpoint_dir={scratch}/checkpoints"]
        with serving(command, Path(scratch)) as (address, token), chromium() as browser:
            yield Lab(address, token, browser)


def own_jupyter(home: Path) -> dict[str, str]:
    """An environment in which Jupyter keeps its settings, records and signatures in `home`."""
    kinds = {"JUPYTER": ["runtime", "data", "config"], "JUPYTERLAB": ["settings", "workspaces"]}
    return os.environ | {
        f"{program}_{kind.upper()}_DIR": str(home / kind)
        for program, each in kinds.items()
        for kind in each
    }


@contextlib.contextmanager
def serving(command: list[str], home: Path, port: int | None = None) -> Iterator[tuple[str, str]]:
    """Run a module that starts a Jupyter server, on loopback. Gives its address and token."""
    token, log = secrets.token_hex(16), home / "server.log"
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    options.append(f"--port={port or 20_000 + secrets.randbelow(10_000)}")
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", *command, *options],
            env=own_jupyter(home) | {"JUPYTER_TOKEN": token, "PYTHONUNBUFFERED": "1"},
            stdout=output,
            stderr=output,
        )
    try:
        yield f"http://127.0.0.1:{_port(server, log)}", token
    finally:
        server.terminate()
        server.wait()


def _port(server: subprocess.Popen[bytes], log: Path) -> int:
    """The port that the server settled on, which it says once it is listening."""
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        time.sleep(0.2)
        if said := re.search(r"is running at.*?127.0.0.1:(\d+)", log.read_text(), re.DOTALL):
            return int(said[1])
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
