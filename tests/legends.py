"""The check that a figure's legends hide nothing."""


def assert_legends_are_clear(figure):
    """No legend lies on a panel, the name of an axis or another legend, or leaves the figure."""
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    taken = [axes.bbox for axes in figure.axes]
    taken += [axes.xaxis.label.get_window_extent() for axes in figure.axes if axes.get_xlabel()]
    for legend in legends:
        box = legend.get_window_extent()
        names = [text.get_text() for text in legend.get_texts()]
        assert box.count_overlaps(taken) == 0, names
        assert figure.bbox.padded(1).count_contains(box.corners()) == 4, names
        taken.append(box)
