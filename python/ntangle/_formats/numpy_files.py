"""NumPy's .npy and .npz files. Arrays are views of the file's bytes, and nothing is unpickled."""

from __future__ import annotations

import io
import math
import struct
import sys
import zipfile
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError
from ntangle._formats.arrays import layers
from ntangle._formats.format import Deferred, Request
from ntangle._formats.options import library_errors
from ntangle._formats.packing import FREE_ARRAY_BYTES, STEP, check_declared
from ntangle._formats.variables import drafts_of, drafts_of_arrays
from ntangle._network import Draft

_LONGEST_HEADER = 1 << 14
"""A header is within this many bytes, since NumPy refuses one of more than 10,000."""


def is_npz(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def read_npy(request: Request) -> Sequence[Draft | Deferred]:
    if (array := _array(memoryview(request.data))) is None:
        raise InputError(
            "the array holds pickled objects, which are never loaded; save it as numbers or text"
        )
    return drafts_of_arrays([(layer, ()) for layer in layers(array, 0)], request)


def read_npz(request: Request) -> Sequence[Draft | Deferred]:
    data, limits = request.data, request.options.limits
    with library_errors("NumPy archive"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        check_declared(sum(member.file_size for member in members), len(data), limits, FREE_ARRAY_BYTES)
        variables: dict[str, Any] = {
            member.filename.removesuffix(".npy"): _array(_content(data, archive, member))
            for member in members
        }
        # The citation and co-purchase benchmarks keep a CSR matrix in parts, much as SciPy does.
        for prefix in ("adj_", "adj_matrix.", ""):
            if {f"{prefix}data", f"{prefix}shape"} <= variables.keys():
                from scipy.sparse import csr_array, load_npz

                shape = variables[f"{prefix}shape"]
                limits.check("nodes", int(shape.max()))
                if "format" in variables:
                    return drafts_of_arrays([(load_npz(io.BytesIO(data)), ())], request)
                parts = tuple(variables[prefix + part] for part in ("data", "indices", "indptr"))
                return drafts_of_arrays([(csr_array(parts, shape=tuple(shape), copy=True), ())], request)
        return drafts_of(variables, request, stacked_on=0)


def _content(data: bytes, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> memoryview:
    """The bytes of a member. One that is not compressed is not copied, which halves a stack's memory."""
    if member.compress_type != zipfile.ZIP_STORED:
        unpacked = memoryview(np.empty(member.file_size, np.uint8).data)
        with archive.open(member) as stream:
            steps = range(0, member.file_size, STEP)
            size = sum(stream.readinto(unpacked[at : at + STEP]) for at in steps)  # type: ignore[attr-defined]
        return unpacked[:size]
    # A local header has 30 bytes, which end in the lengths of the name and the extra field that follow it.
    start = member.header_offset + 30 + sum(struct.unpack_from("<HH", data, member.header_offset + 26))
    stored = memoryview(data)[start : start + member.file_size]
    if zlib.crc32(stored) != member.CRC:
        raise ValueError(f"the checksum of {member.filename} is wrong")
    return stored


def _array(data: memoryview) -> NDArray[Any] | None:
    """The array in the bytes of a .npy file, or None if it holds pickled objects."""
    stream = io.BytesIO(data[:_LONGEST_HEADER])
    with library_errors("NumPy file"):
        major, _ = np.lib.format.read_magic(stream)
        read_header = (
            np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
        )
        shape, fortran, dtype = read_header(stream)
        if dtype.hasobject:
            return None
        if math.prod(shape) * max(1, dtype.itemsize) > len(data) - stream.tell():
            raise InputError(
                f"the header promises an array of shape {shape}, which the file is too short to hold"
            )
        array = np.ndarray(shape, dtype, data, stream.tell(), order="F" if fortran else "C")
        _check_text(array)
        return array


def _check_text(array: NDArray[Any]) -> None:
    """Raises for a character that Unicode lacks, of which NumPy would make a broken Python string."""
    for name in array.dtype.names or ():
        _check_text(array[name])
    if array.dtype.kind == "U":
        characters = np.frombuffer(array.tobytes(), f"{array.dtype.byteorder}u4")
        if characters.max(initial=0) > sys.maxunicode:
            raise ValueError("its text is not Unicode")
