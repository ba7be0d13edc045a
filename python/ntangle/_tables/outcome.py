"""The one check of what a list of links gave, where the rules chose and the user did not."""

from __future__ import annotations

import re
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._errors import NotANetwork
from ntangle._tables import cells, ends, headings
from ntangle._tables.ends import HANDFUL, ColumnPair
from ntangle._tables.matrices import RARE, SPARSE
from ntangle._tables.sample import ColumnSample, Sample
from ntangle._tables.schema import Ambiguous, Choices, Options, Schema
from ntangle._words import counted

_MOST_READINGS = 4
"""An error offers at most this many choices of columns, so that it stays short."""
_BY_PANDAS = "the column numbers that pandas writes"


class LinksRead:
    """The links that were read, counted only as far as a check needs."""

    def __init__(self, listing: _core.Listing, threads: int | None) -> None:
        self.listing, self.rows, self.nodes = listing, listing.num_links, listing.num_nodes
        self._threads = threads

    @cached_property
    def sizes(self) -> tuple[int, int]:
        """How many nodes are ever a source, and how many are ever a target."""
        return self.listing.count_ends(self._threads)

    @property
    def share(self) -> float:
        """The part of the nodes that are both."""
        return (sum(self.sizes) - self.nodes) / max(1, self.nodes)

    def repeats(self, *, either_way: bool) -> NDArray[np.intp]:
        """How many rows each pair of different nodes has."""
        links = self.listing.links().astype(np.int64)
        links = links[links[:, 0] != links[:, 1]]
        if either_way:
            links.sort(axis=1)
        return np.unique(links[:, 0] * self.nodes + links[:, 1], return_counts=True)[1]


def check_outcome(sample: Sample, schema: Schema, choices: Choices, outcome: LinksRead) -> tuple[str, ...]:
    """Raises :class:`Ambiguous` if the links put the schema in doubt. Returns notes for the audit."""
    notes: tuple[str, ...] = ()
    if sample.header is None and choices.header is None and sample.declared.kind is None:
        notes = _check_first_row(sample, schema, outcome)
    if sample.width > 2 and not choices.names_ends:
        _check_columns(sample, schema, choices, outcome)
        if schema.basis != "header" and schema.ends != (0, 1):
            notes += ("columns {} and {} were taken as source and target".format(*schema.ends),)
    return notes


def _check_columns(sample: Sample, schema: Schema, choices: Choices, outcome: LinksRead) -> None:
    """Raises if a spare column seems to name the network, to hold an end, or to mark the linked pairs."""
    source, target = (sample.columns[place] for place in schema.ends)
    spare = [one for one in sample.columns if one.place not in schema.used]
    as_it_is = _reading(sample, source, target)
    for one in spare:
        if (
            schema.by is None
            and not schema.time
            and headings.names_network(one.heading)
            and len(one.levels) > 1
        ):
            raise Ambiguous(
                f"{one} seems to name the network of each row; pass by= to read each apart, or source= and "
                "target= to merge them",
                [{"by": sample.option(one.place)}, as_it_is],
            )
    if schema.basis == "layout":
        _check_ends(sample, schema, source, target, outcome)
    flags = [one for one in spare if one.is_flag or _is_often_zero(one)]
    if not flags or schema.weight is not None or choices.weighs_rows:
        return
    # Regulatory networks score every pair of two kinds of node, beside a 0/1 prior.
    scored = not outcome.share and any(cells.is_fractional(one.numbers) for one in spare)
    if not scored and _lists_every_pair(outcome):
        raise Ambiguous(
            f"every pair is listed, so {flags[0]} may say which of them are linked; pass weight= if so, "
            "or source= and target= to link them all",
            [*({"weight": sample.option(one.place)} for one in flags[:_MOST_READINGS]), as_it_is],
        )


def _is_often_zero(one: ColumnSample) -> bool:
    """Whether a column is as sparse as the cells of a matrix that is written with a row for each."""
    return one.numbers is not None and SPARSE <= cells.share_of_zeros(one.numbers) < 1


def _check_ends(
    sample: Sample, schema: Schema, source: ColumnSample, target: ColumnSample, outcome: LinksRead
) -> None:
    """Raises if ends that were taken only because they came first do not look like the ends of links."""
    free = ends.candidates(sample, schema.used - set(schema.ends))
    others = [one for one in free if one not in (source, target) and not one.is_flag]
    rivals, cause, about_sources = [], None, False
    if others and outcome.rows >= HANDFUL - 1:
        rivals = _rivals(source, target, others, outcome)
        cause = _doubt(source, target, others, rivals, outcome)
        about_sources = bool(cause or (sample.header and target.is_numeric and not source.is_numeric))
    # Where no two rows share a node, the two columns are two names for the same things.
    about_sources |= bool(sample.header) and outcome.nodes == 2 * outcome.rows >= 4 * HANDFUL
    if about_sources and not rivals and outcome.sizes[0] == outcome.rows and not outcome.share:
        raise NotANetwork(
            f"it is a table of attributes, with a row for each value of {source}; to read links from it, "
            "name their columns with source= and target="
        )
    if cause:
        pairs = rivals or [(source, others[0]), (target, others[0])]
        raise Ambiguous(
            f"it is unclear which columns hold the links, since {cause}; say which with source= and target=",
            [_reading(sample, *pair) for pair in [*pairs[: _MOST_READINGS - 1], (source, target)]],
        )


def _doubt(
    source: ColumnSample,
    target: ColumnSample,
    others: list[ColumnSample],
    rivals: list[ColumnPair],
    outcome: LinksRead,
) -> str | None:
    """Why two columns may not be the ends, if there is a reason."""
    fewer, more = sorted(outcome.sizes)
    # Two columns of names beside columns of numbers leave no choice.
    if any(one.is_numeric in (source.is_numeric, target.is_numeric) for one in others):
        # A star has one source, or one numbered target.
        is_star = fewer == 1 and (outcome.sizes[0] == 1 or target.is_numeric)
        if fewer <= HANDFUL and more >= 2 * HANDFUL and not is_star and outcome.share < ends.WELL_SHARED:
            return f"{target if fewer == outcome.sizes[1] else source} has only {counted(fewer, 'value')}"
        if fewer > (2 if rivals else HANDFUL) and not outcome.share and _pairs_off(outcome):
            return f"{source} and {target} pair off one to one, like a name and its own id"
    return f"{rivals[0][0]} and {rivals[0][1]} look more like the two ends" if rivals else None


def _rivals(
    source: ColumnSample, target: ColumnSample, others: list[ColumnSample], outcome: LinksRead
) -> list[ColumnPair]:
    """The other pairs of columns that could well be the ends, likeliest first."""
    third = others[0]
    if _number_two_sides(source, target):
        return []
    if source.rises and not source.heading:
        # Row numbers and times rise, and may share values with any ids or with none.
        counts_rows = outcome.sizes[0] == outcome.rows > 1 / RARE
        two_kinds = _number_two_sides(target, third) or not (target.is_numeric or third.is_numeric)
        if (counts_rows and _span_the_same_ids(target, third)) or (two_kinds and not outcome.share):
            return [(target, third)]
    # The starts and the ends of contacts share their values too, but both rise.
    share = 0 if source.rises and target.rises and len(others) > 1 else outcome.share
    found = [pair for pair in ends.rivals([source, target, *others], share) if pair != (source, target)]
    if len(others) == 1 and source.is_numeric and third.is_numeric:
        # A column of weights shares values with small ids by chance, and then makes a loop now and then.
        return [(a, b) for a, b in found if not (a.is_distinct or (a.loops(b) and len(source.levels) > 1))]
    return found


def _span_the_same_ids(one: ColumnSample, other: ColumnSample) -> bool:
    """Whether two columns of numbers reach about as high and seldom agree, as two ends do."""
    if one.numbers is None or other.numbers is None or one.is_distinct:
        return False
    low, high = sorted([np.nanmax(one.numbers), np.nanmax(other.numbers)])
    return bool(high <= 2 * low) and one.loops(other) <= RARE**2


def _number_two_sides(one: ColumnSample, other: ColumnSample) -> bool:
    """Whether the ids of one column go on where those of the other stop, as those of two kinds of node do."""
    if one.numbers is None or other.numbers is None or min(len(one.levels), len(other.levels)) < 2:
        return False
    low, high = sorted([one.numbers, other.numbers], key=np.nanmin)
    return bool(np.nanmin(low) <= 2 and 0 < np.nanmin(high) - np.nanmax(low) <= 2)


def _pairs_off(outcome: LinksRead) -> bool:
    """Whether sources and targets match nearly one to one. Real ids have a few gaps and second spellings."""
    fewer, more = sorted(outcome.sizes)
    return fewer >= (1 - RARE) * more and fewer >= (1 - RARE) * len(outcome.repeats(either_way=False))


def _lists_every_pair(outcome: LinksRead) -> bool:
    """Whether all pairs are listed equally often, as in a survey and unlike in a long log of contacts."""
    sources, targets = outcome.sizes
    pairs = outcome.nodes * (outcome.nodes - 1) // 2 if outcome.share else sources * targets
    # A roster may lack the rows of a few who did not answer.
    if min(sources, targets) < 2 or not HANDFUL < pairs <= outcome.rows / (1 - RARE):
        return False
    if len(outcome.repeats(either_way=True)) < (1 - RARE) * pairs:
        return False
    repeats = outcome.repeats(either_way=False)
    return bool((repeats == np.median(repeats)).mean() >= 1 - RARE)


def _check_first_row(sample: Sample, schema: Schema, outcome: LinksRead) -> tuple[str, ...]:
    """Raises or gives a note if the first row could be an unknown header that was read as a link.

    Such a header leaves two nodes that nothing else touches.
    """
    if outcome.rows < HANDFUL - 1:
        return ()
    unclear: list[Options] = [{"header": True}, {"header": False}]
    first = [cells.column(sample.rows[:1], place)[0] for place in schema.ends]
    by_pandas = sample.declared.by_commas and cells.is_counter(sample.rows[0]) and first == ["0", "1"]
    if not (by_pandas or all(map(cells.is_text, first))):
        return ()
    if by_pandas and sample.width > 3:
        # A link is hardly ever followed by just the values 2 and 3, whether or not there is a node 0.
        raise Ambiguous(
            f"its first row could be {_BY_PANDAS} or a link; pass header=True or header=False", unclear
        )
    ids = cells.values_in(sample.top(place)[1:] for place in schema.ends)
    if not ids.isdisjoint(first[: 2 - by_pandas]):
        return ()
    # Where the ids follow a pattern such as "n17", a first row is a link if it follows that pattern too.
    unlike = set(map(_pattern, ids)).isdisjoint(map(_pattern, first))
    if not (by_pandas or unlike) and "9" in _pattern("".join(first)):
        return ()
    links = outcome.listing.links()
    if (links[1:] == links[0, 0]).any():
        return ()
    alone = (np.bincount(links.ravel())[links] == 1).all(axis=1)
    # A real list that starts "0,1" seldom goes on with a 2. Its ids are in order, or numbered as they appear.
    unordered = "2" not in sample.rows[1] and (np.diff(links.astype(np.int64), axis=0) < 0).any(axis=0).all()
    numbers_columns = by_pandas and (sample.width > 2 or unordered)
    what = _BY_PANDAS if by_pandas else "a header"
    if outcome.rows >= HANDFUL and ((alone[0] and (unlike or alone.sum() == 1)) or numbers_columns):
        raise Ambiguous(
            f"its first row could be {what} or a link, since no other row has {first[0]!r}; pass header=True "
            "or header=False",
            unclear,
        )
    note = f"the first row was read as a link; if it is {what}, pass header=True"
    return (note,) if alone[0] or by_pandas else ()


def _pattern(name: str) -> str:
    """The pattern of an id: ``Ann`` gives ``Aa``, and ``TP53`` gives ``A9``."""
    return re.sub("[0-9]+", "9", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", name)))


def _reading(sample: Sample, source: ColumnSample, target: ColumnSample) -> Options:
    return {"source": sample.option(source.place), "target": sample.option(target.place)}
