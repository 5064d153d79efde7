"""A matplotlib backend whose show() writes the open figures into $ASSAY_OUT."""
import itertools
import os

from matplotlib.backends.backend_agg import FigureCanvasAgg

_numbers = itertools.count(1)


def show(*args, **kwargs):
    from matplotlib import pyplot

    for number in pyplot.get_fignums():
        figure = pyplot.figure(number)
        if not getattr(figure.canvas, "assay_saved", False):
            figure.savefig(os.path.join(os.environ["ASSAY_OUT"], "figure-%d.png" % next(_numbers)), dpi=144)
    pyplot.close("all")


class FigureCanvas(FigureCanvasAgg):
    """Notes a figure that the cell has saved there itself, so that it is not shown twice."""

    def print_figure(self, filename, *args, **kwargs):
        if str(filename).startswith(os.environ["ASSAY_OUT"]):
            self.assay_saved = True
        return super().print_figure(filename, *args, **kwargs)
