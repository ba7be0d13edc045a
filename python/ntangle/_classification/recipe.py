"""Which features to compute."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ntangle import _checks
from ntangle._errors import InputError

STRUCTURE = ("basic", "local", "paths", "tangle")
"""The groups that describe the links alone, and so apply to every network."""
CONDITIONAL = ("attributes", "bipartite", "weighted", "directed", "patterns")
"""The groups that are in the default where the networks have what they describe."""
GROUPS = (*STRUCTURE, *CONDITIONAL, "pca")

GroupName = Literal[
    "default",
    "basic",
    "local",
    "paths",
    "tangle",
    "attributes",
    "bipartite",
    "weighted",
    "directed",
    "patterns",
    "pca",
]
Include = GroupName | Iterable[GroupName] | None
Names = str | Iterable[str] | None


@dataclass(frozen=True)
class FeatureRecipe:
    """The options that say which features to compute.

    They are plain values, so a saved model can hold them.
    """

    groups: Sequence[str]
    seed: int
    undeclared_sides: Literal["infer", "refuse"]
    """What the bipartite group does about a network that declares no sides."""
    attributes: Sequence[str] | None = None
    """The attributes to use. None leaves the choice to the training networks."""
    is_category: Mapping[str, bool] = field(default_factory=dict)
    """The attributes whose kind is settled. Others are categories if they hold anything but numbers."""
    optional: Sequence[str] = ()
    """The groups that were not asked for by name, and are dropped if the networks lack what they describe."""
    directed: bool = False
    """Whether links count as arcs even where the input does not declare it."""
    node_labels: Sequence[str | None] = ()
    """The node attributes whose patterns are counted. None stands for nodes without labels."""
    edge_labels: Sequence[str] = ()
    """The edge attributes that together label each edge in those patterns."""

    @classmethod
    def of(
        cls, include: Names, attributes: Names, categorical: Names, directed: bool, seed: int
    ) -> FeatureRecipe:
        """Checks the options of a public function."""
        chosen = _names("include", include)
        for group in chosen or ():
            _checks.one_of("a group in include", group, ("default", *GROUPS))
        directed = _checks.true_or_false("directed", directed)
        wanted = set(("default",) if chosen is None else chosen)
        explicit = wanted - {"default"}
        if "default" in wanted:
            wanted.update(STRUCTURE, CONDITIONAL)
        named = _names("attributes", attributes)
        if named and "patterns" not in wanted:
            wanted.add("attributes")
        if directed:
            explicit.add("directed")
        return cls(
            tuple(group for group in GROUPS if group in wanted),
            _checks.seed(seed),
            "infer" if "bipartite" in explicit else "refuse",
            named,
            dict.fromkeys(_names("categorical", categorical) or (), True),
            tuple(group for group in CONDITIONAL if group in wanted - explicit),
            directed,
        )


def _names(option: str, value: Names) -> tuple[str, ...] | None:
    if value is None:
        return None
    names = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"{option} must be a name or a list of names, not {value!r}")
    return tuple(dict.fromkeys(names))
