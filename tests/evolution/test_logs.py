"""One log in many layouts must give the same snapshots, or a message that names the doubt."""

import gzip
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

import ntangle as nt

_random = np.random.default_rng(0)
FIRST = datetime(2024, 1, 10, tzinfo=UTC)
EVENTS = [
    (u, (u + step) % 20 + 1, FIRST + timedelta(minutes=minutes))
    for u, step, minutes in zip(
        _random.integers(1, 21, 200).tolist(),
        _random.integers(1, 9, 200).tolist(),
        sorted(_random.integers(6 * 1440, size=200).tolist()),
        strict=True,
    )
]
EXPECTED = [{frozenset((str(u), str(v))) for u, v, at in EVENTS if at.day == day} for day in range(10, 16)]
DAYS = [f"2024-01-{day}" for day in range(10, 16)]


def pairs(series):
    return [
        {frozenset(one.node_ids[end] for end in edge) for edge in one.edges.tolist()}
        for one in series.values()
    ]


def write(tmp_path, line, header="", events=EVENTS):
    def fields(u, v, at):
        unix, shifted = int(at.timestamp()), at.astimezone(timezone(timedelta(hours=u - 10)))
        since = unix - int(FIRST.timestamp())
        return {"u": u, "v": v, "at": at, "unix": unix, "since": since, "shifted": shifted, "w": u % 3 + 1}

    path = tmp_path / "log.txt"
    path.write_text(header + "".join(line.format(**fields(*event)) + "\n" for event in events))
    return path


DATED = [
    ("{u} {v} {unix}", "# SNAP\n"),
    ("{u} {v} {w} {unix}", "% asym positive\n"),
    ("{u},{v},{w},{unix}.5", ""),
    ("{unix}\t{u}\t{v}\t3B\t4A", ""),
    ("{u} {v} {unix}000", ""),
    ("{u} {v} {unix}000000", ""),
    ("{u} {v} {unix}000000000", ""),
    ("{u} {v} {at:%Y%m%d}", ""),
    ("{u} {v} {at:%Y%m%d%H%M%S}", ""),
    ("{u} {v} {at:%Y-%m-%d %H:%M:%S}", ""),
    ("{at:%Y-%m-%d %H:%M} {u} {v}", ""),
    ("{at:%Y-%m-%dT%H:%M:%SZ},{v},{u}", "Timestamp,To,From\n"),
    ("{u},{v},{shifted:%Y-%m-%dT%H:%M%z}", "sender,recipient,sent_at\n"),
    ('{u},{v},"{shifted:%a, %d %b %Y %H:%M:%S %z}"', "from,to,date\n"),
    ("{u};{v};{at:%d.%m.%Y %H:%M}", "von;an;Datum\n"),
    ("{u},{v},{at:%m/%d/%y %I:%M %p}", "source,target,when\n"),
    ("{u},{v},{at:%d/%m/%Y},{at:%H:%M}", "source,target,date,time\n"),
    ("{u},{v},{at:%d-%b-%Y}", ""),
    ('{u},{v},"{at:%B %d, %Y}"', "source,target,day\n"),
    ("{u},{v},{at:%Y/%m/%d}", ""),
]


@pytest.mark.parametrize(("line", "header"), DATED)
@pytest.mark.parametrize("shuffled", [False, True])
def test_dated_layouts(tmp_path, line, header, shuffled):
    events = [EVENTS[at] for at in np.random.default_rng(1).permutation(len(EVENTS))] if shuffled else EVENTS
    series = nt.snapshots(write(tmp_path, line, header, events))
    assert (list(series), pairs(series)) == (DAYS, EXPECTED)


@pytest.mark.parametrize(
    "line",
    [
        "{since}\t{u}\t{v}\t3B\t4A",
        "{since} {u} {v}",
        "{u} {v} {since}",
        "{u} {v} {w} {since}",
        "{u} {v} 1 {since}",
    ],
)
def test_seconds_from_a_start(tmp_path, line):
    path = write(tmp_path, line)
    series = nt.snapshots(path)
    assert (next(iter(series)), pairs(series)) == ("day 0", EXPECTED)
    assert series.metadata["weekday"].isna().all()
    assert list(nt.snapshots(path, origin="2024-01-10")) == DAYS
    with pytest.raises(nt.InputError, match="origin="):
        nt.snapshots(path, every="1M")


def test_it_says_what_was_taken_as_what(tmp_path):
    path = tmp_path / "out.mail.gz"
    path.write_bytes(
        gzip.compress(write(tmp_path, "{u} {v} {w} {unix}000", "% asym positive\n").read_bytes())
    )
    series = nt.snapshots(path)
    said = "source: column 0, target: column 1, time: column 3, as Unix milliseconds"
    assert said in repr(series) and said in series.audit["note"].iloc[0] and said in nt.evolve(series).notes


FRAME = pd.DataFrame(EVENTS, columns=["source", "target", "time"])
NAIVE = FRAME["time"].dt.tz_localize(None)
UNIX = (FRAME["time"] - pd.Timestamp(0, tz="UTC")) // pd.Timedelta("1s")
TABLES = {
    "aware": FRAME.assign(time=FRAME["time"].dt.tz_convert("Asia/Tokyo")),
    **{unit: FRAME.assign(time=NAIVE.dt.as_unit(unit)) for unit in ("s", "ms", "us", "ns")},
    "index": FRAME.set_index("time"),
    "dates": FRAME.assign(time=NAIVE.dt.date),
    "periods": FRAME.assign(time=NAIVE.dt.to_period("h")),
    "categories": FRAME.assign(time=NAIVE.dt.strftime("%Y-%m-%d")).astype("category"),
    "text": FRAME.assign(time=UNIX).astype(str),
    "nullable": FRAME.assign(time=UNIX).convert_dtypes(),
    "spreadsheet days": FRAME.drop(columns="time").assign(date=UNIX / 86_400 + 25_569),
    "array": FRAME.assign(time=UNIX).to_numpy(),
    "floats": FRAME.assign(time=UNIX).to_numpy(float),
    "rows": EVENTS,
}


@pytest.mark.parametrize("kind", TABLES)
def test_tables_in_memory(kind):
    series = nt.snapshots(TABLES[kind])
    assert (list(series), pairs(series)) == (DAYS, EXPECTED)


def test_long_ids_are_not_times(tmp_path):
    assert nt.snapshots(write(tmp_path, "16000000{u:02} 16000000{v:02} {unix}")).audit[
        "edges"
    ].tolist() == list(map(len, EXPECTED))


def test_dates_without_an_offset_are_on_the_local_clock():
    log = [(1, 2, "2024-01-10 23:30"), (2, 3, "2024-01-11 00:30")]
    assert list(nt.snapshots(log, tz="Asia/Tokyo")) == ["2024-01-10", "2024-01-11"]
    assert list(nt.snapshots([(u, v, at + "Z") for u, v, at in log], tz="Asia/Tokyo")) == ["2024-01-11"]


@pytest.mark.skipif(pd.__version__.startswith("2."), reason="pandas 2 reads dates only from 1678 to 2261")
def test_dates_of_early_centuries():
    log = [("a", "b", "1620-05-01"), ("b", "c", "1621-01-01")]
    assert list(nt.snapshots(log, every="1Y")) == ["1620", "1621"]


def test_years_and_other_units():
    assert list(nt.snapshots([("a", "b", 1999), ("b", "c", 2001)], every="1Y")) == ["1999", "2000", "2001"]
    steps = pd.DataFrame({"u": [1, 2], "v": [2, 3], "step": [0, 2]})
    assert list(nt.snapshots(steps, unit="D")) == ["day 0", "day 1", "day 2"]
    with pytest.warns(nt.NtangleWarning, match="one window"):
        nt.snapshots(steps)


def test_day_numbers_under_another_name_need_a_choice():
    log = FRAME.assign(time=UNIX / 86_400 + 25_569)
    with pytest.raises(nt.InputError, match="unit='excel'"):
        nt.snapshots(log)
    assert pairs(nt.snapshots(log, unit="excel")) == EXPECTED


def test_whole_day_numbers_point_to_their_unit():
    log = pd.DataFrame({"u": [1, 2], "v": [2, 3], "time": [45_000, 45_002]})
    with pytest.warns(nt.NtangleWarning, match="unit='excel'"):
        nt.snapshots(log)
    with pytest.raises(nt.InputError, match="unit='excel'"):
        nt.snapshots(log, every="1M")
    assert list(nt.snapshots(log, unit="excel")) == ["2023-03-15", "2023-03-16", "2023-03-17"]


def test_day_and_month_are_never_guessed(tmp_path):
    path = write(tmp_path, "{u},{v},{at:%d/%m/%Y}", events=[event for event in EVENTS if event[2].day < 13])
    with pytest.raises(nt.InputError, match=r"line 1: '10/01/2024' could have the day first .* time="):
        nt.snapshots(path)
    for options in ({"dayfirst": True}, {"time": "%d/%m/%Y"}, {"time": (2, "%d/%m/%Y")}):
        assert list(nt.snapshots(path, **options)) == DAYS[:3]
    assert list(nt.snapshots(path, dayfirst=False, every="1M")) == ["2024-10", "2024-11", "2024-12"]


@pytest.mark.parametrize(
    ("line", "header"),
    [("{u} {v} {unix} {unix}", ""), ("{u},{v},{at},{at}", "from,to,sent_time,read_time\n")],
)
def test_two_columns_of_times_need_a_choice(tmp_path, line, header):
    path = write(tmp_path, line, header)
    with pytest.raises(nt.InputError, match="say which with time="):
        nt.snapshots(path)
    assert pairs(nt.snapshots(path, time=3)) == EXPECTED


def test_small_times_among_small_ids_need_a_choice():
    log = np.random.default_rng(0).integers(20, size=(300, 3))
    with pytest.raises(nt.InputError, match="column 0 or column 2"):
        nt.snapshots(log, every=5)
    assert (
        nt.snapshots(log, every=5, time=0).metadata["events"].tolist() == np.bincount(log[:, 0] // 5).tolist()
    )


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["2024-01-10", "", "2024-01-12"], "line 3: the time is missing"),
        (["1704844800", "NA", "1704844900"], "line 3: the time is missing"),
        (["2024-01-10", "soon", "2024-01-12"], "line 3: the time 'soon' is not a date"),
        (["2024-01-10", "now", "2024-01-12"], "line 3: the time 'now' is not a date"),
        (["2024-01-10", "2024-02-30", "2024-01-12"], "line 3: the time '2024-02-30' is not a date"),
        (["2024-01-10", "2024-13-01", "2024-01-12"], "line 3: the time '2024-13-01' is not a date"),
        (["1704844800", "soon", "1704844900"], "line 3: the time 'soon' is not a number"),
        (["13/01/2024", "01/14/2024", "01/01/2024"], "has the day first, but '01/14/2024'"),
        (["2024-01-10 10:00Z", "2024-01-10 11:00", "2024-01-10 12:00Z"], "line 3: .* offset from UTC"),
        (["1704844800", "1e30", "1704844900"], "line 3: .* out of range"),
    ],
)
def test_a_bad_time_is_named_with_its_line(tmp_path, times, message):
    path = tmp_path / "log.csv"
    path.write_text("source,target,time\n" + "".join(f"a,b,{time}\n" for time in times))
    with pytest.raises(nt.InputError, match=message):
        nt.snapshots(path)


@pytest.mark.parametrize(
    ("log", "options", "message"),
    [
        ([(1, 2), (2, 3)], {}, "no column holds times"),
        (FRAME[:0], {}, "no events"),
        (FRAME, {"time": "hour"}, "the columns are"),
        (FRAME, {"time": "source"}, "another column"),
        (FRAME, {"origin": "2024-01-01"}, "origin= is for"),
        (7, {}, "a log must be"),
    ],
)
def test_what_is_no_log(log, options, message):
    with pytest.raises(nt.InputError, match=message):
        nt.snapshots(log, **options)
