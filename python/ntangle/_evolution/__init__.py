"""Series of networks: snapshots of a log, damage, drift and change points.

There are two halves. ``slicing`` is the way in to the first, which reads a ``log`` with its ``times``, lays
out ``windows``, and ``cuts`` the log into a ``series``. ``tracking`` is the way in to the second, which
reduces a series of signatures to ``tracks``. The ``timeline`` then tests those for a ``rhythm``, ``changes``,
``anomalies``, ``states`` and ``settling``, and ``evolution`` presents the results.
"""

from ntangle._evolution.damaging import damage
from ntangle._evolution.evolution import Evolution
from ntangle._evolution.series import Snapshots
from ntangle._evolution.slicing import snapshots
from ntangle._evolution.tracking import evolve

__all__ = ["Evolution", "Snapshots", "damage", "evolve", "snapshots"]
