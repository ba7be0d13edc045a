"""One row of the table: a column's fit, its tests, and its description."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ntangle._explanation import columns
from ntangle._explanation.description import Neighbours
from ntangle._inference import algebra
from ntangle._inference.algebra import Floats
from ntangle._inference.controls import Controls
from ntangle._inference.design import Design, Layout, Shuffles
from ntangle._inference.groups import Groups
from ntangle._inference.outcome import TermTest
from ntangle._inference.space import DistanceSpace
from ntangle._inference.spread import spread_test
from ntangle._words import counted

if TYPE_CHECKING:
    import pandas as pd

MOST_CODES, NETWORKS_A_CODE = 12, 3
"""A number may be the code of a category if it has at most 12 values, with three networks or more to a value
on average."""
LEAST_MISFIT = 4
"""Such a number is reported as a category if the pseudo-F of what its levels add to a line passes this."""
LEAST_ADDED = 1 / 3
"""The levels must also owe this share of their fit to leaving the line. Among many networks a slight bend is
significant, but a line still describes it."""
LOGARITHM_GAIN = 1.5
"""A note points out a logarithm that fits this many times better than the number itself."""
FEW_GROUPS_SHARE = 0.25
"""A test within groups gets a note if the column varies in at most this share of them."""
NOTABLE_R2 = 0.05
"""A difference in r2 that is smaller than this gets no note."""
FEW_UNITS = 10
"""A test that rests on fewer groups or snapshots gets a note."""

AMONG, WITHIN, BOTH = "among groups", "within groups", "among and within groups"


class ColumnAnalysis:
    """The analysis of the columns that have values for the same networks, and so share their matrices."""

    def __init__(
        self,
        neighbours: Neighbours,
        groups: Groups | None,
        times: NDArray[np.intp] | None,
        controls: Controls | None,
        shuffles: Shuffles,
    ) -> None:
        self._neighbours, self._groups, self._shuffles = neighbours, groups, shuffles
        self._space = DistanceSpace(neighbours.square)
        self._alone = Layout(neighbours.count, groups, None, times)
        self._held = None if controls is None else Layout(neighbours.count, groups, controls, times)

    @property
    def controls_r2(self) -> float:
        return math.nan if self._held is None else self._space.controls_r2(self._held.whole)

    def row(self, column: pd.Series[Any], *, is_control: bool) -> dict[str, Any]:
        """The cells of the table, with ``notes`` as a list, and the ``spreads`` of a category's levels."""
        import pandas as pd

        levels, names = pd.factorize(column)
        numbers = column.to_numpy() if columns.kind(column) == columns.NUMBER else None
        may_be_codes = not is_control and 2 < len(names) <= min(MOST_CODES, len(column) / NETWORKS_A_CODE)
        # Both readings of a number that may be a code are tested together, so choosing one biases nothing.
        readings = [levels] if numbers is None else [numbers, *[levels] * may_be_codes]
        row: dict[str, Any] = {"networks": len(column), "notes": []}
        held = None if is_control else self._held
        if len(readings) > 1 and self._are_codes(readings[0], levels, held):
            numbers = None
            row["notes"].append(f"its {len(names)} values fit much better as a category than as a line")

        values = levels if numbers is None else numbers
        whole = self._alone.free(values)
        row["r2"], row["pseudo_f"] = self._space.r2(whole), self._space.pseudo_f(whole)
        # The groups cannot be shuffled among themselves, so their own row takes the networks as independent.
        is_grouping = self._groups is not None and self._groups.column == column.name
        row |= self._description(levels, numbers, is_grouping)
        if numbers is not None:
            row["notes"] += self._logarithm_note(numbers, row["r2"])

        designs = _designs(self._alone, readings, is_grouping)
        term_test = self._space.test(designs, self._shuffles)
        row |= _pvalues(term_test, "")
        row["permuted"] = _permuted([one.design for one in term_test.drawn] or designs)
        row["notes"] += ["these are the groups, so its tests ask whether they differ"] * is_grouping
        row["limits"] = list(self._limits(designs)) if not is_grouping else []
        row["notes"] += row["limits"]
        if numbers is None:
            layout = Layout(len(levels)) if is_grouping else self._alone
            row["spread_pvalue"], spreads, _ = spread_test(self._space, layout, levels, self._shuffles)
            row["spreads"] = pd.Series(spreads, names).dropna()
        if held is not None:
            partial = _designs(held, [_ranked(one) for one in readings], is_grouping)
            self._add_partial(row, held.free(_ranked(values)), partial)
            if _any_testable(designs) and not _any_testable(partial):
                row["notes"].append("it cannot be told from size and density, so it has no partial test")
        return row

    def _add_partial(self, row: dict[str, Any], whole: Design, designs: Sequence[Design]) -> None:
        """Fills the ``partial_`` cells. ``whole`` gives the fit, and ``designs`` give the test."""
        row["partial_r2"] = self._space.r2(whole)
        row |= _pvalues(self._space.test(designs, self._shuffles), "partial_")
        if _any_testable(designs) and math.isnan(row["partial_r2"]):
            # Controls that are fitted to single networks can tell all the studies apart. A column that is
            # constant within studies then adds nothing, although it can still be tested among the studies.
            row["partial_r2"] = 0.0
        if (taken := self._space.controls_r2(whole.stratum) - self.controls_r2) > NOTABLE_R2:
            row["notes"].append(
                "its values change at thresholds of size or density, so those thresholds are held fixed too "
                f"(they explain a further {taken:.3f})"
            )

    def _description(self, levels: NDArray[np.intp], numbers: Floats | None, freely: bool) -> dict[str, Any]:
        """The cells that only describe the column. If ``freely``, the groups are passed over."""
        neighbours, threads = self._neighbours, self._shuffles.threads
        if numbers is not None:
            mantel = neighbours.mantel(algebra.standardised(numbers), threads)
            return {
                "kind": columns.NUMBER,
                "mantel": mantel,
                "mst_correlation": neighbours.mst_correlation(numbers),
            }
        accuracy, chance = (Neighbours(neighbours.condensed) if freely else neighbours).accuracy(levels)
        mantel = neighbours.mantel(levels, threads)
        return {"kind": columns.CATEGORY, "mantel": mantel, "nn_accuracy": accuracy, "nn_chance": chance}

    def _are_codes(self, numbers: NDArray[Any], levels: NDArray[np.intp], held: Layout | None) -> bool:
        """Whether the levels explain clearly more than a line does, alone or beyond the controls."""
        for layout, line in [(self._alone, numbers), (held, _ranked(numbers))]:
            if layout is None:
                continue
            category = layout.free(levels)
            if category.rank > 1 and (whole := self._space.explained(category)) > 0:
                added = 1 - self._space.explained(Design(category.stratum, line, len(line))) / whole
                # This is the pseudo-F of what the levels add to the line.
                misfit = self._space.pseudo_f(category) * category.rank / (category.rank - 1)
                if added > LEAST_ADDED and added * misfit > LEAST_MISFIT:
                    return True
        return False

    def _logarithm_note(self, numbers: Floats, r2: float) -> list[str]:
        """A note if the logarithm fits much better. A few huge values can hide an effect from a line."""
        if numbers.min() <= 0:
            return []
        better = self._space.r2(self._alone.free(np.log(numbers)))
        is_notable = better > max(LOGARITHM_GAIN * r2, max(r2, 0) + NOTABLE_R2)
        return [f"its logarithm has r2 {better:.3f}"] if is_notable else []

    def _limits(self, designs: Sequence[Design]) -> Iterator[str]:
        """Notes on tests that rest on few groups or snapshots, or that could not be made."""
        if self._groups is None or self._groups.origin == "cumulative":
            return
        if not _any_testable(designs):
            units = "groups" if self._groups.spans is None else "snapshots that share no events"
            yield f"not tested: it {'cannot be told from' if designs else 'is constant in'} the {units}"
            return
        tested = {design.scope: design.units for design in designs if design.rank}
        count = self._groups.count
        if WITHIN in tested and tested[WITHIN] <= FEW_GROUPS_SHARE * count:
            yield f"its test within groups rests on only {tested[WITHIN]:,} of {count:,} groups"
        if set(tested) == {AMONG} and count < FEW_UNITS:
            yield f"its test rests on only {counted(count, 'group')}"
        if tested.get("disjoint snapshots", FEW_UNITS) < FEW_UNITS:
            yield f"its test rests on only {counted(tested['disjoint snapshots'], 'snapshot')}"


def _designs(layout: Layout, readings: Sequence[NDArray[Any]], freely: bool) -> list[Design]:
    return [design for one in readings for design in ([layout.free(one)] if freely else layout.designs(one))]


def _pvalues(term_test: TermTest, prefix: str) -> dict[str, float]:
    return {
        f"{prefix}pvalue": term_test.pvalue,
        f"{prefix}among_pvalue": term_test.parts.get("among groups", math.nan),
        f"{prefix}within_pvalue": term_test.parts.get("within groups", math.nan),
    }


def _ranked(values: NDArray[Any]) -> NDArray[Any]:
    """Ranks a number, so that the controls can follow it on whatever scale it was measured."""
    return algebra.ranks(values) if values.dtype.kind == "f" else values


def _any_testable(designs: Sequence[Design]) -> bool:
    return any(design.rank for design in designs)


def _permuted(designs: Sequence[Design]) -> str:
    """Says where a column was tested, for the column ``permuted``."""
    scopes = {design.scope for design in designs if design.rank} or {design.scope for design in designs}
    if "as a time series" in scopes:
        return "as a time series"
    return BOTH if len(scopes) > 1 else next(iter(scopes), "not at all")
