"""What the rows and columns of a table mean, for files, sheets, DataFrames, arrays, logs and metadata.

A table becomes a :class:`Sample` of text cells, :func:`find_schema` gives its :class:`Schema`, and
:func:`check_outcome` checks the links that it gave. Headings, dates, cells and keys each have one module.
"""

from ntangle._tables.cells import id_text, natural_key, numbered_apart
from ntangle._tables.outcome import LinksRead, check_outcome
from ntangle._tables.rules import find_schema
from ntangle._tables.sample import Declared, NoSuchColumn, Sample
from ntangle._tables.schema import Ambiguous, Choices, Schema

__all__ = [
    "Ambiguous",
    "Choices",
    "Declared",
    "LinksRead",
    "NoSuchColumn",
    "Sample",
    "Schema",
    "check_outcome",
    "find_schema",
    "id_text",
    "natural_key",
    "numbered_apart",
]
