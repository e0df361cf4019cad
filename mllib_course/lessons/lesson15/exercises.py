"""Faster descent: momentum, its limit on alpha, and momentum that looks ahead."""

import numpy as np

from mllib.inputs import Array
from mllib_course.checker.exercise import Exercise, Formula, as_cases, by_name, diagnoses

Path = list[Array]


def momentum(
    gradient: Formula, point: Array, steps: int, alpha: float = 0.3, beta: float = 0.7
) -> Path:
    return _roll(gradient, point, steps, alpha, beta, 0)


def look_ahead(
    gradient: Formula, point: Array, steps: int, alpha: float = 0.2, beta: float = 0.8
) -> Path:
    return _roll(gradient, point, steps, alpha, beta, ahead=beta)


def limit(beta: float, sharpest: float) -> float:
    return 2 * (1 + beta) / sharpest


def _roll(slopes: Formula, point: Array, n: int, alpha: float, beta: float, ahead: float) -> Path:
    path, velocity = [point], 0 * point
    for _ in range(n):
        velocity = beta * velocity - alpha * slopes(path[-1] + ahead * velocity)
        path.append(path[-1] + velocity)
    return path


def _slopes(point: Array) -> Array:
    """(3w + 2b, 2w + 4b)"""
    return np.dot([[3, 2], [2, 4]], point)


def _slips(right: Formula) -> list[tuple[str, Formula]]:
    """What can go wrong in either loop. g, p and n are the gradient, the point and the steps."""
    return diagnoses(
        "This is plain descent: nothing is carried from one step to the next. Set the velocity to "
        "0 once, before the loop, and keep beta times it at each step.",
        lambda g, p, n, alpha, beta: right(g, p, n, alpha, 0),
        "The steps go uphill. The velocity loses alpha times the gradient, and the point then "
        "gains the velocity: one minus sign, not two or none.",
        lambda g, p, n, alpha, beta: right(g, p, n, -alpha, beta),
        "The gradient is multiplied by 1 − beta. Some books do that, but it changes what alpha "
        "means. Here it is multiplied by alpha alone.",
        lambda g, p, n, alpha, beta: right(g, p, n, alpha * (1 - beta), beta),
        "Alpha is used twice. It is already in the velocity, so add the velocity as it is.",
        lambda g, p, n, alpha, beta: right(g, p, n, alpha**2, beta),
        "The gradient should be multiplied by alpha.",
        lambda g, p, n, alpha, beta: right(g, p, n, 1, beta),
        "All of the old velocity is kept, so the swings would never die. Multiply it by beta.",
        lambda g, p, n, alpha, beta: right(g, p, n, alpha, 1),
        "The gradient is measured only at the start. Call gradient inside the loop.",
        lambda g, p, n, alpha, beta: right(lambda _: g(p), p, n, alpha, beta),
        "The path should begin with the starting point.",
        lambda *case: right(*case)[1:],
        "The path has only one point after the start. It needs one for every step.",
        lambda *case: right(*case)[:2],
        lambda *case: right(*case)[:: case[2]],
    )


_RUNS = as_cases(
    (_slopes, [1.0, 2.0], 2, 0.1, 0.5),
    (_slopes, [-3.2, 0.7], 5, 0.23, 0.8),
    (_slopes, [4.0, -1.5], 9, 0.05, 0.35),
)

EXERCISES = by_name(
    Exercise("momentum", momentum, ("path",), _RUNS).diagnosing(
        *_slips(momentum),
        "The point moves by the old velocity, so the first step goes nowhere. Update the velocity "
        "first, and then move.",
        lambda g, p, n, alpha, beta: [p, *momentum(g, p, n - 1, alpha, beta)],
    ),
    Exercise("momentum_limit", limit, ("alpha",), [(0.5, 4.0), (0.9, 2.5), (0.2, 7.3)]).diagnosing(
        "That is the limit for plain descent. The term with beta in it has gone missing.",
        lambda beta, sharpest: limit(0, sharpest),
        "Beta has the wrong sign. Add alpha × c × d and 2d to both sides, and nothing is negative.",
        lambda beta, sharpest: limit(-beta, sharpest),
        "A bounce from −d to d is a step of 2d, so both the 1 and the beta are doubled.",
        lambda beta, sharpest: (1 + beta) / sharpest,
        lambda beta, sharpest: (2 + beta) / sharpest,
        "A sharper bowl needs a smaller alpha. Divide the whole sum by the curvature, in brackets.",
        lambda beta, sharpest: limit(beta, 1 / sharpest),
        lambda beta, sharpest: 2 + 2 * beta / sharpest,
    ),
    Exercise("look_ahead", look_ahead, ("path",), _RUNS).diagnosing(
        "This is ordinary momentum. Measure the gradient where coasting would take the point.",
        momentum,
        "That looks too far ahead. Coasting keeps only beta times the velocity.",
        lambda g, p, n, alpha, beta: _roll(g, p, n, alpha, beta, 1),
        "That looks behind. Coasting adds beta times the velocity to the point.",
        lambda g, p, n, alpha, beta: _roll(g, p, n, alpha, beta, -beta),
        *_slips(look_ahead),
    ),
)
