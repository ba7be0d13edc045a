"""How each file of an input is understood, and the options that would say so."""

from __future__ import annotations

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ntangle import _checks
from ntangle._errors import InputError, NotANetwork
from ntangle._formats.format import Deferred, Format
from ntangle._formats.frames import frame_drafts
from ntangle._formats.known import TABLE
from ntangle._formats.options import Column, ReadOptions, Weight
from ntangle._input.entry import read_options
from ntangle._input.file_source import FileSource
from ntangle._input.finish import finished
from ntangle._input.gather import PATH, sources_of
from ntangle._network import FAILED, NOT_A_NETWORK, READ, Draft, Negative
from ntangle._tables import Schema
from ntangle._tables.display import described, size_of, spelled, table_lines
from ntangle._words import UNPRINTABLE, counted, listed

if TYPE_CHECKING:
    import os

    import pandas as pd

    from ntangle._formats.known import FormatName

_MOST_SHOWN = 12
"""The printed report has at most this many groups of files. ``Inspection.files`` has them all."""


@dataclass(frozen=True)
class _FileReport:
    """What one file gave."""

    name: str
    status: str
    note: str
    layout: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    sizes: Sequence[tuple[int, int]] = ()
    schema: Schema | None = None


@dataclass(frozen=True, repr=False)
class Inspection:
    """How each file was understood. Print it, or look at :attr:`files`.

    See Also
    --------
    inspect : Makes one.
    """

    _reports: Sequence[_FileReport]

    @property
    def files(self) -> pd.DataFrame:
        """A row for each file.

        The columns are ``status`` and ``note``, as in the audit; ``layout``, in words; ``options``, a dict
        of the keywords of :func:`ntangle.read` that state this reading; and the numbers of ``networks``,
        ``nodes`` and ``edges``.
        """
        import pandas as pd

        rows = [
            (one.status, one.layout, one.options, len(one.sizes), *_totals(one.sizes), one.note)
            for one in self._reports
        ]
        columns = ["status", "layout", "options", "networks", "nodes", "edges", "note"]
        return pd.DataFrame(rows, pd.Index([one.name for one in self._reports], name="file"), columns)

    def __repr__(self) -> str:
        groups: dict[tuple[str, ...], list[_FileReport]] = {}
        for one in self._reports:
            groups.setdefault((one.status, one.layout, spelled(one.options), one.note), []).append(one)
        # What needs the reader's attention comes first.
        ordered = sorted(
            groups.values(), key=lambda group: [FAILED, READ, NOT_A_NETWORK].index(group[0].status)
        )
        parts = ["\n".join(_lines(group)) for group in ordered[:_MOST_SHOWN]]
        if others := sum(map(len, ordered[_MOST_SHOWN:])):
            parts.append(f"Not shown: {counted(others, 'more file')}.")
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def _totals(sizes: Sequence[tuple[int, int]]) -> list[int]:
    return [sum(size[part] for size in sizes) for part in (0, 1)]


def _lines(group: Sequence[_FileReport]) -> Iterator[str]:
    """The report on a group of files that were understood alike, with the rows of the first."""
    first, names = group[0], UNPRINTABLE.sub(" ", listed([one.name for one in group], 3))
    if first.status != READ:
        yield f"{names}: {'not a network' if first.status == NOT_A_NETWORK else 'not read'}: {first.note}"
        return
    yield f"{names}: {first.layout}"
    if first.schema is not None:
        yield from table_lines(first.schema.header, first.schema.top)
    yield f"  gives {size_of([size for one in group for size in one.sizes])}"
    if first.options:
        yield f"  the options for this reading: {spelled(first.options)}"
    if first.note:
        yield f"  note: {first.note}"


def inspect(
    path: str | os.PathLike[str] | pd.DataFrame,
    *,
    source: Column | None = None,
    target: Column | None = None,
    weight: Weight | None = None,
    min_weight: float | None = None,
    density: float | None = None,
    negative: Negative | None = None,
    bipartite: bool | None = None,
    node_table: str | os.PathLike[str] | pd.DataFrame | None = None,
    by: Column | None = None,
    header: bool | None = None,
    format: FormatName | None = None,
    threads: int | None = None,
) -> Inspection:
    """Shows how a file, or each file of a folder, is understood, and the options that would say so.

    A file that cannot be read raises nothing here. Its cause is shown instead, with the readings that it
    allows if it is ambiguous.

    Parameters
    ----------
    path
        A file, folder, archive or glob, a list of them, or a DataFrame.
    source, target, weight, min_weight, density, negative, bipartite, node_table, by, header, format, threads
        As for :func:`read`, to see what they change.

    Returns
    -------
    Inspection
        It prints as a report, and has the same as a table in ``files``.

    See Also
    --------
    read : Reads the networks.

    Examples
    --------
    >>> import ntangle as nt
    >>> import pandas as pd
    >>> nt.inspect(pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"]})).files["options"].item()
    {'source': 'from', 'target': 'to'}
    """
    options = read_options(
        source, target, weight, min_weight, density, negative, bipartite, node_table, by, header, format
    )
    threads = _checks.threads(threads)
    if type(path).__name__ == "DataFrame":
        try:
            drafts = frame_drafts(path, options, threads)  # type: ignore[arg-type]
        except InputError as error:
            return Inspection([_refusal("DataFrame", error)])
        return Inspection([_report("DataFrame", TABLE, drafts, options, threads)])
    if not all(isinstance(one, PATH) for one in (path if isinstance(path, list | tuple) else [path])):
        raise InputError(f"inspect takes paths or a DataFrame, not {path!r:.60}")
    reports = []
    for files in sources_of(path, options):
        for entry, content in files.contents(threads) if isinstance(files, FileSource) else ():
            if isinstance(content, InputError):
                reports.append(_refusal(entry.file.shown, content))
            else:
                reports.append(_report(entry.file.shown, content.format, content.drafts, options, threads))
    return Inspection(reports)


def _refusal(name: str, error: InputError) -> _FileReport:
    return _FileReport(name, NOT_A_NETWORK if isinstance(error, NotANetwork) else FAILED, str(error))


def _report(
    name: str, format: Format, drafts: Sequence[Draft | Deferred], options: ReadOptions, threads: int | None
) -> _FileReport:
    """Cleans the drafts to count them. Deferred ones are made one at a time, since they are large."""
    runs = [[draft] for draft in drafts] if isinstance(drafts[0], Deferred) else [list(drafts)]
    sizes, notes, first = [], dict[str, None](), None
    for run in runs:
        made = [draft.make(options, threads) if isinstance(draft, Deferred) else draft for draft in run]
        for draft, network in zip(made, finished(made, options, threads), strict=True):
            if isinstance(network, InputError):
                return _refusal(name, network)
            sizes.append((network.num_nodes, network.num_edges))
            notes |= dict.fromkeys(network.notes)
            first = first or (draft.schema, network)
    assert first is not None
    schema, network = first
    if not isinstance(schema, Schema):
        return _FileReport(name, READ, "; ".join(notes), format.title, {"format": format.name}, sizes)
    layout, stated = described(schema, network.sides is not None, network.weight_candidates)
    return _FileReport(name, READ, "; ".join(notes), layout, stated, sizes, schema)
