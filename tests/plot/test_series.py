"""Figures of an evolution."""

import numpy as np
import pytest
from matplotlib import dates

import ntangle as nt
from ntangle import plot
from plot.looks import ODD_NAMES, assert_legible, graphs, series

# The last two let matplotlib 3.10.0 run beside a newer pyparsing.
pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning",
    "error::RuntimeWarning",
    "ignore::DeprecationWarning:matplotlib",
    "ignore::DeprecationWarning:pyparsing",
)

FIGURES = [plot.drift, plot.time_by_size, plot.time_by_time, plot.states]
PATH, TRIANGLE = [(0, 1), (1, 2)], [(0, 1), (1, 2), (2, 0)]
SERIES = {
    "dated": series,
    "one": lambda: nt.evolve([PATH]),
    "named": lambda: nt.evolve(dict(zip(ODD_NAMES, graphs(9), strict=True)), samples=100),
    "damaged": lambda: nt.evolve(nt.damage(graphs(1)[0], [0, 0.1, 0.5, 1]), samples=100),
    "long": lambda: nt.evolve([PATH] * 600 + [TRIANGLE] * 600, sizes=[3]),
}


@pytest.mark.parametrize("kind", SERIES)
def test_legible(kind):
    evolution = SERIES[kind]()
    for figure in FIGURES:
        assert_legible(figure(evolution))


def test_lines_changes_and_gaps_are_at_their_dates():
    evolution = series()
    ax = plot.drift(evolution, 4)
    line, change = ax.lines
    np.testing.assert_array_equal(line.get_ydata(), evolution.distances()[4])
    first = dates.datestr2num("2024-03-01")
    np.testing.assert_allclose(line.get_xdata(), first + np.arange(16))
    assert evolution.changes["snapshot"].tolist() == ["2024-03-09"]
    assert change.get_xdata()[0] == first + 7.5
    [gap] = ax.collections[-1].get_paths()
    assert (gap.vertices[:, 0].min(), gap.vertices[:, 0].max()) == (first + 2.5, first + 3.5)


def test_heat_maps_hold_the_distances():
    evolution = series()
    for ax, expected in (
        (plot.time_by_size(evolution), evolution.distances().T),
        (plot.time_by_time(evolution, 6), evolution.matrix(6)),
    ):
        np.testing.assert_array_equal(ax.images[0].get_array().filled(np.nan), expected)


def test_the_rhythm_is_drawn_by_phase_and_anomalies_are_marked():
    busy, quiet = [(0, leaf) for leaf in range(1, 60)], PATH
    days = [quiet if day % 7 > 4 or day == 16 else busy for day in range(35)]
    evolution = nt.evolve(days, sizes=[3])
    ax = plot.rhythm(evolution)
    assert_legible(ax)
    assert ax.lines[0].get_ydata().tolist() == [59] * 5 + [2] * 2
    assert plot.states(evolution).collections[-2].get_offsets()[:, 0].tolist() == [16]
    with pytest.raises(nt.InputError, match="no rhythm"):
        plot.rhythm(series())


def test_the_band_of_the_sampling_bound_leaves_out_the_gaps():
    a, b, c, d, e = graphs(5)
    evolution = nt.evolve([a, b, [], c, [], [], d, e], sizes=[8], samples=100, reference="first")
    (band,) = plot.drift(evolution, by_time=False).collections[0].get_paths()
    x, y = band.vertices.T
    distances, bounds = evolution.distances()[8].to_numpy(), evolution.bounds()[8].to_numpy()
    heights = np.clip(distances + bounds, 0, 1) - np.clip(distances - bounds, 0, 1)
    expected = heights[[0, 1, 6, 7]].sum() / 2
    assert expected > 0 and abs(np.trapezoid(y, x)) == pytest.approx(expected)
