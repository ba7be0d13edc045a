"""Finds the networks among the named arrays of a MATLAB, Octave or NumPy file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ntangle._errors import InputError, NotANetwork
from ntangle._formats import edge_index, ogb
from ntangle._formats.arrays import array_draft, layers, sparse_draft
from ntangle._formats.format import Deferred, Request
from ntangle._formats.options import ReadOptions, library_errors
from ntangle._network import BATCH_EDGES, Draft
from ntangle._tables.headings import known_ends
from ntangle._words import listed

_LINK_NAMES = {"edges", "edge_index", "edgelist"}
_NETWORK_NAMES = {"a", "adj", "adjacency", "adj_matrix", "network", "net", "graph", "w", *_LINK_NAMES}


def drafts_of(variables: Mapping[str, Any], request: Request, stacked_on: int) -> Sequence[Draft | Deferred]:
    """The variables with a network's usual name, or else the square ones, or else the only table.

    A value is an array, a sparse matrix, or None for anything else. ``stacked_on`` is the axis along which
    the program that wrote the file usually stacks matrices.
    """
    options = request.options
    if {"edge_index", "num_nodes_list", "num_edges_list"} <= variables.keys():
        return ogb.of_arrays(variables, options)
    if "edge_index" in variables and not {"num_nodes", "x"}.isdisjoint(variables):
        return [edge_index.draft(variables, options)]
    tables = {
        name: value
        for name, value in variables.items()
        if value is not None
        and value.ndim in (2, 3)
        and value.dtype.kind in "biufcUS"
        and min(value.shape) > 0
        and max(value.shape) > 1
    }
    squares = [name for name, value in tables.items() if len(set(value.shape)) < value.ndim]
    if any(value.shape[0] > 2 for value in tables.values()):
        squares = [name for name in squares if tables[name].shape != (2, 2)]
    named = [
        name for name in tables if _field(name).casefold() in _NETWORK_NAMES and tables[name].shape[1] > 1
    ]
    if len(set(map(_field, named))) == 1 and not {"B", "b"} & set(squares):
        chosen = named
    else:
        chosen = squares or named or [name for name, value in tables.items() if min(value.shape) > 1]
    if (pair := _ends(variables, options)) and not set(named) & set(squares):
        links = np.column_stack([np.ravel(variables[name]) for name in pair])
        plain = replace(options, source=None, target=None)
        return [_draft(links, (f"the variables {listed(pair, spell=repr)}",), plain, request.threads)]
    if not chosen:
        raise NotANetwork(f"it holds no matrix, only {listed(variables, spell=repr) or 'a header'}")
    # A table as tall as a square is more likely to describe its nodes, whatever it is called.
    rivals = [name for name in squares if name not in chosen and chosen[0] not in squares]
    rivals = [name for name in rivals if tables[name].shape[0] == tables[chosen[0]].shape[0]]
    if (len(chosen) > 1 and not squares) or rivals:
        raise InputError(
            f"any of {listed(chosen + rivals, spell=repr)} could be the network; save it alone, or name it A"
        )
    found = []
    for name in chosen:
        value, was_a_choice = tables[name], len(squares) > 1 or (len(tables) > 1 and name not in named)
        if _field(name).casefold() in _LINK_NAMES and value.ndim == 2 and value.shape[0] == 2:
            value = value.T if value.shape[1] != 2 or name == "edge_index" else value
        notes = (f"the variable {name!r}",) * was_a_choice
        found += [(layer, notes) for layer in layers(value, stacked_on)]
    return drafts_of_arrays(found, request)


def drafts_of_arrays(
    arrays: Sequence[tuple[Any, tuple[str, ...]]], request: Request
) -> Sequence[Draft | Deferred]:
    """The drafts of arrays that come with notes. A large stack's are deferred, since they outgrow it."""
    later = [Deferred(partial(_draft, array, notes), array.size // 2) for array, notes in arrays]
    if len(later) > 1 and sum(one.edges for one in later) > BATCH_EDGES:
        # Options that do not suit the matrices are refused now, with the name of the file.
        later[0].make(request.options, request.threads)
        return later
    return [one.make(request.options, request.threads) for one in later]


def _draft(array: Any, notes: tuple[str, ...], options: ReadOptions, threads: int | None) -> Draft:
    if isinstance(array, np.ndarray):
        draft = array_draft(array, options, threads)
    else:
        with library_errors("sparse matrix"):
            # SciPy trusts the indices that a file gave it.
            if array.format in ("csr", "csc", "bsr"):
                array.check_format(full_check=True)
            draft = sparse_draft(array, options)
    draft.notes += notes
    return draft


def _field(name: str) -> str:
    """The last part of a name such as ``Problem.A``."""
    return name.rpartition(".")[2]


def _ends(variables: Mapping[str, Any], options: ReadOptions) -> tuple[str, str] | None:
    """The names of two vectors that hold the sources and the targets, as MATLAB's ``graph(s, t)`` takes."""
    vectors = [
        name
        for name, value in variables.items()
        if isinstance(value, np.ndarray)
        and value.dtype.kind in "iuf"
        and value.size == max(value.shape, default=0) > 1
    ]
    if options.source in vectors and options.target in vectors:
        pair = str(options.source), str(options.target)
    elif not options.names_ends and (places := known_ends(vectors)):
        pair = vectors[places[0]], vectors[places[1]]
    else:
        return None
    return pair if variables[pair[0]].size == variables[pair[1]].size else None
