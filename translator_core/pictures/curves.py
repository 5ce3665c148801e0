"""Line charts of training runs."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

Curve = Sequence[tuple[float, float]]


def draw_curves(panels: Mapping[str, Mapping[str, Curve]], x_label: str) -> bytes:
    """A PNG of charts, two in a row: one for each title, with a line for each label."""
    rows = (len(panels) + 1) // 2
    figure = Figure(figsize=(9.6, 3.6 * rows), layout="constrained")
    for place, (title, curves) in enumerate(panels.items(), 1):
        chart = figure.add_subplot(rows, min(len(panels), 2), place)
        for label, points in curves.items():
            chart.plot([x for x, _ in points], [y for _, y in points], marker=".", label=label)
        chart.set(title=title, xlabel=x_label)
        chart.spines[["top", "right"]].set_visible(False)
        chart.grid(alpha=0.25)
        chart.legend(frameon=False, fontsize="small")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()
