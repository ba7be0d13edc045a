"""What is known about the shared nodes: their names, and the attribute by which to order them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ntangle._errors import InputError
from ntangle._words import listed

NAME_HEADINGS = ("name", "label", "region", "structure")
"""The headings under which an attribute is taken to name the nodes."""
MOST_BLOCKS = 15
"""An attribute with more values than this makes blocks too thin to name along a matrix."""


def with_atlas(attributes: pd.DataFrame, atlas: pd.DataFrame) -> pd.DataFrame:
    """Gives row ``i`` to the ``i``-th node. An atlas of one hemisphere serves both halves of the nodes."""
    ids = attributes.index
    if not all(node.isdecimal() for node in ids):
        raise InputError(
            f"an atlas goes with numbered nodes by position, and these are {listed(ids, 3, repr)}; to match "
            "a table by id, read the networks with node_table="
        )
    positions = ids.astype(int).to_numpy()
    # The numbers may start at 0 or 1, and a node that no network links may be absent.
    positions = positions - (positions.min() > 0 and positions.max() % len(atlas) == 0)
    if positions.max() + 1 not in (len(atlas), 2 * len(atlas)):
        raise InputError(
            f"the atlas has {len(atlas):,} rows, and the nodes are numbered {ids[0]} to {ids[-1]}; it needs "
            "a row for each node, or for each node of one hemisphere"
        )
    rows = atlas.iloc[positions % len(atlas)].set_axis(ids)
    return pd.concat([rows, attributes.drop(columns=rows.columns, errors="ignore")], axis=1)


def names_of(attributes: pd.DataFrame, column: Hashable | None) -> pd.Series[str] | None:
    """The nodes' names, from the given column or else from one with a usual heading.

    A name that several nodes share is followed by each one's id.
    """
    if column is None:
        column = next((one for one in attributes if str(one).casefold() in NAME_HEADINGS), None)
        if column is None or attributes[column].nunique() < len(attributes) / 4:
            return None
    values, ids = _column(attributes, column, "node_names"), attributes.index.to_series()
    names = values.astype(str).where(values.notna(), ids)
    return names.where(~names.duplicated(keep=False), names + " [" + ids + "]")


def blocks_of(attributes: pd.DataFrame, column: Hashable | None) -> pd.Series[Any] | None:
    """The given column, or else the category that splits the nodes most evenly into a few blocks."""
    if column is not None:
        return _column(attributes, column, "node_order")
    entropies = {}
    for heading, values in attributes.items():
        shares = values.value_counts(normalize=True) if values.dtype.kind == "O" else ()
        if 1 < len(shares) <= min(MOST_BLOCKS, len(values) / 2):
            entropies[heading] = -float(np.dot(shares, np.log(shares)))
    return attributes[max(entropies, key=entropies.__getitem__)] if entropies else None


def _column(attributes: pd.DataFrame, column: Hashable, option: str) -> pd.Series[Any]:
    if column not in attributes:
        have = (
            listed(attributes.columns, 12, repr) or "none; give atlas=, or read the networks with node_table="
        )
        raise InputError(f"{option}={column!r} is not an attribute of the nodes, which have {have}")
    return attributes[column]
