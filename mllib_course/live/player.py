"""A Play button that advances a slider."""

from typing import Any

import ipywidgets as widgets

_PLAYING = "playing" if hasattr(widgets.Play, "playing") else "_playing"  # as in ipywidgets 7


class Player:
    """Joined in the kernel, not the browser, so that a late tick cannot undo a reset."""

    def __init__(self, slider: widgets.IntSlider, interval: int) -> None:
        self.slider = slider
        self.button = widgets.Play(
            slider.value,
            min=slider.min,
            max=slider.max,
            step=slider.step,
            interval=interval,
            show_repeat=False,
        )
        self._stopped = False
        self.button.observe(self._follow_button, [_PLAYING, "value"])
        slider.observe(self._follow_slider, "value")

    def stop(self) -> None:
        self._stopped = self._stopped or getattr(self.button, _PLAYING)
        setattr(self.button, _PLAYING, False)

    def _follow_button(self, _change: Any) -> None:
        self._stopped = self._stopped and not getattr(self.button, _PLAYING)
        if self._stopped:
            self._follow_slider(None)
        else:
            self.slider.value = self.button.value

    def _follow_slider(self, _change: Any) -> None:
        self.button.value = self.slider.value
