"""k-means: its two halves step by step, the choice of k, and the learner's own parts of it."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import inputs
from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.lessons.lesson11 import exercises as right
from mllib_course.lessons.lesson11.drawing import (
    FAINT,
    corners,
    draw_plane,
    show_clusters,
    show_ghosts,
    show_tracks,
    two_planes,
)
from mllib_course.lessons.lesson11.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.words import counted, listed

MOST_CLUSTERS = len(plots.CLASS_COLOURS)
HALF_STEPS, STARTS = 50, 100
STRIDE = 0.2  # how far an arrow key moves a centre, in z-scores


class Placed(NamedTuple):
    """Starting centres that the reader has moved away from a random start."""

    origin: tuple[int, int]  # that start's number, and k
    centres: list[list[float]]


def unlabelled(X: ArrayLike) -> None:
    """The examples, with nothing to say which belong together."""
    X = _two_columns(X)
    axes = plt.figure(figsize=(4.6, 3.3)).subplots()
    plots.data(draw_plane(axes, X, f"{len(X)} penguins"), *X.T, markersize=4)
    plt.show()


class StartingCentres:
    """Where k-means starts, as the controls `start`, `k`, `held` and `placed` say."""

    def __init__(self, points: Array) -> None:
        self._points = points

    def given_by(self, start: int, k: int, placed: Placed | None, **_: Any) -> Array:
        if placed:
            origin, centres = placed  # a plain tuple, once it has been saved with a still
            if origin == (start, k):
                return np.array(centres)
        return _random_start(self._points, start, k)

    def drag(self, pointer: live.Pointer) -> dict[str, Any]:
        values = pointer.values
        here = np.array([[pointer.x, pointer.y]])
        held = values["held"]
        if pointer.pressed:
            held = int(right.nearest(here, self.given_by(**values))[0]) + 1
        return self._moved(values, held, here[0])

    def nudge(self, across: int, up: int, values: Mapping[str, Any]) -> dict[str, Any]:
        held = min(values["held"], values["k"])
        here = self.given_by(**values)[held - 1]
        return self._moved(values, held, here + (STRIDE * across, STRIDE * up))

    def _moved(self, values: Mapping[str, Any], held: int, to: ArrayLike) -> dict[str, Any]:
        """The controls' new values, once centre number `held` has been moved."""
        centres = self.given_by(**values)
        low, high = corners(self._points)
        centres[held - 1] = np.clip(to, low + 0.15, high - 0.15)  # so that its handle shows whole
        return {"held": held, "placed": Placed((values["start"], values["k"]), centres.tolist())}


class Iterations(NamedTuple):
    """A run of k-means. Each iteration has two half-steps: assign, and then move."""

    history: Array  # the centres at the start and after each move
    clusters: list[Array]  # each example's nearest centre, for each of those
    costs: list[float]  # after each half-step


@live.follows_edits
def k_means_steps(
    X: ArrayLike, assign: Function, cost: Function, k_means: Function
) -> live.Explorer:
    """The history of k_means(X, centres), from centres that the reader picks or places."""
    points = _two_columns(X)
    k_means = Answer(k_means, None)
    assign = Answer(assign, right.nearest, "clusters")
    cost = Answer(cost, _cost, "cost")
    starting = StartingCentres(points)

    @functools.lru_cache(maxsize=1)  # scrubbing through the steps needs no new run
    def run(*coordinates: float) -> Iterations:
        return _iterate(points, np.reshape(coordinates, (-1, 2)), assign, cost, k_means)

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        plane, curve = figure.subplots(1, 2, width_ratios=(2.1, 1))
        # Most runs are over in a dozen half-steps, which a log scale spreads out.
        curve.set(xscale="log", xlim=(0.85, 1.15 * HALF_STEPS), xticks=(1, 2, 5, 10, 20, 50))
        top = 1.5 * points.var(axis=0).sum()
        plots.frame(curve, "The cost curve", "half-step (log scale)", "cost J", ylim=(0, top))
        return draw_plane(plane, points, "Drag a start, or use the arrow keys"), curve

    @compared(assign, cost, k_means)
    def draw(panels: tuple[Axes, Axes], half: int, k: int, held: int, **origin: Any) -> str:
        plane, curve = panels
        centres = starting.given_by(k=k, **origin)
        x, y = centres[min(held, k) - 1]
        plots.rings(plane, [x], [y], plots.INK, markersize=24, clip_on=False)
        plots.name_point(plane, (x, y), "start", plots.PATH, gap=16)
        history, clusters, costs = run(*centres.flat)
        half = min(half, len(costs))
        show_tracks(plane, history[: half // 2 + 1], can_drag=True)
        if half == 0:
            plots.dots(plane, *points.T, color=plots.GHOST, markersize=4)
            return f"The {k} centres are at their starting places. No penguin is assigned yet."

        step = (half - 1) // 2
        show_clusters(plane, points, clusters[step], history[step])
        plots.path(curve, np.arange(1, half + 1), costs[:half], linewidth=1.8, markersize=4.5)
        plots.current(curve, half, costs[half - 1])
        plots.note_if_outside(curve, (half, costs[half - 1]))
        story = "" if k_means.fault else _what_happened(clusters, half, k)
        is_cut_short = half == HALF_STEPS and len(costs) > HALF_STEPS
        more = " It needs more steps than the slider has." if is_cut_short else ""
        return f"{story} The cost is {costs[half - 1]:.3f}.{more}"

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 4),
        drag={0: starting.drag},
        arrows=starting.nudge,
        play="half",
        interval=500,
        alt="Penguins marked by cluster, the track of each centre, and the falling cost curve. "
        "The arrow keys move the starting centre that is ringed.",
        start=live.slider("random start", 21, 1, STARTS, colour=plots.PATH),
        half=live.slider("half-step", HALF_STEPS, 0, HALF_STEPS, colour=plots.MODEL),
        k=live.slider("k", 3, 2, MOST_CLUSTERS),
        held=live.rare(live.slider("ringed start", 1, 1, MOST_CLUSTERS)),
        placed=live.State(None),
    )


def _iterate(X: Array, start: Array, assign: Answer, cost: Answer, k_means: Answer) -> Iterations:
    history = _history(k_means, X, start)
    # Compared with ours at the end, since at the start two centres may be exactly as near.
    cost(X, assign(X, history[-1]).astype(int), history[-1])
    clusters = assign.guarding(lambda: [np.int_(assign.bare(X, centres)) for centres in history])
    halves = []
    for step, centres in enumerate(history):
        if step > 0:
            halves.append((clusters[step - 1], centres))  # the centres have just moved
        halves.append((clusters[step], centres))  # the examples have just been assigned
    costs = cost.guarding(lambda: [cost.bare(X, *half) for half in halves])
    return Iterations(history, clusters, costs)


@live.follows_edits
def choose_k(
    X: ArrayLike, assign: Function, cost: Function, best_centres: Function
) -> live.Explorer:
    """The clusters that best_centres(X, k) finds, beside the cost for every k."""
    points = _two_columns(X)
    ks = range(1, MOST_CLUSTERS + 1)
    assign = Answer(assign, right.nearest, "clusters")
    cost = Answer(cost, _cost, "cost")
    best_centres = Answer(best_centres, None)

    @functools.cache
    def best(k: int) -> tuple[Array, Array, float]:
        centres = best_centres(points, k, centres=(k, 2))
        _check_settled(best_centres, points, centres)
        clusters = assign(points, centres).astype(int)
        return clusters, centres, cost(points, clusters, centres)

    def lowest_cost(k: int) -> float:
        _, _, lowest = best(k)
        return lowest

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        plane, elbow = figure.subplots(1, 2)
        costs = [lowest_cost(k) for k in ks]
        elbow.plot(ks, costs, marker="o", markersize=4, **plots.THIN)
        plots.frame(elbow, xlabel="number of clusters k", ylabel="cost J", xticks=ks)
        elbow.set(title="The lowest cost found for each k", ylim=(0, 1.1 * max(costs)))
        return draw_plane(plane, points, "The best of several starts"), elbow

    @compared(assign, cost, best_centres)
    def draw(panels: tuple[Axes, Axes], k: int) -> str:
        plane, elbow = panels
        clusters, centres, lowest = best(k)
        show_clusters(plane, points, clusters, centres)
        plots.current(plane, *centres.T)
        plots.handle(elbow, k, lowest, ways="x")
        if k == 1:
            return f"One centre sits at the mean of all the penguins. The cost is {lowest:.3f}."
        gain = f"{lowest_cost(k - 1) - lowest:.3f} less than with {k - 1}"
        return f"With {k} clusters the cost is {lowest:.3f}, which is {gain}. {_sizes(clusters, k)}"

    return live.Explorer(
        backdrop,
        draw,
        drag={1: live.sets("k")},
        alt="The penguins in k clusters, and a curve of cost against k that gradually flattens.",
        k=live.slider("k", 2, 1, MOST_CLUSTERS, colour=plots.MODEL),
    )


def compare(X: ArrayLike, groupings: Mapping[str, ArrayLike], labels: Sequence[str]) -> None:
    """The same examples side by side, grouped in several ways."""
    X = _two_columns(X)
    panels = plt.figure(figsize=(9, 3.3)).subplots(1, len(groupings), sharey=True, squeeze=False)[0]
    for axes, (title, grouping) in zip(panels, groupings.items(), strict=True):
        groups = np.asarray(grouping)
        # Numbered from left to right, so that like groups get like colours in every panel.
        names = sorted(np.unique(groups), key=lambda name: X[groups == name, 0].mean())
        numbers = [names.index(group) for group in groups]
        plots.classes(axes, X[:, 0], X[:, 1], numbers, list(map(str, names)), markersize=3.5)
        plots.frame(axes, title=title, xlabel=labels[0])
        if groups.dtype.kind != "i":
            plots.legend(axes)
    panels[0].set_ylabel(labels[1])
    plt.show()


@live.follows_edits
def your_move(X: ArrayLike, move: Function) -> live.Explorer:
    """One step of k-means, with the learner's move(X, clusters, centres)."""
    points = _two_columns(X)
    move = Answer(move, EXERCISES["move_centres"])
    titles = "Assigned to the nearest square", "Where your function moves the centres"

    @compared(move, exercise=True)
    def draw(panels: list[Axes], start: int, k: int) -> str:
        before, after = panels
        centres = _random_start(points, start, k)
        clusters = right.nearest(points, centres)
        means = right.move(points, clusters, centres)
        show_clusters(before, points, clusters, centres)
        plots.segments(after, *centres.T, *means.T, **plots.GHOSTLY)
        show_ghosts(after, means)
        for axes in panels:
            plots.start(axes, *centres.T)
        moved = move(points, clusters, centres)
        plots.segments(after, *centres.T, *moved.T, color=plots.PATH, linewidth=1.4, zorder=2)
        plots.current(after, *moved.T)
        plots.note_if_outside(after, moved.T, "a centre has left the picture", "lower right")
        landed = np.isclose(moved, means).all(axis=1).sum()
        return f"It puts {landed} of the {k} centres on the means of their clusters."

    return live.Explorer(
        lambda figure: two_planes(figure, points, titles, faint=1),
        draw,
        alt="Penguins assigned to starting centres, and each centre's move to its cluster's mean.",
        start=live.slider("random start", 21, 1, STARTS, colour=plots.PATH),
        k=live.slider("k", 3, 2, MOST_CLUSTERS),
    )


@live.follows_edits
def your_start(X: ArrayLike, farthest: Function, k_means: Function) -> live.Explorer:
    """Starting centres added one by one with the learner's farthest(X, centres)."""
    points = _two_columns(X)
    k_means = Answer(k_means, None)
    farthest = Answer(farthest, EXERCISES["farthest_example"])
    titles = "Your starting centres", "Where k-means goes from there"

    def spread_out(choose: Function, first: int, k: int) -> Array:
        centres = points[[first - 1]]
        while len(centres) < k:
            centres = np.vstack([centres, choose(points, centres)])
        return centres

    @compared(farthest, k_means, exercise=True)
    def draw(panels: list[Axes], first: int, k: int) -> str:
        before, after = panels
        wanted = spread_out(right.farthest, first, k)
        show_ghosts(before, wanted)
        try:
            centres = spread_out(farthest, first, k)
        except learner.LearnerError:  # show the right answer in grey, and then the error
            history = _history(k_means, points, wanted)
            plots.dots(after, *points.T, zorder=1, **FAINT)
            plots.ghost(after, *plots.gapped(history.swapaxes(0, 1)))
            show_ghosts(after, history[-1])
            raise
        plots.start(before, *centres.T)
        history = _history(k_means, points, centres)
        clusters = right.nearest(points, history[-1])
        show_clusters(after, points, clusters, history[-1])
        show_tracks(after, history)
        return f"These centres lead to a cost of {_cost(points, clusters, history[-1]):.3f}."

    return live.Explorer(
        lambda figure: two_planes(figure, points, titles, faint=0),
        draw,
        alt="Starting centres spread among the penguins, and the clusters that they lead to.",
        first=live.slider("first penguin", 1, 1, len(points), colour=plots.PATH),
        k=live.slider("k", 3, 2, MOST_CLUSTERS),
    )


def _cost(X: Array, clusters: Array, centres: Array) -> float:
    return ((X - centres[clusters]) ** 2).sum() / len(X)


def _history(k_means: Answer, X: Array, centres: Array) -> Array:
    history = k_means(X, centres, history=(None, *centres.shape))
    _check_settled(k_means, X, history[-1])
    if not np.array_equal(history[0], centres):
        k_means.differs("The history should begin with the starting centres.")
    return history


def _check_settled(answer: Answer, X: Array, centres: Array) -> None:
    members = right.nearest(X, centres) == np.arange(len(centres))[:, None]
    counts = members.sum(axis=1, keepdims=True)
    if (abs(members @ X - counts * centres) > 0.01 * counts * X.std()).any():
        answer.differs("It ends with a centre that is not at the mean of its cluster.")


def _two_columns(X: ArrayLike) -> Array:
    return np.asfortranarray(inputs.examples(X, 2))  # sums along short rows are quicker this way


def _random_start(X: Array, start: int, k: int) -> Array:
    return np.random.default_rng(start).permutation(X)[:k]


def _what_happened(clusters: list[Array], half: int, k: int) -> str:
    step = (half - 1) // 2
    if half % 2 == 0:
        return f"Iteration {step + 1}, move: each centre goes to the mean of its cluster."
    if step == 0:
        return "Iteration 1, assign: each penguin joins its nearest centre."
    changed = int((clusters[step] != clusters[step - 1]).sum())
    if changed:
        return f"Iteration {step + 1}, assign: {counted(changed, 'penguin')} changed cluster."
    sizes = _sizes(clusters[step], k)
    return f"At half-step {half} no penguin changes cluster, so k-means has converged. {sizes}"


def _sizes(clusters: Array, k: int) -> str:
    return f"The clusters hold {listed([(clusters == j).sum() for j in range(k)], k)} penguins."
