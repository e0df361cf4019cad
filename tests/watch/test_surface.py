"""The cost in three dimensions."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from mllib import plots, scaling
from mllib_course.watch.maps import around_large
from mllib_course.watch.problem import Regression
from mllib_course.watch.surface import Surface


@pytest.mark.parametrize("tilt", [0, 25, 60, 90])
def test_long_names_stay_in_the_panel_however_it_is_turned(tilt):
    plots.use_style()
    names = ["median_household_income_of_the_area", "DISTANCE TO THE NEAREST SCHOOL"]
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 2)), columns=names)
    problem = Regression(X, X.sum(axis=1)).scaled(scaling.z_score)
    figure = Figure(layout="constrained")
    renderer = FigureCanvasAgg(figure).get_renderer()
    axes = around_large(figure)[1]
    surface = Surface(axes, problem)
    figure.draw_without_rendering()
    for turn in range(-180, 180, 15):
        surface.angles = turn, tilt
        surface.draw_cost(problem.J)
    labels = [text for text in axes.texts if "scaled" in text.get_text()]
    assert any("median" in text.get_text() and "SCHOOL" in text.get_text() for text in labels)
    assert len(labels) >= 24
    panel = axes.bbox.padded(8)  # the gap between panels
    for label in labels:
        box = label.get_window_extent(renderer)
        assert panel.contains(*box.min)
        assert panel.contains(*box.max)
