"""Records the frames of each control in turn, with the other controls left where they are."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import ipywidgets as widgets

from mllib_course.live import notches
from mllib_course.live.camera import Frame
from mllib_course.live.controls import reading
from mllib_course.live.packing import pack
from mllib_course.live.web.folding import fold_of

if TYPE_CHECKING:
    from mllib_course.live.explorer import Explorer

# These count frames and bytes, never seconds, so that every computer records the same notches.
MOST_STRIDES, FEWEST_STRIDES = 100, 20  # from one end of a slider to the other
BYTES_A_CONTROL = 120_000  # packed


class Stop(NamedTuple):
    """A notch that was recorded."""

    place: int
    label: str
    frame: Frame
    carried: dict[str, str]  # the new labels of any other controls that this one moves
    fold: float | None = None  # if its backdrop is not the one on show


def sweep_each(
    explorer: "Explorer", names: Collection[str], wanted: Collection[float]
) -> dict[str, list[Stop]]:
    """The stops of those controls that have any. The explorer is left as it was."""
    # New backdrops come first. They are recorded only while the frame on show can be drawn again
    # exactly, and a slider that changes an axis's range leaves the panels slightly shifted.
    in_order = sorted(names, key=lambda name: name not in explorer.camera.backdrop_controls)
    try:
        return {name: stops for name in in_order if (stops := sweep(explorer, name, wanted))}
    finally:
        explorer.ahead.tidy()


def sweep(explorer: "Explorer", name: str, wanted: Collection[float] = ()) -> list[Stop]:
    """A control's stops, in order, or none if it cannot be recorded or changes nothing.

    A long slider is thinned evenly, but keeps its start, its ends and any `wanted` values.
    """
    control = explorer.controls[name]
    if not notches.has_notches(control) or control.disabled:
        return []
    here, places = notches.places(control)
    if len(places) < 2:
        return []
    stops = {here: Stop(here, _label_now(control), explorer.frame, {})}

    def record(chosen: Sequence[int]) -> None:
        for place in chosen:
            if place not in stops and (stop := _stop(explorer, name, place)):
                stops[place] = stop

    if isinstance(control, widgets.Dropdown | widgets.Checkbox):
        record(_thinned(control, MOST_STRIDES))
    else:
        record([*_thinned(control, FEWEST_STRIDES), places[0], places[-1]])
        if name not in explorer.camera.backdrop_controls:  # a backdrop takes many times as long
            strides = min(BYTES_A_CONTROL // _bytes_each(explorer.frame, stops), MOST_STRIDES)
            if strides > FEWEST_STRIDES:
                finer = _thinned(control, strides)
                record(finer)
                kept = {*finer, here, places[0], places[-1]}
                stops = {place: stop for place, stop in stops.items() if place in kept}
        record(_places_of(control, wanted))
    if all(stop.frame.id == explorer.frame.id for stop in stops.values()):
        return []  # such as a menu that chooses what a click does
    return [stops[place] for place in sorted(stops)]


def _stop(explorer: "Explorer", name: str, place: int) -> Stop | None:
    control = explorer.controls[name]
    value = notches.notch(control, place).value
    spare = explorer.camera.spare()
    frame = explorer.ahead.record(name, value, spare)
    if frame is None:
        return None
    stage = spare.stage or explorer.stage
    is_laid_out_anew = frame.backdrop.get("id") != explorer.frame.backdrop["id"]
    fold = fold_of(stage.figure) if stage and is_laid_out_anew else None
    before, after = explorer.values, explorer.values_after(name, value) or {}
    carried = {
        other: _written(after[other])
        for other in explorer.ahead.names
        if other != name and isinstance(after[other], float) and after[other] != before[other]
    }
    labels = getattr(control, "_options_labels", None)
    return Stop(place, labels[place] if labels else _written(value), frame, carried, fold)


def _thinned(control: Any, most_strides: int) -> Sequence[int]:
    """Every place, or every 2nd, 5th, 10th and so on. They fall on round numbers if they can."""
    _, places = notches.places(control)
    strides = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    stride = next(each for each in strides if each * most_strides >= places[-1])
    is_even = isinstance(control, widgets.IntSlider | widgets.FloatSlider)
    place_of_zero = round(-control.min / control.step) if is_even else 0
    return places[place_of_zero % stride :: stride]


def _bytes_each(start: Frame, stops: dict[int, Stop]) -> int:
    shared = {layer["id"] for layer in start.layers if layer}
    return len(pack(((None, stop.frame) for stop in stops.values()), shared)) // len(stops)


def _places_of(control: Any, values: Collection[float]) -> list[int]:
    if not values:
        return []
    _, places = notches.places(control)
    return [place for place in places if notches.notch(control, place).value in values]


def _label_now(control: Any) -> str:
    return getattr(control, "label", None) or _written(reading(control))


def _written(value: Any) -> str:
    return f"{value:.7g}" if isinstance(value, float) else str(value)
