"""What is known of a file format, and what its reader is given and gives back."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ntangle._formats.options import ReadOptions
from ntangle._network import Draft
from ntangle._tables import Sample


class Deferred(NamedTuple):
    """A draft that is made only when its batch is, since all those of its file would not fit in memory."""

    make: Callable[[ReadOptions, int | None], Draft]
    edges: int


class Request(NamedTuple):
    """One file to read."""

    data: bytes
    """Its content, no longer compressed and, for a text format, in UTF-8."""
    options: ReadOptions
    threads: int | None = None
    parts: Mapping[str, bytes] = {}
    """The files that complete it, by what they hold."""
    screen: Callable[[Sample], None] | None = None
    """Sees a table that was found in a folder, and raises NotANetwork if its surroundings say so."""


Reader = Callable[[Request], Sequence[Draft | Deferred]]


@dataclass(frozen=True)
class Format:
    """One row of the table of formats."""

    name: str
    """As ``format=`` takes it."""
    title: str
    """As a message names it."""
    suffixes: tuple[str, ...]
    read: Reader | str
    """The reader or, for a format that is only recognised, why it is refused."""
    signature: Callable[[bytes], object] | None = None
    """Whether the start of a file shows that it is of this format, whatever its suffix."""
    resembles: Callable[[bytes], object] | None = None
    """Whether a text that is no table could be of this format, which has no sure signature."""
    confirms: Callable[[bytes], object] | None = None
    """For a suffix that tables have too, whether the content bears it out."""
    signed: bool = False
    """Every file has the signature, so one that has only the suffix is damaged or misnamed."""
    binary: bool = False
    tabular: bool = False
    """It may have columns, or keys, for ``source=`` and ``target=`` to name."""
    several: bool = False
    """A file usually holds many graphs."""
    bytes_an_edge: int = 10
    """Roughly, to guess a file's edges from its size."""


class Content(NamedTuple):
    """What one file holds."""

    format: Format
    drafts: Sequence[Draft | Deferred]
    labels: Sequence[Hashable] = ()
    """The class of each graph, if the file or one beside it gives them."""
    is_collection: bool = False
    """Its networks are named by their place in it, even if there is only one."""
