"""A user's program as a type checker sees it. ``make lint`` checks this file, and nothing runs it.

Strict mypy reports an ``ignore`` that is not needed, so each of those lines asserts an error.
"""

from typing import assert_type

import pandas as pd
from matplotlib.axes import Axes

import ntangle as nt

comparison = assert_type(nt.compare("networks/", metric="portrait"), nt.Comparison)
assert_type(comparison.distances(), pd.DataFrame)
assert_type(comparison.upgma(), nt.Tree)
assert_type(nt.signatures("networks/")["a"], nt.Signature)
assert_type(nt.plot.dendrogram(comparison), Axes)
assert_type(nt.__version__, str)

nt.compar("networks/")  # type: ignore[attr-defined]
nt.gather("networks/")  # type: ignore[attr-defined]
nt.plot.dendogram(comparison)  # type: ignore[attr-defined]
nt.compare("networks/", metric="portait")  # type: ignore[arg-type]
nt.compare("networks/", size=5)  # type: ignore[call-arg]
nt.plot.across_sizes("a.csv", ensemble="even")  # type: ignore[arg-type]
comparison.distances(statistic="edge")  # type: ignore[arg-type]
