"""The result of tracking a series of networks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ntangle._comparison import Comparison
from ntangle._errors import InputError
from ntangle._evolution import findings
from ntangle._evolution import reference as references
from ntangle._evolution.sampler import SeriesSampler
from ntangle._evolution.series import Snapshots
from ntangle._evolution.timeline import Timeline
from ntangle._interactive import notebook_html
from ntangle._signature import Signatures, SignatureTable
from ntangle._signature.options import Statistic, spell_sizes
from ntangle._words import capitalised, counted

if TYPE_CHECKING:
    import pandas as pd

_SETTINGS = ("sizes", "ensemble", "statistics", "profile", "tolerance", "samples", "seed")
_FORMS = ("weighted", "directed", "node_attribute")


class Evolution:
    """How a series of networks drifts, repeats, changes and settles. Make one with :func:`ntangle.evolve`.

    Attributes
    ----------
    signatures
        Of the snapshots, in order.
    metric
        The name of the distance.
    timeline
        The tests behind ``period``, ``changes``, ``anomalies``, ``states`` and ``settled``. Those are the
        stable way to read them.
    cut
        The keywords with which the log was cut, if the series came from one.

    See Also
    --------
    ntangle.report : One page with the findings and figures.
    ntangle.plot.drift : The distances against time.
    """

    def __init__(
        self,
        signatures: Signatures,
        timeline: Timeline,
        reference: str | Signatures,
        sampler: SeriesSampler,
        cut: Mapping[str, Any] | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        self.signatures, self.timeline = signatures, timeline
        self.metric, self.cut = sampler.metric, dict(cut or {})
        self._reference, self._sampler, self._notes = reference, sampler, notes

    @property
    def names(self) -> list[str]:
        """The snapshots in order, gaps included."""
        return list(self.signatures)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The subgraph sizes of the tests, and of the distances if the metric has sizes."""
        return self.timeline.sizes

    @property
    def reference(self) -> str:
        """The name of the reference, or ``"previous"``."""
        if not isinstance(self._reference, str):
            return next(iter(self._reference))
        row = int(self._against[1][0])
        return self._reference if row < 0 else self.timeline.names[row]

    @property
    def reference_rule(self) -> str | None:
        """The word or the name that chose the reference, or None if it is a graph of its own."""
        return self._reference if isinstance(self._reference, str) else None

    @property
    def times(self) -> pd.Series[Any] | None:
        """Each snapshot's time, if that is known: its start, or the end of a cumulative one."""
        times = self.timeline.spacing.column("end" if self.cut.get("cumulative") else "start")
        return None if times is None else times.rename("time").rename_axis("snapshot")

    @property
    def gaps(self) -> list[str]:
        """The snapshots without links. They keep their place, and their distances are NaN."""
        return list(compress(self.signatures, self.signatures.num_edges == 0))

    @property
    def period(self) -> int | None:
        """The length of the rhythm in snapshots, such as 7 for days with a weekly cycle, or None."""
        return self.timeline.period

    @property
    def changes(self) -> pd.DataFrame:
        """A row for each change point, in order.

        ``snapshot`` names the first of the new regime, at ``position``, and ``time`` is when it began.
        ``sizes`` are those at which the change shows. ``shift`` is the difference in probability between the
        regimes at the ``strongest`` of them. ``pvalue`` allows for the search over places and sizes.
        ``abrupt`` is False where the series moves towards its new level over several snapshots.
        """
        return self.timeline.changes()

    @property
    def anomalies(self) -> pd.DataFrame:
        """A row for each snapshot that stands out from its peers, in order.

        ``snapshot``, ``position`` and ``time`` say which. ``kind`` is ``"structure"``, ``"empty"``,
        ``"few links"`` or ``"many links"``. ``score`` is how far it stands out, in standard deviations.
        It has ``links``, where its peers have about ``usual_links``.
        """
        return self.timeline.anomalies()

    @property
    def states(self) -> pd.Series[int]:
        """The kind of each snapshot, numbered from 0 in order of appearance. With one kind, all are 0."""
        import pandas as pd

        return pd.Series(self.timeline.states, pd.Index(self.names, name="snapshot"), name="state", copy=True)

    @property
    def settled(self) -> pd.Series[Any]:
        """For each size, the snapshot from which the data exclude a shift of 0.1 in probability, or None."""
        return self.timeline.settled()

    @property
    def audit(self) -> pd.DataFrame:
        """The audit of the input, with each snapshot's metadata and reach, and whether it is a gap."""
        audit = self.comparison.audit.drop(columns=["included", "left_out"])
        audit["gap"] = audit.index.isin(self.gaps)
        metadata = self.signatures.metadata
        if metadata is None:
            return audit
        return audit.join(metadata.drop(columns=audit.columns, errors="ignore")).rename_axis("name")

    @property
    def settings(self) -> dict[str, Any]:
        """The reference, the metric, ``alpha``, how the log was cut, and the signature options."""
        chosen = {"reference": self.reference, "metric": self.metric, "alpha": self.timeline.alpha}
        return (
            chosen | self.cut | {name: getattr(self.signatures.options, name) for name in _SETTINGS + _FORMS}
        )

    @property
    def notes(self) -> list[str]:
        """What was taken as what, and what limits the findings."""
        notes, timeline = list(self._notes), self.timeline
        table, rows = self._against
        if self._reference != "previous" and rows[0] >= 0 and self.comparison.definition.has_sizes:
            reach, best = table.largest_components[rows[0]], table.largest_components.max()
            if missed := [size for size in self.sizes if reach < size <= best]:
                notes.append(
                    f"the reference is too small for n = {spell_sizes(missed)}, so those distances are NaN"
                )
        if not timeline.has_subgraphs:
            return notes
        if not timeline.is_testable and timeline.rhythm is None:
            notes.append("there are too few complete, disjoint snapshots to test for changes")
        elif timeline.overlaps:
            notes.append(
                f"the snapshots overlap, so the tests were made on {len(timeline.rows):,} disjoint windows"
            )
        if timeline.lacks_log:
            notes.append("signatures of overlapping snapshots lack their log, which would give a finer test")
        if timeline.is_testable and (quiet := int(timeline.phases.quiet.sum())):
            notes.append(
                f"the test for changes left out {counted(quiet, 'snapshot')} in the quiet phases of the "
                "rhythm, which usually have under a tenth of the links of the busiest"
            )
        return notes

    @property
    def comparison(self) -> Comparison:
        """Every snapshot against every other, for trees and :func:`ntangle.explain`."""
        return Comparison(self.signatures, self.metric, self.timeline.threads)

    def distances(self, *, statistic: Statistic | None = None) -> pd.DataFrame:
        """The distance of each snapshot from the reference.

        Parameters
        ----------
        statistic
            One statistic of the subgraphs. By default, the mean over all.

        Returns
        -------
        pandas.DataFrame
            A row for each snapshot, and a column for each size. A metric without sizes gives one column,
            which has its name. Gaps are NaN, as is a size that either network is too small for.
        """
        self.comparison.definition.check_choice_of_size(statistic)
        table, rows = self._against
        known = np.flatnonzero((rows >= 0) & (self.signatures.num_edges > 0))
        values = np.full((len(rows), len(self._columns())), np.nan)
        for place, sizes in enumerate(self._columns() if len(known) else []):
            pairs = table.pairs(self.metric, sizes, statistic, self.timeline.threads)
            fixed = self._reference != "previous"
            values[known, place] = (
                pairs.cross(known, rows[known[:1]]).ravel() if fixed else pairs.paired(known, rows[known])
            )
        return self._frame(values)

    def bounds(self) -> pd.DataFrame:
        """How far sampling may have moved each of :meth:`distances`, at 95% confidence.

        Returns
        -------
        pandas.DataFrame
            The sum of the two networks' error bounds. It is 0 for an exact metric, and NaN for one whose
            error has no bound, such as Jensen-Shannon.
        """
        table, rows = self._against
        errors = np.column_stack([table.error_shares(self.metric, sizes) for sizes in self._columns()])
        return self._frame(np.where(rows[:, None] < 0, np.nan, errors[: len(rows)] + errors[rows]))

    def matrix(self, n: int | None = None, *, statistic: Statistic | None = None) -> pd.DataFrame:
        """The distance between every two snapshots.

        Parameters
        ----------
        n
            One subgraph size, in place of the combined distance.
        statistic
            One statistic of the subgraphs. By default, the mean over all.

        Returns
        -------
        pandas.DataFrame
            A square table, as :meth:`ntangle.Comparison.distances` gives it.
        """
        return self.comparison.distances(n, statistic=statistic)

    def append(self, graph: Any, name: object = None) -> None:
        """Adds one snapshot. The others are not computed again.

        Parameters
        ----------
        graph
            Anything that :func:`ntangle.network` takes, or a signature.
        name
            By default, its position in the series.

        Examples
        --------
        >>> import ntangle as nt
        >>> evolution = nt.evolve([[(0, 1), (1, 2)]], sizes=[3])
        >>> evolution.append([(0, 1), (1, 2), (2, 0)], "closed")
        >>> evolution.distances()[3].to_dict()
        {'0': 0.0, 'closed': 1.0}
        """
        self.extend({str(len(self.signatures) if name is None else name): graph})

    def extend(self, graphs: Any) -> None:
        """Adds several snapshots.

        Parameters
        ----------
        graphs
            Networks with new names, in any form that :func:`ntangle.evolve` takes. Graphs in a list are named
            by their positions in the series. For a log that has grown, pass all its snapshots, cut as before.
            Only those that are new, or have gained events, are computed.
        """
        graphs = list(graphs) if isinstance(graphs, Iterator) else graphs
        old, sampler = self.timeline, self._sampler
        tester, shared = sampler.for_tests(), old.signatures is self.signatures
        if isinstance(graphs, Snapshots) and self.cut and graphs.settings != self.cut:
            raise InputError(f"these snapshots were cut with {graphs.settings}, not {self.cut}")
        if isinstance(graphs, Snapshots) and self.cut and self._is_continued_by(graphs):
            signatures = sampler.updated(self.signatures, graphs)
            tested = signatures if shared else tester.updated(old.signatures, graphs)
            under = tester.under(old.under, graphs) if old.has_subgraphs else None
            name = self._reference
            if isinstance(name, str) and name in self.signatures and name not in signatures:
                # A remainder is renamed as it fills.
                self._reference = self.signatures.subset([name])
        elif old.under is not None or (isinstance(graphs, Snapshots) and graphs.tiles is not None):
            raise InputError(
                "sliding and cumulative series grow with their log: pass nt.snapshots of all of it"
            )
        else:
            signatures, under = sampler.extended(self.signatures, graphs), None
            tested = signatures if shared else tester.extended(old.signatures, graphs)
        self.signatures, self.timeline = signatures, replace(old, signatures=tested, under=under)
        vars(self).pop("_against", None)

    def _is_continued_by(self, series: Snapshots) -> bool:
        """Whether the new series starts where this one does, and has at least its events in each window."""
        held, new = self.signatures.metadata, series.metadata
        if held is None or held["start"].iloc[0] != new["start"].iloc[0]:
            return False
        return len(new) >= len(held) and bool((new["events"].to_numpy()[: len(held)] >= held["events"]).all())

    @cached_property
    def _against(self) -> tuple[SignatureTable, NDArray[np.int64]]:
        """A table whose first rows are the snapshots, and the row of each one's reference, or -1."""
        table = self.signatures.table
        if isinstance(self._reference, str):
            return table, references.rows_of(self._reference, self.comparison, self.timeline.spacing.whole)
        return SignatureTable.stack([table, self._reference.table]), np.full(len(table), len(table))

    def _columns(self) -> list[tuple[int, ...]]:
        """The sizes of each column of distances."""
        return (
            [(size,) for size in self.signatures.options.sizes]
            if self.comparison.definition.has_sizes
            else [()]
        )

    def _frame(self, values: NDArray[np.float64]) -> pd.DataFrame:
        import pandas as pd

        values[self.signatures.num_edges == 0] = np.nan
        has_sizes = self.comparison.definition.has_sizes
        columns = pd.Index(self.signatures.options.sizes, name="n") if has_sizes else pd.Index([self.metric])
        return pd.DataFrame(values, pd.Index(self.names, name="snapshot"), columns)

    def __repr__(self) -> str:
        gaps = len(self.gaps)
        sizes = f", n = {spell_sizes(self.sizes)}" * self.comparison.definition.has_sizes
        return (
            f"<Evolution: {counted(len(self.signatures), 'snapshot')}{f' ({gaps:,} empty)' * bool(gaps)} "
            f"against {self.reference!r}, {self.metric}{sizes}, change points: {len(self.changes):,}, "
            f"anomalies: {len(self.anomalies):,}, period: {self.period}>"
        )

    def _repr_html_(self) -> str:
        notes = [f"{capitalised(note)}." for note in self.notes]
        return notebook_html(self, [*findings.tested(self.timeline), *notes], self.distances())
