"""A Play button that advances a slider."""

from typing import Any

import ipywidgets as widgets
import traitlets


class _Play(widgets.Play):
    """ipywidgets 7 has `_playing`, yet the page that Colab draws it with has 8's `playing`."""

    playing = traitlets.Bool().tag(sync=True)

    def __init__(self, value: int, **options: Any) -> None:
        super().__init__(value, **options)
        if self.has_trait("_playing"):
            traitlets.link((self, "playing"), (self, "_playing"))


class Player:
    """Joined in the kernel, not the browser, so that a late tick cannot undo a reset."""

    def __init__(self, slider: widgets.IntSlider, interval: int) -> None:
        self.slider = slider
        self.button = _Play(
            slider.value,
            min=slider.min,
            max=slider.max,
            step=slider.step,
            interval=interval,
            show_repeat=False,
        )
        self._stopped = False
        self.button.observe(self._follow_button, ["playing", "value"])
        slider.observe(self._follow_slider, "value")

    def stop(self) -> None:
        self._stopped = self._stopped or self.button.playing
        self.button.playing = False

    def _follow_button(self, _change: Any) -> None:
        self._stopped = self._stopped and not self.button.playing
        if self._stopped:
            self._follow_slider(None)
        else:
            self.slider.value = self.button.value

    def _follow_slider(self, _change: Any) -> None:
        self.button.value = self.slider.value
