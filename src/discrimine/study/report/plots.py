"""One look for every figure, and SVG that is the same on every run."""

import io
from typing import Any

import matplotlib
from matplotlib.figure import Figure

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666"]
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""

matplotlib.rcParams.update(
    {
        "axes.prop_cycle": f"cycler(color={COLOURS})",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#888888",
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.titlesize": 10,
        "axes.titlelocation": "left",
        "font.size": 9,
        "grid.color": "#ececec",
        "legend.frameon": False,
        "lines.markersize": 4,
        "svg.hashsalt": "discrimine",
        "text.parse_math": False,  # A dollar sign in a user's label is a dollar sign.
        "axes.formatter.use_mathtext": False,
    }
)


def panels(rows: int = 1, columns: int = 1, height: float = 3.0, **shared: Any) -> tuple[Figure, Any]:
    """A figure as wide as the page's text, and its axes in a flat array. `height` is in inches per row."""
    figure = Figure(figsize=(9.0, height * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared).ravel()


def log_scale(axes: Any, which: str) -> None:
    """Make the "x" or "y" axis logarithmic, with plain numbers at its ticks."""
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    axis.set_major_locator(matplotlib.ticker.LogLocator(subs=(1, 3)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(matplotlib.ticker.NullFormatter())


def to_svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()
