"""Sliders and pointer in, picture out. Nothing here knows about machine learning."""

from mllib_course.live.camera import Caption
from mllib_course.live.controls import (
    ListSlider,
    Pointer,
    State,
    any_between,
    choice,
    list_slider,
    log_slider,
    rare,
    sets,
    slider,
    span_slider,
    toggle,
)
from mllib_course.live.explorer import Explorer
from mllib_course.live.expressions import remember_expressions
from mllib_course.live.handle import follows_edits
from mllib_course.live.turns import take_turns
from mllib_course.live.waking import remember_runs

take_turns()
remember_runs()
remember_expressions()
