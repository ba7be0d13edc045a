"""Runs the tests of a series in order, each once, and gives their results as tables about its snapshots.

The rhythm comes first, since it is removed before the rest is judged. Changes bound the peers of an anomaly,
and anomalies are left out when states and settling are judged.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ntangle._blas import one_blas_thread
from ntangle._evolution import anomalies, changes
from ntangle._evolution.recurrence import is_only_regimes
from ntangle._evolution.rhythm import Phases, Rhythm, find_rhythm
from ntangle._evolution.settling import Settling, settle
from ntangle._evolution.spacing import Spacing, TimeGrid
from ntangle._evolution.states import find_states
from ntangle._evolution.tracks import Mask, Rows, Tracks
from ntangle._signature import Signatures

if TYPE_CHECKING:
    import pandas as pd


class TestedWindows(NamedTuple):
    """Networks that share no events, on which the tests are made.

    ``snapshot_of`` gives, for each, the snapshot at which a change that starts with it is reported.
    """

    signatures: Signatures
    snapshot_of: Rows


@dataclass(frozen=True, eq=False)
class Timeline:
    """The tests of one series. Each is made when its result is first needed."""

    signatures: Signatures
    """The signatures of the snapshots. They hold the subgraph distributions that the tests read, unless they
    came ready without them."""
    under: TestedWindows | None
    """The disjoint windows of the log, if the snapshots overlap."""
    alpha: float
    threads: int | None

    @cached_property
    def spacing(self) -> Spacing:
        return _spacing(self.signatures)

    @cached_property
    def names(self) -> list[str]:
        return list(self.signatures)

    @cached_property
    def tested(self) -> TestedWindows:
        """The networks that are tested: the log's disjoint windows, or the snapshots that do not overlap."""
        if self.under is not None:
            return self.under
        chosen = self.spacing.disjoint()
        if len(chosen) == len(self.names):
            return TestedWindows(self.signatures, chosen)
        return TestedWindows(self.signatures.subset(self.names[at] for at in chosen), chosen)

    @property
    def overlaps(self) -> bool:
        return self.tested.signatures is not self.signatures

    @property
    def lacks_log(self) -> bool:
        """Whether the snapshots overlap, and came without the disjoint windows under them."""
        return self.under is None and self.overlaps

    @property
    def has_subgraphs(self) -> bool:
        return bool(self.tested.signatures.options.sizes)

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.tested.signatures.options.sizes

    @cached_property
    def grid(self) -> TimeGrid:
        return _spacing(self.tested.signatures).grid()

    @cached_property
    def whole(self) -> Mask:
        """For each tested window, whether it can be used."""
        return _spacing(self.tested.signatures).whole & self.has_subgraphs

    @cached_property
    def tracks(self) -> Tracks:
        with one_blas_thread():
            return Tracks.of(self.tested.signatures, self.grid.positions)

    @cached_property
    def rhythm(self) -> Rhythm | None:
        series = self.tracks, self.whole, self.grid.calendar, self.alpha
        with one_blas_thread():
            found = find_rhythm(*series)
            return None if found is None or is_only_regimes(found.period, *series, self.threads) else found

    @cached_property
    def phases(self) -> Phases:
        return Phases.of(self.tracks, self.whole, self.rhythm and self.rhythm.period)

    @cached_property
    def rows(self) -> Rows:
        """The windows that are tested for changes."""
        return changes.testable(self.tracks, self.phases, self.whole)

    @property
    def is_testable(self) -> bool:
        """Whether there is room for two regimes, each of which must last a cycle of the rhythm."""
        if len(self.rows) < 2 * changes.SHORTEST:
            return False
        return bool(np.ptp(self.grid.positions[self.rows]) + 1 >= 2 * self.phases.period)

    @cached_property
    def found_changes(self) -> list[changes.Change]:
        if not self.is_testable:
            return []
        with one_blas_thread():
            return changes.find_changes(self.tracks, self.phases, self.rows, self.alpha, self.threads)

    @cached_property
    def found_anomalies(self) -> list[anomalies.Anomaly]:
        rows = [change.row for change in self.found_changes]
        with one_blas_thread():
            return anomalies.find_anomalies(self.tracks, self.phases, self.whole, rows, self.alpha)

    @cached_property
    def _ordinary(self) -> Mask:
        """Whether each tested window is whole and is no anomaly."""
        ordinary = self.whole.copy()
        ordinary[[anomaly.row for anomaly in self.found_anomalies]] = False
        return ordinary

    @property
    def period(self) -> int | None:
        """The period in snapshots, also where only every so many of them could be tested."""
        if self.rhythm is None:
            return None
        stride = round(np.median(np.diff(self.tested.snapshot_of))) if self.lacks_log else 1
        return self.rhythm.period * stride

    def changes(self) -> pd.DataFrame:
        import pandas as pd

        found, sizes = self.found_changes, np.array(self.sizes, np.int64)
        return self._located([change.row for change in found]).assign(
            sizes=pd.Series([tuple(sizes[change.shows].tolist()) for change in found], dtype=object),
            strongest=sizes[[change.strongest for change in found]],
            shift=np.array([change.shift for change in found], float),
            pvalue=np.array([change.pvalue for change in found], float),
            abrupt=np.array([change.abrupt for change in found], bool),
        )

    def anomalies(self) -> pd.DataFrame:
        import pandas as pd

        found = self.found_anomalies
        rows = [anomaly.row for anomaly in found]
        return self._located(rows).assign(
            kind=pd.array([anomaly.kind for anomaly in found], str),
            score=np.array([anomaly.score for anomaly in found], float),
            links=self.tracks.links[rows],
            usual_links=np.array([anomaly.usual_links for anomaly in found], float).round(1),
        )

    def _located(self, rows: list[int]) -> pd.DataFrame:
        """The columns that say which snapshot each of these tested windows stands for."""
        import pandas as pd

        positions, starts = self.tested.snapshot_of[rows], _spacing(self.tested.signatures).column("start")
        return pd.DataFrame(
            {
                "snapshot": pd.array([self.names[at] for at in positions], str),
                "position": positions,
                "time": None if starts is None else starts.array[rows],
            }
        )

    @cached_property
    def states(self) -> Rows:
        """The state of each snapshot. One that overlaps others has that of the window that starts with it."""
        with one_blas_thread():
            states = find_states(self.tracks, self.phases, self._ordinary)
        snapshot_of, each = self.tested.snapshot_of, np.arange(len(self.names))
        first, after = np.searchsorted(snapshot_of, each), np.searchsorted(snapshot_of, each, side="right")
        return np.asarray(states[np.minimum(first, after - 1).clip(min=0)])

    @cached_property
    def settling(self) -> list[Settling]:
        """Whether the series has settled at each size. The starts are positions among the snapshots."""
        if not self.is_testable:
            return [Settling(None, "short")] * len(self.sizes)
        tracks, phase, snapshot_of = self.tracks, self.phases.phase, self.tested.snapshot_of
        rows = self.rows[self._ordinary[self.rows]]
        marks = np.array([change.row for change in self.found_changes], np.int64)
        if self.spacing.is_cumulative:
            # Steady windows still add up to a network that grows denser.
            marks, snapshot_of = snapshot_of[marks], np.arange(len(self.names))
            tracks, phase = Tracks.of(self.signatures, snapshot_of), np.zeros_like(snapshot_of)
            rows = np.flatnonzero(self.spacing.whole & (tracks.links > 0))
        shows = np.array([change.shows for change in self.found_changes], bool).reshape(-1, len(self.sizes))
        since = (np.searchsorted(rows, marks)[:, None] * shows).max(axis=0, initial=0)
        with one_blas_thread():
            found = settle(tracks.shares_of(rows), phase[rows], since.tolist(), self.alpha)
        # A series that is steady throughout is so from its first links, even in a partial window.
        opening = int(np.argmax(self.signatures.num_edges > 0))
        return [
            one
            if one.start is None
            else one._replace(start=int(snapshot_of[rows[one.start]]) if one.start else opening)
            for one in found
        ]

    def settled(self) -> pd.Series[Any]:
        import pandas as pd

        names = [None if one.start is None else self.names[one.start] for one in self.settling]
        return pd.Series(names, index=pd.Index(self.sizes, name="n"), name="settled", dtype=object)


def _spacing(signatures: Signatures) -> Spacing:
    return Spacing(signatures.metadata, len(signatures))
