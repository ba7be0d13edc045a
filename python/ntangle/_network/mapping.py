"""Applies one function to every batch of a collection, here or on an executor."""

from __future__ import annotations

import math
import secrets
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from ntangle._network.audit import READ, AuditRow
from ntangle._network.loader import Loader, Slot
from ntangle._network.networks import Networks
from ntangle._network.source import BATCH_EDGES, Batch, Loaded, Source
from ntangle._network.workers import Workers, check_worker
from ntangle._progress import Report, part, progress, silenced

T = TypeVar("T")


class Done(NamedTuple, Generic[T]):
    """What a job gave for one source."""

    result: T
    audit: list[AuditRow]
    labels: dict[str, Hashable]
    rest: tuple[Source, ...] = ()
    """What did not fit the batch, on which the job is still to be done."""


Work = Callable[[Batch, int | None, Report], T]
"""Takes a batch, a thread count and a report. It must be picklable to run on an executor."""

Job = Callable[[Source, int | None, Report], Done[T]]
"""Like ``Work``, but decides for itself what to load."""

_TASKS_IN_FLIGHT = 32
"""Tasks sent ahead for each worker. Results are taken in order, so one slow task must not idle the rest."""
_PIECES_A_WORKER = 12
"""Enough for the workers to finish at about the same time, though the pieces are unequal."""
_MOST_CARRIED = 500_000
"""The edges of small networks that travel in one message."""


class Piece(NamedTuple):
    """The part of a collection that one task does."""

    source: Source
    slot: Slot
    """The slot of the collection's source that it was cut from."""
    is_last: bool
    share: float
    """Its part of the whole collection's work."""

    @property
    def carried_edges(self) -> int:
        return 0 if self.source.names is None else self.source.edges


def map_batches(
    networks: Networks, work: Work[T], *, threads: int | None, executor: Any = None, description: str
) -> Iterator[T]:
    """The result for each batch, in order. Afterwards, the collection's audit and labels cost nothing."""
    if executor is not None:
        job = partial(_load_and_work, work)
        yield from map_sources(networks, job, threads=threads, executor=executor, description=description)
        return
    with progress(description) as report:
        for batch, batch_report in networks.loader.batches(threads, report):
            yield work(batch, threads, batch_report)
            del batch


def map_sources(
    networks: Networks, job: Job[T], *, threads: int | None, executor: Any = None, description: str
) -> Iterator[T]:
    """As :func:`map_batches`. On an executor, a source may be done in several pieces."""
    with progress(description) as report:
        if executor is None:
            finished = _here(networks.loader, job, threads, report)
        else:
            finished = _on_workers(networks.loader, job, Workers(executor, threads), report)
        audit, labels = list[AuditRow](), dict[str, Hashable]()
        for piece, results in finished:
            for done in results:
                audit += done.audit
                labels |= done.labels
            if piece.is_last:
                # As one load would list them, however the source was cut.
                networks.loader.note(piece.slot, sorted(audit, key=lambda row: row.status != READ), labels)
                audit, labels = [], {}
            yield from (done.result for done in results)


def _load_and_work(work: Work[T], source: Source, threads: int | None, report: Report) -> Done[T]:
    batch = source.load(threads)
    return Done(work(batch, threads, report), batch.audit(), batch.labels, batch.rest)


def _do(job: Job[T], source: Source, threads: int | None, report: Report) -> list[Done[T]]:
    """The job on a source, and then on whatever of it did not fit one batch."""
    results, waiting = list[Done[T]](), [source]
    while waiting:
        done = job(waiting.pop(), threads, part(report, 1.0, 0.0) if results else report)
        results.append(done._replace(rest=()))
        waiting += reversed(done.rest)
    return results


def _here(
    loader: Loader, job: Job[T], threads: int | None, report: Report
) -> Iterator[tuple[Piece, list[Done[T]]]]:
    done = 0.0
    for slot in loader.slots:
        source = Loaded(loader.load(slot, threads)) if slot.batch or slot.divided else slot.source
        yield Piece(source, slot, True, slot.share), _do(job, source, threads, part(report, done, slot.share))
        report(done := done + slot.share)


def _on_workers(
    loader: Loader, job: Job[T], workers: Workers, report: Report
) -> Iterator[tuple[Piece, list[Done[T]]]]:
    pending, done, carried = deque[tuple[Piece, _Task[T], Any]](), 0.0, 0
    pieces = _pieces(loader, workers.slots, workers.threads)
    try:
        while True:
            while len(pending) < 2 * workers.slots or (
                len(pending) < _TASKS_IN_FLIGHT * workers.slots and carried < BATCH_EDGES * workers.slots
            ):
                if (piece := next(pieces, None)) is None:
                    break
                task = _Task(job, piece.source, workers)
                pending.append((piece, task, workers.submit(task)))
                carried += piece.carried_edges
            if not pending:
                return
            piece, _, future = pending[0]
            yield piece, workers.result(future)
            pending.popleft()
            carried -= piece.carried_edges
            report(done := done + piece.share)
    finally:
        for _, task, _ in pending:
            task.abandoned = True
        workers.cancel([future for _, _, future in pending])


class _Task(Generic[T]):
    """A job on one piece. It is a plain class, since Dask would search a tuple or a dataclass for keys."""

    def __init__(self, job: Job[T], source: Source, workers: Workers) -> None:
        self.job, self.source, self.threads = job, source, workers.threads_of_a_task
        self.release, self.token = workers.release, secrets.token_hex(8)
        self.abandoned = False
        """Seen only by a worker that is a thread of this process."""

    def __call__(self) -> list[Done[T]]:
        check_worker(self.release, self.source.paths)
        with silenced():
            return _do(self.job, self.source, self.threads(), self._report)

    def _report(self, _: float) -> None:
        if self.abandoned:
            raise InterruptedError


def _pieces(loader: Loader, workers: int, threads: int | None) -> Iterator[Piece]:
    """Cuts a collection into enough tasks to keep every worker busy, and none too small to be worth sending.

    Files stay on disk. Anything else is in this process already, and travels cleaned, which is compact.
    """
    for slot in loader.slots:
        wanted = math.ceil(slot.share * workers * _PIECES_A_WORKER)
        cut: Sequence[Source]
        if slot.source.names is None and not slot.divided:
            cut = slot.source.split(wanted, math.ceil(slot.share * workers))
        else:
            batch = loader.load(slot, threads)
            wanted = max(wanted, math.ceil(Loaded(batch).edges / _MOST_CARRIED))
            cut = [Loaded(one) for one in batch.split(wanted) if one.networks] or [Loaded(batch)]
        for place, one in enumerate(cut, 1):
            yield Piece(one, slot, place == len(cut), slot.share / len(cut))
