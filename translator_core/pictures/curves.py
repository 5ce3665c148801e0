"""Line charts of training runs."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

Curve = Sequence[tuple[float, float]]


def draw_curves(panels: Mapping[str, Mapping[str, Curve]], x_label: str) -> bytes:
    """A PNG of charts side by side: one for each title, with a line for each label."""
    figure = Figure(figsize=(4.8 * len(panels), 3.8), layout="constrained")
    charts = figure.subplots(1, len(panels), squeeze=False)[0]
    for chart, (title, curves) in zip(charts, panels.items(), strict=True):
        for label, points in curves.items():
            chart.plot([x for x, _ in points], [y for _, y in points], marker=".", label=label)
        chart.set(title=title, xlabel=x_label)
        chart.spines[["top", "right"]].set_visible(False)
        chart.grid(alpha=0.25)
        chart.legend(frameon=False, fontsize="small")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()
