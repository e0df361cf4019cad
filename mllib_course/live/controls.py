"""The controls of an explorer: ordinary ipywidgets, set up to show exactly the value they hold."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import ipywidgets as widgets
import traitlets
from matplotlib.colors import to_hex

from mllib_course.words import round_step, rounded

# Round numbers at roughly even ratios, so that a value named in the text is on the slider.
_DECADE = (*range(10, 17), 18, 20, 22, 25, 28, 30, 33, 36, *range(40, 71, 5), 80, 90)
_WHOLE_LABEL = {"description_width": "initial"}
NEUTRAL = "#57606aff"  # for a slider that moves no one mark
RARE = "mllib-rare"


class State(traitlets.HasTraits):
    """A value with no widget, such as the points a reader has placed. Replace it; don't mutate."""

    value = traitlets.Any()

    def __init__(self, value: Any) -> None:
        super().__init__(value=value)


class ListSlider(widgets.SelectionSlider):
    """Colab's page reports a position such as 60.00000000000001, which ipywidgets would refuse."""

    index = traitlets.Int().tag(sync=True, from_json=lambda position, _slider: round(position))


class Pointer(NamedTuple):
    """A click or drag, in the data coordinates of the panel where it began."""

    x: float
    y: float
    pressed: bool  # true as the button goes down, and false for the rest of the drag
    values: Mapping[str, Any]  # what the controls hold now


def sets(x: str = "", y: str = "") -> Callable[[Pointer], dict[str, float]]:
    """A drag that gives the pointer's x and y to the controls with these names."""
    return lambda pointer: {name: at for name, at in ((x, pointer.x), (y, pointer.y)) if name}


def slider(
    label: str, value: float, low: float, high: float, step: float = 1, *, colour: str = NEUTRAL
) -> widgets.Widget:
    """An evenly spaced slider. It gives integers if every argument is one."""
    options = {"min": low, "max": high, "step": step, "description": label, "style": _WHOLE_LABEL}
    if all(isinstance(number, int) for number in (value, low, high, step)):
        return _coloured(widgets.IntSlider(value, **options), colour)
    if step < 1e-5 or max(-low, high) >= 1e7:  # too many digits for the browser's own sliders
        stops = [rounded(low + k * step, 12) for k in range(round((high - low) / step) + 1)]
        stops = [stop if abs(stop) > 1e-6 * step else 0.0 for stop in stops]
        nearest = min(stops, key=lambda stop: abs(stop - value))
        return list_slider(label, nearest, stops, colour=colour)
    decimals = len(f"{step:.10f}".rstrip("0").partition(".")[2])
    return _coloured(widgets.FloatSlider(value, readout_format=f".{decimals}f", **options), colour)


def span_slider(
    label: str, value: float, low: float, high: float, stops: float = 100, *, colour: str = NEUTRAL
) -> widgets.Widget:
    """A slider in any units: at least that many round numbers from low to high, near enough."""
    step = round_step(high - low, stops)
    value, low, high = (rounded(step * round(each / step), 12) for each in (value, low, high))
    return slider(label, value, low, high, step, colour=colour)


def log_slider(
    label: str,
    value: float,
    low: float,
    high: float,
    also: Sequence[float] = (),
    *,
    colour: str = NEUTRAL,
) -> widgets.Widget:
    """A slider over round numbers from low to high, 24 to each power of ten, plus any in `also`."""
    if not 0 < low < high:
        raise ValueError(f"A log slider needs 0 < low < high, not {low} and {high}.")
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)))
    ladder = (float(f"{digits}e{power}") for power in powers for digits in _DECADE)
    stops = sorted({value, low, high, *also, *(stop for stop in ladder if low < stop < high)})
    return any_between(list_slider(label, value, stops, colour=colour))


def list_slider(
    label: str, value: float, stops: Iterable[float], *, colour: str = NEUTRAL
) -> widgets.Widget:
    """A slider with a notch for each of `stops`, however they are spaced."""
    stops = list(stops)
    # Six figures, unless that would give two stops the same label.
    digits = 6 if len({_written(stop, 6) for stop in stops}) == len(stops) else 12
    options = [(_written(stop, digits), stop) for stop in stops]
    control = ListSlider(
        options=options,
        value=value,
        label=_written(value, digits),
        description=label,
        style=_WHOLE_LABEL,
    )
    return _coloured(control, colour)


def _coloured(control: widgets.Widget, colour: str) -> widgets.Widget:
    control.colour = to_hex(colour, keep_alpha=True)
    return control


def any_between(control: widgets.Widget) -> widgets.Widget:
    """The same list slider, which now gains a stop for any number that is typed beside it."""
    control.takes_any_number = True
    return control


def colour_of(control: widgets.Widget) -> str:
    """As #rrggbbaa. A slider that was made with ipywidgets itself is neutral."""
    return getattr(control, "colour", NEUTRAL)


def rare(control: widgets.Widget) -> widgets.Widget:
    """The same control, folded away until the reader asks for more."""
    return control.add_class(RARE)


def is_rare(control: widgets.Widget) -> bool:
    return RARE in control._dom_classes


def choice(
    label: str, options: Sequence[Any] | Mapping[str, Any], value: Any = None
) -> widgets.Widget:
    """A menu that starts at `value`, or else its first option. A mapping gives names to values."""
    start = {} if value is None else {"value": value}
    return widgets.Dropdown(options=options, description=label, style=_WHOLE_LABEL, **start)


def toggle(label: str, value: bool = False) -> widgets.Widget:
    return widgets.Checkbox(value, description=label, indent=False)


def set_options(control: widgets.Widget, other: widgets.Widget) -> None:
    """Give a slider the stops and value of another, which is then closed."""
    with control.hold_sync():
        control.options, control.value = other.options, other.value
    close_tree(other)


def add_stop(control: widgets.Widget, value: float) -> None:
    """Move a list slider to this value, with a new stop if it has none there."""
    stops = [stop for _, stop in control.options]
    if value in stops:
        control.value = value
    else:
        set_options(control, list_slider(control.description, value, sorted([*stops, value])))


def can_gain_stop(control: Any, value: Any) -> bool:
    if not getattr(control, "takes_any_number", False):
        return False
    (_, lowest), *_, (_, highest) = control.options
    return lowest < value < highest


def typed_number(text: str) -> float | None:
    """A comma is a decimal point, unless it parts thousands as it does beside a slider."""
    text = text.strip().replace("−", "-")
    has_thousands = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    try:
        number = float(text.replace(",", "" if has_thousands else "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def has_other_observers(control: widgets.Widget, ours: Sequence[object]) -> bool:
    """Whether moving it calls anything but itself, and the functions and objects in `ours`."""
    by_trait = control._trait_notifiers
    traits = ("value", "index", "label", traitlets.All)
    observers = [each for name in traits for each in by_trait.get(name, {}).get("change", [])]
    others = [each for each in observers if not isinstance(each, traitlets.ObserveHandler)]
    return any(each not in ours and getattr(each, "__self__", each) not in ours for each in others)


def reading(control: Any) -> Any:
    return without_rounding_error(control, control.value)


def without_rounding_error(control: Any, value: Any) -> Any:
    """A control's value as it is meant: 0, and never the browser's 1.4e-14."""
    if isinstance(control, widgets.FloatSlider) and control.max > control.min:
        return round(value, 10 - math.ceil(math.log10(control.max - control.min))) + 0.0
    if isinstance(control, widgets.FloatLogSlider):
        return rounded(value, 10)
    return value


def nearest_stop(control: Any, value: Any) -> Any:
    """The value that `control` can really show. Any other would be rounded in the browser only."""
    if isinstance(control, widgets.SelectionSlider):
        stops = [stop[1] if isinstance(stop, tuple) else stop for stop in control.options]
        if value in stops:
            return value
        within = min(value, max(stops))  # or inf would be equally far from every stop
        return min(stops, key=lambda stop: abs(stop - within))
    if isinstance(control, widgets.FloatSlider | widgets.IntSlider):
        stop = control.min + round((value - control.min) / control.step) * control.step
        return round(stop, 10 - math.floor(math.log10(control.step)))
    return value


def _written(stop: float, digits: int) -> str:
    """0.00001 rather than 1e-05, while that still fits beside the slider."""
    if stop == round(stop, 5) and abs(stop) < 1e6:
        return f"{stop:,.10f}".rstrip("0").rstrip(".")
    return f"{stop:.{digits}g}"


def close_tree(widget: widgets.Widget | None) -> None:
    """Close a widget and those it owns, which ipywidgets would otherwise keep for ever."""
    if widget is not None:
        parts = [getattr(widget, name, None) for name in ("layout", "style")]
        widget.close()
        for part in (*getattr(widget, "children", ()), *parts):
            close_tree(part)
