"""What every list of links shares, in a file or in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._core import formats
from ntangle._errors import InputError, LimitError
from ntangle._formats.limits import Limits
from ntangle._formats.options import Column, ReadOptions
from ntangle._network import Draft, as_attribute
from ntangle._tables.sample import position
from ntangle._words import listed

_USUAL_KEYS = ("weight", "Weight", "WEIGHT")
_BYTES_A_CELL = 8
"""Empty cells of attributes may take as many bytes as the limit on nodes, which fills in under a second."""


def sides_after(first_side: int | None, listing: _core.Listing) -> NDArray[np.bool_] | None:
    """``Draft.sides`` for a listing whose first ``first_side`` nodes are one side, if it has sides."""
    return None if first_side is None else np.arange(listing.num_nodes) >= first_side


def are_integers(values: NDArray[Any]) -> bool:
    """Whether all the values would stay the same as 64-bit integers."""
    if values.dtype.kind == "f":
        return bool((np.abs(values) < np.float64(2**63)).all() and (values == np.floor(values)).all())
    return values.dtype.kind == "i" or (values.dtype.kind == "u" and values.max(initial=0) < 2**63)


def column_weights(values: NDArray[Any]) -> NDArray[np.float64]:
    """Weights from a column of numbers, or of text or objects that spell them."""
    return values.astype(np.float64) if values.dtype.kind in "biuf" else formats.as_weights(values.tolist())


def called_weights(weigh: Callable[[Any], object], payloads: Iterable[Any]) -> NDArray[np.float64]:
    """The weights that the user's function gives to these payloads."""
    try:
        return formats.as_weights(map(weigh, payloads))
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"weight= raised {error!r}") from error


def _bare_weights(payloads: list[Any], weight: Column) -> NDArray[np.float64]:
    """The weights that ``weight=`` names in payloads that are not dicts."""
    example = next((payload for payload in payloads if payload is not None), None)
    if isinstance(example, tuple | list) and (place := position(weight)) is not None:
        return called_weights(lambda payload: payload[place], payloads)
    if isinstance(example, int | float | np.number):
        return formats.as_weights(payloads)
    if isinstance(weight, str) and hasattr(example, weight):
        return called_weights(lambda payload: getattr(payload, weight, None), payloads)
    if isinstance(example, Mapping) and weight in example:
        return called_weights(lambda payload: payload.get(weight), payloads)
    raise InputError(f"weight={weight!r}, but no edge has such a value; the first holds {example!r:.80}")


def payload_attributes(
    payloads: list[Any], limits: Limits, skipped: tuple[object, ...] = ()
) -> dict[str, NDArray[Any]]:
    """Attributes from the dict payloads of nodes or edges, less the keys in ``skipped``."""
    columns = formats.payload_columns(payloads, skipped, limits.nodes // _BYTES_A_CELL)
    if columns == {}:
        return {}
    if columns is None:
        raise LimitError(
            f"the attributes of {len(payloads):,} elements are mostly unset and too many to hold; "
            "raise ntangle.limits(nodes=...)"
        )
    # What rustworkx's converter adds is a name, even if it is a number.
    if (converted := columns.pop("__networkx_node__", None)) is not None:
        columns.setdefault("label", list(map(str, converted)))
    return {str(name): as_attribute(values) for name, values in columns.items()}


def payload_draft(
    listing: _core.Listing,
    nodes: list[Any],
    links: list[Any],
    options: ReadOptions,
    link_keys: tuple[str, ...] = (),
) -> Draft:
    """A draft from the payloads of nodes and links. ``link_keys``, such as the ends, are no attributes."""
    weight = options.weight
    keys = _USUAL_KEYS if weight is None or weight == "weight" else (weight,)
    weights: NDArray[np.float64] | None
    if callable(weight):
        weights, has_more = called_weights(weight, links), True
    else:
        weights, has_more = formats.named_weights(links, keys)
        if weights is None and weight is not None and links:
            weights = _bare_weights(links, weight)
    if weights is not None:
        listing.set_weights(weights)
    draft = Draft(listing, payload_attributes(nodes, options.limits))
    if has_more:
        draft.edge_attributes = payload_attributes(links, options.limits, (*keys, *link_keys))
    return draft


def weighed(draft: Draft, options: ReadOptions) -> Draft:
    """Takes a draft's weights from among its edge attributes and any weights it has, as ``weight=`` says."""
    if options.weight is None and not draft.edge_attributes:
        return draft
    weight, columns, listing = options.weight, dict(draft.edge_attributes), draft.listing
    if (own := listing.weights()) is not None:
        columns["weight"] = own
    if callable(weight):
        lists = {name: values.tolist() for name, values in columns.items()}
        rows = ({name: values[row] for name, values in lists.items()} for row in range(listing.num_links))
        listing.set_weights(called_weights(weight, rows))
        return draft
    wanted = "weight" if weight is None else str(weight)
    name = (
        wanted if wanted in columns else next((one for one in columns if one.lower() == wanted.lower()), None)
    )
    if name is not None:
        listing.set_weights(column_weights(columns.pop(name)))
        draft.edge_attributes = columns
    elif weight is not None and listing.num_links:
        have = listed(columns, spell=repr) or "none"
        raise InputError(f"weight={weight!r}, but no edge has a value of that name; they have {have}")
    return draft
