"""A still picture of each kind of learning, from real data. Later lessons explain the methods."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from mllib import datasets
from mllib_course import plots
from mllib_course.watch.panels import Boundary, Fit
from mllib_course.watch.problem import Classification, Regression


def supervised() -> None:
    """Regression and classification."""
    left, right = plt.figure(figsize=(9, 3.3)).subplots(1, 2)
    _regression(left)
    _classification(right)
    plt.show()


def unsupervised() -> None:
    """Clustering, anomaly detection and compression."""
    left, middle, right = plt.figure(figsize=(9, 3.1)).subplots(1, 3)
    _clustering(left)
    _anomaly(middle)
    _compression(right)
    plt.show()


def _regression(axes: Axes) -> None:
    houses = datasets.houses().head(50)
    size, price = houses[["size", "price"]].to_numpy().T / 1000
    problem = Regression(size, price)
    predicted = float(problem.J.best @ (4, 1))
    Fit(axes, problem, "Regression: how much?").mark(problem.J.best)
    plots.curve(axes, [4, 4, 0], [0, predicted, predicted], linestyle=":", **plots.THIN)
    plots.current(axes, 4, predicted)
    axes.text(0.1, predicted + 30, f"predicted for size 4: {predicted:.0f}", size=8.5)


def _classification(axes: Axes) -> None:
    tumours = datasets.tumours().head(200)
    problem = Classification(tumours[["radius", "texture"]], tumours["malignant"])
    Boundary(axes, problem, "Classification: which kind?").mark(problem.J.best)
    axes.set(xlabel="radius of the cell nuclei", ylabel="texture of the cell nuclei")


def _clustering(axes: Axes) -> None:
    X = datasets.penguins()[["flipper_length", "bill_depth"]].dropna().to_numpy()
    scaled = X / X.std(axis=0)
    groups = scaled[:, 0] > scaled[:, 0].mean()
    for _ in range(10):  # k-means, with two centres
        centres = [scaled[groups == k].mean(axis=0) for k in (0, 1)]
        to_first, to_second = (((scaled - centre) ** 2).sum(axis=1) for centre in centres)
        groups = to_second < to_first
    plots.classes(axes, X[:, 0], X[:, 1], groups, ["group 1", "group 2"], markersize=3.5)
    axes.set(xlabel="penguin's flipper (mm)", ylabel="depth of its bill (mm)")
    axes.set_title("Clustering: what groups?")
    plots.legend(axes)


def _anomaly(axes: Axes) -> None:
    size, bedrooms = datasets.houses()[["size", "bedrooms"]].to_numpy().T
    odd = (bedrooms / size).argmax()
    plots.data(axes, size / 1000, bedrooms, markersize=3.5)
    plots.rings(axes, [size[odd] / 1000], [bedrooms[odd]], markersize=13, markeredgewidth=1.8)
    words = f"{bedrooms[odd]} bedrooms\nin {size[odd]:,} sq ft"
    axes.text(size[odd] / 1000 + 1, bedrooms[odd], words, size=8.5, va="center")
    axes.set(xlabel="house size (1000 sq ft)", ylabel="bedrooms", ylim=(-1, 37))
    axes.set_title("Anomalies: what is odd?")


def _compression(axes: Axes) -> None:
    X = datasets.cars()[["weight", "horsepower"]].dropna().head(30).to_numpy()
    centre = X.mean(axis=0)
    spread = X.std(axis=0)
    # Two scaled features that rise together vary most along the diagonal.
    kept = centre + np.outer(((X - centre) / spread).mean(axis=1), spread)
    plots.data(axes, *X.T)
    plots.segments(axes, *X.T, *kept.T)
    axes.plot(*np.sort(kept.T), color=plots.MODEL, linewidth=1.5, marker="o", markersize=3)
    axes.set(xlabel="car's weight (lb)", ylabel="horsepower", title="Compression: fewer numbers?")
