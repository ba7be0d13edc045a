"""The DataFrame that holds a kernel. It has a module of its own so that pandas loads only when needed."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd


class KernelFrame(pd.DataFrame):
    """Also takes ``frame[np.ix_(rows, columns)]``, which is how scikit-learn splits a precomputed kernel."""

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple) and all(isinstance(axis, np.ndarray) for axis in key):
            return self.to_numpy()[key]
        return super().__getitem__(key)
