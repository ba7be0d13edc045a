"""What the profile is made of. Rust decides the parts; this names them."""

from __future__ import annotations

from ntangle import _core
from ntangle._distance import Part

SIZES = tuple(_core.signatures.PROFILE_SIZES)
STATISTICS = tuple(_core.signatures.PROFILE_STATISTICS)
WALKS = _core.signatures.PROFILE_WALKS
WALKS_OF_A_CUT = WALKS // 2
"""The walks for each cut of a network with three or four distinct cuts, whose errors partly average out."""


def parts(directed: bool, cut: int = 0) -> dict[str, Part]:
    """The parts by name, with their slots in the profile of one cut by weight."""
    named = [*_core.signatures.PROFILE_PARTS, *(_core.signatures.DIRECTED_PROFILE_PARTS if directed else ())]
    return {
        name: Part(slot, metric, 1.0, _core.signatures.PROFILE_SPAN)
        for slot, (name, metric) in enumerate(named, cut * len(named))
    }
