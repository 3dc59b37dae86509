"""How the report's figures look. No corpus text is drawn in them, as matplotlib cannot shape Indic scripts."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from jodi.document import Picture

WIDTH = 11
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    # Publishers refuse the default Type 3 fonts.
    "pdf.fonttype": 42,
}


def picture(name: str, draw: Callable[[], Figure], caption: str) -> Picture:
    png, pdf = io.BytesIO(), io.BytesIO()
    with matplotlib.rc_context(_STYLE):
        figure = draw()
        figure.savefig(png, format="png", dpi=130, metadata={"Software": None})
        # The first drawing has settled the layout, which is most of the work.
        figure.set_layout_engine("none")
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Picture(name, png.getvalue(), caption, pdf=pdf.getvalue())


def line_style(place: int, role: str = "run") -> dict[str, Any]:
    return {
        "color": f"C{place % 10}",
        "linestyle": "-" if role in ("run", "scorer") else "--",
        "linewidth": 1.6,
    }


def draw_confusion(axes: Axes, counts: NDArray[Any], row_totals: NDArray[Any], aspect: float = 1) -> None:
    """Each cell shows its count, and is shaded by its share of the row."""
    shares = counts / np.maximum(1, row_totals)[:, None]
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect=aspect)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(
            column, row, f"{count:,}" if count else "", ha="center", va="center", color=colour, fontsize=8
        )
    axes.set(xlabel="Given", ylabel="Really")
