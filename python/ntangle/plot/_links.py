"""The links of a graph, as lines while they are few and as a picture when they are many."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.transforms import Bbox
from PIL import Image, ImageDraw

from ntangle._comparison.graphs import Positions
from ntangle.plot._marks import Points

MOST_VECTOR_LINKS = 3000
"""More links than this are drawn as a picture, which is quicker and makes a smaller file."""
FINEST_GRID = 6000
"""The most pixels along a side of that picture, which bounds the memory on a poster."""
LINKS_A_PATH = 500
"""A few long paths, broken by NaN, are far quicker to draw and smaller to save than one for each link."""
LINKS_A_BATCH = 8000
"""After this many links, the picture is read again to see which of the rest would be hidden."""
PROBE_PIXELS, FEWEST_PROBES, MOST_PROBES = 12, 16, 128
"""A link counts as hidden if there is ink at each probe along it. Probes lie about a small dot apart."""


def links_between(points: Points, edges: Positions) -> LineCollection:
    broken = np.pad(points[edges], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
    paths = [part.reshape(-1, 2) for part in np.split(broken, range(LINKS_A_PATH, len(edges), LINKS_A_PATH))]
    if len(edges) > MOST_VECTOR_LINKS:
        return _Hairlines(paths, colors="0.65", linewidths=0.25, zorder=1)
    return LineCollection(paths, colors="0.5", linewidths=0.7, zorder=1)


class _Hairlines(LineCollection):
    """Drawn one pixel wide on a grid as fine as their width, and then scaled to the output.

    Smoothing each line by itself, as matplotlib does, takes over ten times as long.
    """

    def draw(self, renderer: Any) -> None:
        box: Any = Bbox.intersection(self.axes.bbox, self.axes.figure.bbox)  # type: ignore[union-attr]
        pixel = renderer.points_to_pixels(np.ravel(self.get_linewidth())[0])
        if not (self.get_visible() and box is not None and pixel and box.size.min() >= 1):
            return
        pixel = max(pixel, box.size.max() / FINEST_GRID)
        grid = Image.new("L", tuple(np.ceil(box.size / pixel).astype(int).tolist()))
        corners = np.concatenate([path.vertices for path in self.get_paths()])
        ends = self.get_transform().transform(corners.reshape(-1, 3, 2)[:, :2].reshape(-1, 2))
        _ink(grid, ((ends - box.min) * (grid.size / box.size)).astype(np.float32).reshape(-1, 2, 2))
        width, height = np.ceil(box.size * renderer.get_image_magnification()).astype(int).tolist()
        colour = np.asarray(self.get_edgecolor())[0]
        picture = np.empty((height, width, 4), np.uint8)
        picture[..., :3] = np.round(255 * colour[:3])
        picture[..., 3] = colour[3] * np.asarray(grid.resize((width, height), Image.Resampling.BILINEAR))
        gc = renderer.new_gc()
        renderer.draw_image(gc, box.x0, box.y0, picture)
        gc.restore()


def _ink(grid: Image.Image, links: Any) -> None:
    """Draws the links, except those that would be lost in solid ink, as most of a large clique's are."""
    pen = ImageDraw.Draw(grid)
    # In a mixed order, the ink spreads evenly from the start.
    batches = math.ceil(len(links) / LINKS_A_BATCH)
    for batch in (links[first::batches] for first in range(batches)):
        start, span = batch[:, 0], batch[:, 1] - batch[:, 0]
        probes = int(np.clip(np.abs(span).max() / PROBE_PIXELS, FEWEST_PROBES, MOST_PROBES))
        along = np.linspace(0, 1, probes, dtype=np.float32)[:, None]
        x, y = ((start[:, axis] + along * span[:, axis]).astype(np.int32) for axis in (0, 1))
        hidden = np.asarray(grid).take(y * grid.width + x, mode="clip").all(axis=0)
        for link in batch[~hidden].reshape(-1, 4).tolist():
            pen.line(link, 255)
