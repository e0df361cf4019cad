"""Record the README's animation from lesson 02 in a real JupyterLab.

python -m tools.animate
"""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from tools.lab import explorers, jupyterlab, run_all
from tools.shots import settle

ROOT = Path(__file__).resolve().parent.parent
# Alpha's journey: an arrow key, how many frames to take, and how many presses to make for each.
MOVES = [("ArrowLeft", 14, 3), ("ArrowRight", 14, 3), ("ArrowRight", 17, 1), ("ArrowLeft", 6, 2)]


def main() -> None:
    frames = []
    with jupyterlab(ROOT / "notebooks") as lab, lab.open("02_gradient_descent.ipynb") as page:
        run_all(page)
        view = explorers(page)[2]
        view.evaluate("node => node.scrollIntoView({block: 'center'})")

        def photograph() -> None:
            settle(page)
            frames.append(Image.open(io.BytesIO(view.screenshot())).convert("RGB"))

        alpha = view.locator(".noUi-handle").first
        photograph()
        for key, frame_count, presses in MOVES:
            for _ in range(frame_count):
                for _ in range(presses):
                    alpha.press(key)
                photograph()

        # Then the start goes once round the contour map.
        box = view.locator("canvas").bounding_box()
        assert box
        for turn in np.linspace(2.4, 2.4 - 2 * np.pi, 24):
            across = 0.7 + 0.2 * np.cos(turn)
            down = 0.47 - 0.32 * np.sin(turn)
            page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
            photograph()

    palette = frames[0].quantize(64, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [1200] + [130] * len(rest)
    first.save(
        ROOT / "docs/descent.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
