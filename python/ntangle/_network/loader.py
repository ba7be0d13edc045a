"""Loads the sources of a collection on demand, and remembers what each gave."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ntangle._checks import warn
from ntangle._errors import InputError
from ntangle._network.audit import FAILED, READ, AuditRow, warn_of_cautions
from ntangle._network.network import Network
from ntangle._network.source import Batch, Source
from ntangle._progress import Report, part, progress
from ntangle._words import listed

KEPT_BYTES = 64 << 20
"""Loaded networks are kept up to this size. Past it, only the latest batch is; the rest are read again."""


@dataclass(eq=False)
class Slot:
    """A source, and what is known of it."""

    source: Source
    share: float
    """Its part of the whole collection's work."""
    audit: list[AuditRow] | None = None
    """None until the source has been loaded, here or on a worker."""
    labels: dict[str, Hashable] = field(default_factory=dict)
    batch: Batch | None = None
    divided: bool = False
    """What did not fit its batch has slots of its own."""


class Loader:
    """The state behind a :class:`Networks`.

    ``slots`` grows while it is walked: a source that proves too large for one batch is followed by its rest.
    """

    def __init__(self, sources: Iterable[Source], kept_bytes: int = KEPT_BYTES) -> None:
        self.sources = list(sources)
        self.slots = _slots(self.sources, 1.0)
        self.threads: int | None = None
        """The number of threads for a load that does not give one."""
        self._room = self._kept_bytes = kept_bytes
        self._latest: Slot | None = None
        self._unseen = len(self.slots)
        self._warned = False
        self._index: dict[str, Slot] | None = None

    def __getstate__(self) -> dict[str, Any]:
        slots = [replace(slot, batch=None) for slot in self.slots]
        return {**self.__dict__, "slots": slots, "_room": self._kept_bytes, "_latest": None, "_index": None}

    @property
    def edges(self) -> int:
        """A rough count, known without loading."""
        return sum(slot.source.edges for slot in self.slots)

    @property
    def most_networks(self) -> int:
        """A generous guess at their number, without reading anything."""
        return sum(slot.source.most_networks for slot in self.slots)

    def batches(self, threads: int | None, report: Report) -> Iterator[tuple[Batch, Report]]:
        """One pass over the collection. Each batch comes with the report for the work done on it."""
        done = 0.0
        for slot in self.slots:
            yield self.load(slot, threads), part(report, done, slot.share)
            report(done := done + slot.share)
        self._refuse_nothing()

    def survey(self, threads: int | None = None) -> None:
        """Loads, once, whatever has not been seen yet."""
        if self._unseen:
            with progress("Reading") as report:
                done = 0.0
                for slot in self.slots:
                    if slot.audit is None:
                        self.load(slot, threads)
                    report(done := done + slot.share)
        self._refuse_nothing()

    def audit(self) -> list[AuditRow]:
        self.survey()
        return self._rows()

    def labels(self) -> dict[str, Hashable]:
        self.survey()
        return {name: label for slot in self.slots for name, label in slot.labels.items()}

    def index(self) -> dict[str, Slot]:
        """The slot of each name, in order."""
        if self._index is None:
            if any(slot.source.names is None for slot in self.slots):
                self.survey()
            self._index = {name: slot for slot in self.slots for name in _names(slot)}
        return self._index

    def get(self, name: str, threads: int | None = None) -> Network:
        slot = self.index()[name]
        networks = self.load(slot, threads).networks
        # A source that only workers had loaded is divided when it is first loaded here.
        return networks[name] if name in networks or self.index()[name] is slot else self.get(name, threads)

    def load(self, slot: Slot, threads: int | None) -> Batch:
        if (batch := slot.batch) is not None:
            return batch
        if (latest := self._latest) is not None:
            latest.batch, self._latest = None, None
        whole = slot.source.load(threads or self.threads)
        if whole.rest and not slot.divided:
            slot.divided = True
            self._divide(slot, whole)
        slot.batch = batch = replace(whole, rest=())
        if (nbytes := batch.nbytes) <= self._room:
            self._room -= nbytes
        else:
            self._latest = slot
        if slot.audit is None:
            self.note(slot, batch.audit(), batch.labels)
        return batch

    def note(self, slot: Slot, audit: list[AuditRow], labels: dict[str, Hashable]) -> None:
        """Records what a source gave, wherever it was loaded, and gives its warnings once."""
        if slot.audit is not None:
            return
        slot.audit, slot.labels = audit, labels
        self._unseen -= 1
        self._refuse_nothing()
        if not self._warned:
            self._warned = not self._unseen
            if not self._unseen:
                warn_of_cautions(self._rows())
            for row in audit:
                if row.status == FAILED:
                    warn(f"skipped {row.name}: {row.note}")

    def _divide(self, slot: Slot, batch: Batch) -> None:
        own = slot.share * max(0.0, 1 - sum(one.edges + 1 for one in batch.rest) / (slot.source.edges + 1))
        place = self.slots.index(slot) + 1
        self.slots[place:place] = _slots(list(batch.rest), slot.share - own)
        self._unseen += len(batch.rest) + (slot.audit is not None)
        slot.share, slot.audit, self._index = own, None, None

    def _rows(self) -> list[AuditRow]:
        return [row for slot in self.slots for row in slot.audit or ()]

    def _refuse_nothing(self) -> None:
        """Raises if every source has been seen, and gave only inputs that were skipped."""
        if not self._unseen and not any(
            row.status == READ for slot in self.slots for row in slot.audit or ()
        ):
            rows = sorted(self._rows(), key=lambda row: row.status != FAILED)
            if rows:
                reasons = listed((f"{row.name} ({row.note})" for row in rows), 3)
                raise InputError(f"no network could be read: {reasons}")


def _slots(sources: list[Source], share: float) -> list[Slot]:
    weights = [source.edges + 1 for source in sources]
    total = sum(weights)
    return [Slot(source, share * weight / total) for source, weight in zip(sources, weights, strict=True)]


def _names(slot: Slot) -> Iterable[str]:
    names = slot.source.names
    return (row.name for row in slot.audit or () if row.status == READ) if names is None else names
