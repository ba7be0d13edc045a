"""A script that reads the variables of MATLAB 7.3 files, one for each question on its standard input.

It imports nothing of ntangle, so that it starts quickly. MATLAB stores an array transposed, a struct as
a group, a cell as references, and a sparse matrix as a group of its compressed columns.
"""

from __future__ import annotations

import faulthandler
import io
import pickle
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

_NUMERIC = {
    "double",
    "single",
    "logical",
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
}
_SECONDS, _SECONDS_A_BYTE = 20, 1e-6
"""A file that takes longer than this has sent the library into a loop."""


class _Hdf5Reader:
    def __init__(self, most: int) -> None:
        self.most, self.size = most, 0

    def values(self, dataset: Any) -> Any:
        self.size += dataset.nbytes
        if self.size > self.most or dataset.external or dataset.is_virtual:
            raise ValueError("an array is too large, or is kept in another file")
        values = dataset[()]
        return np.hypot(values["real"], values["imag"]) if values.dtype.names else values

    def members(self, group: Any) -> dict[str, Any]:
        """The members of a group by name. Links to other files are not followed."""
        import h5py

        links = {name: group.get(name, getlink=True) for name in group if not name.startswith("#")}
        return {name: group[name] for name, link in links.items() if isinstance(link, h5py.HardLink)}

    def arrays(self, name: str, item: Any, depth: int) -> Iterator[tuple[str, Any]]:
        import h5py

        kind = item.attrs.get("MATLAB_class", "double")
        kind = kind.decode() if isinstance(kind, bytes) else str(kind)
        if "MATLAB_sparse" in item.attrs:
            parts = {part: self.values(dataset) for part, dataset in self.members(item).items()}
            starts, rows = parts["jc"].astype(np.int64), np.array(parts.get("ir", []), np.int64)
            shape = int(item.attrs["MATLAB_sparse"]), len(starts) - 1
            yield name, ((np.array(parts.get("data", []), float), rows, starts), shape)
        elif isinstance(item, h5py.Group):
            for field, inner in self.members(item).items() if depth else ():
                yield from self.arrays(f"{name}.{field}".removeprefix("."), inner, depth - 1)
        elif h5py.check_ref_dtype(item.dtype):
            for index, reference in enumerate(self.values(item).ravel() if depth else ()):
                # The field of an array of structs is a list of references, and its name stays last.
                owner, dot, field = (name, "", "") if kind == "cell" else name.rpartition(".")
                inner_name = owner + f"[{index}]" * (item.size > 1) + dot + field
                yield from self.arrays(inner_name, item.file[reference], depth - 1)
        else:
            yield name, self.values(item).T if kind in _NUMERIC and "MATLAB_empty" not in item.attrs else None


def main() -> None:
    import h5py

    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        data, most, depth = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(_SECONDS + _SECONDS_A_BYTE * len(data), exit=True)
        reader, found, problem = _Hdf5Reader(most), {}, None
        try:
            with h5py.File(io.BytesIO(data)) as file:
                found = dict(reader.arrays("", file, depth + 1))
        except Exception as error:
            problem = str(error) or type(error).__name__
        faulthandler.cancel_dump_traceback_later()
        pickle.dump((found, reader.size, problem), sys.stdout.buffer, protocol=5)
        sys.stdout.buffer.flush()
        del data, found


if __name__ == "__main__":
    main()
