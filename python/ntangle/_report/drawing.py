"""The figures of ``ntangle.plot`` as SVG for the page, with each network's mark named and left to colour."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from itertools import islice
from typing import Any

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ntangle._blas import one_blas_thread
from ntangle._comparison import Comparison
from ntangle._errors import LimitError
from ntangle._report import forking, page
from ntangle._report.svg import PICTURE_DPI, PageRenderer, paint
from ntangle.plot._canvas import figure_of
from ntangle.plot._inputs import in_even_ratios
from ntangle.plot._marks import tagged
from ntangle.plot._names import stamped_names
from ntangle.plot._text import printable

PIXELS_AN_INCH = 110
"""The scale of figures on the page, at which their labels are about the size of its text."""
MOST_SIZES, MOST_MARKS = 4, 5000
"""The most subgraph sizes that a page offers, and the most networks times sizes. Each size adds a set of
figures to the page."""

MARGIN = 3.0
"""Points around a figure, as in matplotlib's constrained layout."""

Draw = Callable[[], Axes]


@contextmanager
def house_style() -> Iterator[None]:
    """The page looks the same whatever the user's matplotlib style."""
    with matplotlib.style.context("default"), stamped_names(), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph .* missing"
        )  # The browser draws the text, with its own fonts.
        yield


def some_sizes(comparison: Comparison) -> list[int]:
    """A few sizes that two networks reach, in even ratios, to offer beside the combined distance."""
    sizes, most = comparison.sizes, MOST_MARKS // len(comparison.names) - 1
    if len(sizes) < 2 or most < 1:
        return []
    return in_even_ratios([n for n in sizes if comparison.included(n).sum() > 1], min(most, MOST_SIZES))


class Drawings:
    """The figures of one page. ``hints`` has the text to show over each network's marks."""

    def __init__(self, hints: Mapping[str, str]) -> None:
        self._labels = {
            name: f'class="n{number}"><title>{escape(printable(hint), quote=False)}</title>'
            for number, (name, hint) in enumerate(hints.items())
        }
        self._views: list[tuple[tuple[str, str, bool], Draw]] = []

    def add(self, title: str, caption: str, draw: Draw, *, wide: bool = False) -> None:
        """Adds a figure or, under the same title, its view at the next size."""
        self._views.append(((title, caption, wide), draw))

    def figures(self) -> list[page.Figure]:
        """Draws them all, in the order in which they were added."""
        jobs = [partial(self._view, f"f{number}", draw) for number, (_, draw) in enumerate(self._views)]
        with one_blas_thread():
            drawn = forking.results(jobs)
        views: dict[tuple[str, str, bool], list[Markup]] = {}
        for (heading, _), view in zip(self._views, drawn, strict=True):
            views.setdefault(heading, []).append(view)
        return [page.Figure(title, caption, some, wide) for (title, caption, wide), some in views.items()]

    def _view(self, prefix: str, draw: Draw) -> Markup:
        try:
            ax = draw()
        except LimitError as error:
            return Markup("<p>Not drawn: {}.</p>").format(error)
        figure = figure_of(ax)
        figure.set(dpi=72, frameon=False)
        width, height = figure.get_size_inches()
        renderer = PageRenderer(72 * width, 72 * height, prefix)
        _Canvas(figure, renderer)
        for shapes, names in tagged(ax):
            shapes.draw = partial(self._draw_marks, renderer, shapes, names)  # type: ignore[method-assign]
        _arrange(ax, renderer)
        figure.draw(MixedModeRenderer(figure, width, height, PICTURE_DPI, renderer))  # type: ignore[arg-type, no-untyped-call]
        return Markup(renderer.svg(PIXELS_AN_INCH / 72))

    def _draw_marks(self, renderer: PageRenderer, shapes: Any, names: Sequence[str], _: object) -> None:
        """Replaces a collection's own drawing, so that its marks take the colouring that the reader picks."""
        stroke = f' stroke-width="{shapes.get_linewidth()[0]:.3g}"'
        edges = shapes.get_edgecolor()
        if isinstance(shapes, PathCollection):
            kind, tag, style = "dots", "circle", f'fill="currentColor"{stroke}'
            style += paint("stroke", edges[0])
            centres = renderer.placed(np.asarray(shapes.get_offsets()), shapes.get_offset_transform())
            radius = shapes.get_sizes()[0] ** 0.5 / 2
            places = [f'cx="{x:.2f}" cy="{y:.2f}" r="{radius:.2f}"' for x, y in centres.tolist()]
        else:
            kind, tag, style, end = "tiles", "path", 'fill="currentColor"', "Z"
            if isinstance(shapes, LineCollection):
                kind, style, end = "lines", f'fill="none" stroke="currentColor"{stroke}', ""
                style += f' stroke-opacity="{edges[0][3]:.3g}"'
            outlines = [path.vertices for path in shapes.get_paths()]
            corners = renderer.placed(np.concatenate(outlines), shapes.get_transform()).tolist()
            spelled = (f"{x:.2f} {y:.2f}" for x, y in corners)
            places = [f'd="M{" ".join(islice(spelled, len(outline)))}{end}"' for outline in outlines]
        marks = "".join(
            f"<{tag} {place} {self._labels[name]}</{tag}>"
            for name, place in zip(names, places, strict=True)
            if "nan" not in place
        )
        clip = renderer.clip(shapes.get_clip_box() if shapes.get_clip_on() else None)
        renderer.parts.append(f'<g class="{kind} coloured" {style}{clip}>{marks}</g>')


class _Canvas(FigureCanvasBase):
    """Has a figure measure its text with the renderer that will draw it."""

    def __init__(self, figure: Figure, renderer: PageRenderer) -> None:
        super().__init__(figure)
        self._renderer = renderer

    def get_renderer(self) -> PageRenderer:
        return self._renderer


def _arrange(ax: Axes, renderer: PageRenderer) -> None:
    """Gives the axes all the room that their labels leave.

    The constrained layout measures everything twice, to catch labels that change as the axes grow. Once is
    enough here, since the picture grows to hold whatever passes its edge.
    """
    figure = figure_of(ax)
    figure.set_layout_engine(None)
    # Each of these would have an axis work out and measure its ticks once more, to no effect.
    ax.spines[:].set_in_layout(False)
    for axis in (ax.xaxis, ax.yaxis):
        if not axis.get_label_text():
            axis.set_label_coords(0.5, 0.5)
    outer: Any = ax.get_tightbbox(renderer, for_layout_only=True)
    inner, size = ax.bbox, np.array(figure.bbox.size)
    low = np.maximum(inner.min - outer.min, 0) + MARGIN
    high = size - np.maximum(outer.max - inner.max, 0) - MARGIN
    if (high - low > 0.1 * size).all():
        ax.set_position(Bbox([low / size, high / size]))
