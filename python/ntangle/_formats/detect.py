"""Tells a file's format, and hands the file to that format's reader.

The format is the one that the user named; or else the one whose signature the file starts with; or else
the one that its suffix stands for; or else a table.
"""

from __future__ import annotations

from collections.abc import Sequence

from ntangle._errors import InputError, LimitError, NotANetwork
from ntangle._formats.format import Deferred, Format, Request
from ntangle._formats.known import BY_SUFFIX, FORMATS, TABLE, TABLE_SUFFIXES
from ntangle._formats.text import HEAD, as_text
from ntangle._network import Draft

_BINARY = [(one, one.signature) for one in FORMATS.values() if one.signature and one.binary]
_TEXT = [(one, one.signature) for one in FORMATS.values() if one.signature and not one.binary]


def read(
    request: Request, suffix: str, told: Format | None = None
) -> tuple[Format, Sequence[Draft | Deferred]]:
    """The format and the graphs of a file. ``told`` is the format that the files beside it show."""
    data, named = request.data, BY_SUFFIX.get(suffix)
    found = told or FORMATS.get(request.options.format or "") or _binary_format(data, named)
    if found is None or not found.binary:
        request = request._replace(data=as_text(data))
    found = found or _text_format(request.data, named)
    if isinstance(found.read, str):
        raise _refusal(found)
    _check_options(found, request)
    try:
        return found, found.read(request)
    except InputError as error:
        if (
            found is TABLE
            and not isinstance(error, LimitError | NotANetwork)
            and (other := _resembled(request.data))
        ):
            if isinstance(other.read, str):
                raise _refusal(other) from None
            # The likeness may be chance, so the table's own fault is kept.
            raise InputError(
                f"{error}\nIf it is {other.title}, as it could be, pass format={other.name!r}"
            ) from None
        raise


def _check_options(found: Format, request: Request) -> None:
    """Refuses the options that a format cannot honour. In a folder, those for tables apply to its tables."""
    given = request.options.table_options
    if request.options.by is not None and not {*found.suffixes} & TABLE_SUFFIXES:
        raise InputError(f"by= splits a table of links, and this is {found.title}")
    if given and not found.tabular and request.screen is None and not request.options.remembered:
        raise InputError(f"{given[0]}= is for a table of links, and this is {found.title}")


def _binary_format(data: bytes, named: Format | None) -> Format | None:
    if named and named.binary and isinstance(named.read, str):
        return named
    found = next((one for one, signature in _BINARY if signature(data)), None)
    if found is None and named and named.binary:
        # A damaged archive has lost its signature, and its reader will say so.
        return named if (named.confirms(data) if named.confirms else data.startswith(b"PK")) else None
    return found


def _text_format(text: bytes, named: Format | None) -> Format:
    head = text[:HEAD]
    if found := next((one for one, signature in _TEXT if signature(head)), None):
        return named if named and found.name == "xml" and named.name in ("graphml", "gexf") else found
    if named and named.signed:
        start = head.lstrip()[:40].decode(errors="replace")
        raise InputError(f"it is named as {named.title}, but starts with {start!r}")
    if named is None or named.binary or (named.confirms and not named.confirms(text)):
        return TABLE
    return named


def _resembled(text: bytes) -> Format | None:
    return next((one for one in FORMATS.values() if one.resembles and one.resembles(text)), None)


def _refusal(found: Format) -> InputError:
    return InputError(f"it is {found.title}, which is not read; {found.read}")
