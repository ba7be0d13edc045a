"""Which value, or which row of a table, belongs to which network.

Labels, groups, folds, colours and metadata all come through here, so that they are matched alike. Only the
networks' names are needed, so callers can match, and fail, before they measure anything.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ntangle._errors import InputError
from ntangle._input import paths
from ntangle._input.tables import read_table
from ntangle._tables import id_text
from ntangle._tables.headings import names_key
from ntangle._tables.keys import Key, choose_key, is_positional
from ntangle._tables.records import without_header
from ntangle._words import listed

if TYPE_CHECKING:
    import pandas as pd

_Finder = Callable[[str], str | None]

_WORD = re.compile(r"(?:[^\W_]|(?<=\d)\.(?=\d))+")
"""Letters and digits. A decimal point does not end a word, so ``run-1`` is no part of ``run-1.5``."""
MOST_WORDS = 8
"""The longest run of words that is looked for inside a name. It bounds the work for each name."""


class _NoMatch(InputError):
    """Nothing in a table names any network."""


class Matched(NamedTuple):
    """The rows of a table, matched to networks."""

    table: pd.DataFrame
    """The other columns, with a row for each network that has one, indexed by name in the networks' order."""
    key: str | None
    """The column that held the names, or None for the index."""
    unmatched_rows: list[str]
    """What that column holds in the rows that name no network."""
    missing: list[str]
    """The networks that have no row."""


def match_values(
    given: Any,
    names: Iterable[str],
    what: str,
    *,
    metadata: pd.DataFrame | None = None,
    in_order: bool = False,
    complete: bool = True,
) -> pd.Series[Any]:
    """A value for each network, indexed by name in the networks' order.

    Parameters
    ----------
    given
        A column of ``metadata``, a mapping or Series by name, or a sequence in the networks' order.
    what
        What one value is called in messages, such as ``"label"``.
    metadata
        The result of :func:`match_table`.
    in_order
        Whether the user listed the networks. A Series whose index is not their names then goes with them by
        position, as in scikit-learn. Networks that are named "0", "1", ... always count as listed.
    complete
        Whether a network without a value is an error. Otherwise it gets NaN.
    """
    import pandas as pd

    names = list(names)
    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        given = given.iloc[:, 0]
    if isinstance(given, str):
        values = _column(metadata, given, what).reindex(names)
    elif isinstance(given, Mapping):
        keys = pd.Index(list(given), tupleize_cols=False)
        values = _by_name(pd.Series(list(given.values()), keys), names, what, complete)
    elif isinstance(given, pd.Series) and not _goes_by_position(given, names, in_order):
        values = _by_name(given, names, what, complete)
    else:
        values = _by_position(given, len(names), what)
    values = values.set_axis(pd.Index(names, name="name")).infer_objects()
    if values.dtype.kind == "O":
        values = values.mask(
            np.array([isinstance(value, str) and not value.strip() for value in values], bool)
        )
    if complete and (missing := list(values.index[values.isna()])):
        raise InputError(
            f"the {what} is missing for {len(missing):,} of the {len(names):,} networks: "
            f"{listed(missing)}; fill it in, or leave them out"
        )
    return values


def match_table(
    table: Any, names: Iterable[str], what: str = "metadata", *, complete: bool = True
) -> Matched:
    """The rows of a DataFrame or a file, matched to the networks. See :func:`match_rows`.

    If ``complete``, a network without a row is an error.
    """
    table, names = read_table(table), list(names)
    if _are_positions(names) and _is_shuffled(table, names):
        raise InputError(
            f"the index of the {what} is shuffled, so its rows could go with the graphs in order or by "
            "number; call reset_index(drop=True) on it for the first, or sort_index() for the second"
        )
    return _matched(table, names, what, complete)


def match_rows(table: pd.DataFrame, names: Iterable[str]) -> Matched:
    """Finds the column or index that names the most networks: by name, file name, or the end of a path.

    Where none does, a cell may be a part of one name alone, as ``sub-01`` is of ``sub-01_ses-1_dti``.
    Unnamed rows are taken in order if there is one for each of the networks "0", "1", ...
    """
    names = list(names)
    find = _finder(names)
    counted = is_positional(table.index)
    keys: dict[int | None, list[str]] = {} if counted else {None: list(map(id_text, table.index))}
    for place, dtype in enumerate(table.dtypes):
        column = table.iloc[:, place]
        if dtype.kind == "O" or (dtype.kind in "iuf" and (place == 0 or column.dropna().is_unique)):
            keys[place] = list(map(id_text, column.tolist()))
    if counted and len(table) == len(names):
        keys[None] = list(map(str, table.index))
    index_name = None if counted else str(table.index.name or "")
    headings = {place: index_name if place is None else str(table.columns[place]) for place in keys}
    found = {place: {value: find(value) for value in set(values)} for place, values in keys.items()}
    if None in found and counted and _count_named(found[None]) < len(names):
        del found[None]
    # Parts of names are weak evidence: they count only if they name most networks, and whole names do not.
    most = min(len(names), len(table)) / 2
    if all(_count_named(matches) <= most for matches in found.values()):
        fits = _parts_of(names)
        for candidate, matches in found.items():
            loose = _with_parts(matches, fits, headings[candidate])
            if _count_named(loose) > most:
                found[candidate] = loose
    scores = {place: _count_named(matches) for place, matches in found.items()}
    if not any(scores.values()):
        cells = (cell for column in keys.values() for cell in column)
        raise _NoMatch(
            f"no column of the table names the networks, which are {listed(names, 3)}; its columns are "
            f"{listed(list(table.columns))}{_ambiguity(cells, names)}"
        )
    position: dict[str | None, int] = {name: at for at, name in enumerate(names)}
    candidates = [
        Key(
            headings[place],
            keys[place],
            np.array([position.get(found[place][value], -1) for value in keys[place]]),
        )
        for place in scores
    ]
    best = list(scores)[choose_key(candidates, "networks")]
    owners = [found[best][value] for value in keys[best]]
    if best is not None and (owner := find(str(table.columns[best]))) is not None and owner not in owners:
        return match_rows(without_header(table), names)

    rest = table.iloc[:, [place for place in range(table.shape[1]) if place != best]].set_axis(owners)
    rest = rest[[owner is not None for owner in owners]]
    if not rest.index.is_unique:
        rest = rest[~rest.astype(str).reset_index(allow_duplicates=True).duplicated().to_numpy()]
        if not rest.index.is_unique:
            raise InputError(f"the table has different rows for {rest.index[rest.index.duplicated()][0]!r}")
    rest = rest.loc[[name for name in names if name in rest.index]]
    key = None if best is None else str(table.columns[best])
    return Matched(
        rest.rename_axis(key),
        key,
        [value for value, owner in zip(keys[best], owners, strict=True) if owner is None],
        [name for name in names if name not in rest.index],
    )


def _matched(table: pd.DataFrame, names: Sequence[str], what: str, complete: bool) -> Matched:
    try:
        matched = match_rows(table, names)
    except InputError as error:
        raise type(error)(f"cannot match the {what} to the networks: {error}") from None
    if complete and matched.missing:
        spare = f" (rows that match none: {listed(matched.unmatched_rows)})" * bool(matched.unmatched_rows)
        raise InputError(
            f"{len(matched.missing):,} of the {len(names):,} networks are not in the {what}: "
            f"{listed(matched.missing)}{spare}"
            f"{_ambiguity(matched.unmatched_rows, names) or '; add them, or leave them out'}"
        )
    return matched


def _column(metadata: pd.DataFrame | None, column: str, what: str) -> pd.Series[Any]:
    if metadata is None:
        raise InputError(f"{column!r} names a column of {what}s, so it needs a table as metadata=")
    if column not in metadata:
        if metadata.index.name == column:
            raise InputError(f"the column {column!r} names the networks, so it cannot be their {what}")
        known = listed(metadata.columns, 20, repr) or "only the column that names the networks"
        raise InputError(f"the metadata has no column {column!r} for the {what}s; it has {known}")
    if list(metadata.columns).count(column) > 1:
        raise InputError(f"the metadata has several columns named {column!r}; rename all but one")
    return metadata[column]


def _by_name(given: pd.Series[Any], names: Sequence[str], what: str, complete: bool) -> pd.Series[Any]:
    import pandas as pd

    # The table holds each value's position in place of the value, or group 0 could be taken for the network
    # "0". The positions end in .5, so that they cannot match a name either.
    keys = pd.Index(list(given.index), name="name", tupleize_cols=False)
    places = pd.DataFrame({what: np.arange(len(given)) + 0.5}, keys)
    try:
        found = _matched(places, names, f"{what}s", complete).table[what]
    except _NoMatch:
        raise InputError(
            f"cannot match the {what}s to the networks: none of their keys ({listed(given.index, 3, repr)}) "
            f"names one of {listed(names, 3, repr)}{_ambiguity(map(id_text, given.index), names)}"
        ) from None
    return given.iloc[found.to_numpy(np.intp)].set_axis(found.index).reindex(list(names))


def _by_position(given: Any, count: int, what: str) -> pd.Series[Any]:
    import pandas as pd

    if isinstance(given, np.ndarray) and given.shape[1:] == (1,):
        given = given[:, 0]
    if isinstance(given, Set | bytes) or not isinstance(given, Iterable) or getattr(given, "ndim", 1) != 1:
        raise InputError(
            f"{what}s must be a list, a dict or Series by name, or a column of metadata=, "
            f"not {type(given).__name__}"
        )
    values: pd.Series[Any] = pd.Series(given if hasattr(given, "__array__") else list(given))
    if len(values) != count:
        raise InputError(f"there are {len(values):,} {what}s for {count:,} networks")
    return values


def _goes_by_position(given: pd.Series[Any], names: Sequence[str], in_order: bool) -> bool:
    """Whether a Series goes with the networks in order, and not by its index."""
    is_text = given.index.inferred_type == "string"
    if not _are_positions(names):
        return in_order and not is_text
    if len(given) != len(names):
        return not set(map(str, given.index)) <= set(names)
    return not (is_text and set(given.index) == set(names))


def _are_positions(names: Sequence[str]) -> bool:
    """Whether these are the names that graphs in a list get."""
    return all(name == str(place) for place, name in enumerate(names))


def _is_shuffled(table: pd.DataFrame, names: Sequence[str]) -> bool:
    """Whether the index holds the networks' numbers in another order.

    Their very names leave no doubt, nor does an index with a name of its own, or a column that repeats it.
    """
    numbers = [str(key).rpartition("/")[2] for key in table.index]
    if numbers == list(names) or sorted(numbers) != sorted(names) or set(table.index) == set(names):
        return False
    is_named = table.index.name is not None and table.index.inferred_type == "integer"
    return not (is_named or any(list(map(str, column)) == numbers for _, column in table.items()))


def _count_named(matches: Mapping[str, str | None]) -> int:
    return len(set(matches.values()) - {None})


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def _parts_of(names: Sequence[str]) -> Mapping[tuple[str, ...], set[str]]:
    """For each run of whole words, the names that hold it."""
    fits = defaultdict(set)
    for name in names:
        words = _words(name)
        for start in range(len(words)):
            for stop in range(start, min(start + MOST_WORDS, len(words))):
                fits[words[start : stop + 1]].add(name)
    return fits


def _with_parts(
    matches: Mapping[str, str | None], fits: Mapping[tuple[str, ...], set[str]], heading: str | None
) -> dict[str, str | None]:
    """Adds the cells that are a part of exactly one name, which no other cell names in full."""
    # Plain numbers are looked for inside names only under the heading of an id: an age of 12 is not net_12.
    takes_numbers, taken = names_key(heading or ""), set(matches.values())

    def only_fit(cell: str) -> str | None:
        words = _words(paths.stem_of(cell))
        if not takes_numbers and not any(letter.isalpha() for letter in "".join(words)):
            return None
        fitting = fits.get(words, set())
        return next(iter(fitting - taken), None) if len(fitting) == 1 else None

    return {cell: owner or only_fit(cell) for cell, owner in matches.items()}


def _ambiguity(cells: Iterable[str], names: Sequence[str]) -> str:
    """The end of a message, if a cell was left unmatched because it fits several networks."""
    fits = _parts_of(names)
    for cell in cells:
        if len(fitting := fits.get(_words(cell), ())) > 1 and any(map(str.isalpha, cell)):
            return (
                f"; {cell!r} fits several networks ({listed(sorted(fitting), 2)}), "
                "so give each network a row with its full name"
            )
    return ""


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _finder(names: Sequence[str]) -> _Finder:
    """A function from a cell to the one network that it can mean, or to None."""
    exact = set(names)
    whole = Counter(name.casefold() for name in names)
    tails = Counter(tail for name in names for tail in _tails(name.casefold()))
    by_whole = {name.casefold(): name for name in names if whole[name.casefold()] == 1}
    by_tail = {tail: name for name in names for tail in _tails(name.casefold()) if tails[tail] == 1}

    def find(cell: str) -> str | None:
        if cell in exact:
            return cell
        path = paths.tidy(cell.strip())
        spellings = [path, paths.stem_of(paths.ARCHIVE.sub("", path))]
        if spellings[1] in exact:
            return spellings[1]
        for spelling in map(str.casefold, spellings):
            longer = (by_whole[tail] for tail in _tails(spelling) if tail in by_whole)
            if (name := by_tail.get(spelling) or next(longer, None)) is not None:
                return name
        return None

    return find
