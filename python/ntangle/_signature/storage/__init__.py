"""Signatures as bytes: the format of a ``.ntangle`` file.

This is version 2. Every later release opens it and version 1, and a file of a newer version is refused.
Numbers are little-endian. A file starts with the 8 bytes ``\\x89NTANGLE`` and the version (4 bytes). Each
section follows its length (8 bytes). The file ends with the CRC-32 of all before it (4 bytes).

Header
    JSON with ``written_by`` and ``options``, a list of the distinct options. Each has the keywords of
    ``nt.signature`` but ``metric`` and ``threads``, and also ``sizes_chosen``, ``sampler`` (its version),
    ``profile_parts`` (their names) and ``descriptors`` (the name and version of each). ``sizes`` is empty if
    no subgraphs were sampled.
About (zlib)
    JSON with ``names``; ``options``, each network's place in the header's list; ``labels`` or null;
    ``reading``, if any reading option was given; ``audit``, by column; and ``metadata`` or null, with the
    ``name``, ``type``, ``values`` and any time ``zone`` of each column. Times are integers in the unit of
    their type.
Records (zlib)
    For each network, five int64: its nodes, its edges, its largest component, and the numbers of values in
    its distributions and in its profile. Then float64: the profile's error, the error at each size and, in
    the uniform ensemble without weights, the logarithm of the count at each size.
Counts (zlib)
    In the uniform ensemble without weights, for each network and size, the exact count in decimal or ``?``,
    followed by a space.
Distributions
    By network, then cut, then size, then statistic. Weighted signatures have four cuts, and others have one.
Profiles
    By network, then cut, then part.
Traits (zlib)
    For each network, 21 uint32, which serve ``comparison.unused()``. Four are flags: it has weights, they
    differ, it has direction, and some id is not a number. Eight are the least hashes of its ids, in eight
    bins, and eight are the least hash among the neighbours of each of those nodes. The last is 1 if it has
    no weights, but a column that could be them.
Descriptors, a section for each that the header names
    By network, then by cut if the metric uses cuts: the numbers of keys and of values (uint64), the error
    (float64), the keys (uint64) and the values (float64).

A distribution is its number of values and, unless that is 0, a denominator. Each value follows as its step
from the one before (from 0 at first), with the numerator of its probability. All are unsigned LEB128. If the
denominator is 0, each probability is a float64.

Version 1 ends after the profiles, and its options have no ``weighted``, ``directed``, ``node_attribute`` or
``descriptors``. Profiles with other parts than this release's, and descriptors of another version, still
load, and their signatures serve every other metric.
"""

from ntangle._signature.storage.saved import SUFFIX, is_saved, read, write

__all__ = ["SUFFIX", "is_saved", "read", "write"]
