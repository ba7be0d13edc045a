"""Finished signatures in a folder, under the content that they came from.

There are two kinds of record, each under a SHA-256 key, and each written whole with a checksum.

- A signature is kept under its cleaned graph (with its weights, arcs, ids and node labels where they count),
  the options, and the versions of the sampler, the profile and the descriptors.
- A file's record lists the graphs that it gave, with their audit, so that it need not be parsed again. Its
  key is the file's bytes and base name, the reading options and the release.

So a renamed file is parsed again, but not sampled again. The same holds for a file that is read with
``node_table=``, or with a function for ``weight=``.
"""

from ntangle._signature.cache.folder import cache_root, without_own
from ntangle._signature.cache.job import compute_through

__all__ = ["cache_root", "compute_through", "without_own"]
