"""From any mix of graphs, signatures and saved files to one collection, in the order given."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count, groupby, islice
from typing import Any

from ntangle import _checks
from ntangle._errors import InputError
from ntangle._input import LINK_OPTIONS, collection
from ntangle._input.gather import is_one_graph
from ntangle._input.walk import expand
from ntangle._metrics import Metric, check_options, metrics_named
from ntangle._metrics.metric import SUBGRAPHS
from ntangle._metrics.subgraphs import PROFILE
from ntangle._network import Networks
from ntangle._signature import storage
from ntangle._signature.cache import cache_root
from ntangle._signature.collection import Signatures, load
from ntangle._signature.contents import Contents
from ntangle._signature.execution import Execution
from ntangle._signature.options import Options, options_for
from ntangle._signature.parts import part_for
from ntangle._signature.single import Signature
from ntangle._signature.table import SignatureTable
from ntangle._tables import id_text


def gather(
    items: Any,
    given: Mapping[str, Any],
    executor: Any = None,
    metric: Iterable[str] | str | None = None,
    cache: Any = None,
) -> Signatures:
    """Signatures fit for one or more metrics, for all ``items`` in order.

    Only the graphs among them are computed. With no metric, signatures are taken with whatever they hold, and
    graphs by themselves get those of KS. Options that are None count as not given.
    """
    named = metrics_named(metric)
    root = None if cache is None else cache_root(cache)
    execution = Execution(_checks.threads(given.get("threads")), executor, root)
    items = list(items) if isinstance(items, Iterator) else items
    keys, values = _opened(items)
    ready_kinds: tuple[type, ...] = (Signature, Signatures)
    ready = {place: item for place, item in enumerate(values) if _kind(item) in ready_kinds}
    if not ready:
        options = options_for([one.name for one in named], given)
        return _checked(execution.compute(collection(items), options, given.get("weighted")), named)

    needed = [*named, *[PROFILE] * bool(given.get("profile"))]
    ready = {place: _fitted(item, given, needed) for place, item in ready.items()}
    layouts = [item.options for item in ready.values()]
    wanted = layouts[0].current() if len(ready) < len(values) else layouts[0]
    # Only the parts that all hold are kept, so that one which nobody asked for cannot prevent the join.
    if common := _common_parts([wanted, *layouts]):
        wanted = wanted.keeping(common)
        ready = {place: _with_table(item, item.table.keeping(common)) for place, item in ready.items()}
    # Signatures that cannot be joined are refused before any graph is measured.
    SignatureTable.check_joinable([wanted, *(item.options for item in ready.values())])
    values = [ready.get(place, item) for place, item in enumerate(values)]
    compute, read = partial(execution.compute, options=wanted), partial(collection, **_reading_of(values))
    first, *rest = _listed(values, compute, read) if keys is None else _keyed(keys, values, compute, read)
    return _checked(first.join(*rest) if rest else first, named)


def _checked(signatures: Signatures, metrics: Sequence[Metric]) -> Signatures:
    """Lets each metric refuse networks that it cannot compare."""
    for metric in metrics:
        if metric.check is not None:
            metric.check(signatures.table.descriptors[metric.part])
    return signatures


def _common_parts(layouts: Sequence[Options]) -> frozenset[str]:
    """The parts that all hold in the same version."""
    parts = frozenset.intersection(*(one.parts for one in layouts))
    if len({one.profile_parts for one in layouts}) > 1:
        parts -= {PROFILE.part}
    return frozenset(part for part in parts if len({dict(one.descriptors).get(part) for one in layouts}) == 1)


def open_inputs(inputs: Sequence[str], **reading: Any) -> Networks | Signatures | list[Networks | Signatures]:
    """A command's paths for :func:`gather`: saved signatures as they are, and the rest under ``reading``."""
    opened: list[Networks | Signatures] = []
    items = list(map(_loaded, inputs))
    held = _reading_of(items)
    if all(isinstance(item, Signatures) for item in items):
        for name in LINK_OPTIONS:
            if reading.get(name, held.get(name)) != held.get(name):
                raise InputError(
                    f"the signatures were made with {name}={held.get(name)!r}, not {reading[name]!r}; "
                    "pass the networks themselves"
                )
    reading = {**held, **reading}
    for saved, group in groupby(items, lambda item: isinstance(item, Signatures)):
        run = list(group)
        opened += (
            run if saved else [collection(run[0] if len(run) == 1 else run, remembered=bool(held), **reading)]
        )
    return opened[0] if len(opened) == 1 else opened


def _reading_of(items: Sequence[Any]) -> Mapping[str, Any]:
    """The options that the first signatures among the items were read with, which new files get too."""
    return next((item.contents.reading for item in items if isinstance(item, Signatures)), {})


def _opened(items: Any) -> tuple[list[str] | None, list[Any]]:
    """The names that the user gave, if any, and the items with saved files loaded."""
    if isinstance(items, dict) or type(items).__name__ == "Series":
        return [id_text(key) for key, _ in items.items()], [_loaded(item) for _, item in items.items()]
    several = isinstance(items, list | tuple) and not is_one_graph(items)
    return None, [_loaded(item) for item in (items if several else [items])]


def _loaded(item: Any) -> Any:
    """The signatures that a path or a pattern names, or else the item itself."""
    if _kind(item) is not str:
        return item
    if storage.is_saved(item):
        return load(item)
    if os.fsdecode(item).endswith(storage.SUFFIX) and not os.path.isdir(item):
        first, *rest = map(load, expand(item)[0])
        return first.join(*rest)
    return item


def _fitted(ready: Any, given: Mapping[str, Any], metrics: Sequence[Metric]) -> Any:
    """Ready signatures, cut down to the sizes and statistics given. Other options given must be theirs."""
    for metric in metrics:
        part_for(ready.table, metric)
    if all(value is None for name, value in given.items() if name != "threads"):
        return ready
    check_options(metrics or metrics_named(ready.options.metrics), given)
    fixed = ["ensemble", "weighted", "directed", "node_attribute", "tolerance", "samples", "seed"]
    for held in ready.table.variants:
        used = held.keeping([SUBGRAPHS, *(metric.part for metric in metrics)]) if metrics else held
        if difference := used.differences(used.updated(given), fixed):
            raise InputError(f"the signatures were made with other options than those given: {difference}")
    return _with_table(ready, ready.table.narrowed(ready.options.updated(given)))


def _with_table(ready: Signature | Signatures, table: SignatureTable) -> Signature | Signatures:
    if isinstance(ready, Signature):
        return Signature(table)
    return Signatures(replace(ready.contents, table=table))


def _collected(named: Mapping[str, Signature]) -> Signatures:
    return Signatures(Contents.of_rows({name: one.table for name, one in named.items()}))


def _kind(item: object) -> type:
    """How an item is handled: ``str`` stands for any path, and ``object`` for any graph."""
    cls: type = type(item)
    return _kind_of_class(cls)


@lru_cache(maxsize=64)
def _kind_of_class(cls: type) -> type:
    """The checks are kept for each class, since they are slow beside the work on a small graph."""
    if issubclass(cls, str | os.PathLike):
        return str
    return next((kind for kind in (Signatures, Signature, Networks) if issubclass(cls, kind)), object)


def _listed(items: list[Any], compute: partial[Signatures], read: partial[Networks]) -> Iterator[Signatures]:
    """The signatures of a list. Items with no name are named by position, or by the next free number."""
    taken = {name for item in items if isinstance(item, Signatures) for name in item}
    position = 0
    for kind, group in groupby(items, _kind):
        run = list(group)
        if kind in (Signatures, Networks):
            parts = run if kind is Signatures else [compute(networks) for networks in run]
        elif kind is str:
            parts = [compute(read(run))]
        else:
            names = islice((name for name in map(str, count(position)) if name not in taken), len(run))
            named = dict(zip(names, run, strict=True))
            parts = [_collected(named) if kind is Signature else compute(collection(named))]
        for part in parts:
            position += len(part)
            taken.update(part)
            yield part


def _keyed(
    keys: list[str], items: list[Any], compute: partial[Signatures], read: partial[Networks]
) -> Iterator[Signatures]:
    """The signatures of a dict. A key names one network, or is put before the names of several."""
    if len(set(keys)) < len(keys):
        raise InputError(
            f"two keys both give the name {Counter(keys).most_common(1)[0][0]!r}, since names are text"
        )
    for kind, group in groupby(zip(keys, items, strict=True), lambda pair: _kind(pair[1])):
        named = dict(group)
        if kind is Signatures:
            yield from (Signatures(several.contents.prefixed(key)) for key, several in named.items())
        elif kind is Signature:
            yield _collected(named)
        else:
            yield compute(read(named) if kind is str else collection(named))
