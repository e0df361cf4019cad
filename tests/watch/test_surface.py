"""The cost in three dimensions."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from mllib import datasets, linear, plots, scaling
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


def drawn_surface(x, y):
    problem = Regression(x, y)
    surface = Surface(Figure().add_subplot(), problem)
    surface.draw_cost(problem.J)
    return surface


def test_the_rim_of_a_bowl_is_a_contour_of_the_true_cost():
    x, y = datasets.houses().head(50)[["size", "price"]].to_numpy().T / 1000
    surface = drawn_surface(x, y)
    places = surface.relief._mesh[-1, :, :2]
    rim = surface.low + (places + 0.5) * (surface.high - surface.low)
    costs = [linear.cost(x, y, w, b) for w, b in rim]
    assert costs == pytest.approx([surface.relief.top] * len(rim), rel=1e-6)


@pytest.mark.parametrize("centre", [0, 2, 2000])  # round, a valley, and too narrow for a rim
def test_the_first_view_holds_the_whole_surface(centre):
    x = centre + np.linspace(-1.7, 1.7, 30)
    surface = drawn_surface(x, 3 * x + np.sin(9 * x))
    (faces,) = surface.axes.collections
    assert 10 < len(faces.get_paths()) < 30, "enough shades to look lit, and few enough to be quick"
    assert plots.inside(surface.axes, *np.vstack([face.vertices for face in faces.get_paths()]).T)
