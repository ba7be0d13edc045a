"""A file of named signatures with their options, audit, labels and metadata."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from ntangle import _checks
from ntangle._core import __version__
from ntangle._errors import InputError
from ntangle._files import atomic
from ntangle._formats.limits import in_force
from ntangle._formats.options import LINK_OPTIONS, naming
from ntangle._input.store import system_errors
from ntangle._network import AuditRow
from ntangle._signature import traits
from ntangle._signature.contents import Contents
from ntangle._signature.options import Options
from ntangle._signature.storage import frame, metadata, rows

SUFFIX = ".ntangle"


def is_saved(item: object) -> bool:
    """Whether this is the path of saved signatures, by its suffix or its first bytes."""
    if not isinstance(item, str | os.PathLike) or not os.path.isfile(path := os.path.expanduser(item)):
        return False
    try:
        with open(path, "rb") as file:
            return Path(path).suffix.lower() == SUFFIX or file.read(len(frame.MARK)) == frame.MARK
    except OSError:
        return False


def write(contents: Contents, path: str | os.PathLike[str]) -> None:
    names, table, audit, labels = contents.names, contents.table, contents.audit, contents.labels
    described, reading = contents.metadata, contents.reading
    header = {"written_by": __version__, "options": [asdict(options) for options in table.variants]}
    about = {
        **({"reading": dict(reading)} if reading else {}),
        "names": list(names),
        "options": table.variant_of_row.tolist(),
        "labels": [metadata.plain(labels.get(name)) for name in names] if labels else None,
        "audit": {field: [row[place] for row in audit] for place, field in enumerate(AuditRow._fields)},
        "metadata": None if described is None else metadata.to_json(described),
    }
    packed = rows.pack(table)
    deflated = map(_deflated, (_json(about), packed.records, packed.counts))
    sections = [_json(header), *deflated, packed.distributions, packed.profiles]
    sections += [_deflated(table.traits.astype("<u4").tobytes()), *packed.descriptors]
    with atomic(path) as draft, draft.open("wb") as file:
        for piece in frame.framed(sections):
            file.write(piece)


def read(path: str | os.PathLike[str]) -> Contents:
    with naming(os.fsdecode(path)), system_errors():
        sections = frame.sections_of(Path(path).expanduser().read_bytes())
        try:
            return _contents(*sections)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
            raise InputError(f"it is damaged ({error})") from None


def _contents(header: memoryview, *sections: memoryview) -> Contents:
    variants = [_options(**fields) for fields in json.loads(bytes(header))["options"]]
    text, records, counts = map(_inflated, sections[:3])
    about = json.loads(text)
    names, variant_of_row = about["names"], np.array(about["options"], np.int64)
    if not (
        len(set(names)) == len(names) == len(variant_of_row)
        and set(map(type, names)) <= {str}
        and np.isin(variant_of_row, range(len(variants))).all()
        and not any(variants[0].differences(options) for options in variants)
    ):
        raise ValueError("its names and options do not fit its rows")
    # Version 1 ends after the profiles.
    stored = _inflated(sections[5]) if sections[5:] else bytes(4 * traits.WIDTH * len(names))
    known = np.frombuffer(stored, "<u4").astype(np.uint32).reshape(len(names), traits.WIDTH)
    packed = rows.PackedRows.of([records, counts, *sections[3:5], *sections[6:]])
    table = rows.unpack(packed, variants, variant_of_row, known)
    # A column that a later release adds to the audit is missing from the older files.
    columns = (about["audit"].get(field, repeat(None)) for field in AuditRow._fields[1:])
    audit = list(map(AuditRow._make, zip(about["audit"]["name"], *columns, strict=False)))
    labels = zip(names, about["labels"], strict=True) if about["labels"] else ()
    described = about["metadata"] and metadata.from_json(about["metadata"], names)
    reading = {name: value for name, value in about.get("reading", {}).items() if name in LINK_OPTIONS}
    labelled = {name: one for name, one in labels if one is not None}
    return Contents(names, table, audit, labelled, described, reading)


def _options(
    sampler: int, profile_parts: list[str], sizes_chosen: bool, descriptors: Sequence[Any] = (), **given: Any
) -> Options:
    base = Options() if given["sizes"] else Options(sizes=(), statistics=())
    return replace(
        replace(base, weighted=given.get("weighted", False)).updated(given),
        descriptors=tuple((str(name), int(version)) for name, version in descriptors),
        sampler=_checks.whole_number("the sampler's version", sampler, 1),
        profile_parts=tuple(map(str, profile_parts)),
        sizes_chosen=bool(sizes_chosen),
    )


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _deflated(data: frame.Bytes) -> bytes:
    packer = zlib.compressobj(1)
    return b"".join([*map(packer.compress, frame.in_steps(data)), packer.flush()])


def _inflated(data: memoryview) -> bytes:
    limits, unpacker = in_force(), zlib.decompressobj()
    try:
        inflated = unpacker.decompress(data, limits.unpacked_bytes + 1)
    except zlib.error as error:
        raise ValueError(error) from None
    limits.check("unpacked_bytes", len(inflated), "unpacked bytes")
    return inflated
