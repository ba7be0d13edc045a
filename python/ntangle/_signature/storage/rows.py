"""The rows of a table as bytes, which can be cut between any two rows and joined again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._distance import Distributions
from ntangle._signature.options import Options
from ntangle._signature.storage.frame import Bytes
from ntangle._signature.table import SignatureTable

_COLUMNS = ("nodes", "edges", "largest_components", "profile_errors", "errors", "log_counts")
_SPARSE = ("distributions", "profiles")
_HIGHEST_IN_A_PROFILE = 1 << 24
"""No value of a profile is larger, so a file that holds a larger one is damaged."""


class PackedRows(NamedTuple):
    """The sections of bytes that hold some rows. Joining each section end to end joins the rows."""

    records: Bytes
    counts: Bytes
    distributions: Bytes
    profiles: Bytes
    descriptors: Sequence[Bytes]
    """A section for each kernel that the options name."""

    @classmethod
    def of(cls, sections: Sequence[Bytes]) -> PackedRows:
        records, counts, distributions, profiles, *descriptors = sections
        return cls(records, counts, distributions, profiles, descriptors)

    @property
    def sections(self) -> list[Bytes]:
        return [self.records, self.counts, self.distributions, self.profiles, *self.descriptors]

    @classmethod
    def join(cls, rows: Sequence[PackedRows], options: Options) -> PackedRows:
        nothing = cls(b"", b"", b"", b"", [b""] * len(options.descriptors))
        return cls.of(list(map(b"".join, zip(*(row.sections for row in (nothing, *rows)), strict=True))))


def record_type(options: Options) -> np.dtype[np.void]:
    sizes = len(options.sizes)
    return np.dtype(
        [
            *((name, "<i8") for name in ("nodes", "edges", "largest_components", *_SPARSE)),
            ("profile_errors", "<f8"),
            ("errors", "<f8", (sizes,)),
            ("log_counts", "<f8", (options.counted_sizes,)),
        ]
    )


def pack(table: SignatureTable, threads: int | None = None) -> PackedRows:
    sparse = (_sparse(table, name, threads)[0] for name in _SPARSE)
    described = (held.pack() for held in table.descriptors.values())
    return PackedRows.of(
        [_records(table).tobytes(), _spelled(table.counts.ravel().tolist()), *sparse, *described]
    )


def pack_each(table: SignatureTable, threads: int | None) -> Iterator[PackedRows]:
    records, sparse = _records(table), [_sparse(table, name, threads) for name in _SPARSE]
    for row, counts in enumerate(table.counts.tolist()):
        pieces = (data[cuts[row] : cuts[row + 1]] for data, cuts in sparse)
        described = (table.descriptors_of([row], name).pack() for name in table.descriptors)
        yield PackedRows.of([records[row].tobytes(), _spelled(counts), *pieces, *described])


def unpack(
    packed: PackedRows,
    variants: Sequence[Options],
    variant_of_row: NDArray[np.int64],
    traits: NDArray[np.uint32],
    threads: int | None = None,
) -> SignatureTable:
    """Raises ValueError unless the bytes hold just these rows."""
    options = variants[0]
    records = np.frombuffer(packed.records, record_type(options)).reshape(len(variant_of_row))
    counts = [None if count == b"?" else int(count) for count in bytes(packed.counts).split()]
    highest = [_core.signatures.value_range(name, n)[1] for n in options.sizes for name in options.statistics]
    in_profile = [_HIGHEST_IN_A_PROFILE] * len(options.profile_parts)
    columns: dict[str, Any] = {
        name: np.array(records[name], records[name].dtype.newbyteorder("=")) for name in _COLUMNS
    }
    return SignatureTable(
        variants=tuple(variants),
        variant_of_row=variant_of_row,
        distributions=_unpacked(
            packed.distributions, records["distributions"], highest * options.cuts, threads
        ),
        profiles=_unpacked(packed.profiles, records["profiles"], in_profile * options.cuts, threads),
        descriptors=_descriptors(packed.descriptors, options, len(records)),
        traits=traits,
        counts=np.array(counts, object).reshape(columns["log_counts"].shape),
        **columns,
    )


def _descriptors(
    sections: Sequence[Bytes], options: Options, rows: int
) -> dict[str, _core.metrics.Descriptors]:
    named = zip(dict(options.descriptors), sections, strict=True)
    descriptors = {name: _core.metrics.Descriptors(bytes(section)) for name, section in named}
    for metric in options.kernel_metrics:
        if len(descriptors[metric.part]) != rows * (
            options.cuts if metric.uses_cuts(options.weighted) else 1
        ):
            raise ValueError("its descriptors do not fit its rows")
    return descriptors


def _records(table: SignatureTable) -> NDArray[np.void]:
    records = np.zeros(len(table), record_type(table.options))
    for name in _COLUMNS:
        records[name] = getattr(table, name)
    for name in _SPARSE:
        if slots := (sparse := getattr(table, name)).slots:
            records[name] = np.diff(sparse.starts[::slots])
    return records


def _spelled(counts: list[int | None]) -> bytes:
    return b"".join(b"? " if count is None else b"%d " % count for count in counts)


def _sparse(table: SignatureTable, name: str, threads: int | None) -> tuple[memoryview, list[int]]:
    """The bytes, and the places between their rows."""
    if not (sparse := getattr(table, name)).slots:
        return memoryview(b""), [0] * (len(table) + 1)
    data, ends = _core.distances.pack(sparse, threads)
    return data.data, [0, *ends]


def _unpacked(data: Bytes, lengths: NDArray[Any], highest: list[int], threads: int | None) -> Distributions:
    count, values = len(lengths) * len(highest), int(lengths.sum())
    if count + 2 * values > len(data):
        raise ValueError("it holds fewer distributions than it declares")
    arrays = np.zeros(count + 1, np.int64), np.empty(values, np.uint32), np.empty(values)
    _core.distances.unpack(np.frombuffer(data, np.uint8), highest, *arrays, threads)
    return Distributions(len(highest), *arrays)
