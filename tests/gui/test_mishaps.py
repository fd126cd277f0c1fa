"""A full disk, a read-only folder and a vanished file give a plain message, and lose nothing."""

import errno
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from gui.training.errors import ErrorsPanel
from gui.training.rounds import RoundsPanel

FILES = "model.stumpwise", "report.html", "report.pdf", "t.csv", "t.xlsx", "plot.png", "plot.svg"


@contextmanager
def full_disk(_folder, monkeypatch):
    """The system itself refuses to write, so that no library can hide it or wrap it unseen."""
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # it would be cut short too
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(folder, monkeypatch):
    """Permissions would not hold back root."""
    make = os.mkdir

    def refuse(path, *rest):
        if Path(path).parent == folder:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        make(path, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(os, "mkdir", refuse)
        yield


def write(user, answers, path):
    answers.give(path)
    if path.stem == "t":
        user.panel(RoundsPanel).table.save()
    elif path.stem == "plot":
        user.panel(ErrorsPanel).plot.actions()[1].trigger()
    else:
        user.do("report" if path.stem == "report" else "save_as")
    user.wait()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("mishap", [full_disk, read_only])
def test_a_failed_write_keeps_the_earlier_file(trained, answers, mishap, tmp_path, monkeypatch):
    folder = tmp_path / "out"
    folder.mkdir()
    for name in FILES:
        write(trained, answers, folder / name)
    before = contents(folder)
    assert set(before) == set(FILES)
    trained.do("previous")
    for name in FILES:
        with mishap(folder, monkeypatch):
            write(trained, answers, folder / name)
        assert f"{name} could not be written" in str(trained.message())
        assert contents(folder) == before
    assert trained.window.isWindowModified()
    trained.do("save")
    assert not (trained.message() or trained.window.isWindowModified())


def test_the_work_goes_on_after_its_table_has_vanished(trained, workspace, tmp_path):
    Path(workspace.study.data.path).unlink()
    workspace.data.edit(dropped_rows=(0,))
    trained.wait()
    trained.train()
    trained.do("report", tmp_path / "report.html")
    trained.do("save", tmp_path / "model.stumpwise")
    assert (trained.message(), len(workspace.run.training)) == (None, 159)

    model = workspace.view.model
    trained.open(tmp_path / "model.stumpwise")
    assert workspace.view.model == model
    assert "is not at" in trained.message("reopened")


@pytest.mark.parametrize("name", ["gone.csv", "gone.xlsx", "gone.stumpwise"])
def test_opening_a_vanished_file_keeps_the_open_work(trained, workspace, tmp_path, name):
    run = workspace.run
    trained.open(tmp_path / name)
    assert name in trained.message()
    assert workspace.run is run
    assert trained.window.isWindowModified()
