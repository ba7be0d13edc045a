"""Redraws the pictures of the manual, and rewrites the output that it shows for each example.

    python benches/illustrations.py                      # every page
    python benches/illustrations.py docs/guides/evolve.md

Afterwards, read the changes, and mend any sentence that quotes a number which has moved.
"""

from __future__ import annotations

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import rustworkx as rx
from matplotlib.axes import Axes
from PIL import Image

import examples
import ntangle as nt
from ntangle.plot._colours import FAINT, MAIN, SECOND
from papers.output import panels

IMAGES = examples.ROOT / "docs" / "images"
SIZE = 5
CHOSEN = [[0, 11, 12, 17, 31], [32, 33, 23, 27, 14], [0, 1, 2, 3, 7]]


def subgraphs(club: rx.PyGraph) -> Axes:
    layout = rx.spring_layout(club, seed=4, num_iter=500)
    points, edges = np.array([layout[node] for node in club.node_indices()]), np.array(club.edge_list())
    for ax, nodes in zip(panels(3, width=3, height=2.8), CHOSEN, strict=True):
        inside = edges[np.isin(edges, nodes).all(axis=1)]
        ax.plot(*points[edges].T, "o-", color=FAINT, linewidth=0.6, markersize=3.5)
        ax.plot(*points[inside].T, "o-", color=SECOND, linewidth=2, markersize=6)
        density = 2 * (len(inside) - SIZE + 1) / ((SIZE - 1) * (SIZE - 2))
        ax.set_title(f"{len(inside)} links: density {density:.2g}")
        ax.set_axis_off()
    return ax


def signatures(graphs: dict[str, rx.PyGraph]) -> Axes:
    bars, steps = panels(2, height=3.2)
    links = range(SIZE - 1, SIZE * (SIZE - 1) // 2 + 1)
    densities, totals = np.linspace(0, 1, len(links)), []
    for (name, graph), colour, shift in zip(graphs.items(), (SECOND, MAIN), (-0.03, 0.03), strict=True):
        shares = nt.signature(graph).histogram(SIZE).reindex(links, fill_value=0).to_numpy()
        totals.append(shares.cumsum())
        bars.bar(densities + shift, shares, 0.06, color=colour, label=name)
        steps.step(densities, totals[-1], where="post", color=colour)
    widest = np.abs(totals[0] - totals[1]).argmax()
    x, (low, high) = densities[widest] + 0.08, sorted(total[widest] for total in totals)
    steps.annotate("", (x, low), (x, high), arrowprops={"arrowstyle": "<->", "shrinkA": 0, "shrinkB": 0})
    steps.text(0.98, 0.3, f"The largest gap is {high - low:.2f}", ha="right")
    bars.legend(frameon=False)
    bars.set(ylabel="Share of subgraphs")
    steps.set(ylabel="Share up to this density", ylim=(0, 1.03))
    for ax in (bars, steps):
        ax.set_xlabel(f"Density of a subgraph of {SIZE} nodes")
        ax.spines[["top", "right"]].set_visible(False)
    return steps


def shrink(picture: Path) -> None:
    """Keeps the repository small: a palette takes about a third of the bytes."""
    Image.open(picture).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(
        picture, optimize=True
    )


def save(ax: Axes, picture: Path) -> None:
    nt.plot.save(ax, picture, dpi=110)
    shrink(picture)


def draw_idea() -> None:
    club, shuffled = rx.generators.karate_club_graph(), rx.undirected_gnm_random_graph(34, 78, seed=1)
    save(subgraphs(club), IMAGES / "subgraphs.png")
    save(signatures({"Karate club": club, "Random": shuffled}), IMAGES / "signatures.png")


def photograph(report: Path, picture: Path) -> None:
    """Saves the first screen of a report, as Chromium shows it."""
    flags = ["--headless", "--no-sandbox", "--hide-scrollbars", "--window-size=1100,730"]
    command = ["chromium", *flags, f"--screenshot={picture}", report.as_uri()]
    subprocess.run(command, check=True, capture_output=True)
    shrink(picture)


def refresh(page: Path) -> None:
    text, outputs = page.read_text("utf-8"), []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for example in examples.run(page):
            if example.shown is not None:
                outputs.append((example.shown_span, example.printed))
            if example.picture and example.ax:
                save(example.ax, example.picture)
        if page.name == "idea.md":
            draw_idea()
        if page.name == "tutorial.md":
            photograph(Path(folder, "results", "report.html"), IMAGES / "report.png")
    for (start, end), printed in reversed(outputs):
        text = text[:start] + printed + text[end:]
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    for page in [Path(name).resolve() for name in sys.argv[1:]] or examples.PAGES:
        refresh(page)
