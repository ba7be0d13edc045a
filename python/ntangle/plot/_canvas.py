"""Axes to draw on, made without pyplot so that no global state changes, and how to save them."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubplotParams

from ntangle import _checks
from ntangle._errors import InputError
from ntangle._files import atomic
from ntangle.plot._text import literal

WIDTH = 7.0
"""The width of a figure in inches, which is two columns of a journal."""

EDITABLE_TEXT: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "ntangle"}

_UNDATED: dict[str, dict[str, Any]] = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
"""For each format, the metadata that leaves out the date, so that the same figure gives the same bytes."""


class NotebookAxes(Axes):
    """Shows its figure in a notebook, which otherwise shows only those of pyplot."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        figure_of(self).savefig(picture, format="png", dpi=110)
        return picture.getvalue()


class BeforeDrawing(Artist):
    """Runs a step that needs the final size of the axes, each time that they are drawn."""

    def __init__(self, step: Callable[[Any], None]) -> None:
        super().__init__()
        self._step = step
        self.set(zorder=-1, in_layout=False)

    def draw(self, renderer: Any) -> None:
        self._step(renderer)


def axes(ax: Axes | None, width: float = WIDTH, height: float = 3.8) -> Axes:
    """The given axes, or those of a new figure of this size in inches, in the common style."""
    if ax is None:
        figure = Figure((width, height), layout="constrained")
        FigureCanvasAgg(figure)
        ax = figure.add_subplot(axes_class=NotebookAxes)
    elif not isinstance(ax, Axes) or ax.name != "rectilinear":
        raise InputError(f"ax must be ordinary matplotlib axes, with no projection, not {ax!r}")
    else:
        _make_room(figure_of(ax))
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize="small")
    return ax


def _make_room(figure: Figure) -> None:
    """Names and legends lie outside the axes, so a plain grid that nobody has arranged gets a layout."""
    grids = {ax.get_gridspec() for ax in figure.axes}
    untouched = vars(figure.subplotpars) == vars(SubplotParams()) and figure.get_layout_engine() is None
    if untouched and len(grids) == 1 and None not in grids:
        figure.set_layout_engine("constrained")


def figure_of(ax: Axes) -> Figure:
    figure: Any = ax.figure
    root: Figure = figure.figure
    return root


def size_in_points(ax: Axes) -> tuple[float, float]:
    scale = 72 / figure_of(ax).dpi
    return ax.bbox.width * scale, ax.bbox.height * scale


def note(ax: Axes, text: str) -> None:
    """A line above the axes, for what a reader must know. The title proper stays free."""
    literal([ax.set_title(text, loc="left", y=1, fontsize="small", color="0.35")])


def save(ax: Axes, path: str | os.PathLike[str], *, dpi: float = 300) -> None:
    """Saves a figure as journals ask: text stays text in SVG, and PDF embeds TrueType fonts.

    Parameters
    ----------
    ax
        What a function of :mod:`ntangle.plot` returned.
    path
        The file to write. It ends in ``.png``, ``.svg`` or ``.pdf``.
    dpi
        The resolution of a PNG, and of the pictures within the other two.

    See Also
    --------
    ntangle.report : Writes all the figures of a result to one page.

    Examples
    --------
    >>> import ntangle as nt, tempfile
    >>> ax = nt.plot.dendrogram(nt.compare(nt.model_families(each=2)))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     nt.plot.save(ax, f"{folder}/tree.pdf")
    """
    if not isinstance(ax, Artist) or ax.figure is None:
        raise InputError(f"save takes the axes that a plot function returned, not {type(ax).__name__}")
    suffix = _checks.one_of("the ending of the path", Path(path).suffix.lower(), _UNDATED)
    with atomic(path) as draft, mpl.rc_context(EDITABLE_TEXT):
        figure_of(ax).savefig(draft, dpi=_checks.number("dpi", dpi, 10, 2400), metadata=_UNDATED[suffix])
