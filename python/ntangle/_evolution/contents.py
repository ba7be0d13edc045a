"""Which events of a log go into each snapshot, held so that memory stays near that of the log."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ntangle._core import evolution as core
from ntangle._evolution.events import Events, SnapshotEvents

Counts = NDArray[np.int64]

_LEAST_STRIDE = 1024
"""The fewest events between two checkpoints, so that a log with very few links does not get very many of
them."""


class WindowContents(ABC):
    """The events of a run of snapshots."""

    @abstractmethod
    def sizes(self) -> Counts:
        """For each snapshot, how many events it is built from."""

    @abstractmethod
    def part(self, first: int, stop: int) -> WindowContents:
        """The contents of the snapshots from ``first`` up to ``stop``, as views of what they need."""

    @abstractmethod
    def pieces(self) -> list[SnapshotEvents]:
        """The events of each snapshot."""


@dataclass(frozen=True, eq=False)
class EventRanges(WindowContents):
    """Each snapshot is the events from its start to its stop."""

    events: Events
    starts: Counts
    stops: Counts

    def sizes(self) -> Counts:
        return self.stops - self.starts

    def part(self, first: int, stop: int) -> EventRanges:
        starts, stops = self.starts[first:stop], self.stops[first:stop]
        low = int(starts.min())
        return EventRanges(self.events.part(low, int(stops.max())), starts - low, stops - low)

    def pieces(self) -> list[SnapshotEvents]:
        return [
            SnapshotEvents(self.events.part(*ends))
            for ends in zip(self.starts.tolist(), self.stops.tolist(), strict=True)
        ]


@dataclass(frozen=True, eq=False)
class RunningCounts(WindowContents):
    """Cumulative snapshots of a log without weights, which count repeats instead of going through them."""

    links: NDArray[np.uint32]
    """The first event of each link, and each loop, in order."""
    link_of: NDArray[np.uint32]
    """For each event from the first checkpoint on, its position among ``links``."""
    checkpoints: NDArray[np.uint32]
    """The counts of the links before every ``stride`` events. They take less memory than the events do."""
    stride: int
    held: Counts
    """For each snapshot, how many of ``links`` it holds."""
    stops: Counts
    """For each snapshot, where it stops in ``link_of``."""

    @classmethod
    def of(cls, links: NDArray[np.uint32], first_seen: NDArray[np.uint32], stops: Counts) -> RunningCounts:
        positions = np.arange(len(links), dtype=np.uint32)
        first = np.where(first_seen == core.NO_LINK, positions, first_seen)
        is_first = first == positions
        link_of, kept = (np.cumsum(is_first, dtype=np.uint32) - 1)[first], np.flatnonzero(is_first)
        stride = max(2 * len(kept), _LEAST_STRIDE)
        checkpoints = np.zeros((len(links) // stride + 1, len(kept)), np.uint32)
        for row in range(1, len(checkpoints)):
            added = np.bincount(link_of[(row - 1) * stride : row * stride], minlength=len(kept))
            checkpoints[row] = checkpoints[row - 1] + added
        return cls(links[kept], link_of, checkpoints, stride, np.searchsorted(kept, stops), stops)

    def sizes(self) -> Counts:
        return self.held

    def part(self, first: int, stop: int) -> RunningCounts:
        held, stops = self.held[first:stop], self.stops[first:stop]
        low, high = int(stops[0]) // self.stride, int(stops[-1]) // self.stride
        link_of, checkpoints = self.link_of[low * self.stride : stops[-1]], self.checkpoints[low : high + 1]
        return RunningCounts(
            self.links[: held[-1]], link_of, checkpoints, self.stride, held, stops - low * self.stride
        )

    def pieces(self) -> list[SnapshotEvents]:
        pieces = []
        for held, stop in zip(self.held.tolist(), self.stops.tolist(), strict=True):
            row = stop // self.stride
            counts = self.checkpoints[row, :held] + np.bincount(
                self.link_of[row * self.stride : stop], minlength=held
            )
            pieces.append(
                SnapshotEvents(Events(self.links[:held], counts.astype(np.float64)), int(counts.sum()) - held)
            )
        return pieces


@dataclass(frozen=True, eq=False)
class Ties(WindowContents):
    """Lasting ties, in order of their first snapshot. Each is in every snapshot from that up to its stop."""

    events: Events
    firsts: Counts
    stops: Counts
    reach: Counts
    """The latest stop among the ties so far. It finds the opening run of ties that have all ended."""
    snapshots: range

    @classmethod
    def of(cls, events: Events, firsts: Counts, stops: Counts, count: int) -> Ties:
        order = np.argsort(firsts, kind="stable")
        stops = stops[order]
        return cls(events.take(order), firsts[order], stops, np.maximum.accumulate(stops), range(count))

    def sizes(self) -> Counts:
        firsts, stops = self._within()
        length = len(self.snapshots) + 1
        return np.asarray(
            (np.bincount(firsts, minlength=length) - np.bincount(stops, minlength=length)).cumsum()[:-1]
        )

    def part(self, first: int, stop: int) -> Ties:
        snapshots = self.snapshots[first:stop]
        high = int(np.searchsorted(self.firsts, snapshots.stop))
        low = min(int(np.searchsorted(self.reach, snapshots.start, side="right")), high)
        firsts, stops, reach = (array[low:high] for array in (self.firsts, self.stops, self.reach))
        return Ties(self.events.part(low, high), firsts, stops, reach, snapshots)

    def pieces(self) -> list[SnapshotEvents]:
        firsts, stops = self._within()
        lengths = stops - firsts
        ties = np.repeat(np.arange(len(lengths)), lengths)
        snapshot = np.arange(len(ties)) - (lengths.cumsum() - stops)[ties]
        order = np.argsort(snapshot, kind="stable")
        offsets = np.searchsorted(snapshot[order], np.arange(len(self.snapshots) + 1))
        return EventRanges(self.events.take(ties[order]), offsets[:-1], offsets[1:]).pieces()

    def _within(self) -> tuple[Counts, Counts]:
        """The first snapshot and the stop of each tie, among those held here."""
        low, count = self.snapshots.start, len(self.snapshots)
        return (self.firsts - low).clip(0, count), (self.stops - low).clip(0, count)
