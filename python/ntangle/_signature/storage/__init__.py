"""Signatures as bytes. docs/scale.md gives the format."""

from ntangle._signature.storage.saved import SUFFIX, is_saved, read, write

__all__ = ["SUFFIX", "is_saved", "read", "write"]
