"""The page of an evolution."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator
from numpy.typing import NDArray

from ntangle import plot
from ntangle._evolution import Evolution, findings, settling
from ntangle._metrics.metric import SAMPLING_OPTIONS
from ntangle._network import READ
from ntangle._report import prose
from ntangle._report.drawing import Drawings, some_sizes
from ntangle._report.page import MOST_ROWS, Figure, Page, PageTable
from ntangle._signature.options import spell_sizes
from ntangle._words import capitalised, counted
from ntangle.plot import _canvas, _layout, _marks
from ntangle.plot._colours import Colouring
from ntangle.plot._time_axis import MOST_DRAWN_SINGLY, TimeAxis

PAGE_INCHES = 12.6
"""The width of the page at its widest."""

Rows = NDArray[np.int64]


def page(evolution: Evolution) -> Page:
    comparison, every_name = evolution.comparison, evolution.names
    filled = evolution.signatures.num_edges > 0
    # A long series may be nearly all gaps, which the findings list as runs.
    rows = np.arange(len(filled)) if len(filled) <= MOST_DRAWN_SINGLY else np.flatnonzero(filled)[:MOST_ROWS]
    snapshots = _snapshots(evolution, rows)
    names, sizes = list(snapshots.index), [None, *some_sizes(comparison)]
    missing = list(findings.missing(evolution))
    cleaning, cleaning_tables = _cleaning(evolution, names)
    options = prose.signature_settings(evolution.signatures)
    own = {
        name: value
        for name, value in evolution.settings.items()
        if not hasattr(evolution.signatures.options, name)
    }
    return Page(
        title=f"The evolution of a network over {counted(len(every_name), 'snapshot')}",
        subtitle=f"{every_name[0]} to {every_name[-1]} · {capitalised(comparison.label)} distance",
        findings=[
            *comparison.unused(),
            *findings.tested(evolution.timeline),
            *findings.drift(evolution),
            *missing,
        ],
        figures=_figures(evolution, sizes, rows),
        tables=_tables(evolution, snapshots, sizes),
        cleaning=[*cleaning, *missing, *(f"{capitalised(note)}." for note in evolution.notes)],
        cleaning_tables=cleaning_tables,
        methods=f"{prose.signature_methods(evolution.signatures, evolution.metric)} {_methods(evolution)}",
        settings={name: value for name, value in own.items() if value is not None} | options,
        call=_call(evolution),
        names=names,
        noun="snapshot",
        sizes=["all" if n is None else f"n = {n}" for n in sizes],
        colourings=_colourings(snapshots),
    )


def _methods(evolution: Evolution) -> str:
    timeline, measured = (
        evolution.timeline,
        f"Each snapshot was measured against {findings.reference(evolution)}.",
    )
    if not timeline.has_subgraphs:
        return measured
    options = timeline.tested.signatures.options
    return (
        f"{measured} The tests read the number of links and summaries of the n-tangle distributions at "
        f"n = {spell_sizes(options.sizes)}, sampled from seed {options.seed}. "
        "A rhythm was sought by analysis of variance between phases, after removing what the recent past "
        "predicts. Change points were found by a likelihood ratio, against autocorrelated noise and against "
        "a smooth trend. An anomaly lies at least five robust standard deviations from the nearest snapshots "
        f"on both sides. Each of these three tests has a level of about {timeline.alpha:g}, over all places "
        "and sizes together. States came from splitting the snapshots in two for as long as the two sides "
        "were distinct; they describe the series, and have no p-value. A size has settled if a one-sided "
        f"test at the same level excludes a shift of {settling.MARGIN:g} in probability."
    )


def _cleaning(evolution: Evolution, names: list[str]) -> tuple[list[str], list[PageTable]]:
    audit = evolution.signatures.audit
    if evolution.cut:
        # Each snapshot repeats the notes on its log, which are given once.
        audit = audit.assign(note="")
    sentences, tables = prose.cleaning(audit, "snapshot")
    if len(names) < len(evolution.signatures):
        tables = prose.cleaning(audit[audit.index.isin(names) | (audit["status"] != READ)], "snapshot")[1]
    return sentences, tables


def _snapshots(evolution: Evolution, rows: Rows) -> pd.DataFrame:
    signatures, metadata = evolution.signatures, evolution.signatures.metadata
    columns = {
        "state": evolution.timeline.states[rows],
        "regime": 1 + np.searchsorted(evolution.changes["position"], rows, side="right"),
        "anomaly": np.isin(rows, evolution.anomalies["position"]),
        "nodes": signatures.num_nodes[rows],
        "links": signatures.num_edges[rows],
    }
    frame = pd.DataFrame(columns, pd.Index(evolution.names)[rows])
    if metadata is None:
        return frame
    return frame.join(
        metadata.filter(["weekday", "weekend", "events", "partial", "removed"]).dropna(axis=1, how="all")
    )


def _tables(evolution: Evolution, snapshots: pd.DataFrame, sizes: list[int | None]) -> list[PageTable]:
    distances, has_sizes = evolution.distances(), evolution.comparison.definition.has_sizes
    shown = distances.filter(sizes[1:] or distances.columns)
    shown = shown.rename(columns=lambda n: f"distance at n = {n}" if has_sizes else "distance")
    caption = "A regime is the stretch between two change points. Click a heading to sort."
    if (left_out := len(distances) - len(snapshots)) > 0:
        caption += f" Gaps and rows past {MOST_ROWS:,} are left out ({counted(left_out, 'snapshot')})."
    tables = [
        PageTable(
            "Snapshots", prose.headed(snapshots.join(shown), "snapshot"), caption, list(snapshots.index)
        )
    ]
    if len(changes := evolution.changes):
        spelled = changes.drop(columns=["position", "time"]).assign(sizes=changes["sizes"].map(spell_sizes))
        caption = "The shift is the difference in probability between the regimes, where it is largest."
        tables.append(
            PageTable(
                "Change points", spelled.rename(columns={"strongest": "largest at n", "pvalue": "p"}), caption
            )
        )
    if len(anomalies := evolution.anomalies):
        caption = "The score is how far a snapshot lies from its peers, in standard deviations."
        tables.append(
            PageTable(
                "Anomalies",
                prose.headed(anomalies.drop(columns=["position", "time"]).set_index("snapshot"), "snapshot"),
                caption,
            )
        )
    if evolution.sizes:
        by_size = evolution.settled.to_frame("settled_from")
        if has_sizes:
            by_size = by_size.assign(mean_distance=distances.mean(), largest_distance=distances.max())
        tables.append(PageTable("Sizes", prose.headed(by_size, "n")))
    return tables


def _colourings(snapshots: pd.DataFrame) -> list[Colouring]:
    varying = [name for name in snapshots if snapshots[name].nunique() > 1] or ["regime"]
    shown = snapshots.assign(
        **{name: snapshots[name].map(f"{name} {{}}".format) for name in ("state", "regime")}
    )
    return [Colouring.of(shown[name]) for name in varying]


def _figures(evolution: Evolution, sizes: list[int | None], rows: Rows) -> list[Figure]:
    """``rows`` are the snapshots that the page names."""
    every_name, clock = evolution.names, TimeAxis(evolution)
    drawings = Drawings({every_name[row]: every_name[row] for row in rows})
    # More tiles than this would be narrower than a pixel.
    rows = rows[_layout.spread(len(rows), MOST_DRAWN_SINGLY)]
    names, x = [every_name[row] for row in rows], clock.edges[rows[:, None] + np.array([0, 1, 1, 0])]

    def with_strip(draw: Callable[..., Axes], height: float, *sizes: int | None) -> Axes:
        """A wide figure with a tile under each snapshot, to colour, point at and search."""
        ax = draw(evolution, *sizes, ax=_canvas.axes(None, PAGE_INCHES, height))
        low, high = ax.get_ylim()
        bottom, top = low - 0.06 * (high - low), low - 0.012 * (high - low)
        if names:
            _marks.tiles(
                ax, np.stack(np.broadcast_arrays(x, [bottom, bottom, top, top]), axis=2), names, None
            )
        ticks = [tick for tick in ax.get_yticks() if min(low, high) <= tick <= max(low, high)]
        ax.yaxis.set_major_locator(FixedLocator(ticks))
        ax.set_ylim(bottom, high)
        return ax

    caption = "Point at the strip below a figure for the name of a snapshot."
    for n in sizes:
        drawings.add("Distance against time", caption, partial(with_strip, plot.drift, 3.6, n), wide=True)
    caption = "The number of links in each snapshot, coloured by its state."
    drawings.add("Links and states", caption, partial(with_strip, plot.states, 2.8), wide=True)
    if evolution.comparison.definition.has_sizes:
        caption = "The distances from the reference, for all sizes at once."
        drawings.add("Time against size", caption, partial(with_strip, plot.time_by_size, 3.2), wide=True)
    caption = "Every two snapshots. A regime is a dark square, and a cycle a chequerboard."
    for n in sizes:
        drawings.add("Time against time", caption, partial(plot.time_by_time, evolution, n))
    if evolution.period is not None:
        drawings.add("The rhythm", "All the cycles, laid over each other.", partial(plot.rhythm, evolution))
    return drawings.figures()


def _call(evolution: Evolution) -> str:
    timeline = evolution.timeline
    keywords: dict[str, Any] = {
        "reference": evolution.reference_rule or prose.Variable("reference"),
        "metric": evolution.metric,
        "alpha": timeline.alpha,
    }
    if timeline.has_subgraphs and timeline.signatures is not evolution.signatures:
        tests = prose.signature_keywords(timeline.signatures.options, "ks")
        keywords |= {name: value for name, value in tests.items() if name in SAMPLING_OPTIONS}
    keywords |= prose.signature_keywords(evolution.signatures.options, evolution.metric)
    cut = {name: value for name, value in evolution.cut.items() if value}
    series = prose.python_call("snapshots", "log", cut) if cut else "series"
    return prose.script(prose.python_call("evolve", series, keywords))
