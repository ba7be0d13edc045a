"""The options that decide a signature, checked and in one form."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, get_args

from ntangle import _checks, _core
from ntangle._errors import InputError
from ntangle._interactive import hiding
from ntangle._metrics import METRICS, Metric, check_options, metric_named, metrics_named
from ntangle._metrics.metric import PROFILES, SAMPLING_OPTIONS, SUBGRAPHS
from ntangle._metrics.subgraphs import PROFILE
from ntangle._signature import cuts, profile

Ensemble = Literal["growth", "uniform"]
Statistic = Literal["edges", "max_degree", "triangles", "leaves", "mutual", "sources", "sinks"]
"""The last three exist only under ``directed=True``."""

DEFAULT_SIZES = tuple(range(3, 21))
DEFAULT_TOLERANCE = 0.01
WEIGHTED_TOLERANCE = 0.0125
"""The default under ``weighted=True``. The four cuts together then take under twice the usual walks."""
ENSEMBLES = get_args(Ensemble)
STATISTICS = tuple(_core.signatures.STATISTICS)
DIRECTED_STATISTICS = tuple(_core.signatures.DIRECTED_STATISTICS)
"""Measured on the same subgraphs, as well as the chosen statistics, under ``directed=True``."""
MAX_SIZE = 1000
"""The largest subgraph size that any sampler takes. Some options have a lower limit, which Rust checks."""

SAMPLER_VERSION = 2
"""Raise it whenever some graph's signature or profile changes: it keys the cache, and files hold it."""

LAYOUT = (
    "ensemble",
    "weighted",
    "directed",
    "node_attribute",
    "sizes",
    "statistics",
    "profile",
    "profile_parts",
    "descriptors",
)
"""Signatures can share a collection if they agree on these. Seeds and accuracy only move their noise."""


KEYWORDS = (
    *("sizes", "ensemble", "statistics", "profile", "weighted", "directed", "node_attribute"),
    *("tolerance", "samples", "seed", "threads"),
)
"""The keywords of :func:`ntangle.signature` that the functions built on it pass on."""


@hiding(
    *("counted_sizes", "current", "cuts", "descriptors", "differences", "keeping", "kernel_metrics"),
    *("keywords_for", "level", "parts", "plain_tolerance", "profile_parts", "sampler", "sizes_chosen"),
    *("slot", "updated"),
)
@dataclass(frozen=True)
class Options:
    """How a signature was made. Exactly one of ``tolerance`` and ``samples`` is None.

    ``sizes`` and ``statistics`` are empty if no subgraphs were sampled. ``weighted`` is None only if the user
    did not say and some metric, such as ``"euclidean"``, then uses weights.
    """

    sizes: tuple[int, ...] = DEFAULT_SIZES
    ensemble: str = "growth"
    statistics: tuple[str, ...] = ("edges",)
    profile: bool = False
    tolerance: float | None = DEFAULT_TOLERANCE
    samples: int | None = None
    seed: int = 0
    weighted: bool | None = False
    directed: bool = False
    node_attribute: str | None = None
    descriptors: tuple[tuple[str, int], ...] = field(default=(), repr=False)
    """The name and version of each kernel whose descriptor is held, in order of name."""
    sizes_chosen: bool = field(default=False, compare=False, repr=False)
    """Whether the user gave the sizes."""
    sampler: int = field(default=SAMPLER_VERSION, repr=False)
    """The ``SAMPLER_VERSION`` of the release that computed the signature."""
    profile_parts: tuple[str, ...] = field(default=(), repr=False)
    """The names of the profile's parts, in the release that computed the signature."""

    @property
    def parts(self) -> frozenset[str]:
        """The parts that are held, by the names that metrics know them by."""
        sampled = [SUBGRAPHS] * bool(self.sizes) + [PROFILES] * self.profile
        return frozenset([*sampled, *dict(self.descriptors)])

    @property
    def metrics(self) -> tuple[str, ...]:
        """The names of the metrics that these signatures serve."""
        parts = self.parts
        return tuple(name for name, metric in METRICS.items() if metric.part in parts)

    @property
    def kernel_metrics(self) -> list[Metric]:
        """The metrics whose descriptors are held, as far as this release knows them."""
        return [metric for name, _ in self.descriptors for metric in METRICS.values() if metric.part == name]

    @property
    def cuts(self) -> int:
        """How many cuts by weight were sampled for each network. Without weights it is the network alone."""
        return len(cuts.SHARES) if self.weighted else 1

    @property
    def plain_tolerance(self) -> float | None:
        """The tolerance for work that is done once, not once for each cut, and so needs no looser default."""
        return DEFAULT_TOLERANCE if self.weighted and self.tolerance == WEIGHTED_TOLERANCE else self.tolerance

    @property
    def counted_sizes(self) -> int:
        """For how many sizes the subgraphs were counted."""
        return len(self.sizes) if self.ensemble == "uniform" and not self.weighted else 0

    def updated(self, given: Mapping[str, Any]) -> Options:
        """These options with a user's keywords, less ``threads``, laid over them. None changes nothing."""
        if unknown := sorted(given.keys() - KEYWORDS):
            known = ", ".join(KEYWORDS)
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}; the signature options are {known}")
        given = {name: value for name, value in given.items() if value is not None}
        changes: dict[str, Any] = {}
        for name in given.keys() & {"profile", "weighted", "directed"}:
            changes[name] = _checks.true_or_false(name, given[name])
        if "sizes" in given:
            changes.update(sizes=_sizes(given["sizes"]), sizes_chosen=True)
        if "ensemble" in given:
            changes["ensemble"] = _checks.one_of("ensemble", given["ensemble"], ENSEMBLES)
        if self.sizes:
            plain = [name for name in self.statistics if name in STATISTICS]
            directed = changes.get("directed", self.directed)
            changes["statistics"] = _statistics(given.get("statistics", plain), directed)
        if "node_attribute" in given:
            if not isinstance(name := given["node_attribute"], str):
                raise InputError(f"node_attribute must be the name of one attribute, not {name!r}")
            changes["node_attribute"] = name
        if "seed" in given:
            changes["seed"] = _checks.seed(given["seed"])
        if "tolerance" in given:
            changes.update(tolerance=_checks.number("tolerance", given["tolerance"], 0, 1), samples=None)
        if "samples" in given:
            if changes.get("tolerance") == 0:
                raise InputError(
                    f"tolerance=0 asks for exact counts, so it cannot go with samples={given['samples']!r}"
                )
            changes.update(
                tolerance=None, samples=_checks.whole_number("samples", given["samples"], 1, 2**32 - 1)
            )
        options = replace(self, **changes)
        if self.sizes:
            _core.signatures.check(options)
        return options

    def current(self) -> Options:
        """These options with the versions of this release, whichever release they came from."""
        parts = tuple(profile.parts(self.directed)) if self.profile else ()
        descriptors = _versions(self.kernel_metrics)
        if (self.sampler, self.profile_parts, self.descriptors) == (SAMPLER_VERSION, parts, descriptors):
            return self
        return replace(self, sampler=SAMPLER_VERSION, profile_parts=parts, descriptors=descriptors)

    def keeping(self, parts: Collection[str]) -> Options:
        """These options for the given parts alone. Options that only other parts took are reset."""
        kept = replace(self, descriptors=tuple(one for one in self.descriptors if one[0] in parts))
        if SUBGRAPHS not in parts:
            kept = replace(kept, sizes=(), statistics=(), ensemble="growth")
        if PROFILES not in parts:
            kept = replace(kept, profile=False, profile_parts=())
        metrics = kept.kernel_metrics
        if not any("node_attribute" in metric.options for metric in metrics):
            kept = replace(kept, node_attribute=None)
        if not any(metric.weights == "always" for metric in metrics):
            kept = replace(kept, weighted=bool(kept.weighted))
        return kept

    def differences(self, other: Options, names: Iterable[str] = LAYOUT) -> str:
        """How the named options differ, in words; empty if they do not."""
        pairs = ((name, getattr(self, name), getattr(other, name)) for name in names)
        return "; ".join(
            f"{name} {_spell(name, a)} against {_spell(name, b)}" for name, a, b in pairs if a != b
        )

    def level(self, n: object) -> int:
        """The position of size ``n`` among the sizes. A size that is not held is refused."""
        size = _checks.whole_number("n", n, 3)
        if not self.sizes:
            raise InputError(f"these signatures hold no subgraphs, only {self.summary()}; add metric='ks'")
        if size not in self.sizes:
            raise InputError(
                f"there is no size {size} among the sizes {spell_sizes(self.sizes)}; ask for it with sizes="
            )
        return self.sizes.index(size)

    def slot(self, n: object, statistic: object, cut: int = 0) -> int:
        """The position of one distribution among those of a signature: by cut, size and statistic."""
        name = _checks.one_of("statistic", statistic, STATISTICS + DIRECTED_STATISTICS)
        level = cut * len(self.sizes) + self.level(n)
        if name not in self.statistics:
            remedy = "directed=True" if name in DIRECTED_STATISTICS else "statistics="
            raise InputError(
                f"there is no statistic {name!r} among {self.statistics}; ask for it with {remedy}"
            )
        return level * len(self.statistics) + self.statistics.index(name)

    def keywords_for(self, metric: str) -> dict[str, Any]:
        """The keywords under which new signatures give the same distances of this metric as these."""
        record = metric_named(metric)
        keywords: dict[str, Any] = {name: getattr(self, name) for name in record.options}
        keywords |= {"weighted": self.weighted, "directed": self.directed or None, "seed": self.seed}
        if self.weighted is None and not record.uses_weights(None):
            keywords["weighted"] = False
        if self.sizes == DEFAULT_SIZES and not self.sizes_chosen:
            keywords["sizes"] = None
        if not record.has_kernel and not record.has_sizes:
            keywords |= dict.fromkeys(SAMPLING_OPTIONS)
        return {name: value for name, value in keywords.items() if value is not None}

    def summary(self) -> str:
        """Such as ``growth, n = 3..20, weighted`` or ``gcd, portrait``."""
        sampled = [self.ensemble, f"n = {spell_sizes(self.sizes)}"] * bool(self.sizes)
        forms = [name for name in ("weighted", "directed") if getattr(self, name)]
        return ", ".join([*sampled, *dict(self.descriptors), *forms])


def options_among(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The signature options that have a value, from a public function's ``locals()``."""
    return {name: arguments[name] for name in KEYWORDS if arguments.get(name) is not None}


def options_for(metric: Iterable[str] | str | None, given: Mapping[str, Any]) -> Options:
    """The options of new signatures that serve these metrics, or KS if none is named, and compute no more.

    An option that none of the metrics takes is refused.
    """
    with_profile = given.get("profile") is not None and _checks.true_or_false("profile", given["profile"])
    metrics = (*metrics_named(metric or "ks"), *[PROFILE] * with_profile)
    check_options(metrics, given)
    chooses_subgraphs = any(given.get(name) is not None for name in SAMPLING_OPTIONS)
    defaults = _defaults(metrics, chooses_subgraphs, bool(given.get("weighted")))
    return defaults.updated({**given, "profile": None}).current()


@lru_cache(maxsize=256)
def _defaults(metrics: tuple[Metric, ...], chooses_subgraphs: bool, weighted: bool) -> Options:
    """The options that the user's keywords are laid over. They are kept, since users call in loops."""
    parts = {one.part for one in metrics}
    if SUBGRAPHS in parts or (PROFILES in parts and chooses_subgraphs):
        base = Options(tolerance=WEIGHTED_TOLERANCE if weighted else DEFAULT_TOLERANCE)
    elif PROFILES in parts:
        # A profile samples some small subgraphs. Unless others are asked for, those are the signature too.
        walks = profile.WALKS_OF_A_CUT if weighted else profile.WALKS
        base = Options(profile.SIZES, statistics=profile.STATISTICS, tolerance=None, samples=walks)
    else:
        base = Options(sizes=(), statistics=())
    return replace(
        base,
        profile=PROFILES in parts,
        weighted=None if any(one.weights == "always" for one in metrics) else False,
        descriptors=_versions([one for one in metrics if one.has_kernel]),
    )


def spell_sizes(sizes: Iterable[int]) -> str:
    """Such as ``3..20, 50``."""
    runs: list[list[int]] = []
    for size in sizes:
        if runs and runs[-1][-1] == size - 1:
            runs[-1].append(size)
        else:
            runs.append([size])
    return ", ".join(f"{run[0]}..{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def _spell(name: str, value: Any) -> str:
    return f"({spell_sizes(value)})" if name == "sizes" else repr(value)


def _items(value: Any) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def _versions(metrics: Sequence[Metric]) -> tuple[tuple[str, int], ...]:
    return tuple(sorted((metric.part, metric.version) for metric in metrics))


def _statistics(value: Any, directed: bool) -> tuple[str, ...]:
    added = DIRECTED_STATISTICS * directed
    named = {_checks.one_of("a statistic", name, STATISTICS + added) for name in _items(value)}
    return tuple(name for name in STATISTICS if name in named) + added


def _sizes(value: Any) -> tuple[int, ...]:
    return tuple(
        sorted({_checks.whole_number("each of the sizes", size, 3, MAX_SIZE) for size in _items(value)})
    )
