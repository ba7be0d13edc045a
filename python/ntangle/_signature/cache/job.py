"""The signatures of one source, computing only those that the cache lacks."""

from __future__ import annotations

import hashlib
import json
import os
import pickle
import time
from collections.abc import Hashable
from dataclasses import astuple, replace
from typing import NamedTuple

import numpy as np

from ntangle import _core
from ntangle._formats.options import naming
from ntangle._network import AuditRow, Batch, Network, Source
from ntangle._network.mapping import Done
from ntangle._progress import Report, part
from ntangle._signature.cache.folder import CacheFolder, key_of
from ntangle._signature.measuring import node_labels
from ntangle._signature.options import Options
from ntangle._signature.storage import metadata, rows
from ntangle._signature.table import BatchSignatures, SignatureTable
from ntangle._signature.traits import WIDTH, traits_of

CHECKPOINT_SECONDS = 0.25
"""The work between two writes to the cache, which is all that an interruption loses.

Each thread finishes at least one network between writes, however long that takes."""


class _NetworkRecord(NamedTuple):
    """What the cache keeps of a network besides its signature, which is stored under ``digest``."""

    digest: str
    label: Hashable
    traits: list[int]
    audit: AuditRow


def compute_through(
    root: str, options: Options, source: Source, threads: int | None, report: Report
) -> Done[BatchSignatures]:
    """The signatures of one source, through the cache at ``root``. It may run on a worker."""
    return _CachedJob(CacheFolder(root), options.current(), threads).on(source, report)


class _CachedJob:
    """Finds the signatures of one source in the cache, and computes and stores those that it lacks."""

    def __init__(self, folder: CacheFolder, options: Options, threads: int | None) -> None:
        self.folder, self.options, self.threads = folder, options, threads
        self.options_key = key_of(astuple(replace(options, sizes_chosen=False)))
        self.beyond_links = bool(
            options.weighted is not False
            or options.directed
            or any(metric.shared_nodes for metric in options.kernel_metrics)
        )
        """Whether a signature depends on the weights, the arcs or the ids."""
        self.signatures: dict[str, rows.PackedRows] = {}
        """Those found or computed so far, by the digest of the network."""
        self.recalled: dict[str, list[_NetworkRecord]] = {}
        """The networks of each file that the cache knows in full, and that need not be parsed."""

    def on(self, source: Source, report: Report) -> Done[BatchSignatures]:
        batch = source.load_new(self._recall, self.threads)
        listed = self._with_recalled(batch)
        missing = {one.digest: one.audit.name for one in listed if not self._has(one.digest)}
        self._compute([(digest, name, batch.networks[name]) for digest, name in missing.items()], report)
        packed = rows.PackedRows.join([self.signatures[one.digest] for one in listed], self.options)
        traits = np.array([one.traits for one in listed], np.uint32).reshape(-1, WIDTH)
        table = rows.unpack(packed, [self.options], np.zeros(len(listed), np.int64), traits, self.threads)
        return Done(
            BatchSignatures([one.audit.name for one in listed], table, self.folder.problem),
            [*(one.audit for one in listed), *batch.skipped],
            {one.audit.name: one.label for one in listed if one.label is not None},
            batch.rest,
        )

    def _with_recalled(self, batch: Batch) -> list[_NetworkRecord]:
        """The batch's networks among those of the files that were known, in order. New files are recorded."""
        new, listed = self._listing(batch), list[_NetworkRecord]()
        for entry, key, names in batch.inputs:
            found = self.recalled[entry] if names is None else [new[name] for name in names]
            if names is not None and key is not None:
                record = [
                    [digest, metadata.plain(label), traits, audit.name[len(entry) :], *audit[1:]]
                    for digest, label, traits, audit in found
                ]
                self.folder.put(self._file_key(key), [json.dumps(record).encode()])
            listed += found
        return listed if batch.inputs else list(new.values())

    def _recall(self, entry: str, key: str) -> bool:
        """Whether the cache holds the signatures of all the networks in the file that has this key."""
        record = self.folder.get(self._file_key(key))
        listed = [
            _NetworkRecord(digest, label, traits, AuditRow(entry + ending, *audit))
            for digest, label, traits, ending, *audit in (json.loads(bytes(record[0])) if record else ())
        ]
        if whole := bool(listed) and all(self._has(one.digest) for one in listed):
            self.recalled[entry] = listed
        return whole

    def _has(self, digest: str) -> bool:
        """Whether the signature is known, after a look in the cache if need be."""
        if digest not in self.signatures and (record := self.folder.get(self._key(digest))):
            self.signatures[digest] = rows.PackedRows.of(record)
        return digest in self.signatures

    def _key(self, digest: str) -> str:
        return key_of(self.options_key, digest)

    def _file_key(self, key: str) -> str:
        """The key of a file's record. It lists digests, so the options that shape those are part of it."""
        return key_of(key, self.beyond_links, self.options.node_attribute)

    def _compute(self, missing: list[tuple[str, str, Network]], report: Report) -> None:
        """Computes and stores the signatures, in steps that grow or shrink to take about a checkpoint."""
        done, count = 0, (least := self.threads or os.cpu_count() or 1)
        while done < len(missing):
            started, step = time.monotonic(), missing[done : done + count]
            # Another run may have got there first.
            due = [one for one in step if not self._has(one[0])]
            table = SignatureTable.of_named(
                {name: network for _, name, network in due},
                self.options,
                self.threads,
                part(report, done / len(missing), len(step) / len(missing)),
            )
            for (digest, _, _), packed in zip(due, rows.pack_each(table, self.threads), strict=True):
                self.folder.put(self._key(digest), packed.sections)
                self.signatures[digest] = packed
            done += len(step)
            count = 2 * count if time.monotonic() - started < CHECKPOINT_SECONDS / 2 else count
            count = max(least, count // 2) if time.monotonic() - started > 2 * CHECKPOINT_SECONDS else count

    def _listing(self, batch: Batch) -> dict[str, _NetworkRecord]:
        traits = traits_of(list(batch.networks.values()), self.threads).tolist()
        return {
            name: _NetworkRecord(
                self._digest(name, network), batch.labels.get(name), own, AuditRow.of(name, network)
            )
            for (name, network), own in zip(batch.networks.items(), traits, strict=True)
        }

    def _digest(self, name: str, network: Network) -> str:
        """A hash of all that the network's signature depends on."""
        digest = hashlib.sha256()
        if self.beyond_links:
            digest.update(pickle.dumps(network.core, protocol=5))
            if network.sides is not None:
                digest.update(network.sides.tobytes())
        else:
            _core.distances.feed_links(network.core, digest.update)
        if self.options.node_attribute is not None:
            with naming(name):
                digest.update(node_labels([network], self.options.node_attribute).tobytes())
        return digest.hexdigest()
