"""What the user has said about an input, and the ways in which reading it can be refused."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ntangle._errors import InputError, LimitError
from ntangle._formats.limits import Limits, in_force
from ntangle._network import Negative, Selection
from ntangle._tables.sample import Column as Column

if TYPE_CHECKING:
    from ntangle._formats.node_table import NodeTable

Weight = Column | Callable[[Any], object]

LINK_OPTIONS = ("source", "target", "weight", "min_weight", "density", "negative", "bipartite")
"""The options that say what a link is. Saved results keep them, and read new files with them."""

READING_OPTIONS = (*LINK_OPTIONS, "node_table", "by", "header", "format")


@dataclass(frozen=True, eq=False)
class ReadOptions:
    """The keywords of :func:`ntangle.read`, once checked, and the limits that were in force."""

    source: Column | None = None
    target: Column | None = None
    weight: Weight | None = None
    min_weight: float | None = None
    bipartite: bool | None = None
    node_table: NodeTable | None = None
    limits: Limits = field(default_factory=in_force)
    density: float | None = None
    negative: Negative | None = None
    by: Column | None = None
    """The column that names the network of each row of a table."""
    header: bool | None = None
    """Whether a table's first row is a header."""
    format: str | None = None

    remembered: bool = False
    """The options may come from a saved result, so those that an input has no use for are passed over."""

    @property
    def table_options(self) -> list[str]:
        """Those of the options that are given and that only a table can honour."""
        given = {"source": self.source, "target": self.target, "by": self.by, "header": self.header}
        return [name for name, value in given.items() if value is not None]

    @property
    def describes_a_table(self) -> bool:
        """Whether an option says how cells are to be understood."""
        return bool(self.bipartite or self.weight is not None or self.table_options)

    @property
    def link_options(self) -> dict[str, Any]:
        """Those of ``LINK_OPTIONS`` that are given. A function cannot be kept."""
        given = {name: getattr(self, name) for name in LINK_OPTIONS}
        return {name: value for name, value in given.items() if value is not None and not callable(value)}

    @property
    def selection(self) -> Selection:
        return Selection(self.negative, self.min_weight, self.density)

    @property
    def needs_weights(self) -> bool:
        """An option chooses links by weight, so even weights that are all 1 must be kept."""
        return self.min_weight is not None or self.density is not None or self.negative is not None

    @property
    def names_ends(self) -> bool:
        return self.source is not None or self.target is not None


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the name of the input before the message of an error."""
    try:
        yield
    except InputError as error:
        raise named(name, error) from error.__cause__


def named(name: str, error: InputError) -> InputError:
    """The same error with the name of the input before its message. It is final, even if NotANetwork."""
    return (LimitError if isinstance(error, LimitError) else InputError)(f"{name}: {error}")


@contextmanager
def library_errors(what: str) -> Iterator[None]:
    """Turns any exception into one of ours, since libraries meet a damaged file with any at all."""
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise LimitError(f"the {what} does not fit in memory") from None
    except Exception as error:
        raise InputError(f"the {what} is damaged or cut short ({error or type(error).__name__})") from None


def extra(module: str, what: str) -> Any:
    """Imports the library that reads ``what``, or says how to install it."""
    try:
        return import_module(module)
    except ImportError:
        library = module.partition(".")[0]
        raise InputError(
            f"reading {what} needs {library}; install it with pip install 'ntangle[all]'"
        ) from None
