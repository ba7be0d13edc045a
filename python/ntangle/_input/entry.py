"""The public functions that read networks, and the checks of their options."""

from __future__ import annotations

import numbers
import os
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import signature
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast, get_args

import numpy as np

from ntangle import _checks
from ntangle._errors import InputError
from ntangle._formats.known import FormatName
from ntangle._formats.node_table import NodeTable
from ntangle._formats.options import READING_OPTIONS, Column, ReadOptions, Weight, naming
from ntangle._input.finish import finished
from ntangle._input.gather import PATH, sources_of
from ntangle._input.graphs import graph_type, not_a_graph
from ntangle._input.memory_source import MemorySource, RefinedSource, changes_networks
from ntangle._input.tables import read_table
from ntangle._network import AuditRow, Negative, Network, Networks, Source, warn_of_cautions
from ntangle._network.loader import KEPT_BYTES
from ntangle._words import listed

if TYPE_CHECKING:
    import pandas as pd

    TableOrPath = str | os.PathLike[str] | pd.DataFrame

_BYTES_AN_EDGE = 10
"""About how much memory an edge takes in a network that has been read."""

P = ParamSpec("P")
T = TypeVar("T")


def network(
    graph: Any,
    *,
    source: Column | None = None,
    target: Column | None = None,
    weight: Weight | None = None,
    min_weight: float | None = None,
    density: float | None = None,
    negative: Negative | None = None,
    bipartite: bool | None = None,
    node_table: TableOrPath | None = None,
    header: bool | None = None,
    format: FormatName | None = None,
    threads: int | None = None,
) -> Network:
    """Makes one simple network, from a graph in memory or a file.

    Repeats are merged, loops are removed and isolated nodes are kept. ``Network.audit`` counts each change.
    The edges are undirected, and the arcs that they stand for are kept beside them.

    Parameters
    ----------
    graph
        A rustworkx, NetworkX, igraph or PyTorch Geometric graph, a SciPy sparse matrix, an (m, 2) array or a
        list of links, a square array, a DataFrame of links or of a matrix, a path, or a Network.
    source, target
        The columns that hold the two ends of a link, by name or by position from 0.
    weight
        The name or position of the weight, or a function from an edge's payload or row to it. By default,
        a value named ``weight``. A weight of zero is no link.
    min_weight
        Keeps only the links that weigh at least this.
    density
        Keeps the strongest links, up to this share of the pairs of nodes, and any that tie with the weakest.
    negative
        Makes each negative weight ``"absolute"``, or has it ``"drop"`` its link. This comes before
        ``min_weight``, which comes before ``density``.
    bipartite
        True keeps sources and targets, or rows and columns, apart even where they share ids. False settles
        a doubtful matrix as an adjacency matrix.
    node_table
        A table of node attributes, or its path, with the nodes in its index, first column or ``id`` column.
    header
        Whether the first row of a text table or a sheet is its header.
    format
        The format of a file, where neither its content nor its suffix settles it.
    threads
        By default, one for each core.

    Returns
    -------
    Network
        Its nodes are in label order, and its ``audit`` says what cleaning changed.

    Raises
    ------
    InputError
        If the input is damaged or ambiguous, or holds several networks.

    See Also
    --------
    read : Makes a collection.
    inspect : Shows how a file is understood.

    Examples
    --------
    >>> import ntangle as nt
    >>> nt.network([("a", "b"), ("b", "a"), ("b", "c"), ("c", "c")])
    <Network: 3 nodes, 2 edges>
    """
    options = read_options(
        source, target, weight, min_weight, density, negative, bipartite, node_table, None, header, format
    )
    threads = _checks.threads(threads)
    if isinstance(graph, (*PATH, Networks)):
        networks = _collection(graph, options)
        networks.loader.survey(threads)
        if len(networks) != 1:
            raise InputError(
                f"{graph} holds {len(networks):,} networks ({listed(networks, 3, repr)}); use ntangle.read"
            )
        return next(iter(networks.values()))
    if (kind := graph_type(graph)) is None:
        raise not_a_graph(graph)
    _refuse_unused(options, has_tables=kind.tabular, has_files=False)
    if isinstance(graph, Network) and not changes_networks(options):
        return graph
    with naming(f"this {type(graph).__name__}"):
        draft = kind.draft(graph, options, threads)
    [result] = finished([draft], options, threads)
    if isinstance(result, InputError):
        raise result
    if result.notes:
        warn_of_cautions([AuditRow.of("this network", result)])
    return result


def read(
    graphs: Any,
    *,
    source: Column | None = None,
    target: Column | None = None,
    weight: Weight | None = None,
    min_weight: float | None = None,
    density: float | None = None,
    negative: Negative | None = None,
    bipartite: bool | None = None,
    node_table: TableOrPath | None = None,
    by: Column | None = None,
    header: bool | None = None,
    format: FormatName | None = None,
    threads: int | None = None,
) -> Networks:
    """Makes a collection of named networks. A large one is read only when, and where, it is needed.

    A bad file among others is skipped, with a warning and a row in ``Networks.audit``.

    Parameters
    ----------
    graphs
        A folder, glob, archive or file; a list of graphs and paths; a dict or Series of them by name; a
        stack of matrices; one graph; or Networks.
    source, target, weight, min_weight, density, negative, bipartite, node_table, header, format, threads
        As for :func:`network`. They apply to every network.
    by
        The column of a long table that names the network of each row. Each of its values gives a network.

    Returns
    -------
    Networks
        An ordered mapping of names to networks, with ``labels`` and ``audit``.

    Raises
    ------
    InputError
        If a path does not exist, a graph in memory or the only file is bad, or no file can be read.

    See Also
    --------
    network : Makes one network.
    inspect : Shows how each file is understood.
    limits : Changes the most that one input may hold.

    Examples
    --------
    >>> import ntangle as nt
    >>> import rustworkx as rx
    >>> networks = nt.read({"ring": rx.generators.cycle_graph(9), "star": rx.generators.star_graph(9)})
    >>> networks.audit["edges"].tolist()
    [9, 8]
    """
    options = read_options(
        source, target, weight, min_weight, density, negative, bipartite, node_table, by, header, format
    )
    threads = _checks.threads(threads)
    networks = _collection(graphs, options)
    loader = networks.loader
    if len(loader.slots) == 1:
        # Its faults are raised now. A stack that proves too large to keep is still left for later.
        loader.load(loader.slots[0], threads)
    if _BYTES_AN_EDGE * loader.edges <= KEPT_BYTES:
        loader.survey(threads)
    loader.threads = threads or loader.threads
    return networks


def collection(graphs: Any, *, remembered: bool = True, **options: Any) -> Networks:
    """Like ``read``, but loads nothing yet, so that the caller's own pass is the only one.

    Options that are ``remembered`` by a saved result are passed over where they have no use, not refused.
    """
    return _collection(graphs, replace(read_options(**options), remembered=remembered))


def _collection(graphs: Any, options: ReadOptions) -> Networks:
    if isinstance(graphs, Networks):
        _refuse_unused(options, has_tables=False, has_files=False)
        if not changes_networks(options):
            return graphs
        refined = (RefinedSource(source, options) for source in graphs.loader.sources)
        return Networks(refined, graphs.metadata, graphs.link_options | options.link_options)
    sources = sources_of(graphs, options)
    if options.table_options or options.format:
        has_files = any(source.names is None for source in sources)
        _refuse_unused(options, has_tables=any(map(_may_have_tables, sources)), has_files=has_files)
    return Networks(sources, link_options=options.link_options)


def _may_have_tables(source: Source) -> bool:
    """Whether a source could use the options for tables. Each file is checked when it is read."""
    if not isinstance(source, MemorySource) or source.options.by is not None:
        return True
    return any(kind and kind.tabular for kind in map(graph_type, source.graphs.values()))


def _refuse_unused(options: ReadOptions, *, has_tables: bool, has_files: bool) -> None:
    """An option for tables or files is refused for graphs in memory, unless it is only remembered."""
    if options.table_options and not has_tables and not options.remembered:
        raise InputError(f"{options.table_options[0]}= is for a table of links, and the input has none")
    if options.format and not has_files:
        raise InputError("format= is for files, and the input is in memory")


def read_options(
    source: object = None,
    target: object = None,
    weight: object = None,
    min_weight: object = None,
    density: object = None,
    negative: object = None,
    bipartite: object = None,
    node_table: TableOrPath | None = None,
    by: object = None,
    header: object = None,
    format: object = None,
) -> ReadOptions:
    """The keywords of ``read``, checked."""
    share = None if density is None else _checks.number("density", density, 0, 1)
    if share == 0:
        raise InputError("density must be above 0: it is the share of the pairs that are kept as links")
    rule = None if negative is None else _checks.one_of("negative", negative, get_args(Negative))
    return ReadOptions(
        source=checked_column("source", source),
        target=checked_column("target", target),
        weight=weight if callable(weight) else checked_column("weight", weight),
        min_weight=None if min_weight is None else _checks.number("min_weight", min_weight),
        density=share,
        negative=cast(Negative | None, rule),
        bipartite=_flag("bipartite", bipartite),
        node_table=None if node_table is None else NodeTable(read_table(node_table)),
        by=checked_column("by", by),
        header=_flag("header", header),
        format=None if format is None else _checks.one_of("format", format, get_args(FormatName)),
    )


def _flag(option: str, value: object) -> bool | None:
    if not isinstance(value, bool | np.bool_ | None):
        raise InputError(f"{option} must be True, False or None, not {value!r}")
    return None if value is None else bool(value)


def checked_column(option: str, value: object) -> Column | None:
    if value is None or (isinstance(value, str) and value):
        return value
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)
    raise InputError(f"{option} must be a name or a position from 0, not {value!r}")


def points_to_read(function: Callable[P, T]) -> Callable[P, T]:
    """Makes a public function answer an option of ``read`` with the call to ``read`` that was meant.

    Options that the function has by the same name are left to it.
    """
    foreign = set(READING_OPTIONS) - set(signature(function).parameters)

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        if not foreign.isdisjoint(keywords):
            given = {name: value for name, value in keywords.items() if name in foreign}
            spelled = ", ".join(f"{name}={_spelled(value)}" for name, value in given.items())
            graphs = _spelled(arguments[0], "graphs") if arguments else "graphs"
            raise InputError(
                f"{next(iter(given))}= says how to read the networks, so it goes to nt.read: "
                f"nt.{function.__name__}(nt.read({graphs}, {spelled}), ...)"
            )
        return function(*arguments, **keywords)

    return checked


def _spelled(value: object, otherwise: str = "...") -> str:
    return repr(value) if isinstance(value, str | int | float | None) else otherwise
