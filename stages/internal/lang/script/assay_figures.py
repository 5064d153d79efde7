"""A matplotlib backend that writes the open figures into $ASSAY_OUT, at show() and at the cell's end."""
import atexit
import itertools
import os
import sys
import traceback

from matplotlib.backends.backend_agg import FigureCanvasAgg

_numbers = itertools.count(1)


def show(*args, **kwargs):
    from matplotlib import pyplot

    for number in pyplot.get_fignums():
        figure = pyplot.figure(number)
        blank = figure.get_children() == [figure.patch]
        if not blank and not getattr(figure.canvas, "assay_saved", False):
            path = os.path.join(os.environ["ASSAY_OUT"], "figure-%d.png" % next(_numbers))
            figure.savefig(path, dpi=144, bbox_inches="tight")  # or long labels are cut off
    pyplot.close("all")


@atexit.register  # after matplotlib's own handler, which closes the figures, and so run before it
def _show_the_rest():
    if hasattr(sys, "last_value"):  # the cell has failed
        return
    try:
        show()
    except Exception:  # Python would print it and exit with 0
        traceback.print_exc()
        sys.stderr.flush()
        os._exit(1)


class FigureCanvas(FigureCanvasAgg):
    """Notes a figure that the cell has saved there itself, so that it is not shown twice."""

    def print_figure(self, filename, *args, **kwargs):
        if str(filename).startswith(os.environ["ASSAY_OUT"]):
            self.assay_saved = True
        return super().print_figure(filename, *args, **kwargs)
