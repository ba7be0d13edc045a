"""Shapes that each stand for one network. They keep its name, so that a report can show it on hover."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PolyCollection
from matplotlib.image import AxesImage
from numpy.typing import NDArray

from ntangle.plot._colours import DISTANCES, MAIN, MISSING, Colouring

Points = NDArray[np.float64]

_NAMES = "_ntangle_names"


def tag(shapes: Collection, names: Sequence[str]) -> None:
    setattr(shapes, _NAMES, list(names))


def tagged(ax: Axes) -> list[tuple[Collection, list[str]]]:
    return [(shapes, getattr(shapes, _NAMES)) for shapes in ax.collections if hasattr(shapes, _NAMES)]


def colours(colouring: Colouring | None, names: Sequence[str]) -> list[str]:
    return [MAIN] * len(names) if colouring is None else colouring.colours(names)


def dot_width(count: int) -> float:
    """The width of each of ``count`` dots in points. It shrinks as they grow in number."""
    return float(np.clip(21 / count**0.26, 2, 9))


def shuffled(count: int) -> NDArray[np.int64]:
    """An order to draw in. Inputs come sorted by kind, and in that order the last would hide the others."""
    return np.random.default_rng(0).permutation(count)


def dots(ax: Axes, points: Points, names: Sequence[str], colouring: Colouring | None) -> None:
    order = shuffled(len(names))
    names, width = [names[at] for at in order], dot_width(len(names))
    style: dict[str, Any] = {"edgecolors": "white", "linewidths": width / 16, "zorder": 3, "clip_on": False}
    tag(
        ax.scatter(points[order, 0], points[order, 1], s=width**2, c=colours(colouring, names), **style),
        names,
    )


def tiles(ax: Axes, corners: Points, names: Sequence[str], colouring: Colouring | None) -> None:
    """A polygon for each network. Anti-aliasing is off, or the page would show between thin ones."""
    shapes = PolyCollection(
        list(corners), facecolors=colours(colouring, names), linewidths=0, antialiaseds=False, clip_on=False
    )
    tag(shapes, names)
    ax.add_collection(shapes, autolim=False)


def shades(ax: Axes, distances: Points, x: Points, y: Points) -> AxesImage:
    """Distances as a picture between these cell edges, from black for 0, with grey for NaN."""
    colours, top = mpl.colormaps[DISTANCES].with_extremes(bad=MISSING), np.nanmax(distances, initial=0) or 1
    image: Any = ax.pcolorfast(x, y, distances, cmap=colours, vmin=0, vmax=top)
    image.set_interpolation_stage("data")
    ax.set(xlim=x[[0, -1]], ylim=y[[0, -1]])
    return cast(AxesImage, image)


def strip(count: int, start: float, end: float) -> Points:
    """The corners of a column of tiles between two values of x, with tile ``i`` centred on ``y = i``."""
    corners = np.array([(start, -0.5), (end, -0.5), (end, 0.5), (start, 0.5)])
    return np.asarray(corners + np.arange(count)[:, None, None] * np.array([0.0, 1.0]))
