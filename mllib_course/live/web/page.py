"""The HTML of a recorded explorer. player.js makes it move."""

import base64
import io
from collections.abc import Collection
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import ipywidgets as widgets
from PIL import Image

from mllib_course.live import notches, settings
from mllib_course.live.camera import drawing
from mllib_course.live.controls import colour_of, is_rare
from mllib_course.live.packing import pack
from mllib_course.live.picture import asset
from mllib_course.live.stage import Stage
from mllib_course.live.web.folding import fold_of
from mllib_course.live.web.sweeps import Stop, sweep_each
from mllib_course.words import listed

if TYPE_CHECKING:
    from mllib_course.live.explorer import Explorer

STILL_DPI = 150
_PARTS = "".join(map(asset, ["painter.js", "packing.js", "web/player.js"]))
SCRIPT = f'"use strict";\n(() => {{\n{_PARTS}}})();\n'
STYLE = asset("web/player.css")


class Recording(NamedTuple):
    html: str  # what goes inside a <figure class="mllib-web">
    frames: str  # packed, in base 64, for that figure's data-frames


def document(explorer: "Explorer") -> bytes:
    """A whole page that needs no other file."""
    html, frames = record(explorer)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>A live picture</title><style>{STYLE}</style></head><body><main>"
        f'<figure class="mllib-web" data-frames="{frames}">{html}</figure>'
        f"</main><script>{SCRIPT}</script></body></html>\n"
    ).encode(errors="replace")


def record(explorer: "Explorer", wanted: Collection[float] = ()) -> Recording:
    """An explorer that has a picture on show. Its sliders keep any stops at the `wanted` values."""
    assert explorer.stage
    picture = _picture(explorer.stage, explorer.picture.alt)
    shown = {
        name: control
        for name, control in explorer.controls.items()
        if isinstance(control, widgets.Widget) and control.layout.display != "none"
    }
    sweeps = sweep_each(explorer, shown, wanted)
    frames = [(_about(name, stop), stop.frame) for name in sweeps for stop in sweeps[name]]
    caption = explorer.frame.caption
    html = (
        f"{_bar(explorer, shown, sweeps)}{picture}"
        f'<figcaption aria-live="polite" style="min-height: {1.4 * explorer.picture.lines:.1f}em">'
        f"<b>{escape(caption.verdict)}</b><span>{escape(caption.text)}</span></figcaption>"
        f'<p class="mllib-note">{escape(_note(explorer, shown, sweeps))}</p>'
    )
    return Recording(html, base64.b64encode(pack(frames, set(), level=9)).decode())


def _about(name: str, stop: Stop) -> dict[str, Any]:
    return {"name": name, "label": stop.label, "carried": stop.carried, "fold": stop.fold}


def _picture(stage: Stage, alt: str) -> str:
    fold = fold_of(stage.figure)
    width, height = map(round, stage.figure.bbox.size)
    with drawing():
        whole = Image.open(io.BytesIO(stage.still("", "", "png", STILL_DPI)))
    # The room for a caption is cut off, since the page has that as text.
    still = whole.crop((0, 0, whole.width, round(whole.width * height / width))).convert("RGB")
    file = io.BytesIO()
    still.save(file, "webp", lossless=True, method=1)
    source = f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
    return (
        f'<div class="mllib-picture" data-fold="{fold}">'
        f'<img src="{source}" width="{width}" height="{height}" alt="{escape(alt)}">'
        '<span class="mllib-sign" role="status"></span></div>'
    )


def _bar(explorer: "Explorer", shown: dict[str, Any], sweeps: dict[str, list[Stop]]) -> str:
    """It is disabled until the script has run."""
    common: list[str] = []
    rare: list[str] = []
    for name, control in shown.items():
        html = _control(name, control, sweeps.get(name, []))
        (rare if is_rare(control) else common).append(html)
    buttons = [_play_button(explorer, sweeps)]
    if sweeps:
        buttons.append('<button type="button" class="mllib-reset">Reset</button>')
    more = ""
    if rare:
        more = f"<details><summary>More</summary><div>{''.join(rare)}</div></details>"
    return (
        f'<fieldset class="mllib-bar" aria-label="Controls" disabled><div>{"".join(common)}</div>'
        f"<span>{''.join(buttons)}</span>{more}</fieldset>"
    )


def _control(name: str, control: Any, stops: list[Stop]) -> str:
    if not stops:
        return f'<span class="mllib-fixed">{escape(_setting(name, control))}</span>'
    here, _ = notches.places(control)
    start = [stop.place for stop in stops].index(here)
    title = f"<span>{escape(_title(name, control))}</span>"
    about = f'name="{escape(name)}" data-start="{start}" autocomplete="off"'
    if isinstance(control, widgets.Checkbox):
        field = f'<input type="checkbox" {about}{" checked" if start else ""}>{title}'
    elif isinstance(control, widgets.Dropdown):
        options = "".join(
            f"<option{' selected' if k == start else ''}>{escape(stop.label)}</option>"
            for k, stop in enumerate(stops)
        )
        field = f"{title}<select {about}>{options}</select>"
    else:
        label = escape(stops[start].label)
        field = (
            f'{title}<input type="range" {about} max="{len(stops) - 1}" value="{start}" '
            f'aria-valuetext="{label}"><samp aria-hidden="true">{label}</samp>'
        )
    return f'<label style="accent-color: {colour_of(control)}">{field}</label>'


def _play_button(explorer: "Explorer", sweeps: dict[str, list[Stop]]) -> str:
    """It takes as long from end to end as it does in the notebook."""
    name = explorer.picture.player.get("name")
    if not explorer.player or name not in sweeps:
        return ""
    button = explorer.player.button
    milliseconds = button.interval * (button.max - button.min) / button.step
    return (
        f'<button type="button" class="mllib-play" data-moves="{escape(name)}" '
        f'data-interval="{milliseconds / (len(sweeps[name]) - 1):.0f}">▶\ufe0e Play</button>'
    )


def _note(explorer: "Explorer", shown: dict[str, Any], sweeps: dict[str, list[Stop]]) -> str:
    sentences, needs = [], []
    if len(sweeps) > 1:
        sentences.append("One control moves at a time here, and the others go back to their start.")
        needs.append("move two at once")
    if fixed := [_title(name, control) for name, control in shown.items() if name not in sweeps]:
        needs.append("change " + listed(f"“{title}”" for title in fixed))
    if explorer.drag:
        needs.append("click or drag in the picture")
    needs.append("run your own code")
    *others, last = needs
    choices = f"{', to '.join(others)}, or to {last}" if others else last
    return " ".join([*sentences, f"You need the notebook to {choices}."])


def _title(name: str, control: Any) -> str:
    return getattr(control, "description", "") or name


def _setting(name: str, control: Any) -> str:
    return f"{_title(name, control)} = {settings.written(control)}"
