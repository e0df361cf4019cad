"""A lit bowl in three dimensions, projected here so that turning it takes a few milliseconds.

The bowl stands on a square floor, which is the contour map, and ends at a level rim. A long valley
reaches far beyond the floor before it is as high as the rim. A surface that would reach too far is
cut off near the floor's edge instead.

Seen from above, the inside of a bowl never hides itself, so nothing needs sorting: the inside is
drawn first, and then the outside, which can be seen through.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from mllib.inputs import Array
from mllib_course.plots import marks, quick, style
from mllib_course.plots.terrain import Tracer

View = tuple[float, float]  # turn and tilt, in degrees; (0, 90) is the map
# A "place" is measured from the middle of the floor, whose width is 1.
TALL = 0.62  # the height of the rim
RADIUS = 0.5  # of a level rim, where the bowl is steepest
LONGEST = 4  # the furthest that a level rim may reach
CUT_OFF = 0.56  # the radius of a surface that has no level rim
CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
SPOKES = 48  # the mesh has a column for each spoke from the lowest point,
RINGS = np.linspace(0, 1, 9)  # and a row at each of these shares of the way along
CONTOURS = (np.arange(1, 6) / 6) ** 2  # as shares of the whole rise
SCREEN = np.array([0.82, 0.58])  # the panel reaches this far from its middle, across and up

# Directions are (to the viewer's right, away, up).
LIGHT = np.array([0.62, -0.35, 0.7])  # towards the lamp
OUTSIDE_LIGHT = np.array([0.66, -0.7, 0.27])  # lower, or the outside would all be in shadow
INSIDE = LinearSegmentedColormap.from_list("inside", ["#5584b4", "#a9c8e6", "#fbfdff"])
SHADES = 16  # of the inside
OUTSIDE = (0.7, 0.8, 0.91, 0.8)  # at its brightest
SHADOW, SHADOWS = (0.1, 0.27, 0.47, 0.065), 9  # layers of this darken the rest of the outside
LINES = "#33608f"
FLOOR_COLOUR = "#eef1f4"


class Relief:
    """height(points) around `bottom`, where it has this `hessian`. The floor is `low` to `high`."""

    def __init__(
        self,
        height: Callable[[Array], Array],
        low: Array,
        high: Array,
        bottom: Array,
        hessian: Array,
    ) -> None:
        self.low, self.high = low, high
        size = high - low

        def measured(moves: Array) -> Array:
            """Heights along spokes from the bottom. They never fall, even for a learner's cost."""
            heights = height(bottom + size * moves)
            return np.fmax.accumulate(np.where(np.isfinite(heights), heights, np.nan))

        valley, width = _valley(hessian * np.outer(size, size))
        spokes = _spokes(valley, width)
        reach = _level_rim(spokes, measured)
        if reach is None:
            width = 1
            rim = CUT_OFF * _spokes(valley, width)
        else:
            rim = reach[:, None] * spokes
        moves = RINGS[:, None, None] * rim
        heights = measured(moves)
        lowest, self.top = heights[0, 0], np.nanmax(heights)
        self.floor = min(lowest, 0.0)
        raised = self._raised(heights)
        self._mesh = np.dstack([self._on_floor(bottom) + moves, raised])
        self._normals = _normals(moves, raised, valley, width)
        self._contours = _contours(self._mesh)
        floor = np.column_stack([CORNERS, np.zeros(4)])
        self._outline = np.vstack([floor, self._mesh[-1], self._mesh[0, :1]])
        self._camera = functools.lru_cache(1)(self._aim)
        is_level = reach is not None
        self.best_view = _end_on(valley, width) if is_level else _over(rim[raised[-1].argmin()])

    def project(self, points: ArrayLike, heights: ArrayLike, view: View) -> Array:
        """A row of x and a row of y on the screen, with nan for points far above the rim."""
        places = np.column_stack([self._on_floor(np.atleast_2d(points)), self._raised(heights)])
        places[~(np.abs(places) <= (LONGEST, LONGEST, 1.3 * TALL)).all(axis=1)] = np.nan
        return self._flattened(places, view).T

    def draw(self, axes: Axes, view: View, names: Sequence[str]) -> None:
        """The floor, the bowl, its contours, and scales with these three names."""
        floor = self._flattened(self._outline[:4], view)
        flat = self._flattened(self._mesh, view)
        shapes, colours = zip((Path(floor), FLOOR_COLOUR), *self._shades(flat, view), strict=True)
        faces = PathCollection(shapes, facecolors=colours, linewidths=0, zorder=0)
        axes.add_collection(faces, autolim=False)
        contours = self._flattened(self._contours, view)
        marks.curve(axes, *contours.T, color=LINES, alpha=0.4, linewidth=0.6, zorder=0.5)
        marks.curve(axes, *flat[-1].T, color=LINES, linewidth=1.8, zorder=0.6)
        self._label(axes, view, floor, names)

    def _shades(self, flat: Array, view: View) -> list[tuple[Path, Any]]:
        """Shapes and their colours, from the back. Each covers all that is so bright or so dark."""
        turn = np.radians(view[0])
        cos, sin = np.cos(turn), np.sin(turn)
        normals = self._normals @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        lit = np.clip((normals @ LIGHT + 0.35) / 1.35, 0, 1)
        dark = np.clip((0.8 + normals @ OUTSIDE_LIGHT) / 1.2, 0, 1)

        # A steep drop at the silhouette ends each shape there, with a smooth edge.
        drop = 60 * _turned_to_us(flat)
        inside = Tracer(flat[..., 0], flat[..., 1], np.minimum(lit, 1 + drop))
        outside = Tracer(flat[..., 0], flat[..., 1], np.minimum(dark, 1 - drop))
        levels = np.linspace(-1e-9, 1, SHADES, endpoint=False)
        shades = [(inside.region(level, np.inf), INSIDE(level)) for level in levels]
        shades.append((outside.region(levels[0], np.inf), OUTSIDE))
        shades += [(outside.region(k / SHADOWS, np.inf), SHADOW) for k in range(1, SHADOWS)]
        return [(shape, colour) for shape, colour in shades if shape]

    def _label(self, axes: Axes, view: View, floor: Array, names: Sequence[str]) -> None:
        """A scale along each of the two nearest edges, and one up from the left corner."""
        middle = floor.mean(axis=0)
        left = floor[floor[:, 0].argmin()]
        up = self._flattened(np.array([[0, 0, 0], [0, 0, TALL]]), view)
        w_edges, b_edges = floor[[[0, 1], [3, 2]]], floor[[[0, 3], [1, 2]]]
        edges = [_nearest(w_edges), _nearest(b_edges), left + up - up[0]]
        ranges = [*zip(self.low, self.high, strict=True), (self.floor, self.top)]
        marks.curve(axes, *marks.gapped(edges), color=style.GHOST, linewidth=0.8, zorder=0.4)
        for k, ((start, end), (low, high)) in enumerate(zip(edges, ranges, strict=True)):
            is_upright = k == 2
            length = np.hypot(*(end - start))
            # Seen from the level of the floor, its two scales would lie on each other.
            is_hidden = view[1] < 3 and not is_upright and length < np.ptp(floor[:, 0]) / 2
            if length < 0.15 or is_hidden:
                continue
            away = np.array([start[1] - end[1], end[0] - start[0]]) / length
            points_outwards = away @ (start + end - 2 * middle - (0, 1e-6)) > 0
            if not (is_upright or points_outwards):
                away = -away
            side = "left" if away[0] > 0 else "right"
            if abs(away[0]) < 0.5:
                side = "center"
            write = functools.partial(quick.label, axes, ha=side, va="center")
            for value in _ticks(low, high, 4 if length > 0.5 else 2):
                share = (value - low) / (high - low)
                if 0.08 < share < 0.95:
                    x, y = start + share * (end - start) + away * (0.015, 0.04)
                    write(x, y, marks.tick(value), size=8, color="#57606a")
            if is_upright:
                x, y = end + (0, 0.04)
                write(x, y, names[k])
            else:
                x, y = (start + end) / 2 + away * (0.12, 0.125)
                write(x, y, names[k])

    def _aim(self, view: View) -> tuple[Array, Array]:
        """The matrix and the shift that put a place on the screen."""
        turn, tilt = np.radians(view)
        across = [np.cos(turn), -np.sin(turn), 0]
        up = [np.sin(turn) * np.sin(tilt), np.cos(turn) * np.sin(tilt), np.cos(tilt)]
        matrix = np.transpose([across, up])
        room = SCREEN - (0.12, 0.09)  # the rest is for the scales
        flat = self._outline @ matrix
        # Back away to keep the whole bowl in view, but not so far that the floor becomes a speck.
        zoom = max((2 * room / np.ptp(flat, axis=0)).min(), 0.42)
        middle = (flat.min(axis=0) + flat.max(axis=0)) / 2
        # The floor and its scales stay in view, even if some of the bowl does not.
        floor = flat[:4]
        middle = middle.clip(floor.max(axis=0) - room / zoom, floor.min(axis=0) + room / zoom)
        return zoom * matrix, (0.02, 0.04) - zoom * middle

    def _flattened(self, places: Array, view: View) -> Array:
        matrix, shift = self._camera(view)
        return places @ matrix + shift

    def _on_floor(self, points: Array) -> Array:
        return (points - self.low) / (self.high - self.low) - 0.5

    def _raised(self, heights: ArrayLike) -> Array:
        return TALL * (np.asarray(heights) - self.floor) / (self.top - self.floor or 1)


def _valley(hessian: Array) -> tuple[float, float]:
    """The angle of the bowl's gentlest direction, and its width as a share of its length."""
    curvatures, directions = np.linalg.eigh(hessian)
    angle = np.arctan2(directions[1, 0], directions[0, 0]) % np.pi
    return angle, np.sqrt(np.clip(curvatures[0] / (curvatures[1] or 1), 1e-4, 1))


def _spokes(valley: float, width: float) -> Array:
    """Directions all the way round. They crowd along the valley, where contours turn sharply."""
    even = np.linspace(0, 2 * np.pi, SPOKES + 1)
    angles = valley + np.arctan2(width * np.sin(even), np.cos(even))
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _level_rim(spokes: Array, measured: Callable[[Array], Array]) -> Array | None:
    """How far along each spoke a level rim is, or None if it would be too long or too wide."""
    along = np.append(0, RADIUS * np.geomspace(1 / 2, LONGEST / RADIUS, 9))
    heights = measured(along[:, None, None] * spokes)
    # A bowl's height goes as distance squared, so its root is nearly straight.
    roots = np.sqrt(heights - heights[0])
    rim = roots[np.abs(along - RADIUS).argmin()].max()
    if not 0 < rim <= roots[-1].min():
        return None
    reach = np.array([np.interp(rim, root, along) for root in roots.T])
    one_side, other_side = np.split(reach[:-1], 2)
    return reach if (one_side + other_side).min() < 2.3 * RADIUS else None


def _normals(moves: Array, heights: Array, valley: float, width: float) -> Array:
    """The way that the inside faces at each point of the mesh.

    They are those of the same bowl made round, or a valley's ends would all be one shade.
    """
    lengthways = np.array([np.cos(valley), np.sin(valley)])
    shortened = moves - (1 - width) * (moves @ lengthways)[..., None] * lengthways
    normals = np.cross(*_tangents(np.dstack([shortened, heights])))
    normals[0] = (0, 0, 1)
    return normals / np.linalg.norm(normals, axis=-1, keepdims=True)


def _tangents(mesh: Array) -> tuple[Array, Array]:
    """At each point, the moves outwards and anticlockwise. The last spoke is also the first."""
    wrapped = np.hstack([mesh[:, -2:-1], mesh, mesh[:, 1:2]])
    return np.gradient(mesh, axis=0), wrapped[:, 2:] - wrapped[:, :-2]


def _contours(mesh: Array) -> Array:
    """Places along level lines, with nan between them."""
    xs, ys, heights = mesh.transpose(2, 0, 1)
    lowest = heights[0, 0]
    tracer = Tracer(xs, ys, np.sqrt(heights - lowest))  # the root is nearly straight
    lines = []
    for rise in (TALL - lowest) * CONTOURS:
        across, up = tracer.lines(np.sqrt(rise))
        lines.append(np.column_stack([across, up, np.full_like(up, lowest + rise)]))
    return np.vstack(lines)


def _end_on(valley: float, width: float) -> View:
    """The view along a valley, from the height at which its rim looks like a round bowl's."""
    if width > 0.7:  # it is round from every side
        return -30, 28
    turn = np.degrees(np.pi / 2 - valley - 0.3 * width)  # a little to one side, to show its length
    return round(turn), round(np.degrees(np.arcsin(0.6 * width)))


def _over(edge: Array) -> View:
    """The view into a surface over the edge that is in this direction, a little to one side."""
    return round(np.degrees(np.arctan2(*-edge))) - 15, 27


def _turned_to_us(flat: Array) -> Array:
    """For each point of the mesh: up to 1 if we see its inside, and down to -1 if not.

    We see the inside where the rings and spokes cross the same way round as they do from above.
    """
    outwards, around = _tangents(flat)
    crossing = outwards[..., 0] * around[..., 1] - outwards[..., 1] * around[..., 0]
    crossing[0] = crossing[1].mean() / 4  # at the hub, the ring has no direction
    return crossing / (np.abs(crossing).max() or 1)


def _nearest(edges: Array) -> Array:
    """The edge that is lowest on the screen, or if they are level, the one on the left."""
    return min(edges, key=lambda edge: (edge[:, 1].sum().round(6), edge[0, 0]))


@functools.lru_cache(16)
def _ticks(low: float, high: float, most: int) -> Sequence[float]:
    return MaxNLocator(most, steps=[1, 2, 5]).tick_values(low, high)
