"""The record that says all that the rest of the package needs to know about a metric."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ntangle._core.metrics import Descriptors
from ntangle._errors import InputError
from ntangle._interactive import hiding
from ntangle._network import Network

SUBGRAPHS = "subgraphs"
"""The part of a signature that holds a distribution for each subgraph size and statistic."""
PROFILES = "profiles"
"""The part that holds the distributions of the profile."""

SAMPLING_OPTIONS = ("sizes", "ensemble", "statistics", "tolerance", "samples")
"""The options that say which subgraphs are sampled, and how many."""


def _linear_seconds(length: float) -> float:
    """Most kernels pass once over two descriptors, at about a nanosecond for each number."""
    return 1e-9 * length


@hiding(
    *("check", "check_choice_of_size", "has_kernel", "labelled", "nbytes", "pair_seconds", "part"),
    *("reads_sides", "uses_cuts", "uses_weights", "version"),
)
@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Metric:
    """One way to measure the distance between two networks.

    Attributes
    ----------
    name
        What the user passes as ``metric=``.
    label
        What goes before the word "distance" in a sentence or on an axis.
    part
        The part of a signature that it compares: ``SUBGRAPHS``, ``PROFILES``, or the name of a Rust kernel.
    version
        Raise it whenever the kernel's descriptor of some network changes. It keys the cache, and saved
        descriptors of another version are refused.
    error
        ``"exact"`` if nothing is estimated. ``"bounded"`` if a distance is off by at most the sum of the
        errors that its two descriptors state. ``"unbounded"`` if those errors do not bound it, so that its
        bound is unknown unless both are zero.
    highest
        The distance lies between 0 and this, which may be infinite.
    triangle
        Whether it obeys the triangle inequality.
    methods, citation
        A sentence and a source for the methods section of a report.
    options
        The options that it takes, besides ``seed``, ``weighted`` and ``directed``. Any other is refused.
    weights
        ``"cuts"`` if ``weighted=True`` takes the mean over the nested cuts by weight. ``"own"`` if the kernel
        then reads the weights itself, and ``"always"`` if it does so unless ``weighted=False``. ``"none"``
        refuses ``weighted=True``.
    directed
        Whether it has a directed form.
    directed_label, directed_methods, directed_citation
        For a directed form that goes by another name or has another source.
    shared_nodes
        Whether it matches nodes by id. Otherwise it sees structure alone.
    reads_sides
        Whether its kernel gets each node's side as its label: 1 on a declared second side, and otherwise 0.
    nbytes
        Estimates the bytes of a network's descriptor, so that a collection that would exhaust the memory is
        refused. None if a descriptor is no larger than its network.
    pair_seconds
        Estimates the seconds for one pair, from the mean number of keys and values in a descriptor.
    check
        Raises InputError if the networks with these descriptors cannot be compared.
    """

    name: str
    label: str
    part: str
    version: int = 1
    error: Literal["exact", "bounded", "unbounded"]
    highest: float
    triangle: bool
    methods: str
    citation: str
    options: tuple[str, ...] = ()
    weights: Literal["cuts", "own", "always", "none"]
    directed: bool
    directed_label: str = ""
    directed_methods: str = ""
    directed_citation: str = ""
    shared_nodes: bool = False
    reads_sides: bool = False
    nbytes: Callable[[Network], float] | None = None
    pair_seconds: Callable[[float], float] = _linear_seconds
    check: Callable[[Descriptors], None] | None = None

    @property
    def has_sizes(self) -> bool:
        """Whether there is a distance at each subgraph size, and for each statistic."""
        return self.part == SUBGRAPHS

    @property
    def has_kernel(self) -> bool:
        """Whether its descriptor comes from a Rust kernel, and not from the subgraph samplers."""
        return self.part not in (SUBGRAPHS, PROFILES)

    def uses_weights(self, weighted: bool | None) -> bool:
        """Whether weights count under this value of ``weighted=``."""
        return self.weights == "always" if weighted is None else weighted

    def uses_cuts(self, weighted: bool | None) -> bool:
        """Whether it is a mean over the nested cuts under this value of ``weighted=``."""
        return self.weights == "cuts" and bool(weighted)

    def labelled(self, weighted: bool, directed: bool) -> str:
        """The label of one form of the metric, such as ``weighted, directed KS``."""
        renamed = directed and bool(self.directed_label)
        forms = ["weighted"] if weighted else ["unweighted"] * (self.weights == "always")
        forms += ["directed"] * (directed and not renamed)
        return f"{', '.join(forms)} {self.directed_label if renamed else self.label}".lstrip()

    def check_choice_of_size(self, choice: object) -> None:
        """Refuses a size or a statistic, unless the metric has them or none was chosen."""
        if choice is not None and not self.has_sizes:
            hint = "; by_part() shows what it is made of" * (self.part == PROFILES)
            raise InputError(f"the {self.name} distance has no choice of size or statistic{hint}")

    def __repr__(self) -> str:
        return f"<Metric {self.name!r}: {self.methods}>"
