"""What the benchmark's notebooks show: one descent drawn by us and by bqplot, and the floor."""

from typing import Any

import bqplot
import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from mllib import live, plots, watch
from mllib.inputs import Array

WS, BS = np.linspace(-2, 6, 80), np.linspace(-3, 5, 80)
LIMITS = [((-3, 3), (-6, 8)), ((-2, 6), (-3, 5)), ((0, 100), (0, 12))]


class Scene:
    """A fit, a path on the contours and a cost curve. The descent costs the same at any size."""

    def __init__(self, points: int) -> None:
        random = np.random.default_rng(0)
        self.x = random.normal(size=points)
        self.y = 2 * self.x + 1 + random.normal(scale=0.6, size=points)
        x, y = self.x[:100], self.y[:100]
        self.costs = ((WS[:, None] * x + BS[:, None, None] - y) ** 2).mean(axis=-1) / 2
        self.alpha = widgets.FloatLogSlider(0.1, min=-3, max=0.3, step=0.01, description="alpha")

    def lines(self, alpha: float) -> list[tuple[Array, Array]]:
        """The x and y of the line in each panel, after 100 steps at this alpha."""
        x, y = self.x[:100], self.y[:100]
        w: Any = -1.5
        b: Any = 4.0
        rows = []
        for _ in range(100):
            error = w * x + b - y
            rows.append((w, b, error @ error / 200))
            w = w - alpha * (error @ x) / 100
            b = b - alpha * error.mean()
        ws, bs, costs = np.array(rows).T
        ends = np.array([-3.0, 3.0])
        return [(ends, w * ends + b), (ws, bs), (np.arange(100.0), costs)]


def floor() -> widgets.Widget:
    """A slider that moves one dot: the least that any ipywidgets picture could cost."""
    alpha = Scene(100).alpha
    dot = widgets.HTML('<svg height="20"></svg>')
    svg = '<svg height="20"><circle cx="{}" cy="10" r="8"/></svg>'
    alpha.observe(lambda change: setattr(dot, "value", svg.format(150 * change.new)), "value")
    return widgets.VBox([alpha, dot])


def ours(points: int) -> live.Explorer:
    scene = Scene(points)

    def backdrop(figure: Figure) -> Any:
        panels = figure.subplots(1, 3)
        panels[0].scatter(scene.x, scene.y, s=12)
        panels[1].contourf(WS, BS, scene.costs, levels=20, cmap="Blues")
        for axes, (xlim, ylim) in zip(panels, LIMITS, strict=True):
            axes.set(xlim=xlim, ylim=ylim)
        return panels

    def draw(panels: Any, alpha: float) -> None:
        marks = plots.curve, plots.path, plots.curve
        for mark, axes, line in zip(marks, panels, scene.lines(alpha), strict=True):
            mark(axes, *line)

    return live.Explorer(backdrop, draw, figsize=(9, 3.2), alpha=scene.alpha)


def peer(points: int) -> widgets.Widget:
    """bqplot at its best: marks are made once, and each then gets its points in one message."""
    scene = Scene(points)
    scales = [
        {
            name: bqplot.LinearScale(min=low, max=high)
            for name, (low, high) in zip("xy", pair, strict=True)
        }
        for pair in LIMITS
    ]
    shades = scales[1] | {"color": bqplot.ColorScale(scheme="Blues")}
    fixed = [
        [bqplot.Scatter(x=scene.x, y=scene.y, scales=scales[0], default_size=12)],
        [bqplot.HeatMap(x=WS, y=BS, color=scene.costs, scales=shades)],
        [],
    ]
    lines = [bqplot.Lines(scales=each, colors=["orange"]) for each in scales]
    lines[1].marker, lines[1].marker_size = "circle", 9

    def redraw(_: Any) -> None:
        for line, (xs, ys) in zip(lines, scene.lines(scene.alpha.value), strict=True):
            with line.hold_sync():
                line.x, line.y = xs, ys

    redraw(None)
    scene.alpha.observe(redraw, "value")
    figures = [
        bqplot.Figure(
            marks=[*marks, line],
            axes=[bqplot.Axis(scale=on["x"]), bqplot.Axis(scale=on["y"], orientation="vertical")],
            layout={"width": "300px", "height": "320px"},
            animation_duration=0,
        )
        for marks, line, on in zip(fixed, lines, scales, strict=True)
    ]
    return widgets.VBox([scene.alpha, widgets.HBox(figures)])


def watched(m: int, n: int, classes: bool = False, looped: bool = False) -> live.Explorer:
    random = np.random.default_rng(m)
    X = random.normal(10, 3, size=(m, n))
    y = X @ random.normal(size=n) + random.normal(size=m)
    return watch(
        X, y > np.median(y) if classes else y, gradient=_looped_gradient if looped else None
    )


def _looped_gradient(X: Array, y: Array, w: Array, b: float) -> tuple[float, Array]:
    dj_dw = np.zeros(X.shape[1])
    dj_db = 0.0
    for x, target in zip(X, y, strict=True):
        error = x @ w + b - target
        dj_dw += error * x
        dj_db += error
    return dj_db / len(y), dj_dw / len(y)
