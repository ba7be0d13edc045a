"""Records that appear whole or not at all, so that any number of runs can share them without locks."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ntangle._errors import InputError
from ntangle._files import OUTPUT_MARKER, atomic, remove_abandoned_drafts
from ntangle._network import NOT_A_NETWORK, AuditRow
from ntangle._signature.storage import frame

_RECORDS = "ntangle-records"


def cache_root(cache: object) -> str:
    """An absolute path, which means the same to a worker that started elsewhere."""
    if not isinstance(cache, str | os.PathLike) or not os.fspath(cache):
        raise InputError(f"cache must be the path of a folder, not {cache!r}")
    root = os.path.abspath(os.path.expanduser(os.fsdecode(cache)))
    if os.path.exists(root) and not os.path.isdir(root):
        raise InputError(f"{os.fsdecode(cache)} is a file, and the cache must be a folder")
    return root


def without_own(audit: list[AuditRow]) -> list[AuditRow]:
    """The audit without the rows for a cache's own files.

    A cache within a folder of networks would otherwise be in the audit of every run but the first.
    """
    folders = [row.name.removesuffix(_RECORDS) for row in audit if row.name.endswith(_RECORDS)]
    own = {folder + name for folder in folders for name in (_RECORDS, OUTPUT_MARKER)}
    return [row for row in audit if row.status != NOT_A_NETWORK or row.name not in own] if own else audit


def key_of(*terms: object) -> str:
    return hashlib.sha256(json.dumps(terms).encode()).hexdigest()


@lru_cache(maxsize=1024)
def _tidy_once(shard: str) -> None:
    """Removes old drafts once for each process. Doing so for every record would take quadratic time."""
    remove_abandoned_drafts(Path(shard))


class CacheFolder:
    """Records by key, spread over 256 sub-folders so that none grows too long to list."""

    def __init__(self, root: str) -> None:
        self._root = root
        self.problem: str | None = None
        """Why something could not be written. The work goes on without it."""

    def get(self, key: str) -> list[memoryview] | None:
        """The sections of a record, or None if it is missing or damaged."""
        try:
            with open(self._path(key), "rb", buffering=0) as file:
                sections = frame.sections_of(file.readall())
        except (OSError, InputError):
            return None
        return sections[1:] if sections and sections[0] == bytes.fromhex(key) else None

    def put(self, key: str, sections: Sequence[frame.Bytes]) -> None:
        """Stores a record. A failure is noted in ``problem``, and is not raised."""
        path = self._path(key)
        try:
            if not os.path.isdir(shard := os.path.dirname(path)):
                os.makedirs(shard, exist_ok=True)
                self._mark()
            _tidy_once(shard)
            # The checksum catches a record that a power cut leaves torn, so none is worth a flush.
            with atomic(path, flush=False, tidy=False) as draft, open(draft, "wb") as file:
                file.write(b"".join(frame.framed([bytes.fromhex(key), *sections])))
        except OSError as error:
            self.problem = error.strerror or str(error)

    def _path(self, key: str) -> str:
        return os.path.join(self._root, _RECORDS, key[:2], key[2:])

    def _mark(self) -> None:
        """Keeps the reader out of a cache that lies within a folder of networks."""
        with suppress(FileExistsError), Path(self._root, OUTPUT_MARKER).open("x", encoding="utf-8") as file:
            json.dump([_RECORDS], file)
