"""Names along an axis or beside dots. They are fitted as the figure is drawn, so they never overlap."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, Final, Literal, NamedTuple
from unicodedata import east_asian_width

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Annotation, Text
from matplotlib.ticker import Locator, MaxNLocator

from ntangle._checks import true_or_false
from ntangle.plot._canvas import BeforeDrawing, figure_of, size_in_points
from ntangle.plot._marks import Points, dot_width
from ntangle.plot._text import captions, extent, literal

LARGEST, SMALLEST = 8.0, 5.0
"""Font sizes in points. Journals refuse smaller."""

LEADING = 1.2
"""The height of a line of text, in font sizes."""
MOST_IN_A_ROW, MOST_BESIDE_DOTS = 90, 60
"""By default, more networks than these go unnamed, since their names would not fit a page."""

LATIN_EMS = 0.56
"""The mean width of a Latin character, in font sizes. An East Asian one is square."""

_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
"""The directions from a dot in which its name may lie, in order of preference."""
_ALIGNMENTS: Final = ("center", "left", "right")
"""The alignment of a name that lies 0, 1 or -1 steps to the right of its dot."""

_stamping: ContextVar[bool] = ContextVar("stamping", default=False)


@contextmanager
def stamped_names() -> Iterator[None]:
    """Draws names more quickly, in figures that nobody will edit, such as those of a report.

    A tick is costly to make and to measure. So an axis of names gets one tick, for its longest name, and the
    label of that tick is drawn again with each of the others. The names of dots likewise share one label.
    """
    token = _stamping.set(True)
    try:
        yield
    finally:
        _stamping.reset(token)


def wanted(names: bool | None, count: int, most: int) -> bool:
    """Whether to write names: as the user's ``names=`` says, or by default if there are at most ``most``."""
    return count <= most if names is None else true_or_false("names", names)


def row_length(count: int) -> float:
    """The inches that this many names need, one under another."""
    return count * float(np.interp(count, [8, 30, MOST_IN_A_ROW], [18, 11, 7.6])) / 72


def name_length(names: Sequence[object], size: float = LARGEST) -> float:
    """A guess at the inches that the longest name needs."""
    return size / 72 * max(map(_ems, captions(names)), default=0)


def _ems(caption: str) -> float:
    return sum(1 if east_asian_width(character) in "WF" else LATIN_EMS for character in caption)


class _FittingLocator(Locator):
    """Puts a tick at every position if the names fit, and otherwise at every second, third and so on."""

    def __init__(self, count: int, size: float, along: int) -> None:
        self._count, self._size, self._along = count, size, along

    def __call__(self) -> Sequence[float]:
        return range(0, self._count, self.step())

    def step(self) -> int:
        axis: Any = self.axis
        low, high = axis.get_view_interval()
        pitch = size_in_points(axis.axes)[self._along] / abs(high - low)
        return math.ceil(1.05 * self._size / max(pitch, 1e-3))


def name_axis(ax: Axes, which: Literal["x", "y"], names: Sequence[object], room: float | None = None) -> None:
    """Puts name ``i`` at position ``i``. ``room`` is the length that the axis will have, in points."""
    along = "xy".index(which)
    axis = (ax.xaxis, ax.yaxis)[along]
    pitch = (room or size_in_points(ax)[along]) / len(names)
    size = float(np.clip(pitch / LEADING, SMALLEST, LARGEST))
    upright = which == "x" and 72 * name_length(names) > 0.8 * pitch
    axis.set_tick_params(length=0, labelsize=size, labelrotation=90 * upright)
    shown, fitting = captions(names), _FittingLocator(len(names), size, along)
    if not _stamping.get():
        axis.set_ticks(range(len(shown)), shown)
        literal(tick.label1 for tick in axis.get_major_ticks(len(shown)))
        axis.set_major_locator(fitting)
        return
    label = axis.get_major_ticks(1)[0].label1
    label.set_text("".join(shown))  # Its fonts must have the characters of all the names.
    literal([label])
    longest = int(np.argmax([extent(name, label.get_fontproperties())[0] for name in shown]))
    axis.set_ticks([longest], [shown[longest]])
    fitting.set_axis(axis)
    ax.add_artist(BeforeDrawing(partial(_stamp, label, shown, longest, fitting, along)))


def _stamp(
    label: Text, names: list[str], longest: int, fitting: _FittingLocator, along: int, renderer: Any
) -> None:
    """Draws the names that fit, except the longest, which the axis draws."""
    move, step = (label.set_x, label.set_y)[along], fitting.step()
    for position in range(longest % step, len(names), step):
        if position != longest:
            move(position)
            label.set_text(names[position])
            label.draw(renderer)
    move(longest)
    label.set_text(names[longest])


def size_axis(axis: Axis, sizes: Sequence[int]) -> None:
    """Puts size ``i`` at position ``i``, and labels as many as the length of the axis allows."""
    axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axis.set_major_formatter(partial(_size_at, sizes))
    axis.set_label_text("Subgraph size n")


def _size_at(sizes: Sequence[int], position: float, _: object) -> str:
    return str(sizes[round(position)]) if 0 <= position < len(sizes) else ""


def name_dots(ax: Axes, points: Points, names: Sequence[str], links: Points | None = None) -> None:
    """Names each dot on a side that hides no dot or name, and the fewest links, if it has such a side."""
    along = np.linspace(0, 1, 40)[:, None, None]
    traces = np.empty((0, 2)) if links is None else (along * links[:, 0] + (1 - along) * links[:, 1])
    size = LARGEST if len(names) <= 15 else 6.5
    shown = captions(names)
    style: dict[str, Any] = {"fontsize": size, "va": "center", "in_layout": False, "annotation_clip": False}
    labels = [
        ax.annotate(name, point, (0, 0), textcoords="offset points", **style)
        for name, point in zip(["".join(shown)] if _stamping.get() else shown, points.tolist(), strict=False)
    ]
    literal(labels)
    places = partial(_places, ax, points, traces.reshape(-1, 2), shown, labels[0])
    if _stamping.get():
        labels[0].set_visible(False)
        ax.add_artist(BeforeDrawing(partial(_write, labels[0], shown, places))).set_zorder(labels[0].zorder)
    else:
        ax.add_artist(BeforeDrawing(partial(_move, labels, places)))


class _Place(NamedTuple):
    alignment: Literal["center", "left", "right"]
    """Anchored at its near edge, a name stays by its dot when a viewer picks a narrower font."""
    offset: Points
    """From the dot to that anchor, in points."""
    start: Points
    """The start of the baseline, in pixels."""


def _move(labels: list[Annotation], places: Callable[[Any], Iterator[_Place | None]], renderer: Any) -> None:
    """Moves each dot's label to its place, or hides it if it has none."""
    for label, place in zip(labels, places(renderer), strict=True):
        label.set_visible(place is not None)
        if place is not None:
            label.set_horizontalalignment(place.alignment)
            label.xyann = tuple(place.offset)


def _write(
    style: Text, names: list[str], places: Callable[[Any], Iterator[_Place | None]], renderer: Any
) -> None:
    """Draws each dot's name straight to the renderer, in the style of one shared label."""
    gc, font, height = renderer.new_gc(), style.get_fontproperties(), renderer.get_canvas_width_height()[1]
    gc.set_foreground(style.get_color())
    for name, place in zip(names, places(renderer), strict=True):
        if place is not None:
            style.set_horizontalalignment(place.alignment)
            x, y = place.start.tolist()
            renderer.draw_text(gc, x, height - y if renderer.flipy() else y, name, font, 0, mtext=style)


def _places(
    ax: Axes, points: Points, traces: Points, names: list[str], style: Text, renderer: Any
) -> Iterator[_Place | None]:
    """Where each name goes, in the font of ``style``, or None if there is no room for it."""
    pixels, (start, end) = figure_of(ax).dpi / 72, ax.bbox.get_points()
    centres, radius = ax.transData.transform(points), pixels * dot_width(len(names)) / 2
    sides, (trace_x, trace_y) = np.array(_SIDES), ax.transData.transform(traces).T.copy()
    font = style.get_fontproperties()
    _, line, descent = renderer.get_text_width_height_descent("lp", font, False)
    sizes = [renderer.get_text_width_height_descent(name, font, False)[:2] for name in names]
    # These arrays are by name, side and coordinate.
    halves = np.maximum(sizes, (0, max(line, pixels * font.get_size_in_points())))[:, None] / 2
    shifts = sides / np.linalg.norm(sides, axis=1, keepdims=True) * (radius + 1.5 * pixels) + sides * halves
    # Above and below, a name slides along to stay within the axes.
    x, reach = centres[:, :1], halves[..., 0] + 1
    shifts[:, sides[:, 0] == 0, 0] = np.clip(x, start[0] + reach, end[0] - reach) - x
    lows, highs = centres[:, None] + shifts - halves, centres[:, None] + shifts + halves
    # A dot that the user's limits leave out goes unnamed.
    inside = ((start <= lows) & (highs <= end) & ((start <= centres) & (centres <= end))[:, None]).all(axis=2)
    taken = np.hstack([centres - 0.8 * radius, centres + 0.8 * radius])
    for at, (low, high) in enumerate(zip(lows, highs, strict=True)):
        hits = ((low[:, None] < taken[:, 2:]) & (high[:, None] > taken[:, :2])).all(axis=2).any(axis=1)
        free = np.flatnonzero(~hits & inside[at])
        if not len(free):
            yield None
            continue
        (left, bottom), (right, top) = low[free].T[..., None], high[free].T[..., None]
        crossed = (left < trace_x) & (trace_x < right) & (bottom < trace_y) & (trace_y < top)
        side = free[crossed.sum(axis=1).argmin()]
        taken = np.vstack([taken, [*(low[side] - pixels), *(high[side] + pixels)]])
        offset = (shifts[at, side] - (sides[side, 0] * halves[at, 0, 0], 0)) / pixels
        yield _Place(_ALIGNMENTS[_SIDES[side][0]], offset, low[side] + (0, descent))
