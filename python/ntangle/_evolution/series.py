"""The snapshots of a log, each built from some of its events when it is needed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._evolution.contents import WindowContents
from ntangle._evolution.events import Log
from ntangle._interactive import hiding, notebook_html
from ntangle._network import Batch, Networks, Source, no_weights

if TYPE_CHECKING:
    import pandas as pd

BATCH_EVENTS = 100_000
"""The events in one batch of snapshots, for each core. They are enough to hide the cost of a call into Rust,
and few beside any log whose memory matters."""
OVERHEAD_EVENTS = 100
"""Even an empty network takes time and memory, which count as this many events when batches are filled."""
KEPT_BYTES = 8 << 20
"""Snapshots are quick to build again, so few are kept, and memory stays near that of the log."""


class Tiles(NamedTuple):
    """The disjoint windows under overlapping snapshots, on which changes are tested."""

    series: Snapshots
    snapshot_of: NDArray[np.int64]
    """For each window, the snapshot at which a change that starts in that window is reported."""


@dataclass(frozen=True, eq=False)
class _SnapshotSource(Source):
    """A batch of snapshots, which are built from their events when the batch is loaded."""

    log: Log
    names: Sequence[str]
    contents: WindowContents
    edges: int

    def load(self, threads: int | None) -> Batch:
        return Batch(dict(zip(self.names, self.log.build(self.contents.pieces(), threads), strict=True)))


@hiding("check_weights", "since", "tiles")
class Snapshots(Networks):
    """The networks of a log's windows, in order of time. Make them with :func:`ntangle.snapshots`.

    ``metadata`` gives each one's ``start``, ``end``, ``weekday``, ``weekend``, number of ``events``, and
    whether it is ``partial``, as a window is in which the log starts late or stops early.

    Attributes
    ----------
    notes
        Which columns of the log were taken as the ends, the weight and the time, and how times were read.
    settings
        The keywords with which the log was cut.

    See Also
    --------
    ntangle.snapshots : Makes them.
    ntangle.evolve : Follows the series.
    """

    def __init__(
        self,
        log: Log,
        contents: WindowContents,
        metadata: pd.DataFrame,
        settings: dict[str, Any],
        tiles: Tiles | None = None,
    ) -> None:
        # The events are kept in the contents and not in the log, so each source is pickled with only its own.
        log = log.having(log.events.take(np.arange(0)))
        super().__init__(_sources(log, metadata.index.tolist(), contents), metadata, kept_bytes=KEPT_BYTES)
        self._log, self._contents, self._windows = log, contents, metadata
        self.notes, self.settings, self.tiles = log.whole.notes, settings, tiles

    @property
    def metadata(self) -> pd.DataFrame:
        """A row for each snapshot, with its times, its number of events and whether it is partial."""
        return self._windows.copy()

    @property
    def labels(self) -> None:
        """Always None, since a log gives its snapshots no classes."""
        return None

    @property
    def gaps(self) -> list[str]:
        """The windows without events."""
        return list(self._windows.index[self._windows["events"] == 0])

    def check_weights(self) -> None:
        """Refuses to weigh links by counts that are all 1, if a column of the log could have been meant.

        :meta private:
        """
        if (
            (candidates := self._log.whole.weight_candidates)
            and self._log.events.weights is None
            and not self.audit["repeats"].any()
        ):
            raise no_weights("weighted=True", candidates)

    def since(self, position: int) -> Snapshots:
        """The snapshots from this position on. There must be at least one.

        :meta private:
        """
        return Snapshots(
            self._log,
            self._contents.part(position, len(self._windows)),
            self._windows[position:],
            self.settings,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # Each source's view of the log would be pickled as a copy.
        return Snapshots, (self._log, self._contents, self._windows, self.settings, self.tiles)

    def __repr__(self) -> str:
        names, gaps = self._windows.index, len(self.gaps)
        span = f"{len(names):,} from {names[0]!r} to {names[-1]!r}{f', {gaps:,} empty' if gaps else ''}"
        return f"<Snapshots: {'; '.join([span, *self.notes])}>"

    def _repr_html_(self) -> str:
        return notebook_html(self, table=self._windows)


def _sources(log: Log, names: list[str], contents: WindowContents) -> Iterator[_SnapshotSource]:
    cores, sizes = os.cpu_count() or 1, contents.sizes()
    totals = np.cumsum(sizes + OVERHEAD_EVENTS)
    first = 0
    while first < len(names):
        stop = int(np.searchsorted(totals, totals[first] + BATCH_EVENTS * cores, side="right"))
        yield _SnapshotSource(
            log, names[first:stop], contents.part(first, stop), int(sizes[first:stop].sum())
        )
        first = stop
