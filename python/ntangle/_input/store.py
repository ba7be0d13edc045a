"""The bytes of files, on disk or inside archives."""

from __future__ import annotations

import io
import os
import tarfile
import threading
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, NamedTuple

from ntangle._core import formats
from ntangle._errors import InputError, LimitError
from ntangle._formats import packing
from ntangle._formats.limits import Limits
from ntangle._formats.options import library_errors
from ntangle._formats.text import as_text

_LARGE = 4 << 20
"""A file of this size is read by Rust on all threads. A smaller one is not worth starting them for."""


class Member(NamedTuple):
    """A file in an archive."""

    name: str
    place: int
    """Its index in a zip archive, or its offset in a tar archive."""
    size: int
    in_tar: bool


class Location(NamedTuple):
    """A file on disk, and the way down through any archives."""

    path: str
    members: tuple[Member, ...] = ()
    stored: float | None = None
    """For a member, how many bytes of the file on disk it accounts for."""
    free: float = packing.FREE_BYTES
    """Its share of what may be unpacked whatever the expansion."""

    @property
    def holder(self) -> Location:
        """The archive or the folder that holds the file."""
        return (
            Location(self.path, self.members[:-1]) if self.members else Location(os.path.dirname(self.path))
        )


@contextmanager
def system_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror or error})") from None
    except MemoryError:
        raise LimitError("it does not fit in memory") from None


class FileStore(ExitStack):
    """Reads files on disk or in archives, from any thread. Archives stay open until it is closed."""

    def __init__(self, limits: Limits, threads: int | None = None) -> None:
        super().__init__()
        self._limits, self._threads = limits, threads
        self._archives: dict[tuple[str, tuple[Member, ...]], Any] = {}
        self._fetched: dict[Location, bytes] = {}
        self._lock = threading.RLock()

    def read(self, location: Location) -> bytes:
        """The file's content, with no compression left."""
        return self.unpacked(self.stored(location), location)

    def unpacked(self, data: bytes, location: Location) -> bytes:
        """What is stored at a location, with no compression left."""
        return packing.unpacked(data, self._limits, len(location.members), location.stored, location.free)

    def fetch_in_order(self, locations: Iterable[Location]) -> None:
        """Reads the members of tar archives ahead, since a compressed one can only be read forwards.

        Any fault is met again by ``read``.
        """
        in_tars = [location for location in locations if location.members and location.members[-1].in_tar]
        for location in sorted(in_tars, key=lambda location: [member.place for member in location.members]):
            try:
                self._fetched[location] = self.stored(location)
            except InputError:
                return

    def members(self, archive: Location) -> list[Location]:
        """The files in an archive. One that would unpack too far is refused unread."""
        self._limits.check("nesting", len(archive.members) + 1, "layers of packing")
        with system_errors():
            size = archive.members[-1].size if archive.members else os.path.getsize(archive.path)
            stored = size if archive.stored is None else archive.stored
            opened = self._archive(archive)
        found: list[tuple[Member, float]] = []
        with library_errors("archive"):
            if isinstance(opened, zipfile.ZipFile):
                for place, info in enumerate(opened.infolist()):
                    if not info.is_dir():
                        found.append(
                            (Member(info.filename, place, info.file_size, False), info.compress_size)
                        )
            else:
                for entry in self.enter_context(tarfile.TarFile(fileobj=opened)):
                    packing.check_expansion(
                        entry.offset_data + entry.size, stored, self._limits, archive.free
                    )
                    if entry.isfile():
                        found.append((Member(entry.name, entry.offset_data, entry.size, True), entry.size))
        total, weights = sum(member.size for member, _ in found), max(1, sum(weight for _, weight in found))
        packing.check_expansion(total, stored, self._limits, archive.free)
        shares = (((*archive.members, member), weight / weights) for member, weight in found)
        return [Location(archive.path, way, stored * share, archive.free * share) for way, share in shares]

    def stored(self, location: Location) -> bytes:
        """The file's own bytes, which may be compressed."""
        if (fetched := self._fetched.pop(location, None)) is not None:
            return fetched
        with system_errors():
            if not location.members:
                with open(location.path, "rb") as file:
                    size = os.fstat(file.fileno()).st_size
                    return (
                        file.read()
                        if size < _LARGE
                        else formats.read_file(location.path, size, self._threads)
                    )
            member = location.members[-1]
            self._limits.check("unpacked_bytes", member.size, "unpacked bytes")
            archive = self._archive(Location(location.path, location.members[:-1]))
        with library_errors("archive"):
            if isinstance(archive, zipfile.ZipFile):
                return _zip_member(archive, member)
            with self._lock:
                archive.seek(member.place)
                data: bytes = archive.read(member.size)
        if len(data) < member.size:
            raise InputError("the archive is cut short")
        return data

    def _open(self, location: Location) -> IO[bytes]:
        return io.BytesIO(self.stored(location)) if location.members else open(location.path, "rb")

    def _archive(self, location: Location) -> zipfile.ZipFile | IO[bytes]:
        """A zip archive, or the stream of a tar archive."""
        key = location.path, location.members
        with self._lock:
            if key not in self._archives:
                file = self.enter_context(self._open(location))
                head = file.read(1024)
                file.seek(0)
                open_stream = packing.opener(head)
                if not (open_stream or head.startswith(b"PK") or b"\0" in head):
                    # This raises if a web page or a Git LFS pointer was saved in place of the archive.
                    as_text(head)
                with library_errors("archive"):
                    stream = open_stream(file) if open_stream else file
                    opened = zipfile.ZipFile(file) if head.startswith(b"PK") else stream
                self._archives[key] = self.enter_context(opened)
            archive: zipfile.ZipFile | IO[bytes] = self._archives[key]
        return archive


def _zip_member(archive: zipfile.ZipFile, member: Member) -> bytes:
    """Asks for the declared size, since a read of everything would unpack past a size that lies."""
    info = archive.infolist()[member.place]
    if info.filename != member.name:
        raise InputError("the archive has changed since it was listed")
    if info.flag_bits & 1:
        raise InputError("it needs a password; unpack the archive first")
    with archive.open(info) as stream:
        return stream.read(info.file_size + 1)
