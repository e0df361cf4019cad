"""The values that a slider, a menu or a tick box can take, and how the browser knows each."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import ipywidgets as widgets

from mllib_course.live.controls import reading, without_rounding_error

_LISTS = (widgets.SelectionSlider, widgets.Dropdown)
_EVEN_SLIDERS = (widgets.IntSlider, widgets.FloatSlider)


class Notch(NamedTuple):
    value: Any  # as a draw function gets it
    position: Any  # as the browser has it: see positionOf in ahead.js


def has_notches(control: Any) -> bool:
    if isinstance(control, (*_EVEN_SLIDERS, widgets.FloatLogSlider)):
        return bool(control.step)
    return isinstance(control, (*_LISTS, widgets.Checkbox))


def position(control: Any) -> Any:
    """An option is known by its label too, since the options may be replaced."""
    return f"{control.index} {control.label}" if isinstance(control, _LISTS) else reading(control)


def places(control: Any) -> tuple[int, Sequence[int]]:
    """The place of the notch that the control is on, and the places of all its notches."""
    if isinstance(control, _LISTS):
        return control.index or 0, range(len(control._options_labels))
    if isinstance(control, widgets.Checkbox):
        return int(control.value), range(2)
    is_log = isinstance(control, widgets.FloatLogSlider)
    here = math.log(control.value, control.base) if is_log else control.value
    last = math.floor((control.max - control.min) / control.step + 1e-9)
    return round((here - control.min) / control.step), range(last + 1)


def notch(control: Any, place: int) -> Notch:
    if isinstance(control, _LISTS):
        return Notch(control._options_values[place], f"{place} {control._options_labels[place]}")
    if isinstance(control, widgets.Checkbox):
        return Notch(bool(place), bool(place))
    value = control.min + place * control.step
    if isinstance(control, widgets.FloatLogSlider):
        value = control.base**value
    value = without_rounding_error(control, value)
    return Notch(value, value)
