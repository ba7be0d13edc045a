"""What a column of metadata holds: numbers, a category, or nothing that could explain a distance."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from ntangle import _checks
from ntangle._errors import InputError
from ntangle._tables import dates, headings, records

if TYPE_CHECKING:
    import pandas as pd

NUMBER, CATEGORY = "number", "category"
FEWEST_VALUES = 3
"""A line passes through any two points, so it takes three networks to test anything."""
NUMBERS_A_WORD = 4
"""A column holds measurements if it has more than this many different numbers for each different word."""

_SEASON = r"\d{4}[-/](\d\d|\d{4})"
"""Matches values such as 2011-12, which may be a month or two years, and make a fair category either way."""
_UNREAD = re.compile(r"(?=.*\W)[\W\d]+")
"""Matches digits with marks, such as 1,234 or 12%, which could not safely be read as numbers."""


def typed(name: Hashable, column: pd.Series[Any], categorical: bool) -> pd.Series[Any]:
    """The column as a pandas category, or as floats with NaN for missing values and with times in seconds."""
    import pandas as pd

    declared = categorical or isinstance(column.dtype, pd.CategoricalDtype)
    if column.dtype.kind == "O":
        column = column.astype(object).map(_cell).infer_objects()
    numbers = None if declared else _numbers(name, column)
    if numbers is None or (headings.names_codes(str(name)) and not (numbers % 1).any()):
        found, levels = pd.factorize(column)
        _checks.warn_of_respellings(f"values of {name!r}", levels)
        return pd.Series(pd.Categorical.from_codes(found, levels), column.index)
    return numbers.where(np.isfinite(numbers))


def kind(column: pd.Series[Any]) -> str:
    """Whether a typed column is a number or a category."""
    return NUMBER if column.dtype.kind == "f" else CATEGORY


def flaw(column: pd.Series[Any], categorical: bool) -> str | None:
    """Why a typed column cannot be analysed, if it cannot."""
    counts = column.value_counts()
    counts = counts[counts > 0]
    networks = counts.sum()
    if networks < FEWEST_VALUES:
        return f"fewer than {FEWEST_VALUES} values"
    if len(counts) == 1:
        return "constant"
    if kind(column) == CATEGORY:
        alone = (counts == 1).sum()
        if alone == networks or (alone > networks / 2 and not categorical):
            unread = all(isinstance(level, str) and _UNREAD.fullmatch(level) for level in counts.index)
            return "id-like; write numbers as 1234.5 and dates as 2024-12-31" if unread else "id-like"
    return None


def _cell(value: object) -> object:
    """Trims and normalises text, and turns values that cannot be compared, such as lists, into text."""
    if isinstance(value, str):
        return unicodedata.normalize("NFKC", value).strip() or None
    return value if isinstance(value, Hashable) else str(value)


def _numbers(name: Hashable, column: pd.Series[Any]) -> pd.Series[float] | None:
    """The column as floats, or None if it does not hold numbers, dates or durations."""
    import pandas as pd

    if pd.api.types.infer_dtype(column) in ("boolean", "complex", "empty"):
        return None
    if column.dtype.kind in "mM":
        return (column - column.min()).dt.total_seconds()  # type: ignore[no-any-return]
    if column.dtype.kind != "O":
        return column.astype(float)
    text, present = column.astype(str), column.notna()
    written = text[present]
    if all(map(dates.is_date, written)) and not written.str.fullmatch(_SEASON).all():
        try:
            times, _ = dates.parse(pd.Index(written.tolist()), None, None, lambda at: str(written.index[at]))
        except InputError:
            _checks.warn(
                f"the metadata column {name!r} is taken as a category; if it holds dates, "
                f"such as {written.iloc[0]!r}, write them all as 2024-12-31"
            )
            return None
        return _numbers(name, pd.Series(times, written.index).reindex(column.index))
    # Text follows the rules of the table reader, which leaves a first column as it is.
    read = np.asarray(records.typed(text.where(present, "").tolist(), "\t"))
    if read.dtype.kind in "if":
        return pd.Series(read, column.index, float)
    numbers = pd.to_numeric(text.where(present), errors="coerce").astype(float)
    words = text[present & numbers.isna()]
    # Measurements with a few words among them would otherwise pass for ids, and be skipped.
    if 0 < NUMBERS_A_WORD * words.nunique() < numbers.nunique() and numbers.count() > len(words):
        _checks.warn(
            f"the metadata column {name!r} holds numbers, so text such as {words.iloc[0]!r} "
            f"(for {words.index[0]}) counts as missing; if it is a category, name it in categorical="
        )
        return numbers
    return None
