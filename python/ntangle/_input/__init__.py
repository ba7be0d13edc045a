"""Anything that a user passes becomes a Network or Networks."""

from ntangle._formats.limits import Limits, limits
from ntangle._formats.options import LINK_OPTIONS
from ntangle._input.entry import collection, network, points_to_read, read
from ntangle._input.inspection import Inspection, inspect
from ntangle._input.matching import match_rows
from ntangle._input.paths import sub_folders
from ntangle._input.tables import read_table

__all__ = [
    "LINK_OPTIONS",
    "Inspection",
    "Limits",
    "collection",
    "inspect",
    "limits",
    "match_rows",
    "network",
    "points_to_read",
    "read",
    "read_table",
    "sub_folders",
]
