"""MATLAB's .mat files of every version, and the text that Octave saves under the same suffix."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._formats.format import Deferred, Request
from ntangle._formats.matlab import version_5, version_73
from ntangle._formats.options import library_errors
from ntangle._formats.variables import drafts_of
from ntangle._network import Draft

_FACEBOOK_COLUMNS = ("status", "gender", "major", "minor", "dorm", "year", "high_school")
_OCTAVE_VARIABLE = re.compile(rb"(?m)^# name: (.*)\n# type: (.*)\n((?:# (?!name:).*\n)*+)((?:[^#].*\n)*+)")


def is_binary(data: bytes) -> bool:
    return data.startswith(b"MATLAB") and data[126:128] in (b"IM", b"MI")


def is_version_4(data: bytes) -> bool:
    """Whether a file starts with a small number, as version 4 does, or is a later one that is cut short."""
    return b"\0" in data[:4] or data.startswith(b"MATLAB")


def is_octave(head: bytes) -> bool:
    return bool(re.match(rb"\s*+(?:#(?! name:)[^\r\n]*+\s*+)*+# name: [^\r\n]*+\s*+# type: ", head))


def read(request: Request) -> Sequence[Draft | Deferred]:
    data, limits = request.data, request.options.limits
    with library_errors("MATLAB file"):
        if data.startswith(b"MATLAB 7.3"):
            variables = version_73.variables(data, limits)
        elif b"\0" in data[:4]:
            from scipy.io import loadmat

            with warnings.catch_warnings():
                # SciPy would only warn, and go on to give wrong numbers.
                warnings.filterwarnings("error", "We do not support byte ordering")
                variables = loadmat(io.BytesIO(data))  # type: ignore[arg-type]
        else:
            variables = version_5.variables(data, limits)
    drafts = drafts_of(variables, request, stacked_on=2)
    info, first = variables.get("local_info"), drafts[0]
    if (
        isinstance(info, np.ndarray)
        and isinstance(first, Draft)
        and len(drafts) == 1
        and info.shape == (first.listing.num_nodes, len(_FACEBOOK_COLUMNS))
    ):
        first.attributes = _facebook_attributes(info)
    return drafts


def _facebook_attributes(info: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """Facebook100's codes are categories, but for the year, with 0 for missing."""
    columns = dict(zip(_FACEBOOK_COLUMNS, info.T, strict=True))
    return {
        name: np.where(codes == 0, np.nan, codes)
        if name == "year"
        else np.where(codes == 0, np.array(None), codes.astype(np.int64))
        for name, codes in columns.items()
    }


def read_octave(request: Request) -> Sequence[Draft | Deferred]:
    """Each variable is comments with its name, type and size, and then its numbers."""
    from scipy.sparse import coo_array

    text = b"\n".join(filter(None, map(bytes.strip, request.data.splitlines()))) + b"\n"
    variables: dict[str, Any] = {}
    with library_errors("Octave file"):
        for place, (name, kind, about, body) in enumerate(_OCTAVE_VARIABLE.findall(text)):
            sizes = {key: int(size) for key, size in re.findall(rb"# (\w+): (\d+)", about)}
            value: Any = None
            if re.fullmatch(rb"(sparse )?(bool |float |u?int\d+ )?matrix", kind):
                numbers = np.array(re.sub(rb"\bNA\b", b"NaN", body).split(), float)
                if b"ndims" in sizes:
                    shape, cells = np.split(numbers, [sizes[b"ndims"]])
                    value = cells.reshape(shape.astype(int), order="F")
                elif b"nnz" in sizes:
                    *ends, cells = numbers.reshape(sizes[b"nnz"], 3).T
                    rows, columns = np.array(ends, int) - 1
                    value = coo_array((cells, (rows, columns)), (sizes[b"rows"], sizes[b"columns"]))
                else:
                    value = numbers.reshape(sizes[b"rows"], sizes[b"columns"])
            # The elements of a cell all have one name.
            variables[name.decode() + f"[{place}]" * (name.decode() in variables)] = value
    return drafts_of(variables, request, stacked_on=2)
