import io

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from mllib import plots
from mllib_course.plots.shading import DEEPEST

SIDE = 200


def pixels_shaded_by(z_of):
    figure = Figure((2, 2), dpi=SIDE / 2, layout="none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-2, 2), ylim=(-2, 2))
    axes.set_axis_off()
    x, y = np.meshgrid(*[np.linspace(-2, 2, 60)] * 2)
    plots.shade(axes, plots.Tracer(x, y, z_of(x, y)))
    raw = io.BytesIO()
    figure.savefig(raw, format="rgba")
    return np.frombuffer(raw.getvalue(), np.uint8).reshape(SIDE, SIDE, 4)[::-1, :, :3] / 255


@pytest.mark.parametrize(
    "z_of",
    [lambda x, y: 2 * x - y, lambda x, y: 3 * (x**2 + y**2 - 1.5), lambda x, y: 0 * x],
    ids=["straight", "ring", "unsure"],
)
def test_each_place_has_the_shade_of_its_probability(z_of):
    centres = np.linspace(-1.99, 1.99, SIDE)
    f = 1 / (1 + np.exp(-z_of(*np.meshgrid(centres, centres))[..., None]))
    colour = np.where(f > 0.5, *map(to_rgb, plots.CLASS_SHADES[1::-1]))
    expected = 1 - DEEPEST * abs(2 * f - 1) * (1 - colour)
    np.testing.assert_allclose(pixels_shaded_by(z_of), expected, atol=0.07)
