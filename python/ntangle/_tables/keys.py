"""Which of a table's columns names the nodes or networks, when several seem to.

Where those are numbered, row numbers match them as well as the true ids do, but give other rows.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError
from ntangle._tables import headings

if TYPE_CHECKING:
    import pandas as pd

_TEXT, _CALLED_ID, _CALLED_NAME, _NUMBERS = range(4)
"""The kinds of key, from the surest to the one that is likeliest to match by accident."""
_TESTED_ROWS = 100
"""A key counts as numbers if this many of its first matches are."""


class Key(NamedTuple):
    """A column or an index that could say what each row of a table is about."""

    heading: str | None
    """Empty for an index without a name, and None for the mere positions of the rows."""
    values: Sequence[str]
    owners: NDArray[np.intp]
    """The position of what each row names, or -1."""

    @property
    def matches(self) -> int:
        return int(np.count_nonzero(np.bincount(self.owners + 1)[1:]))

    @property
    def doubt(self) -> int:
        if not all(self.values[row].isdigit() for row in np.flatnonzero(self.owners >= 0)[:_TESTED_ROWS]):
            return _TEXT
        words = headings.spaced(self.heading or "").split()
        if words in (["name"], ["label"], ["index"]):
            return _CALLED_NAME
        return _CALLED_ID if words and headings.IDENTITIES.issuperset(words) else _NUMBERS

    def contradicts(self, other: Key) -> bool:
        return bool(((self.owners != other.owners) & (self.owners >= 0) & (other.owners >= 0)).any())


def is_positional(index: pd.Index[Any]) -> bool:
    """Whether an index only counts the rows from 0. pandas also makes a range of ids that count up."""
    return type(index).__name__ == "RangeIndex" and index.name is None and not any(index[:1])


def choose_key(keys: Sequence[Key], what: str) -> int:
    """The position of the key that matches most, unless one that is more surely a key contradicts it.

    Positions come last, and give way to the first column or to one such as ``mouse_id``.
    """
    matches = [key.matches for key in keys]
    best = matches.index(most := max(matches))
    rivals = [best] + [
        place
        for place, key in enumerate(keys)
        if (matches[place] == most or (2 * matches[place] >= most and key.doubt < keys[best].doubt))
        and key.contradicts(keys[best])
        and (key.heading is not None or not (best == 0 or headings.ends_in_id(keys[best].heading or "")))
    ]
    least = min(keys[place].doubt for place in rivals)
    rivals = [place for place in rivals if keys[place].doubt == least]
    if len(rivals) == 1 or least == _TEXT:
        return max(rivals, key=matches.__getitem__)
    one, other = (repr(keys[place].heading) if keys[place].heading else "the index" for place in rivals[:2])
    raise InputError(
        f"both {one} and {other} could number the {what}, and they give different rows; "
        "call the right one 'id', or drop the other"
    )
