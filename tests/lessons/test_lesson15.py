import copy
import itertools

import numpy as np
import pytest
from mllib.explorers import lesson15 as explore
from running import run_as_cell, run_once

from mllib import exercises, gradient_descent, linear
from mllib_course.lessons.lesson15.racer import Gradient, Racer
from mllib_course.watch.problem import Classification, Regression

PLAIN, YOURS, MOMENTUM, REGION, BATCHES, NEWTON, EVERYONE, ADAM = range(8)
START = np.array([-50.0, 250.0])


@pytest.fixture(scope="module")
def own():
    own = copy.copy(run_once("15", solved=True))
    race = explore.race(own["x"], own["y"], own["momentum"], own["adam"])
    own.explorers = [*own.explorers, race]
    return own


@pytest.fixture(scope="module")
def bend(own):
    return np.array([[np.mean(own["x"] ** 2), own["x"].mean()], [own["x"].mean(), 1]])


def above_lowest(x, y, path):
    costs = [np.mean((w * x + b - y) ** 2) / 2 for w, b in [np.polyfit(x, y, 1), *path]]
    return np.array(costs[1:]) - costs[0]


def arrival(own, path):
    """The step after the last one above the finishing line."""
    return np.flatnonzero(above_lowest(own["x"], own["y"], path) > 1)[-1] + 1


def test_the_curvatures_and_the_hessian_are_the_bowls(own, bend):
    np.testing.assert_allclose(
        [own["gentlest"], own["sharpest"]], np.linalg.eigvalsh(bend), atol=5e-4
    )
    np.testing.assert_allclose(own["hessian"](own["gradient"], START), bend)


def test_plain_is_the_librarys_descent_and_newton_is_least_squares(own):
    x, y, gradient = own["x"], own["y"], own["gradient"]
    run = gradient_descent(x, y, 0.3, 20)
    np.testing.assert_allclose(own["plain"](gradient, np.zeros(2), 20)[-1], [run.w, run.b])
    np.testing.assert_allclose(own["newton"](gradient, START, 1)[1], np.polyfit(x, y, 1))


def test_the_folded_momentum_passes_the_exercise(own):
    assert exercises.check("momentum", own["momentum"]).passed


def test_adam_weighs_every_past_slope_as_its_averages_say(own):
    path = np.array(own["adam"](own["gradient"], START, 30))
    slopes, ages = np.array([own["gradient"](point) for point in path[:-1]]), np.arange(30)[::-1]
    mean = np.average(slopes, axis=0, weights=0.9**ages)
    square = np.average(slopes**2, axis=0, weights=0.999**ages)
    np.testing.assert_allclose(path[-1] - path[-2], -30 * mean / np.sqrt(square))
    steeper = own["adam"](lambda point: 100 * own["gradient"](point), START, 30)
    np.testing.assert_allclose(steeper, path)


def test_only_adam_copes_with_square_feet(own):
    for name, alpha, share in [("plain", 2.5e-6, 0), ("momentum", 4.5e-6, 0), ("adam", 30, 1)]:
        w, b = own[name](own["gradient_in_feet"], np.zeros(2), 500, alpha)[-1]
        assert w == pytest.approx(np.polyfit(own["feet"], own["y"], 1)[0], rel=0.005)
        assert b / own["y"].mean() == pytest.approx(share, abs=0.01)


def test_the_factor_is_the_size_of_the_updates_largest_eigenvalue(own):
    for alpha, beta, c in np.random.default_rng(0).uniform(0, (1, 1, 6), (200, 3)):
        update = [[1 - alpha * c, beta], [-alpha * c, beta]]  # of (distance, velocity)
        assert own["factor"](alpha, beta, c) == pytest.approx(abs(np.linalg.eigvals(update)).max())


def test_the_region_as_drawn_agrees_with_real_runs(own, bend):
    """Each shade holds the runs that really shrink by at least its factor at each step."""
    shades = [patch.get_path() for patch in own.explorers[REGION].stage.figure.axes[0].patches]
    alphas, betas = np.random.default_rng(0).uniform(0.01, (0.75, 0.99), (2000, 2)).T
    distance, velocity, logs = np.ones((2, 2000)), np.zeros((2, 2000)), []
    for _ in range(2000):
        velocity = betas * velocity - alphas * (bend @ distance)
        distance = distance + velocity
        size = np.linalg.norm(np.vstack([distance, velocity]), axis=0)
        distance, velocity = distance / size, velocity / size  # or it would overflow
        logs.append(np.log(size))
    measured = np.exp(np.mean(logs[500:], axis=0))
    for shade, level in zip(shades, (1, 0.98, 0.95, 0.9, 0.85, 0.8), strict=True):
        inside = shade.contains_points(np.column_stack([alphas, betas]))
        wrong = inside != (measured < level)
        assert inside.any() and wrong.sum() <= 10
        assert (abs(measured[wrong] - level) < 0.05).all()  # on the edge, within the grid's spacing


@pytest.mark.parametrize("beta", [0, 0.3, 0.6, 0.9])
def test_the_limit_divides_the_lessons_own_runs(own, bend, beta):
    limit = own["my_limit"](beta, np.linalg.eigvalsh(bend)[1])
    paths = [own["momentum"](own["gradient"], START, 400, k * limit, beta) for k in (0.99, 1.01)]
    under, over = above_lowest(own["x"], own["y"], [path[-1] for path in paths])
    assert under < 1 and over > 1e6


def test_the_star_and_the_square_root_rule_are_the_best_that_a_search_finds(own):
    def worst(setting):
        return max(own["factor"](*setting, own[c]) for c in ("gentlest", "sharpest"))

    best = min(itertools.product(np.arange(0.4, 0.7, 0.001), np.arange(0.4, 0.7, 0.001)), key=worst)
    chart = own.explorers[REGION].stage.figure.axes[0]
    (star,) = [line for line in chart.lines if line.get_marker() == "*"]
    np.testing.assert_allclose(star.get_xydata()[0], best, atol=0.003)
    assert np.log(1e-3) / np.log(worst(best)) == pytest.approx(own["steps_needed"](7), abs=0.5)


def test_a_wrong_theory_or_limit_is_shown_up(own):
    data = own["x"], own["y"], own["momentum"]
    caption = explore.region(*data, lambda a, _, c: abs(1 - a * c), own["my_limit"]).caption
    assert "of the 55" in caption and "55 of the 55" not in caption
    caption = explore.region(*data, own["factor"], lambda beta, c: 2 / c).caption
    assert "the limit for plain descent" in caption and "on the edge" not in caption


@pytest.mark.parametrize(
    ("view", "values", "words"),
    [
        (PLAIN, {}, "is 0 across and 30.4 along. Given 500 steps, the run arrives at step 116."),
        (PLAIN, {"its_alpha": 0.1}, "arrives at step 351."),
        (PLAIN, {"its_alpha": 0.36}, "19.6 along. Given 500 steps, the run diverges."),
        (YOURS, {}, "plain arrives at step 116; my_momentum arrives at step 34."),
        (YOURS, {"its_beta": 0}, "my_momentum arrives at step 116."),
        (MOMENTUM, {"its_beta": 0.9}, "arrives at step 113."),
        (MOMENTUM, {"its_beta": 0.99}, "above the lowest."),
        (MOMENTUM, {"its_alpha": 0.5, "its_beta": 0}, "diverges"),
        (MOMENTUM, {"its_alpha": 0.5, "its_beta": 0.57}, "arrives at step 24."),
        (REGION, {}, "fits 55 of the 55 marks. Your limit, dashed, lies on the edge."),
        (REGION, {"its_alpha": 0.44, "its_beta": 0.3}, "arrives"),
        (REGION, {"its_alpha": 0.46, "its_beta": 0.3}, "diverges"),
        (REGION, {"its_alpha": 0.53, "its_beta": 0.57}, "arrives at step 28."),
        (BATCHES, {}, "plain arrives at step 102; mini_batches is 143 above"),
        (BATCHES, {"by_work": True}, "mini_batches has read 10,000 examples"),
        (BATCHES, {"by_work": True, "step": 1}, "plain has read 21,613 examples"),
        (ADAM, {}, "momentum arrives at step 34; adam arrives at step 107."),
        *((ADAM, {"its_alpha": alpha}, "adam arrives") for alpha in (10, 100, 300)),
        (ADAM, {"its_alpha": 100, "its_beta": 0.7}, "adam arrives at step 40."),
        (NEWTON, {}, "arrives at step 4."),
        (NEWTON, {"w": 6}, "arrives"),
        (NEWTON, {"w": 8}, "diverges"),
        (NEWTON, {"w": 8, "its_alpha": 0.3}, "arrives"),
        (EVERYONE, {}, "my_look_ahead arrives at step 37."),
        (EVERYONE, {"its_alpha": 0.3}, "my_look_ahead diverges."),
        (EVERYONE, {"its_alpha": 0.22, "its_beta": 0.77}, "my_look_ahead arrives at step 24."),
        (EVERYONE, {"w": 450, "b": -150}, "newton arrives at step 1;"),
        (EVERYONE, {"by_work": True, "step": 1}, "adam has read 50 examples; newton has read 250"),
        (YOURS, {"its_alpha": 0.2, "its_beta": 0.8}, "my_momentum arrives at step 53."),
    ],
)
def test_things_to_try(own, view, values, words):
    assert words in own.caption_at(view, values)


def test_once_both_distances_swing_only_friction_matters(own):
    for alpha in np.arange(10, 51) / 100:
        caption = own.caption_at(REGION, {"its_alpha": alpha, "its_beta": 0.8})
        steps = arrival(own, own["momentum"](own["gradient"], START, 100, alpha, 0.8))
        assert f"0.894 across and 0.894 along, and the real run arrives at step {steps}." in caption
        assert 50 <= steps <= 60


def test_what_the_prose_says_of_the_paths(own):
    def ripples(beta):
        path = own["momentum"](own["gradient"], START, 34, 0.3, beta)
        return np.diff(above_lowest(own["x"], own["y"], path)).clip(0).sum()

    assert ripples(0) == 0 < ripples(0.7) < ripples(0.9)
    across = [own["factor"](0.3, beta, own["sharpest"]) for beta in (0.1, 0, 0.7)]
    assert across == sorted(across)
    assert np.max(own["adam"](own["gradient"], START, 50), axis=0)[1] > 400  # the top of the map


def test_newtons_jumps_grow_from_a_far_start(own):
    problem = Classification(own["radius"], own["tumours"]["malignant"])
    run = Racer(problem, own["newton"]).visit((8, 0), 2)
    first, second = np.linalg.norm(np.diff(run.path, axis=0), axis=1)
    assert run.path[1, 0] < problem.J.best[0] and run.costs[1] > run.costs[0] and second > first


def test_decay_and_batch_size_do_what_the_prose_says(own):
    problem = Regression(own["all_x"], own["all_y"])
    racer, best = Racer(problem, own["mini_batches"]), problem.J.best

    def level(first, **sliders):
        costs = racer.visit(problem.start, 500, **sliders).costs
        return np.median(costs[first : first + 200]) - problem.J.lowest

    assert 0.01 * problem.J.lowest > 143
    assert level(300, its_decay=0) > max(3 * level(300), level(100, its_decay=0) / 2)
    assert level(300, its_batch_size=200) < level(300) / 2
    stalled = racer.visit(problem.start, 500, its_decay=1).path[-1]
    assert abs(stalled[1] - best[1]) > abs(problem.start[1] - best[1]) / 2


def test_a_pass_of_mini_batches_reads_each_example_once(own):
    racer = Racer(Regression(own["x"], own["y"]), own["mini_batches"])
    gradient = Gradient(racer.problem, racer.with_ones)
    rough = [gradient(START, 10) for _ in range(5)]
    np.testing.assert_allclose(np.mean(rough, axis=0), linear.gradient(own["x"], own["y"], *START))
    assert np.ptp(rough, axis=0).all() and gradient.examples == 50


def written(before="velocity = 0", step="point = point + velocity", push="alpha * gradient(point)"):
    source = f"""def mine(gradient, point, steps, alpha=0.3, beta=0.9, drag=0.0, lines=3, why="no"):
    path = [point]
    {before}
    for _ in range(steps):
        velocity = beta * velocity - {push}
        {step}
        path.append(point)
    return path"""
    return run_as_cell(source, {"np": np})["mine"]


def test_an_invented_optimiser_gets_sliders_and_races(own):
    restart = "point = point + velocity; velocity *= np.sum(velocity * gradient(point)) <= 0"
    mine = written(step=restart)
    race = explore.race(own["x"], own["y"], own["plain"], mine)
    labels = [control.description for control in race.controls.values()]
    assert labels[:5] == ["alpha", "beta", "drag", "lines", "step"]
    steps = arrival(own, mine(own["gradient"], START, 200))
    assert f"mine arrives at step {steps}." in race.caption and steps < 113


@pytest.mark.parametrize(
    ("optimiser", "words"),
    [
        (written(before="pass"), "mine: Your code raised UnboundLocalError"),
        (written(step="point += velocity"), "changed its input point"),
        (written(step="point = ..."), "mine is not yet written"),
        (lambda gradient, point, steps: point, "should be an array of shape (any, 2)"),
        (lambda gradient, point, steps: None, "Nothing came back"),
        (lambda gradient, point, steps: [(221.5, 79.8)], "should begin with the starting point"),
        (lambda gradient, point, steps: [point, (221.5, 79.8)], "arrives at step 1."),
    ],
)
def test_the_others_race_on_whatever_the_last_does(own, optimiser, words):
    race = explore.race(own["x"], own["y"], own["plain"], optimiser)
    assert race.error is None and words in race.caption
    assert "arrives at step 116" in [text.get_text() for text in race.stage.figure.axes[2].texts]


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ({"step": "point = point + velocity; velocity = 0"}, "This is plain descent"),
        ({"step": "point = point - velocity"}, "uphill"),
        ({"step": "point = point + alpha * velocity"}, "Alpha is used twice"),
        ({"push": "alpha * (1 - beta) * gradient(point)"}, "1 − beta"),
        ({"push": "alpha * gradient(path[0])"}, "only at the start"),
    ],
)
def test_a_slip_in_momentum_is_named_by_the_check_and_the_race(own, slip, words):
    assert words in exercises.check("momentum", written(**slip)).message
    race = explore.race(own["x"], own["y"], own["plain"], written(**slip), exercise="momentum")
    assert words in race.caption


def test_the_pictures_take_other_data(own):
    x = np.array([0.5, 1, 1.5, 2, 3, 3.5, 4])
    y = np.array([38, 47, 52, 50, 68, 71, 83])
    caption = explore.region(x, y, own["momentum"], own["factor"], own["my_limit"]).caption
    assert "55 of the 55" in caption
    caption = explore.race(1000 * x, y, own["plain"], own["newton"]).caption
    assert "plain diverges; newton arrives at step 1." in caption


def test_a_run_that_explodes_and_recovers_is_not_given_up(own):
    def cooling(gradient, point, steps):
        path = [point]
        for t in range(steps):
            path.append(path[-1] - (1 if t < 12 else 0.25) * gradient(path[-1]))
        return path

    path = cooling(own["gradient"], START, 500)
    assert np.abs(path).max() > 1e9
    assert (
        f"arrives at step {arrival(own, path)}."
        in explore.race(own["x"], own["y"], cooling).caption
    )


def test_a_stranded_run_is_not_repeated_to_the_end_but_still_counts_its_reading(own):
    asked = []

    def stranded(gradient, point, steps):
        asked.append(steps)
        return [point, *(0 * gradient(point) + 1e6 for _ in range(steps))]

    race = explore.race(own["x"], own["y"], stranded)
    assert "stranded diverges" in race.caption and sum(asked) < 50
    race.set(by_work=True)
    assert "has read 25,000 examples" in race.caption


@pytest.mark.parametrize("view", [1, -1])
def test_an_unwritten_optimisers_sliders_move_grey_which_says_when_it_diverges(lesson, view):
    race = lesson("15").explorers[view]
    first = race.picture.frame["data"]
    race.set(its_beta=0.5)
    assert race.picture.frame["data"] != first
    race.set(its_alpha=2)
    notes = [text.get_text() for text in race.stage.figure.axes[0].texts]
    race.reset()
    assert "grey diverges at these settings" in notes
