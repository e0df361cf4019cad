"""Axes and arrays in, marks out. Each kind of thing looks the same in every lesson."""

from mllib_course.plots.legends import legend
from mllib_course.plots.marks import (
    CLASSES,
    bars,
    class_rows,
    classes,
    confusion,
    current,
    curve,
    data,
    dots,
    frame,
    gapped,
    ghost,
    handle,
    inside,
    level,
    line,
    note,
    note_if_outside,
    note_strays,
    optimum,
    path,
    rings,
    segments,
    start,
)
from mllib_course.plots.naming import name_point
from mllib_course.plots.quick import label
from mllib_course.plots.shading import shade, shade_by_amount
from mllib_course.plots.style import (
    BEST,
    CLASS_COLOURS,
    CLASS_MARKERS,
    CLASS_SHADES,
    CONTOUR,
    DATA,
    ERROR,
    GHOST,
    GHOSTLY,
    INK,
    MODEL,
    OPTIMUM,
    PATH,
    TERRAIN,
    THIN,
    use_style,
)
from mllib_course.plots.terrain import Tracer, contours, ellipses
