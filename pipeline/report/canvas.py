"""The look that all charts share, and a chart as SVG."""

import base64
import io
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...schema.corpus.rows import TRANSCRIPT

GREY = "#66707d"
# Okabe and Ito's, which colour-blind readers can tell apart.
PALETTE = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
# Narrow enough to be read on a phone; a wide page shows two side by side.
_WIDTH_INCHES, _LABEL_CHARACTERS = 4.7, 22
_STYLE: Any = {
    # Labels are the user's text: "$5 or $6" is not a formula, and the browser has fonts for every script.
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "misheard",
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#c5cbd3",
    "axes.axisbelow": True,
    "grid.color": "#e8ebef",
    "legend.frameon": False,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), "#3a424d"),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 0),
}


@dataclass(frozen=True)
class Chart:
    title: str
    svg: str

    def __repr__(self) -> str:
        return f"<Chart: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.svg

    @property
    def data_url(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg.encode()).decode()}"


def drawn(title: str, draw: Callable[[Axes], None], height: float = 3.1) -> Chart:
    """Leaves pyplot and the user's own settings as they are."""
    svg = io.StringIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((_WIDTH_INCHES, height), layout="constrained")
        figure.suptitle(title, x=0.01, ha="left", fontweight="bold", fontsize=10.5)
        draw(figure.add_subplot())
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return Chart(title, svg.getvalue())


def colours_of(views: Iterable[str]) -> dict[str, str]:
    releases = [view for view in views if view != TRANSCRIPT]
    return {TRANSCRIPT: GREY} | {release: PALETTE[index % len(PALETTE)] for index, release in enumerate(releases)}


def label(name: str) -> str:
    """Cut in the middle, since the names of releases tend to differ at one end."""
    half = _LABEL_CHARACTERS // 2
    return name if len(name) <= _LABEL_CHARACTERS else f"{name[:half]}…{name[1 - half :]}"


def add_legend(axes: Axes, marks: dict[str, dict[str, Any]]) -> None:
    """`marks` gives each name's line properties."""
    handles = [Line2D([], [], **{"marker": "o", "linestyle": "", **mark}) for mark in marks.values()]
    names = [label(name) for name in marks]
    columns = 3 if max(map(len, names)) < 14 else 2
    axes.figure.legend(handles, names, loc="outside lower center", ncols=columns, handletextpad=0.1)
