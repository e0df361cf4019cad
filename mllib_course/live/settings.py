"""The controls' values as they are saved with a still: in JSON, in Python and in words."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np

from mllib_course.live.controls import reading


def to_json(values: Mapping[str, Any], controls: Mapping[str, Any]) -> dict[str, Any]:
    """A menu is saved by its label. A value that JSON cannot hold is left out."""
    saved = {}
    for name, value in values.items():
        try:
            is_menu = isinstance(controls[name], widgets.Dropdown)
            saved[name] = controls[name].label if is_menu else _plain(value)
        except TypeError:
            continue
    return saved


def from_json(saved: Mapping[str, Any], controls: Mapping[str, Any]) -> dict[str, Any]:
    """The saved values of those controls, and those options of a menu, that still exist."""
    values = {}
    for name, value in saved.items():
        control = controls.get(name)
        if isinstance(control, widgets.Dropdown):
            if isinstance(value, str) and value in control._options_labels:
                values[name] = control._options_values[control._options_labels.index(value)]
        elif control is not None:
            values[name] = _with_tuples(value)
    return values


def as_arguments(values: Mapping[str, Any], controls: Mapping[str, Any]) -> str:
    """Such as "alpha=0.1, step=40", which `Explorer.at` takes."""
    saved = to_json(values, controls)
    return ", ".join(f"{name}={_with_tuples(value)!r}" for name, value in saved.items())


def in_words(controls: Mapping[str, Any]) -> str:
    """Such as "alpha = 0.1, step = 40"."""
    return ", ".join(
        f"{control.description} = {written(control)}"
        for control in controls.values()
        if isinstance(control, widgets.Widget) and control.layout.display != "none"
    )


def written(control: widgets.Widget) -> str:
    value = getattr(control, "label", None) or reading(control)
    return f"{value:g}" if isinstance(value, float) else str(value)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, float) and np.isfinite(value):
        return value
    raise TypeError


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
