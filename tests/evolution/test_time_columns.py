"""Logs with several columns that could be the time, or that hold it between them."""

import numpy as np
import pandas as pd
import pytest

import ntangle as nt

MOMENTS = pd.Series(pd.date_range("2024-03-25", periods=48, freq="6h"))
SMALL = np.random.default_rng(0).integers(1, 300, 48)


def cut(tmp_path, suffix, **columns):
    log = pd.DataFrame({"caller": "a", "callee": "b", **columns})
    if suffix:
        (log.to_csv if suffix == "csv" else log.to_excel)(tmp_path / f"log.{suffix}", index=False)
    return nt.snapshots(tmp_path / f"log.{suffix}" if suffix else log, every="12h")


@pytest.mark.parametrize("suffix", [None, "csv", "xlsx"])
@pytest.mark.parametrize(
    "columns",
    [
        {"start": MOMENTS, "duration_seconds": SMALL},
        {"date": MOMENTS.dt.normalize(), "time": MOMENTS.dt.time},
        {"time": MOMENTS.dt.time, "date": MOMENTS.dt.date},
        {"day": MOMENTS.dt.date, "room": "x", "time": MOMENTS.dt.time},
        {"time_ms": np.arange(48) * 6 * 3_600_000},
        {"time (days)": np.arange(48) / 4},
    ],
    ids=",".join,
)
def test_the_whole_time_is_found(tmp_path, suffix, columns):
    assert cut(tmp_path, suffix, **columns).metadata["events"].tolist() == [2] * 24


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"day": MOMENTS.dt.date, "seconds": SMALL}, "could be in 'seconds' or 'day'"),
        ({"day": MOMENTS.dt.day, "time": MOMENTS.dt.time}, "holds times of day"),
        ({"date": MOMENTS.dt.strftime("%y-%m-%d")}, "may have the year first"),
        ({"date": MOMENTS.dt.strftime("%y%m%d")}, "give their format"),
    ],
)
def test_a_doubtful_time_is_asked_about(tmp_path, columns, message):
    with pytest.raises(nt.InputError, match=message):
        cut(tmp_path, "csv", **columns)
