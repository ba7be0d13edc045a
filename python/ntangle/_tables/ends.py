"""Which two columns of a list hold the ends of its links."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from ntangle._errors import InputError, NotANetwork
from ntangle._tables import cells, headings
from ntangle._tables.headings import Ends
from ntangle._tables.matrices import NARROW, RARE, SPARSE, are_cells
from ntangle._tables.sample import ColumnSample, Sample

ColumnPair = tuple[ColumnSample, ColumnSample]

WELL_SHARED = 1 / 3
"""Two columns that share this much of their values are plainly one set of nodes."""
FAR_MORE, LEAST_SHARED = 3, 0.2
"""Another pair is a rival if it shares this many times more of its values, and at least this much."""
HANDFUL = 5
"""A column with no more values than this is more likely a category. Fewer rows than this show nothing."""
_MOST_CANDIDATES = 12
"""Only this many leading columns are tried as ends, since every pair of them is compared."""
_MOST_DISTINCT = 0.8
"""In a log the same pairs come again, so that at most this share of its rows have a pair of their own."""
_DICT = r"\{('.*)?\}"
_RELATION = r"[-<=>\u2192]+|p[pdrm]|interacts([ _]with)?"
"""What stands between the ends in ``a -> b``, and in Cytoscape's SIF."""


def named_ends(sample: Sample) -> Ends | None:
    """The first pair of known headings. A pair above gaps, flags or traits gives way to any other."""
    pairs = [
        ends
        for ends in headings.end_pairs(sample.header or ())
        if ends.standard or not are_cells(sample.rows, sample.width, ends[:2])
    ]

    def flaws(ends: Ends) -> tuple[bool, ...]:
        both = [sample.columns[place] for place in ends[:2]]
        traits = headings.TRAITS | headings.ATTRIBUTES | headings.KINDS
        describes = not traits.isdisjoint(headings.spaced(both[0].heading).rstrip("01").split())
        few = len(both[0].levels | both[1].levels) <= HANDFUL or cells.is_fractional(both[0].numbers)
        return (
            any(one.is_empty or one.is_flag for one in both),
            not ends.standard and (describes or few),
            not ends.standard and any("" in one.cells for one in both),
        )

    return min(pairs, key=flaws) if len({ends[:2] for ends in pairs}) > 1 else next(iter(pairs), None)


def candidates(sample: Sample, taken: set[int | None]) -> list[ColumnSample]:
    """The columns that could hold nodes. Each objection rules columns out only if two are left."""
    free = [one for one in sample.columns if one.place not in taken]
    if len(free) > 2:
        free = [one for one in free if not (one.is_empty or one.matches(_DICT))][:_MOST_CANDIDATES]
    if len(free) > 2 and not {free[0].name, free[1].name} <= headings.IDENTITIES:
        objections: list[Callable[[ColumnSample, Sequence[ColumnSample]], bool]] = [
            _numbers_rows,
            _is_time,
            _is_detail,
        ]
        for objects in objections:
            left = [one for one in free if not objects(one, free)]
            free = left if len(left) >= 2 else free
    return free


def _numbers_rows(one: ColumnSample, free: Sequence[ColumnSample]) -> bool:
    """Whether a first column numbers the rows: it has no heading, or one such as ``edge_id``."""
    if one.place > 0 or not any(other.heading for other in free):
        return False
    ids = all(other.name.endswith("id") for other in free[:3]) and one.rises
    called = ids or one.name in headings.ROW_NUMBERS
    return not one.name or (called and one.is_distinct and free[1].share(free[2]) > 0)


def _is_time(one: ColumnSample, free: Sequence[ColumnSample]) -> bool:
    if one.name in headings.PERIODS or headings.names_moment(one.heading) or one.holds_dates:
        return True
    # Long ids are as large as Unix times, but both ends then have them.
    return (
        one.is_unix_sized
        and not any(other.is_unix_sized for other in free[:3] if other is not one)
        and (one.rises or one is not free[0])
        and one is not free[1]
    )


def _is_detail(one: ColumnSample, free: Sequence[ColumnSample]) -> bool:
    """Whether a column holds a measure of each link, or its kind."""
    called = one.name in (headings.MEASURES | headings.KINDS if one.is_numeric else headings.KINDS)
    return called or _is_measured(one, free) or (one is free[1] and one.matches(_RELATION))


def _is_measured(one: ColumnSample, free: Sequence[ColumnSample]) -> bool:
    """Whether a column holds fractions, unless only the first two columns share them, as ids would."""
    if not cells.is_fractional(one.numbers):
        return False
    return one not in free[:2] or not free[0].share(free[1]) or bool(rivals(free[2:], 0))


def plain_ends(sample: Sample, free: Sequence[ColumnSample]) -> ColumnPair:
    """The first two candidates, unless the ends plainly follow a time or a label, or stand around a verb."""
    first, second = free[:2]
    if len(free) < 3 or sample.declared.kind == "links":
        return first, second
    third, rival = free[2], rivals(free[:3], first.share(second))
    if (first, third) in rival and not first.is_numeric and not first.share(second):
        return first, third
    if (second, third) in rival and _leads(first, second, third):
        return second, third
    return first, second


def _leads(first: ColumnSample, source: ColumnSample, target: ColumnSample) -> bool:
    """Whether a column before two ends is plainly something else."""
    if first.numbers is None:
        return len(first.levels) == 1 or first.is_distinct
    if source.numbers is None or target.numbers is None:
        return True
    # Times lie above all ids, or rise while the same pairs come again.
    pairs = len(set(zip(source.cells, target.cells, strict=True)))
    above = np.nanmin(first.numbers) > max(np.nanmax(source.numbers), np.nanmax(target.numbers))
    many = len(first.levels) > 1 / RARE and not cells.is_counter(first.cells)
    return bool(above) or (
        first.rises and many and (pairs <= _MOST_DISTINCT * len(first.cells) or first.is_distinct)
    )


def rivals(free: Sequence[ColumnSample], share: float) -> list[ColumnPair]:
    """The pairs that share their values far more than ``share`` and seldom make a loop, best first."""
    if (least := max(LEAST_SHARED, FAR_MORE * share)) >= 1:
        return []
    found = [
        (one, other)
        for one, other in combinations(free, 2)
        if one.share(other) >= least and one.loops(other) <= RARE and not (one.is_flag or other.is_flag)
    ]
    return sorted(found, key=lambda pair: -pair[0].share(pair[1]))


def refuse_other_tables(sample: Sample, source: ColumnSample, target: ColumnSample) -> None:
    """Raises if the two columns that are left plainly hold no links."""
    header, advice = sample.header or [], "to read links from it, name their columns with source= and target="
    if "suid" in map(headings.plain, header):
        raise InputError("this Cytoscape table has no columns for the two ends; export the network as SIF")
    if target.name in headings.FIELDS and "value" in map(headings.plain, header):
        raise NotANetwork(
            f"each row holds one value of one {target}; make a column of each, as pandas.pivot does"
        )
    key = sample.columns[0]
    for end in (source, target):
        if key.is_distinct and key.share(end) >= WELL_SHARED and headings.in_a_series(end.heading, header):
            raise InputError(
                f"each row names several partners, in {end} and the columns after it; write one link on each "
                "row, as pandas.melt(...).dropna() does"
            )
    described = target.name in headings.IDENTITIES | headings.ATTRIBUTES or not source.share(target)
    keyed = (source.name in headings.IDENTITIES and described) or target.name in headings.TRAITS
    if source.place == 0 and keyed and source.is_distinct:
        raise NotANetwork(f"it is a table of attributes, with a row for each {source}; {advice}")
    for end in (source, target):
        if end.name in headings.PERIODS | headings.MEASURES or _is_measured(end, (source, target)):
            error = InputError if any(map(headings.names_an_end, header)) else NotANetwork
            raise error(f"{end} seems to hold no nodes, and no other column is left; {advice}")
    numeric = [(one, one.numbers) for one in sample.columns if header and one.numbers is not None]
    sparse = [one for one, values in numeric if cells.share_of_zeros(values) >= SPARSE]
    if len(sample.rows) > 1 and len(sparse) >= NARROW and (target in sparse or not source.share(target)):
        raise InputError(
            "this looks like a matrix with labels elsewhere than in its first column alone; move or remove "
            "them, or name two columns of links with source= and target="
        )
