"""Where a phone cuts a wide picture, to show the right part under the left."""

from matplotlib.figure import Figure

from mllib_course.live.camera import drawing


def fold_of(figure: Figure) -> float:
    """The gap between panels that is nearest the middle, as a share of the width, or else 0."""
    parts = [part for part in (*figure.axes, *figure.legends, *figure.texts) if part.get_visible()]
    with drawing():
        boxes = [box for part in parts if (box := part.get_tightbbox())]
    gaps, reach = [], 0.0
    for box in sorted(boxes, key=lambda box: box.x0):
        if 0 < reach <= box.x0:
            gaps.append((reach + box.x0) / 2 / figure.bbox.width)
        reach = max(reach, box.x1)
    nearest = min(gaps, key=lambda gap: abs(gap - 0.5), default=0)
    return round(float(nearest), 3) if 0.15 < nearest < 0.85 else 0
