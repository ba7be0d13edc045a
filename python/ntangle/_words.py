"""Counts and lists as they are written in messages, findings and reports."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
"""Control characters, line breaks, overrides of the direction of writing, and what XML forbids."""


def counted(count: int, noun: str) -> str:
    """Such as ``1 network`` or ``1,200 networks``."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[Any], most: int = 6, spell: Callable[[Any], str] = str) -> str:
    """Such as ``a, b and c``, or ``a, b, c and 5 more`` when there are more than ``most``.

    Pass ``repr`` as ``spell`` for names that the reader may have to type.
    """
    items = list(items)
    words = [spell(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def by_count(values: pd.Series[Any], most: int = 6) -> str:
    """Such as ``bird (12) and fish (3)``, with the commonest value first."""
    counts = values.astype(object).value_counts()
    return listed([f"{value} ({count:,})" for value, count in counts.items()], most)


def capitalised(text: str) -> str:
    """With its first letter in upper case, and the rest as they are."""
    return text[:1].upper() + text[1:]


def quoted(name: object) -> str:
    """A user's name for something, as it stands in a finding."""
    return f"“{name}”"


def no_network_named(name: object, names: Collection[str]) -> str:
    """The message for an unknown name. It suggests the names that differ only by a folder before them."""
    if in_folders := [own for own in names if own.endswith(f"/{name}")]:
        return f"there is no network named {name!r}; did you mean {listed(in_folders, 3, repr)}?"
    known = f"the names are {listed(names, 3, repr)}" if names else "the collection is empty"
    return f"there is no network named {name!r}; {known}"
