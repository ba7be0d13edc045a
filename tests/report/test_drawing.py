"""The page's own renderer against matplotlib's, and figures that are shared among processes."""

import base64
import io
import os
import re
import signal
import subprocess
import sys
import time
import warnings
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import ntangle as nt
from ntangle import plot
from ntangle._report import forking
from ntangle._report.drawing import Drawings, house_style
from plot.looks import collection, drawn_texts

forks = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def on_the_page(draw, names):
    drawings = Drawings({name: name for name in names})
    drawings.add("title", "caption", draw)
    with house_style():
        return ElementTree.fromstring(drawings.figures()[0].views[0])


@pytest.mark.parametrize("figure", [plot.dendrogram, plot.heatmap])
def test_stamped_names_are_where_ticks_would_be(figure):
    comparison = collection(50)[0]
    ax = figure(comparison, color=False)
    scale, height = 72 / ax.figure.dpi, ax.figure.bbox.height
    svg = on_the_page(partial(figure, comparison, color=False), comparison.names)
    expected = [(text, outline) for text, outline in drawn_texts(ax) if text in comparison.names]
    written = [text for text in svg.iter("text") if text.text in comparison.names]
    assert sorted(text.text for text in written) == sorted(text for text, _ in expected)
    rows = {text.text: float(text.get("y")) for text in written if "transform" not in text.attrib}
    for text, outline in expected:
        if (box := outline.get_extents()).width > box.height:
            assert rows[text] == pytest.approx(scale * (height - box.y0), abs=4)


def test_a_name_stands_by_its_own_dot():
    comparison = collection(4)[0]
    svg = on_the_page(partial(plot.mst, comparison), comparison.names)
    dots = {dot[0].text: (float(dot.get("cx")), float(dot.get("cy"))) for dot in svg.iter("circle")}
    names = {text.text: (float(text.get("x")), float(text.get("y"))) for text in svg.iter("text")}
    for name in comparison.names:
        assert min(dots, key=lambda dot: np.hypot(*np.subtract(dots[dot], names[name]))) == name


def test_a_heat_map_keeps_its_colours_and_is_the_right_way_up():
    comparison = collection(4)[0]
    image = next(on_the_page(partial(plot.heatmap, comparison), comparison.names).iter("image"))
    picture = Image.open(io.BytesIO(base64.b64decode(image.get("href").partition(",")[2])))
    cells = np.asarray(picture.convert("RGBA").resize((4, 4), Image.Resampling.NEAREST))
    [shown] = plot.heatmap(comparison).images
    np.testing.assert_array_equal(cells, shown.to_rgba(shown.get_array(), bytes=True))


@forks
def test_the_command_writes_the_same_page_on_any_number_of_cores(tmp_path):
    for count in range(4, 8):
        (tmp_path / f"ring{count}.edges").write_text(
            "".join(f"{at} {(at + 1) % count}\n" for at in range(count))
        )
    pages = []
    for threads in "12":
        arguments = ["compare", "*.edges", "--sizes", "4", "--out", threads, "--threads", threads]
        subprocess.run([sys.executable, "-m", "ntangle", *arguments], cwd=tmp_path, check=True)
        pages.append(
            re.sub("<pre>.*</pre>", "", (tmp_path / threads / "report.html").read_text(), flags=re.S)
        )
    assert "<svg" in pages[0]
    assert pages[0] == pages[1]


@pytest.fixture
def two_processes(monkeypatch):
    monkeypatch.setattr(forking.threading, "active_count", lambda: 1)
    with forking.forks_allowed(2):
        yield


def one_each(folder, in_child, in_parent=lambda: None):
    """Two jobs that return their process. Each waits until both processes have begun one."""
    parent = os.getpid()

    def job():
        (folder / str(os.getpid())).touch()
        deadline = time.monotonic() + 60
        while len(list(folder.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        (in_parent if os.getpid() == parent else in_child)()
        return os.getpid()

    return [job, job]


@forks
def test_jobs_are_shared(two_processes, tmp_path):
    assert len(set(forking.results(one_each(tmp_path, lambda: None)))) == 2


@forks
@pytest.mark.parametrize(
    "trouble",
    [
        lambda: 1 / 0,
        lambda: os.kill(os.getpid(), signal.SIGKILL),
        lambda: warnings.warn("lost", stacklevel=1),
    ],
)
def test_a_job_that_goes_wrong_in_a_child_is_done_again(two_processes, tmp_path, trouble):
    assert forking.results(one_each(tmp_path, trouble)) == [os.getpid()] * 2


@forks
def test_an_interruption_leaves_no_child(two_processes, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        forking.results(
            one_each(tmp_path, partial(time.sleep, 600), partial(signal.raise_signal, signal.SIGINT))
        )
    [child] = {int(file.name) for file in tmp_path.iterdir()} - {os.getpid()}
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_the_library_never_forks(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("forked"), raising=False)
    comparison = nt.compare([[(0, 1), (1, 2)], [(0, 1), (1, 2), (2, 0)]], sizes=[3])
    assert "<svg" in nt.report(comparison, tmp_path / "report.html").read_text(encoding="utf-8")
