"""``nt.explain``: the table of what explains a comparison.

Each column of the metadata is fitted to the distances and tested, alone and with size and density held fixed.
``ntangle._inference`` has the methods. Time and memory grow with the square of the number of networks.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ntangle import _checks
from ntangle._blas import one_blas_thread
from ntangle._comparison import Comparison
from ntangle._errors import InputError, LimitError
from ntangle._explanation import columns
from ntangle._explanation.copies import find_copies
from ntangle._explanation.description import Neighbours
from ntangle._explanation.metadata import gather_metadata
from ntangle._explanation.row import ColumnAnalysis
from ntangle._inference import algebra
from ntangle._inference.controls import Controls
from ntangle._inference.corrections import SIGNIFICANT, holm
from ntangle._inference.design import Shuffles
from ntangle._inference.groups import Groups, time_order, with_copies
from ntangle._progress import progress
from ntangle._words import capitalised, listed

if TYPE_CHECKING:
    import pandas as pd

MAX_NETWORKS = 12_000
"""The analysis holds several square matrices, which then take up to 8 GB."""

COLUMNS = {
    "kind": str,
    "networks": int,
    **dict.fromkeys(
        ["r2", "pvalue", "pvalue_holm", "partial_r2", "partial_pvalue", "partial_pvalue_holm"], float
    ),
    "permuted": str,
    **dict.fromkeys(["pseudo_f", "mantel", "mst_correlation", "nn_accuracy", "nn_chance"], float),
    "note": str,
    **dict.fromkeys(
        ["among_pvalue", "within_pvalue", "partial_among_pvalue", "partial_within_pvalue"], float
    ),
    **dict.fromkeys(["spread_pvalue", "spread_pvalue_holm"], float),
}
"""The columns of the result, in order, with their types."""


def explain(
    comparison: Comparison,
    metadata: Any = None,
    *,
    groups: Any = None,
    categorical: Iterable[Hashable] | str = (),
    n: int | None = None,
    permutations: int = 999,
    seed: int = 0,
    threads: int | None = None,
) -> pd.DataFrame:
    """Ranks properties of networks by how much of the distances between them each explains.

    Parameters
    ----------
    comparison
        The result of :func:`ntangle.compare`.
    metadata
        A DataFrame, or the path of a CSV or ``.xlsx`` file, with file or network names in any column or in
        the index. Labels and metadata that came with the networks are always analysed, and so are
        ``"(size)"``, ``"(mean degree)"`` and ``"(density)"``.
    groups
        Which networks are not independent, such as those of one study: a column's name, a mapping or Series
        by name, or a group for each network. By default, a column that plainly names the study, subject or
        publication is used, and snapshots that overlap and copies of one network are allowed for; a warning
        says so. False declines.
    categorical
        Columns whose numbers are only codes.
    n
        One subgraph size, in place of the combined distance.
    permutations
        The smallest possible p-value is ``1 / (permutations + 1)``.
    seed
        Decides the permutations.
    threads
        All cores by default. The result is the same for any number.

    Returns
    -------
    DataFrame
        A row for each column, best first. Printing it shows only the main columns.

        - ``r2`` is the adjusted share of the squared distances explained, by distance-based redundancy
          analysis. ``pvalue`` tests it, and ``pvalue_holm`` allows for all the rows.
        - ``partial_r2`` is the share that the column adds to size and density, with its own p-values.
        - ``permuted`` says where the column was tested: ``"freely"``, ``"among groups"``, ``"within
          groups"``, ``"among and within groups"``, on ``"disjoint snapshots"``, ``"as a time series"``, or
          ``"not at all"``. ``among_pvalue``, ``within_pvalue`` and their ``partial_`` forms give the two
          tests that ``pvalue`` combines.
        - ``spread_pvalue`` tests whether some levels of a category are more varied than others.
        - ``mantel``, ``mst_correlation``, ``nn_accuracy`` and ``nn_chance`` only describe.
        - ``note`` says why a figure is missing or could mislead.

        Its ``attrs`` hold ``controls_r2`` (for size and density together), the column taken as ``groups``, a
        sentence on ``independence``, the ``limits`` of tests that rest on little, the ``skipped`` columns,
        the ``unmatched_rows``, and the networks that are ``left_out``, ``without_row`` or ``without_group``.

    See Also
    --------
    ntangle.plot.explanation : Draws the table.
    ntangle.beyond_degrees : What the degrees explain of one network.

    References
    ----------
    McArdle and Anderson (2001), Fitting multivariate models to community data, Ecology 82.

    Hemerik, Goeman and Finos (2020), Robust testing in generalized linear models by sign flipping score
    contributions, Journal of the Royal Statistical Society B 82.

    Anderson (2006), Distance-based tests for homogeneity of multivariate dispersions, Biometrics 62.

    Examples
    --------
    >>> import ntangle as nt, pandas as pd, rustworkx as rx
    >>> graphs = {f"g{i}": rx.undirected_gnp_random_graph(40, [0.3, 0.6][i % 2], seed=i) for i in range(12)}
    >>> metadata = pd.DataFrame({"name": list(graphs), "habitat": ["open", "forest"] * 6})
    >>> bool(nt.explain(nt.compare(graphs), metadata).loc["habitat", "r2"] > 0.9)
    True
    """
    shuffles = Shuffles.checked(permutations, seed, threads, fewest=0)
    known = gather_metadata(comparison, metadata, groups=groups, categorical=categorical)
    left_out = comparison.left_out(n)
    if (reaching := len(known.values) - len(left_out)) > MAX_NETWORKS:
        raise LimitError(
            f"explain takes up to {MAX_NETWORKS:,} networks, not {reaching:,}; "
            "compare a part with comparison.subset()"
        )
    rows, condensed = comparison.condensed(n)
    values = known.values.iloc[rows]
    related = None if known.groups is None else known.groups.take(rows)
    times = None if groups is False else time_order(comparison.metadata, list(values.index))
    # The tests of a series allow for snapshots that repeat earlier ones, so copies are not sought there.
    is_series = times is not None or (related is not None and related.spans is not None)
    if (
        groups is not False
        and not is_series
        and (copies := find_copies(comparison, rows, condensed)) is not None
    ):
        related = with_copies(related, copies, list(values.index))
    usable = np.ones(len(rows), bool) if related is None else related.codes >= 0
    without_group = list(values.index[~usable])
    if usable.sum() < 3:
        raise InputError(
            f"explain needs 3 networks that are large enough{' and have a group' * (related is not None)}, "
            f"and there are {usable.sum()}"
        )
    _report(
        "row of the metadata matches no network",
        "rows of the metadata match no network",
        known.unmatched_rows,
    )
    _report("network has no row in the metadata", "networks have no row in the metadata", known.without_row)
    _report("network has no group and is left out", "networks have no group and are left out", without_group)
    if related is not None:
        related.announce()

    skipped: dict[Hashable, str] = {}
    # Columns with the same gaps share their matrices.
    by_presence: dict[bytes, list[Hashable]] = {usable.tobytes(): []}
    for name, column in values.items():
        if flaw := columns.flaw(column[usable], name in known.declared):
            skipped[name] = flaw
        else:
            by_presence.setdefault((usable & column.notna().to_numpy()).tobytes(), []).append(name)

    everyone = Neighbours(condensed)
    nodes, edges = comparison.num_nodes, comparison.num_edges
    controls = None if nodes is None or edges is None else Controls.size_and_density(nodes[rows], edges[rows])
    results: dict[Hashable, dict[str, Any]] = {}
    controls_r2 = None
    with one_blas_thread(), progress("Explaining") as report:
        for presence, names in by_presence.items():
            kept = np.frombuffer(presence, bool)
            some = None if related is None else related.take(kept)
            neighbours = everyone.only(kept, None if some is None else algebra.codes(some.codes))
            sample = ColumnAnalysis(
                neighbours,
                some,
                None if times is None else times[kept],
                controls and controls.take(kept),
                shuffles,
            )
            controls_r2 = sample.controls_r2 if controls_r2 is None else controls_r2
            for name in names:
                results[name] = sample.row(values[name][kept], is_control=name in known.own.values())
                report(len(results) / (values.shape[1] - len(skipped)))
            del sample, neighbours

    table = _table({name: results[name] for name in values if name in results})
    table.attrs = {
        "controls_r2": controls_r2,
        "groups": None if related is None else related.column,
        "groups_origin": None if related is None else related.origin,
        "independence": _independence(related and related.take(usable), times is not None),
        "limits": {name: "; ".join(row["limits"]) for name, row in results.items() if row["limits"]},
        "skipped": skipped,
        "unmatched_rows": known.unmatched_rows,
        "left_out": left_out,
        "without_row": known.without_row,
        "without_group": without_group,
    }
    return table


def _table(rows: dict[Hashable, dict[str, Any]]) -> pd.DataFrame:
    import pandas as pd

    from ntangle._explanation.view import ExplanationTable

    index = pd.Index(list(rows), dtype="object", name="column", tupleize_cols=False)
    table = pd.DataFrame(list(rows.values()), index, list(COLUMNS))
    for test in ("pvalue", "partial_pvalue", "spread_pvalue"):
        table[f"{test}_holm"] = holm(table[test].to_numpy(float))
    table["note"] = [
        "; ".join([*row["notes"], *([_spread_note(row["spreads"])] if pvalue <= SIGNIFICANT else [])])
        for row, pvalue in zip(rows.values(), table["spread_pvalue_holm"], strict=True)
    ]
    table = table.astype(COLUMNS)
    return ExplanationTable(
        table.sort_values("r2", ascending=False, kind="stable", key=lambda r2: r2.round(12))
    )


def _spread_note(spreads: pd.Series[float]) -> str:
    narrowest, *_, widest = (
        f"{spread:.2g} for {str(level)!r}" for level, spread in spreads.sort_values().items()
    )
    return f"its levels differ in spread (the mean distance to a level's middle is {widest} and {narrowest})"


def _independence(groups: Groups | None, is_series: bool) -> str:
    """The sentence that says which networks the tests take as related."""
    if groups is None and is_series:
        return "The networks are snapshots, so the tests allow for each one's dependence on those before it."
    if groups is None:
        return "The tests take the networks as independent; if some share a study or a subject, give groups."
    consequence = {
        "sliding": ", and the tests use those",
        "cumulative": ", and nothing is tested",
    }.get(groups.origin, "")
    return f"{capitalised(groups.statement)}{consequence}."


def _report(one: str, many: str, names: Sequence[str]) -> None:
    """Warns of these names, if there are any, in the singular or the plural."""
    if names:
        _checks.warn(f"{len(names):,} {one if len(names) == 1 else many}: {listed(names, 5, repr)}")
