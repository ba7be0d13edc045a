"""What a series shows, in sentences for the terminal and the report. Each says only what was tested."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ntangle._evolution import anomalies, settling
from ntangle._evolution.rhythm import CYCLES, LONGEST
from ntangle._evolution.timeline import Timeline
from ntangle._inference.corrections import spelled
from ntangle._signature.options import spell_sizes
from ntangle._words import counted, listed

if TYPE_CHECKING:
    from ntangle._evolution.evolution import Evolution

MOST_CHANGES_TOLD, MOST_ANOMALIES_TOLD = 4, 6
"""The findings describe the largest changes and anomalies, up to these numbers, and count the rest."""

_STRUCTURE = "the structure (how the connected groups of n nodes are linked)"
_UNSETTLED = {
    "drifting": "The structure has a trend at {}, and is not seen to level off.",
    "noisy": "The series is too short or too noisy to be called settled at {}.",
    "short": "Too few snapshots follow the last change to tell whether it has settled at {}.",
    "unreached": "Most snapshots are too small to tell whether it has settled at {}.",
}


def tested(timeline: Timeline) -> list[str]:
    """The sentences on rhythm, change points, settling, anomalies and states."""
    if not timeline.has_subgraphs:
        return ["Rhythm, change points, anomalies and states were not sought; the notes say why."]
    parts = (_rhythm, _changes, _settling, _anomalies, _states)
    return [sentence for part in parts for sentence in part(timeline)]


def _rhythm(timeline: Timeline) -> Iterator[str]:
    rhythm, calendar, positions = timeline.rhythm, timeline.grid.calendar, timeline.grid.positions
    if rhythm is None:
        longest = (
            min((int(np.ptp(positions[timeline.whole])) + 1) // CYCLES, LONGEST)
            if timeline.whole.any()
            else 0
        )
        if longest > CYCLES:
            yield f"No rhythm was found. Cycles of up to {longest:,} snapshots were tried."
        return
    known = f"{calendar[rhythm.period]}; " if rhythm.period in calendar else ""
    inner = f", and holds a shorter one of {calendar[rhythm.inner]}" if rhythm.inner else ""
    cycles = (positions[-1] + 1) / rhythm.period
    yield (
        f"The series has a rhythm of {timeline.period:,} snapshots ({known}{spelled(rhythm.pvalue)}){inner}. "
        + (
            "It was removed before changes and anomalies were judged."
            if cycles >= CYCLES
            else f"This rests on only {cycles:.1f} cycles."
        )
    )


def _changes(timeline: Timeline) -> Iterator[str]:
    changes = timeline.changes()
    if not timeline.is_testable:
        lacking = "cycles of the rhythm" if timeline.rhythm else "complete, disjoint snapshots"
        yield (
            f"The series is too short to test for changes, or to be called settled: it has too few {lacking}."
        )
    elif changes.empty:
        yield f"No lasting step in {_STRUCTURE} stands out from the series' own variation."
    else:
        places = f": {listed(changes['snapshot'], 8)}" * (len(changes) > 1)
        yield f"The series has {counted(len(changes), 'lasting change')} in {_STRUCTURE}{places}."
        for _, change in changes.nlargest(MOST_CHANGES_TOLD, "shift").sort_index().iterrows():
            kind = "an abrupt change at" if change["abrupt"] else "a gradual change that starts at"
            yield (
                f"There is {kind} {change['snapshot']} ({spelled(change['pvalue'])}). It shows at "
                f"{_sizes(change['sizes'])}, most at n = {change['strongest']}, where it shifts "
                f"{change['shift']:.0%} of the groups."
            )


def _settling(timeline: Timeline) -> Iterator[str]:
    if not timeline.is_testable:
        return
    found = dict(zip(timeline.sizes, timeline.settling, strict=True))
    starts = sorted({one.start for one in found.values() if one.start is not None})
    parts = [
        f"from {timeline.names[start]} at {_sizes([n for n, one in found.items() if one.start == start])}"
        for start in starts
    ]
    if len(parts) > 3:
        sizes = _sizes([n for n, one in found.items() if one.start is not None])
        parts = [f"from between {timeline.names[starts[0]]} and {timeline.names[starts[-1]]} at {sizes}"]
    if parts:
        yield (
            f"The structure has settled {listed(parts)}: from then on it shows no trend, and the data rule "
            f"out a shift of {settling.MARGIN:.0%} of the groups between the first half and the second, at "
            f"{100 * (1 - timeline.alpha):g}% confidence."
        )
    for verdict, sentence in _UNSETTLED.items():
        if sizes_left := [n for n, one in found.items() if one.verdict == verdict]:
            yield sentence.format(_sizes(sizes_left))


def _anomalies(timeline: Timeline) -> Iterator[str]:
    table = timeline.anomalies()
    peers = "the snapshots nearby" + ", once the rhythm is allowed for" * (timeline.rhythm is not None)
    if len(table):
        told = table.nlargest(MOST_ANOMALIES_TOLD, "score").sort_index()
        words = [
            f"{name} (unusual structure)"
            if kind == "structure"
            else f"{name} ({counted(links, 'link')} against about {usual:,.0f})"
            for name, kind, links, usual in zip(
                *(told[column] for column in ("snapshot", "kind", "links", "usual_links")), strict=True
            )
        ]
        more = [f"{len(table) - len(told):,} more"] * (len(table) > len(told))
        subject = "One snapshot stands" if len(table) == 1 else f"{len(table):,} snapshots stand"
        yield f"{subject} out from {peers}: {listed([*words, *more], MOST_ANOMALIES_TOLD + 1)}."
    elif timeline.whole.sum() >= anomalies.FEWEST:
        yield "No single snapshot stands out from the snapshots nearby."


def _states(timeline: Timeline) -> Iterator[str]:
    states = timeline.states
    if not states.any():
        if timeline.whole.sum() >= anomalies.FEWEST:
            yield "The snapshots do not fall into distinct states (kinds of snapshot)."
        return
    links, nodes, words = timeline.signatures.num_edges, timeline.signatures.num_nodes, []
    for state in np.unique(states):
        own = states == state
        runs = int(np.count_nonzero(np.diff(own, prepend=False) & own))
        usual_nodes, usual_links = (round(np.median(of[own])) for of in (nodes, links))
        size = f"with about {counted(usual_nodes, 'node')} and {counted(usual_links, 'link')}"
        size = size if usual_links else "mostly empty"
        extent = f"{counted(int(own.sum()), 'snapshot')} in {counted(runs, 'run')}"
        words.append(f"State {state} has {extent}, the first at {timeline.names[own.argmax()]}, {size}.")
    yield f"The snapshots fall into {len(words)} states (kinds of snapshot). {' '.join(words)}"


def drift(evolution: Evolution) -> Iterator[str]:
    """The sentences on the distances from the reference."""
    distances, definition = evolution.distances(), evolution.comparison.definition
    known = distances.drop(index=evolution.reference, errors="ignore").dropna(how="all")
    if known.empty:
        yield "No snapshot can be measured against the reference."
        return

    def at(column: object) -> str:
        return f" at n = {column}" if definition.has_sizes else ""

    farthest, last = known.max(axis=1).idxmax(), known.iloc[-1].dropna()
    scale = f", on a scale from 0 to {definition.highest:g}" if np.isfinite(definition.highest) else ""
    yield (
        f"Measured against {reference(evolution)}, the median {evolution.comparison.label} distance is "
        f"{np.nanmedian(known):.3g}{scale}. The largest is {known.max().max():.3g}, for {farthest}"
        f"{at(known.loc[[farthest]].max().idxmax())}."
    )
    if evolution.reference_rule not in ("previous", "typical", "last") and len(known) > 1:
        span = listed(dict.fromkeys(f"{last[n]:.3g}{at(n)}" for n in last.index[[0, -1]]))
        yield f"The last snapshot with a distance, {last.name}, is at {span}."
    rows = np.flatnonzero(evolution.signatures.num_edges)
    if definition.shared_nodes and len(rows) > 1:
        steps = evolution.comparison.pairs().paired(rows[1:], rows[:-1])
        yield (
            f"From one snapshot to the next, the median distance is {np.median(steps):.3g}. The largest is "
            f"{steps.max():.3g}, on reaching {evolution.names[rows[1 + steps.argmax()]]}. This distance "
            "follows which nodes are linked, so it also shows turnover that leaves the structure alone. The "
            "tests above do not use it."
        )


def reference(evolution: Evolution) -> str:
    """Such as ``2024-03-05 (the most typical snapshot)``."""
    if evolution.reference_rule == "previous":
        return "the snapshot before"
    return evolution.reference + " (the most typical snapshot)" * (evolution.reference_rule == "typical")


def missing(evolution: Evolution) -> Iterator[str]:
    """The sentences on the snapshots that have no distance."""
    signatures = evolution.signatures
    empty = signatures.num_edges == 0
    if empty.any():
        ends, names = np.flatnonzero(np.diff(np.pad(empty, 1))).reshape(-1, 2) - np.arange(2), evolution.names
        runs = listed(ends.tolist(), 4, lambda run: " to ".join(dict.fromkeys(names[at] for at in run)))
        yield f"There are no links in {counted(int(empty.sum()), 'snapshot')}: {runs}."
    if evolution.comparison.definition.has_sizes:
        top = evolution.sizes[-1]
        if small := int((~empty & (signatures.largest_components < top)).sum()):
            yield (
                f"In {counted(small, 'snapshot')} with links, no component has {top} nodes, so the "
                "larger sizes have no distance."
            )


def _sizes(sizes: Sequence[int]) -> str:
    return f"n = {spell_sizes(sizes)}"
