"""All that is known about the networks of a comparison, with a row for each."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ntangle._comparison import Comparison
from ntangle._errors import InputError
from ntangle._explanation import columns
from ntangle._explanation.description import Neighbours
from ntangle._inference.groups import Groups, resolve_groups
from ntangle._input import sub_folders
from ntangle._input.matching import match_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class NetworkMetadata:
    """The metadata of a comparison's networks, with what could not be matched to them."""

    values: pd.DataFrame
    """Indexed by the comparison's names. A number is a float column, and a category a pandas category."""
    given: pd.DataFrame
    """The same columns before they were typed, for showing."""
    own: dict[str, Hashable]
    """The columns that hold ``"size"``, ``"mean degree"`` and ``"density"``, if these are known."""
    declared: list[Hashable]
    """The columns that are categories because the user or the input says so."""
    groups: Groups | None
    unmatched_rows: list[str]
    without_row: list[str]

    @property
    def kinds(self) -> dict[Hashable, str]:
        """``"number"`` or ``"category"`` for each column."""
        return {name: columns.kind(column) for name, column in self.values.items()}


def gather_metadata(
    comparison: Comparison,
    metadata: Any = None,
    *,
    groups: Any = None,
    categorical: Iterable[Hashable] | str = (),
) -> NetworkMetadata:
    """Gathers the user's table, the labels and metadata of the input, and size, mean degree and density.

    The columns are in that order. A name that is already taken is put in brackets.
    """
    import pandas as pd

    if not isinstance(comparison, Comparison):
        raise InputError(f"expected the result of ntangle.compare, not a {type(comparison).__name__}")
    names, labels, described = comparison.names, comparison.labels, comparison.metadata
    found: dict[Hashable, pd.Series[Any]] = {}

    def add(name: Hashable, column: pd.Series[Any]) -> Hashable:
        while name in found:
            name = f"({name})"
        found[name] = column.reindex(names)
        return name

    def add_once(name: Hashable, column: pd.Series[Any]) -> Hashable:
        """The user may have passed what came with the networks."""
        return name if name in found and found[name].equals(column.reindex(names)) else add(name, column)

    unmatched: list[str] = []
    without_row: list[str] = []
    if metadata is not None:
        table, _, unmatched, without_row = match_table(metadata, names, complete=False)
        for name, column in table.items():
            add(name, column)
    declared = [] if labels is None else [add_once("label", labels)]
    if metadata is None and not declared and (folder := folders(names)) is not None:
        declared.append(add(folder.name, folder))
    for name, column in () if described is None else described.items():
        add_once(name, column)

    one = isinstance(categorical, str) or not isinstance(categorical, Iterable)
    declared += [_known("categorical", name, found) for name in ([categorical] if one else categorical or ())]
    related = _groups(groups, names, found, described)
    if related is not None and related.column is not None:
        declared.append(related.column)

    own = {measure: add(f"({measure})", column) for measure, column in _measures(comparison).items()}
    typed = [
        column if name in own.values() else columns.typed(name, column, name in declared)
        for name, column in found.items()
    ]
    header = pd.Index(list(found), dtype="object", tupleize_cols=False)
    values, given = (
        pd.DataFrame(dict(enumerate(parts)), names).set_axis(header, axis=1)
        for parts in (typed, found.values())
    )
    return NetworkMetadata(values, given, own, declared, related, unmatched, without_row)


def _measures(comparison: Comparison) -> dict[str, pd.Series[float]]:
    """The size, mean degree and density of each network. A precomputed matrix of distances has none."""
    import pandas as pd

    if not comparison.has_networks:
        return {}
    nodes, edges = (
        pd.Series(one, comparison.names, float) for one in (comparison.num_nodes, comparison.num_edges)
    )
    return {"size": nodes, "mean degree": 2 * edges / nodes, "density": 2 * edges / (nodes * (nodes - 1))}


def folders(names: Sequence[str]) -> pd.Series[Any] | None:
    """The folder of each network, if there are several and they group the networks."""
    import pandas as pd

    found = pd.Series(sub_folders(names), list(names), object, "(folder)")
    return found if 1 < found.nunique() <= found.count() / 2 else None


def mst_ranks(comparison: Comparison, column: pd.Series[Any], n: int | None = None) -> pd.DataFrame:
    """Each network's ``rank`` by a typed column of numbers, and its ``neighbours_rank``.

    That is the mean over its neighbours in the spanning tree of the networks that have a value.
    """
    import pandas as pd

    rows, condensed = comparison.condensed(n)
    values = column.reindex(comparison.names).iloc[rows]
    if columns.kind(values) != columns.NUMBER or values.count() < 2:
        raise InputError(f"ranks need numbers for two networks or more, which {column.name!r} does not hold")
    present = values.dropna()
    ranks, around = Neighbours(condensed).only(values.notna().to_numpy()).ranks(present.to_numpy())
    return pd.DataFrame({"rank": ranks, "neighbours_rank": around}, present.index)


def _known(option: str, name: Any, found: Collection[Hashable]) -> Hashable:
    """Returns the name of a column, or refuses one that the metadata lacks."""
    if not isinstance(name, Hashable) or name not in found:
        known = f"its columns are {', '.join(map(repr, found))}" if found else "there is none"
        raise InputError(f"{option} names {name!r}, which is not a column of the metadata; {known}")
    return name


def _groups(
    groups: Any, names: list[str], found: Mapping[Hashable, pd.Series[Any]], own: pd.DataFrame | None
) -> Groups | None:
    """What ``groups=`` stands for. As in a DataFrame, the name of a column need not be text here."""
    import pandas as pd

    if (
        groups is None
        or isinstance(groups, bool)
        or (isinstance(groups, Iterable) and not isinstance(groups, str))
    ):
        table = pd.DataFrame(dict(found), names) if groups is None else None
        return resolve_groups(groups, names, metadata=table, own=own, complete=False)
    related = resolve_groups(found[_known("groups", groups, found)], names, complete=False)
    assert related is not None
    return replace(related, column=groups)
