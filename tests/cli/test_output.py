"""The folder of results, under other runs, signals and awkward text."""

import csv
import errno
import io
import os
import signal
import subprocess
import sys
import threading

import pandas as pd
import pytest

from ntangle._cli import app, session
from ntangle._cli.output import OutputFolder
from ntangle._files import atomic, write_csv

WRITER = """
import sys, time
from ntangle._cli import app
from ntangle._files import atomic

@app.app.command()
def stall(path: str):
    with atomic(path) as draft:
        draft.write_text("half")
        print("writing", flush=True)
        time.sleep(60)

app.main()
"""


def test_two_runs_into_one_folder_take_turns(tmp_path):
    names, first_has_begun, second_is_done = ["a.txt", "b.txt"], threading.Event(), threading.Event()

    def second():
        with session.session(quiet=True):
            output = OutputFolder(tmp_path, names)
            ready.set()
            first_has_begun.wait()
            for name in names:
                output.text(name, "second")
        second_is_done.set()

    ready, other = threading.Event(), threading.Thread(target=second)
    with session.session(quiet=True):
        output = OutputFolder(tmp_path, names)
        other.start()
        ready.wait()
        output.text("a.txt", "first")
        first_has_begun.set()
        assert not second_is_done.wait(0.3)
        output.text("b.txt", "first")
    other.join()
    assert [(tmp_path / name).read_text() for name in names] == ["second", "second"]
    OutputFolder(tmp_path, names)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_no_draft_outlasts_the_next_run_and_no_live_one_is_removed(tmp_path, name):
    def write_another():
        with atomic(tmp_path / "other.txt") as draft:
            draft.write_text("whole")

    command = [sys.executable, "-c", WRITER, "stall", tmp_path / "result.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        write_another()
        assert len(list(tmp_path.glob(".*.partial*"))) == 1
        writer.send_signal(getattr(signal, name))
    if name == "SIGKILL":
        write_another()
    assert os.listdir(tmp_path) == ["other.txt"]


def test_a_carriage_return_stays_in_its_cell(tmp_path):
    table = pd.DataFrame({"label\r=2": ["b\r=1+1"], "number": [1.5]}, pd.Index(["n\r@x"], name="name"))
    write_csv(table, tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [["name", "label\r=2", "number"], ["n\r@x", "b\r=1+1", "1.5"]]


@pytest.mark.parametrize("place", ["cell", "category", "column", "index", "index name"])
def test_a_carriage_return_is_found_wherever_it_is(tmp_path, place):
    def text(where):
        return "a\rb" if where == place else where

    columns = {text("column"): [text("cell")], "kind": pd.Categorical([text("category")])}
    table = pd.DataFrame(columns, pd.Index([text("index")], name=text("index name")))
    write_csv(table, tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(newline="") as file:
        header, row = csv.reader(file)
    assert header == [text("index name"), text("column"), "kind"]
    assert row == [text("index"), text("cell"), text("category")]


def test_overrides_of_direction_do_not_reach_the_terminal():
    assert session.printable("a\u202eb\u2066c שלום") == "a\\u202eb\\u2066c שלום"


def test_a_pipe_that_windows_reports_as_invalid_loses_no_files(tmp_path, monkeypatch):
    class ClosedPipe(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with ClosedPipe((tmp_path / "pipe").open("wb")) as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        with session.session() as current:
            current.say("a summary")
            OutputFolder(tmp_path, ["a.txt"]).text("a.txt", "kept")
    assert (tmp_path / "a.txt").read_text() == "kept"


def test_patterns_reach_the_command_unexpanded_on_windows(monkeypatch):
    asked = {}
    monkeypatch.setattr(app, "app", lambda **options: asked.update(options))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    app.main()
    assert asked["windows_expand_args"] is False
