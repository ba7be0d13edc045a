"""Excel workbooks, old and new, and NodeXL's. Each sheet becomes CSV, and is read by the rules for text."""

from __future__ import annotations

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ntangle import _core
from ntangle._errors import InputError, NotANetwork
from ntangle._formats import delimited
from ntangle._formats.format import Request
from ntangle._formats.frames import series_attribute
from ntangle._formats.limits import Limits
from ntangle._formats.options import ReadOptions, extra, library_errors, named
from ntangle._formats.packing import check_declared
from ntangle._formats.text import encoded
from ntangle._network import Draft
from ntangle._tables import Choices, NoSuchColumn, cells, headings, id_text, records
from ntangle._tables.outline import outline

_OLD_MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_MOST_ROWS = 1 << 20
"""Excel's own limit."""
_NOTES = re.compile(r"(?i)read ?me|notes?\b|info|about|cover|meta|legend|summary|nodes|vertices|attributes")
_NODEXL_HEADER = re.compile(rb'(?m)^"Vertex(?: 1","Vertex 2)?"')


def is_xlsx(data: bytes) -> bool:
    return data.startswith(b"PK") and b"xl/workbook" in data


def is_workbook(data: bytes) -> bool:
    return data.startswith(_OLD_MAGIC) or is_xlsx(data)


def read(request: Request) -> list[Draft]:
    """Reads each sheet that holds a network. Sheets of notes or attributes are passed over."""
    options = request.options
    found = sheets(request.data, options.limits)
    if b'"Vertex 1","Vertex 2"' in found.get("Edges", b""):
        return _read_nodexl(found, options, request.threads)
    drafts, others = [], dict[str, InputError]()
    for title, text in found.items():
        try:
            if len(found) > 1 and _is_notes(title, text):
                raise NotANetwork("it holds notes or attributes")
            drafts += [(title, draft) for draft in delimited.read(request._replace(data=text))]
        except (NotANetwork, NoSuchColumn) as error:
            # A sheet without the ends that were named holds something else; one without weights is a fault.
            if isinstance(error, NoSuchColumn) and not options.names_ends:
                raise named(f"sheet {title!r}", error) from None
            others[title] = error
        except InputError as error:
            raise named(f"sheet {title!r}", error) from None
    if not drafts:
        raise next(reversed(others.values()), InputError("the workbook is empty"))
    for title, draft in drafts:
        draft.notes += (f"the sheet {title!r}",) * (len(found) > 1)
        draft.notes += tuple(f"the sheet {other!r} was left out: {error}" for other, error in others.items())
        if draft.name is not None and len(found) - len(others) > 1:
            draft.name = f"{title}/{draft.name}"
    return [draft for _, draft in drafts]


def _is_notes(title: str, text: bytes) -> bool:
    sample = outline(text, Choices()).sample
    if sample.header and headings.known_ends(sample.header):
        return False
    return bool(_NOTES.search(title)) or max(map(cells.filled, sample.rows), default=0) < 2


def _read_nodexl(found: dict[str, bytes], options: ReadOptions, threads: int | None) -> list[Draft]:
    """One network. Its vertices, isolated ones too, have a sheet of their own, and its direction another."""
    edges, vertices = (
        text[top.start() :] if (top := _NODEXL_HEADER.search(text)) else b""
        for text in (found["Edges"], found.get("Vertices", b""))
    )
    drafts = delimited.read(Request(edges, options, threads))
    if options.by is None and not options.bipartite and vertices.count(b"\n") > 1:
        [draft], table = drafts, records.read(vertices)
        table = table.set_axis([id_text(name) for name in table.iloc[:, 0]])[
            table.iloc[:, 0].notna().to_numpy()
        ]
        table = table[~table.index.duplicated()].iloc[:, 1:].dropna(axis=1, how="all")
        ids = list(dict.fromkeys([*draft.listing.node_ids(), *table.index]))
        draft.listing = _core.Listing(ids, draft.listing.links(), draft.listing.weights(), True)
        draft.attributes = {
            str(name): series_attribute(values) for name, values in table.reindex(ids).items()
        }
    if kind := re.search(rb'"Graph Type","(Und|D)irected"', found.get("Overall Metrics", b"")):
        for draft in drafts:
            draft.listing.declare(kind[1] == b"D")
    return drafts


def largest_sheet(data: bytes, limits: Limits) -> bytes:
    """The sheet with the most cells, for a log or a table of metadata."""
    return max(sheets(data, limits).values(), key=lambda text: text.count(b'","'), default=b"")


def sheets(data: bytes, limits: Limits) -> dict[str, bytes]:
    """The visible sheets that hold anything, by title."""
    found = {}
    with library_errors("workbook"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        for title, values in _old_sheets(data) if data.startswith(_OLD_MAGIC) else _new_sheets(data, limits):
            rows, width = list[list[str]](), 0
            # One stray cell far from the rest makes the library fill in all the cells before it.
            for number, cells_of_row in enumerate(values, 1):
                if number > _MOST_ROWS:
                    raise ValueError(f"a row is past the {_MOST_ROWS:,} that a sheet can have")
                rows.append(["" if value is None else id_text(value) for value in cells_of_row])
                if rows[-1]:
                    width = max(width, len(rows[-1]))
                    check_declared(width * number, len(data), limits)
            if any(map(any, rows)):
                text = io.StringIO()
                writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
                for row in rows:
                    if row and row[0].startswith(("# ", "% ")):
                        text.write(" ".join(" ".join(row).split()) + "\n")
                    else:
                        writer.writerow(row + [""] * (width - len(row)))
                found[title] = encoded(text.getvalue())
    return found


def _new_sheets(data: bytes, limits: Limits) -> Iterator[tuple[str, Any]]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_declared(sum(member.file_size for member in archive.infolist()), len(data), limits)
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            # The size that a sheet declares is often wrong.
            sheet.reset_dimensions()
            yield sheet.title, sheet.iter_rows(values_only=True)


def _old_sheets(data: bytes) -> Iterator[tuple[str, Any]]:
    xlrd = extra("xlrd", "an .xls workbook")
    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    for sheet in book.sheets():
        if not sheet.visibility:
            yield sheet.name, (map(value, row) for row in sheet.get_rows())
