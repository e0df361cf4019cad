"""The bar above a picture: its controls, and the buttons beside them."""

import html
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import ipywidgets as widgets
import traitlets
from ipywidgets.widgets.widget_description import DescriptionWidget

from mllib_course.live import notches
from mllib_course.live.controls import colour_of, is_rare
from mllib_course.live.player import Player


def lay_out(
    controls: Mapping[str, Any], player: Player | None, reset: Callable[[], None]
) -> widgets.HBox:
    shown = list(_widgets(controls).values())
    for control in shown:
        _keep_label_as_text(control)
    common = [control for control in shown if not is_rare(control)]
    rare = [control for control in shown if is_rare(control)]

    buttons = [player.button] if player else []
    buttons.append(widgets.Button(description="Reset", tooltip="Put every control back"))
    buttons[-1].on_click(lambda _: reset())
    if rare:  # controls.js does the folding, so that it needs no kernel
        tooltip = "Show or hide " + ", ".join(control.description for control in rare)
        buttons.append(
            widgets.Button(description="More", tooltip=tooltip, _dom_classes=["mllib-more"])
        )
    classes = ["mllib-buttons", "mllib-two-rows"] if len(common) > 2 else ["mllib-buttons"]
    return widgets.HBox(
        [
            widgets.Box(common + rare, _dom_classes=["mllib-controls"]),
            widgets.Box(buttons, _dom_classes=classes),
        ]
    )


def describe(controls: Mapping[str, Any]) -> list[dict[str, Any]]:
    """What the picture's script needs to know of each control. It finds them by a CSS class."""
    described = []
    for name, control in _widgets(controls).items():
        control.add_class(f"mllib-id-{control.model_id}")
        if _lists_numbers(control):
            control.add_class("mllib-typed")
        described.append(
            {
                "name": name,
                "id": control.model_id,
                "colour": colour_of(control),
                "has_notches": notches.has_notches(control),
            }
        )
    return described


def _keep_label_as_text(control: widgets.Widget) -> None:
    """ipywidgets 7 shows every label as HTML, and a label may be the name of a reader's column."""
    if isinstance(control, DescriptionWidget) and not control.has_trait("description_allow_html"):
        label = traitlets.Unicode(control.description)
        control.add_traits(
            description=label.tag(sync=True, to_json=lambda text, _control: html.escape(text))
        )


def _lists_numbers(control: widgets.Widget) -> bool:
    is_listed = isinstance(control, widgets.SelectionSlider)
    return is_listed and all(isinstance(stop, Real) for stop in control._options_values)


def _widgets(controls: Mapping[str, Any]) -> dict[str, widgets.Widget]:
    return {name: each for name, each in controls.items() if isinstance(each, widgets.Widget)}
