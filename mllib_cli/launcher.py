"""Opens JupyterLab on a learner's folder, at its contents page."""

import urllib.parse
from pathlib import Path
from typing import Any

from mllib_cli import contents, course, folder, rescue

NEWS = "@jupyterlab/apputils-extension:announcements"


def start(path: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    if path == course.NOTEBOOKS.resolve():
        page = course.paths()[0].name
    else:
        prepare(path)
        page = contents.FILE_NAME
    serve(LabApp, [f"--ServerApp.root_dir={path}", f"--LabApp.default_url={url(page)}", *options])


def url(page: str) -> str:
    return f"/lab/tree/{urllib.parse.quote(page)}"


def serve(application: Any, options: list[str]) -> None:
    """Run a Jupyter application, without JupyterLab's news or its check for updates."""
    server = application.initialize_server(
        [
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.news_url=None",
            *options,
        ]
    )
    own_hook = server.web_app.settings.get("page_config_hook") or (lambda _, config: config)

    def without_news(handler: Any, config: dict[str, Any]) -> Any:
        config["disabledExtensions"] = [*config.get("disabledExtensions", ()), NEWS]
        return own_hook(handler, config)

    server.web_app.settings["page_config_hook"] = without_news
    server.start()


def prepare(path: Path) -> None:
    rescue.bring_in(path)
    lay_out(path)


def lay_out(path: Path) -> None:
    """Add whatever is missing, and bring the contents page up to date."""
    lessons = course.lessons()
    folder.Folder(path, lessons).add_missing()
    own = folder.Folder(path, lessons)
    contents.write(own)
    if own.behind:
        print(contents.UPDATE_WAITING)
