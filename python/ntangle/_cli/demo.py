"""``ntangle demo``."""

from __future__ import annotations

from pathlib import Path

import ntangle as nt
from ntangle._cli import comparison as compare_command
from ntangle._cli import options as flag
from ntangle._cli.output import OutputFolder
from ntangle._cli.session import session
from ntangle._words import by_count


def demo(
    out: flag.Out = Path("demo-results"),
    seed: flag.Seed = None,
    report: flag.Report = True,
    as_json: flag.Json = False,
    quiet: flag.Quiet = False,
) -> None:
    """Generate five families of model networks, and see whether the tree recovers them.

    \b
    Example:
      ntangle demo --out demo-results
    """
    with session(as_json, quiet) as current:
        output = OutputFolder(out, compare_command.FILES, report=report)
        networks = nt.model_families(seed=seed or 0)
        families = networks.labels
        assert families is not None
        comparison = nt.compare(networks, seed=seed or 0)
        current.say(f"Generated {len(networks)} networks of different sizes, all with a mean degree near 6.")
        compare_command.describe(comparison, current)

        clusters = families.groupby(comparison.upgma().clusters(families.nunique()))
        current.say(f"The tree, cut into {len(clusters)} clusters:")
        current.table((number, by_count(members)) for number, members in clusters)
        recovered = bool((clusters.nunique() == 1).all())
        current.say("Each cluster is exactly one family." if recovered else "The clusters mix some families.")
        current.result["families_recovered"] = recovered
        compare_command.write([comparison], output, current)
