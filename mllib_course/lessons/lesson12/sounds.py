"""The cocktail party: two recordings, unmixed by hand and by independent component analysis."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson12 import dial
from mllib_course.lessons.lesson12.exercises import EXERCISES
from mllib_course.lessons.lesson12.players import Mixer
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.words import number

MICROPHONES = ("microphone 1", "microphone 2")
WHITENED = ("whitened 1", "whitened 2")
MOST_SPECKS = 1200
SLICES = 120  # of a waveform; each must be longer than a whole wave, or the outline is ragged
PURE = 0.999  # a blend is one sound alone once that has this share of its variance
STEPS = 8


def waveforms(sounds: Mapping[str, Array], rate: int) -> None:
    """Sounds against time, two to a row."""
    rows = (len(sounds) + 1) // 2
    figure = plt.figure(figsize=(9, 0.4 + 1.2 * rows))
    panels = figure.subplots(rows, 2, sharex=True, squeeze=False).ravel()
    reach = 1.05 * max(np.abs(sound).max() for sound in sounds.values())
    for axes, (name, sound) in zip(panels, sounds.items(), strict=False):
        _draw_time(axes, len(sound) / rate, reach, name).label_outer()
        _show_wave(axes, sound, color=plots.DATA)
    plt.show()


def clouds(X: Array, directions: Array, white: Array) -> None:
    """The recordings with their principal components, and the same recordings whitened."""
    before, after = plt.figure(figsize=(6.2, 2.8)).subplots(1, 2)
    _draw_cloud(before, X, MICROPHONES, "The principal components")
    for u, dashes in zip(directions.T, ("-", "--"), strict=True):
        dial.show_axis(before, u, linewidth=1.4, linestyle=dashes)
    _draw_cloud(after, white, WHITENED, "After whitening")
    plt.show()


@live.follows_edits
def unmix_by_hand(X: Array, S: Array, project: Function, rate: int) -> live.Explorer:
    """The blend project(X, u), to see and to hear. The sources S serve only to judge it."""
    mixer = Mixer(rate=rate)
    project = Answer(project, np.dot, "z")
    amounts = np.linalg.pinv(S / S.std(axis=0))  # of each source in a blend

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        plane, wave = figure.subplots(1, 2, width_ratios=(1, 1.15))
        _draw_time(wave, len(X) / rate, 1.1, "The blend, turned up to full volume")
        mixer.mix(X, np.zeros(2))  # silent until there is a blend
        return _draw_cloud(plane, X, MICROPHONES, "Drag to turn the line"), wave

    @compared(project)
    def draw(panels: tuple[Axes, Axes], angle: int) -> str:
        plane, wave = panels
        u = dial.direction(angle)
        dial.show_axis(plane, u)
        dial.show_handles(plane, u)
        blend = project(X, u)
        _show_wave(wave, blend / (np.abs(blend).max() or 1), color=plots.MODEL)
        if project.fault:  # it may be no weighted sum at all, so the browser cannot mix it
            mixer.mix(np.column_stack([blend, blend]), np.ones(2))
            return "The waveform and the sound are what your function gives."
        mixer.mix(X, u)
        variances = (amounts @ blend) ** 2
        tune, bird = variances / variances.sum()
        recipe = f"{u[0]:z.2f} × microphone 1 + {u[1]:z.2f} × microphone 2".replace("-", "−")
        gone = ""
        if tune > PURE:
            gone = " The bird has gone."
        elif bird > PURE:
            gone = " The tune has gone."
        return f"The blend is {recipe}. Its variance is {tune:.1%} tune and {bird:.1%} bird.{gone}"

    explorer = live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.8),
        drag={0: dial.turn},
        alt="Pairs of samples form two slanting arms. Beside them, the waveform of one blend.",
        ahead=False,  # each frame also sets the sound
        angle=live.slider("angle", 90, 0, 180, colour=plots.MODEL),
    )
    explorer.attach(mixer)
    return explorer


@live.follows_edits
def unmix_by_algorithm(
    recordings: Mapping[str, Array], kurtosis: Function, spikiest: Function, rate: int
) -> live.Explorer:
    """The path of spikiest(X, u, steps) on each of the whitened recordings."""
    kurtosis = Answer(kurtosis, lambda z: np.mean((z - z.mean()) ** 4) / z.var() ** 2 - 3)
    spikiest = Answer(spikiest, None, path=(STEPS + 1, 2))

    @functools.lru_cache(maxsize=1)  # scrubbing through the steps needs no new run
    def run(sounds: str, angle: int) -> Array:
        X = recordings[sounds]
        path = spikiest(X, dial.direction(angle), STEPS)
        before, last = path[-2:]
        z = X @ before
        pull = z * z * z @ X / len(X) - 3 * before
        if not np.allclose([last @ last, abs(last @ pull) / np.hypot(*pull)], 1):
            spikiest.differs("Its last step is not the unit vector that the update gives.")
        return path

    @functools.cache
    def heights(sounds: str) -> Array:
        return kurtosis.over([(recordings[sounds] @ dial.direction(a),) for a in dial.ANGLES])

    def backdrop(figure: Figure, sounds: str) -> list[Axes]:
        X = recordings[sounds]
        layout: Any = [["plane", "curve", "solid"], ["plane", "curve", "dashed"]]
        panels = figure.subplot_mosaic(layout, width_ratios=(1.65, 1, 1))
        plane, curve = panels["plane"], panels["curve"]
        waves = [panels["solid"], panels["dashed"]]
        _draw_cloud(plane, X, WHITENED, "Drag the start")
        curve.plot(dial.ANGLES, heights(sounds), **plots.THIN)
        everything = np.concatenate([[0], *map(heights, recordings)])
        limits = everything.min() - 0.3, everything.max() + 0.3
        dial.draw_angles(curve, "kurtosis", "How spiky each blend is", limits)
        for wave, line in zip(waves, ("solid", "dashed"), strict=True):
            _draw_time(wave, len(X) / rate, 1.05 * np.hypot(*X.T).max(), f"Along the {line} line")
        waves[0].set(xlabel="", xticklabels=[])
        return [plane, curve, *waves]

    @compared(kurtosis, spikiest)
    def draw(panels: list[Axes], angle: int, step: int, sounds: str) -> str:
        plane, curve, *waves = panels
        path = run(sounds, angle)[: step + 1]
        u = path[-1]
        across = np.array([-path[-1, 1], path[-1, 0]])
        angles = [angle, *(dial.angle_of(*each) for each in path[1:])]
        spikiness = np.interp(angles, dial.ANGLES, heights(sounds))
        dial.show_axis(plane, path[0], color=plots.PATH, linewidth=1, linestyle=":")
        dial.show_handles(plane, path[0], plots.PATH)
        dial.show_axis(plane, u, linewidth=1.4)
        dial.show_axis(plane, across, linewidth=1.4, linestyle="--")
        plots.dots(curve, angles, spikiness, color=plots.PATH, markersize=7)
        plots.handle(curve, angles[0], spikiness[0], plots.PATH, "x")
        plots.name_point(curve, (angles[0], spikiness[0]), "start", plots.PATH, gap=14)
        plots.current(curve, angles[-1], spikiness[-1])
        for wave, along in zip(waves, (u, across), strict=True):
            _show_wave(wave, recordings[sounds] @ along, color=plots.MODEL)
        return (
            f"At step {step} the solid line is at {angles[-1]:.0f}°, where the kurtosis is "
            f"{number(round(spikiness[-1], 2))}. {_outcome(heights(sounds), angles[-1])}"
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.8),
        drag={0: dial.turn, 1: live.sets("angle")},
        play="step",
        interval=600,
        alt="Whitened samples with two lines, kurtosis against angle, and each line's waveform.",
        angle=live.slider("start angle", 0, 0, 180, colour=plots.PATH),
        step=live.slider("step", STEPS, 0, STEPS, colour=plots.MODEL),
        sounds=live.choice("sounds", list(recordings)),
    )


@live.follows_edits
def your_unmix(S: Array, unmix: Function, rate: int, names: Sequence[str]) -> live.Explorer:
    """The learner's unmix(X, A), on mixtures of the sources S."""
    unmix = Answer(unmix, EXERCISES["unmix_known"])

    def backdrop(figure: Figure) -> list[Axes]:
        titles = "Microphone 1", "Microphone 2", *(f"Your {name}" for name in names)
        for axes, title in zip(figure.subplots(2, 2, sharex=True).flat, titles, strict=True):
            _draw_time(axes, len(S) / rate, 1.75 * np.abs(S).max(), title).label_outer()
        return figure.axes

    @compared(unmix, exercise=True)
    def draw(panels: list[Axes], leak: float) -> str:
        A = np.array([[1, leak], [0.6, 1]])
        X = S @ A.T
        microphones, recovered = panels[:2], panels[2:]
        for i in range(2):
            _show_wave(microphones[i], X[:, i], color=plots.DATA)
            _show_wave(recovered[i], S[:, i], **plots.GHOSTLY)
        for axes, sound in zip(recovered, unmix(X, A).T, strict=True):
            _show_wave(axes, sound, color=plots.MODEL, zorder=2)
            plots.note_if_outside(axes, (0, np.abs(sound).max()))
        return f"The mixing is A = [[1, {leak:g}], [0.6, 1]]."

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 2.8),
        alt="Two mixed waveforms, and below them the two that the learner's function recovers.",
        leak=live.slider(f"{names[1]} at microphone 1", 0.7, 0, 1, 0.01, colour=plots.DATA),
    )


def _outcome(heights: Array, angle: float) -> str:
    if np.ptp(heights) < 0.3:
        return "Every blend is about as spiky as every other, so this angle means nothing."
    nearby = heights[(round(angle) + np.arange(-10, 11)) % 180]
    if abs(nearby.argmax() - 10) <= 1:
        return "That is a peak, so each line picks out one sound."
    return "That is not a peak, so both sounds are still blends."


def _draw_cloud(axes: Axes, X: Array, labels: tuple[str, str], title: str) -> Axes:
    some = np.random.default_rng(0).permutation(len(X))[:MOST_SPECKS]
    return dial.draw_plane(axes, X[some], labels, title, markersize=1.8, alpha=0.45)


def _draw_time(axes: Axes, seconds: float, reach: float, title: str) -> Axes:
    limits = {"xlim": (0, seconds), "ylim": (-reach, reach), "yticks": [0]}
    return plots.frame(axes, xlabel="time (seconds)", ylabel="pressure", title=title, **limits)


def _show_wave(axes: Axes, sound: Array, **look: Any) -> None:
    """The outline of a sound, whose single waves are too fine to see."""
    starts = np.arange(SLICES) * len(sound) // SLICES
    times = np.linspace(*axes.get_xlim(), SLICES)
    top = np.column_stack([times, np.maximum.reduceat(sound, starts)])
    bottom = np.column_stack([times, np.minimum.reduceat(sound, starts)])
    defaults: dict[str, Any] = {"joinstyle": "round", "linewidth": 0.6}
    axes.add_artist(Polygon(np.vstack([top, bottom[::-1]]), **defaults | look))
