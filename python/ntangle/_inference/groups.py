"""Which networks are not independent of each other, and how that is known."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._errors import InputError
from ntangle._input.matching import match_values
from ntangle._words import counted

if TYPE_CHECKING:
    import pandas as pd

_SUFFIX = r"( ?(id|ids|name|code|number|no|nr|key))?"
_SOURCE = re.compile(rf"(study|publication|paper|article|citation|doi|pmid|(first )?authors?){_SUFFIX}")
"""Headings that name where a network was published."""
_PERSON = re.compile(rf"(subject|subj|participant|patient|donor|individual|reference){_SUFFIX}")
"""Headings that name whose network it is."""
_ANIMAL = re.compile(r"(animal|mouse|rat|person|sub) ?id")
"""Such headings as ``mouse`` often hold a strain or a species, so these count only when followed by "id"."""

BLOCKS = 10
"""Overlapping snapshots are cut into this many stretches of time. That is enough for ten folds, and leaves
few borders at which snapshots must be dropped from training."""

GroupOrigin = Literal["given", "column", "copies", "sliding", "cumulative", "persistent"]


@dataclass(frozen=True, eq=False)
class Groups:
    """Networks that belong together. Make one with :func:`resolve_groups`."""

    values: pd.Series[Any]
    """Each network's group, by name. It is NaN only where given groups leave a network out."""
    origin: GroupOrigin
    column: Hashable | None = None
    """The column of the metadata that holds them, if one does."""
    inner: NDArray[np.intp] | None = None
    """Smaller groups inside these, such as the subjects of studies or the copies of one network."""
    spans: NDArray[np.intp] | None = None
    """For snapshots that overlap: a row for each, with the ranks of its start and of its end."""

    @property
    def codes(self) -> NDArray[np.intp]:
        """Each network's group as a number from 0, or -1 if it has none."""
        return np.asarray(self.values.factorize()[0], np.intp)

    @property
    def count(self) -> int:
        return int(self.values.nunique())

    @property
    def statement(self) -> str:
        """What was taken as groups and why, as a sentence without its capital and its full stop."""
        if self.origin == "sliding":
            return (
                f"the snapshots overlap in time, so they are not taken as independent: only "
                f"{int(self.disjoint().sum()):,} of the {len(self.values):,} share no events"
            )
        if self.origin == "cumulative":
            return "each snapshot holds the links of others, so no two are independent"
        if self.origin == "persistent":
            return "snapshots that are near in time are alike, and so are their labels"
        if self.origin == "copies":
            sizes = self.values.value_counts().loc[lambda sizes: sizes > 1]
            originals = counted(len(sizes), "network")
            return f"{sizes.sum():,} networks are copies of {originals}, and each set of copies counts once"
        by = "the given group" if self.column is None else repr(self.column)
        return f"networks that share {by} are taken as related ({counted(self.count, 'group')})"

    def announce(self) -> None:
        """Warns if the user did not ask for these groups."""
        if self.origin != "given":
            _checks.warn(f"{self.statement}; pass groups=False to take the networks as independent")

    def take(self, rows: NDArray[Any]) -> Groups:
        """The groups of some networks, given by position or by a mask."""
        inner, spans = (None if part is None else part[rows] for part in (self.inner, self.spans))
        return Groups(self.values.iloc[rows], self.origin, self.column, inner, spans)

    def disjoint(self) -> NDArray[np.bool_]:
        """Marks a largest set of snapshots that share no events. Other networks are all marked."""
        if self.spans is None:
            return np.ones(len(self.values), bool)
        return np.isin(np.arange(len(self.spans)), disjoint_spans(*self.spans.T))

    def apart(self, train: NDArray[np.intp], test: NDArray[np.intp]) -> NDArray[np.intp]:
        """The positions in ``train``, less those of sliding snapshots that share events with ``test``.

        Cumulative snapshots all share events, so none is removed: only whole stretches can be held out.
        """
        if self.spans is None or self.origin == "cumulative":
            return train
        opened, closed = (np.bincount(edge, minlength=self.spans.max() + 1) for edge in self.spans[test].T)
        tested_before = np.concatenate([[0], np.cumsum(np.cumsum(opened - closed) > 0)])
        return train.compress(tested_before[self.spans[train, 1]] == tested_before[self.spans[train, 0]])


def resolve_groups(
    groups: Any,
    names: Sequence[str],
    *,
    metadata: pd.DataFrame | None = None,
    own: pd.DataFrame | None = None,
    other_than: Collection[Hashable] = (),
    in_order: bool = False,
    complete: bool = True,
) -> Groups | None:
    """What ``groups=`` stands for, or None if the networks count as independent.

    Parameters
    ----------
    groups
        Anything that :func:`match_values` takes, False to decline, or None to look for overlapping snapshots
        and then for a column that plainly names the study, the subject or the publication.
    metadata
        The user's table, indexed by the networks' names.
    own
        The metadata that came with the networks, which tells whether snapshots overlap.
    other_than
        Columns that must not be found as groups, such as that of the labels.
    in_order, complete
        As for :func:`match_values`.
    """
    if groups is False:
        return None
    if groups is True:
        raise InputError("groups must be a column's name, a group for each network, or False; not True")
    tables = [table for table in (metadata, own) if table is not None]
    if groups is None:
        found = (_named_column(table.reindex(list(names)), other_than) for table in tables)
        return _overlapping(own, names) or next(filter(None, found), None)
    column = groups if isinstance(groups, str) else None
    table = next((table for table in tables if column in table), tables[0] if tables else None)
    values = match_values(groups, names, "group", metadata=table, in_order=in_order, complete=complete)
    return Groups(_trimmed(values).rename("group"), "given", column)


def disjoint_spans(starts: NDArray[Any], ends: NDArray[Any]) -> NDArray[np.intp]:
    """The positions of a largest set of spans that do not overlap. The one that ends first is taken."""
    order = np.lexsort([starts, ends])
    chosen, reached = [], starts.min()
    for row, start, end in zip(order.tolist(), starts[order].tolist(), ends[order].tolist(), strict=True):
        if start >= reached:
            chosen.append(row)
            reached = end
    return np.array(chosen, np.intp)


def with_copies(groups: Groups | None, first_copy: NDArray[np.intp], names: Sequence[str]) -> Groups:
    """Also takes the copies of one network as related, given the position of each network's first copy.

    Where there are groups already, the copies become the smaller groups inside them.
    """
    import pandas as pd

    if groups is None:
        values = pd.Series([names[row] for row in first_copy], pd.Index(names, name="name"), name="group")
        return Groups(values, "copies")
    return groups if groups.inner is not None else replace(groups, inner=_nested(groups.codes, first_copy))


def time_order(own: pd.DataFrame | None, names: Sequence[str]) -> NDArray[np.intp] | None:
    """Each network's place in time, if the metadata that came with them shows them to be snapshots."""
    if own is None or "start" not in own or (starts := own["start"].reindex(list(names))).hasnans:
        return None
    return np.asarray(starts.factorize(sort=True)[0], np.intp)


def _trimmed(values: pd.Series[Any]) -> pd.Series[Any]:
    """The values without surrounding spaces, so that a stray space does not split a group."""
    if values.dtype.kind != "O":
        return values
    return values.astype(object).map(lambda cell: cell.strip() or None if isinstance(cell, str) else cell)


def _fewest_groups(heading: str) -> int | None:
    """How many values a column with this heading needs to be taken as groups, or None if it never is."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)).strip().lower()
    if _SOURCE.fullmatch(words):
        return 2
    # Under a heading such as "patient", two values are more likely a yes and a no than two people.
    return 3 if _PERSON.fullmatch(words) or _ANIMAL.fullmatch(words) else None


def _named_column(table: pd.DataFrame, other_than: Collection[Hashable]) -> Groups | None:
    """The groups of a column whose heading names a study or a subject, if there is one.

    Of several, the one with the largest groups is taken, since a test that allows for studies also allows for
    their subjects.
    """
    found = {}
    for heading, column in table.items():
        least = _fewest_groups(str(heading))
        if least is None or heading in other_than:
            continue
        values = _trimmed(column)
        is_measure = values.dtype.kind == "b" or (values.dtype.kind == "f" and (values.dropna() % 1).any())
        if not is_measure and least <= values.nunique() < values.count():
            # Nobody asked for these groups, so a network without one stands alone and is not dropped.
            alone = [f"({name})" for name in values.index]
            found[heading] = values.astype(object).where(values.notna(), alone) if values.hasnans else values
    if not found:
        return None
    outer, *others = sorted(found, key=lambda heading: found[heading].nunique())
    values = found[outer].rename("group").rename_axis("name")
    inner = _nested(values.factorize()[0], found[others[-1]].factorize()[0]) if others else None
    return Groups(values, "column", outer, inner)


def _nested(outer: NDArray[np.intp], inner: NDArray[np.intp]) -> NDArray[np.intp]:
    """A code for each combination of the two, since subject 1 of one study is not subject 1 of another."""
    return np.unique(np.column_stack([outer, inner]), axis=0, return_inverse=True)[1].ravel()


def _overlapping(own: pd.DataFrame | None, names: Sequence[str]) -> Groups | None:
    """The groups of snapshots that overlap, or None if the networks are not such snapshots.

    A snapshot covers the time from ``start`` up to ``end``. A stage of damage holds all the later stages, so
    it is treated like a cumulative snapshot.
    """
    import pandas as pd

    if own is None or len(names) < 2:
        return None
    own = own.reindex(list(names))
    if {"start", "end"} <= set(own):
        starts, ends = own["start"], own["end"]
    elif {"fraction", "removed"} <= set(own):
        starts, ends = own["removed"], own["removed"] * 0 + own["removed"].max() + 1
    else:
        return None
    if starts.hasnans or ends.hasnans:
        return None
    spans = np.asarray(pd.concat([starts, ends]).factorize(sort=True)[0], np.intp).reshape(2, -1).T
    order = np.lexsort(spans.T[::-1])
    if (np.maximum.accumulate(spans[order, 1])[:-1] <= spans[order[1:], 0]).all():
        return None
    return stretches_of_time(names, spans, "sliding" if np.ptp(spans, axis=0).all() else "cumulative")


def stretches_of_time(names: Sequence[str], spans: NDArray[np.intp], origin: GroupOrigin) -> Groups:
    """Cuts snapshots, which are related where their spans overlap, into stretches of equal length."""
    import pandas as pd

    blocks = np.argsort(np.lexsort(spans.T[::-1])) * min(BLOCKS, len(names)) // len(names)
    return Groups(pd.Series(blocks, pd.Index(names, name="name"), name="group"), origin, spans=spans)
