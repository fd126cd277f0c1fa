"""A full disk, a read-only folder, a vanished file, a kill or a huge file loses nothing."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

from engine.tables import limits
from gui.training.errors import ErrorsPanel
from gui.training.rounds import RoundsPanel
from gui.widgets.figure_dialog import FigureDialog

FILES = (
    "study.stumpwise-project",
    "model.stumpwise",
    "report.html",
    "report.pdf",
    "report.docx",
    "t.csv",
    "t.xlsx",
    "plot.png",
    "plot.svg",
)
MEMORY_CAP = 2**30  # bytes

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the limits set here are Linux's")


@contextmanager
def full_disk(_folder, monkeypatch):
    """The system itself refuses to write, so that no library can hide it or wrap it unseen."""
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # it would be cut short too
    earlier = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, earlier[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, earlier)


@contextmanager
def read_only(folder, monkeypatch):
    """Permissions would not hold back root."""

    def refusing(make):
        def call(path, *rest, **options):
            if folder in (Path(path), Path(path).parent):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            return make(path, *rest, **options)

        return call

    with monkeypatch.context() as patch:
        for owner, name in (os, "mkdir"), (os, "open"), (Path, "open"):
            patch.setattr(owner, name, refusing(getattr(owner, name)))
        yield


def untick_sections(dialog):
    """Drawing every figure would only take time."""
    for box in dialog.sections.values():
        box.click()


def write(user, answers, path):
    if path.stem == "report":
        answers.give(untick_sections)
    answers.give(path)
    if path.stem == "t":
        user.panel(RoundsPanel).table.save()
    elif path.stem == "plot":
        user.panel(ErrorsPanel).plot.export()
        user.window.findChildren(FigureDialog)[-1].save.click()
    else:
        user.do({"report": "report", "model": "export_model", "study": "save_as"}[path.stem])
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
    trained.do("export_model", tmp_path / "model.stumpwise")
    assert (trained.message(), len(workspace.run.training)) == (None, 159)

    model = workspace.result.model
    trained.open(tmp_path / "model.stumpwise")
    assert workspace.result.model == model
    assert "is not at" in trained.message("reopened")


@pytest.mark.parametrize("name", ["gone.csv", "gone.xlsx", "gone.stumpwise"])
def test_opening_a_vanished_file_keeps_the_open_work(trained, workspace, tmp_path, name):
    run = workspace.run
    trained.open(tmp_path / name)
    assert name in trained.message()
    assert workspace.run is run
    assert trained.window.isWindowModified()


def run_python(script, *arguments):
    command = [sys.executable, "-B", "-c", script, *map(str, arguments)]
    # Every thread's stack counts towards a memory cap.
    environment = os.environ | {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)


@on_linux
def test_a_kill_in_mid_save_keeps_the_earlier_model(trained, workspace, tmp_path):
    path, model = tmp_path / "model.stumpwise", workspace.result.model
    trained.do("export_model", path)
    # The system ends the process as its 200th byte is written, with no chance to tidy up.
    script = """if True:
        import resource, signal, main
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
        main.main()"""
    ended = run_python(script, "train", workspace.study.data.path, "--rounds", 3, "--save", path)
    assert ended.returncode < 0
    assert not list(tmp_path.glob(".*"))
    trained.open(path)
    assert (workspace.result.model, trained.message()) == (model, None)


def too_many_bytes(path):
    with path.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)  # a hole, which takes no room on the disk


def too_long_a_line(path):
    path.write_text("a,b\n" + "1" * 2 * limits.MAX_LINE_LENGTH)


def too_many_columns(path):
    path.write_text(("1," * limits.MAX_COLUMNS + "1\n") * 3)


def too_many_rows(path):
    pl.select(pl.repeat(True, limits.MAX_ROWS + 1)).write_parquet(path)


def too_far_a_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "age")
        sheet.write("XFD1048576", "stray")


@on_linux
@pytest.mark.parametrize(
    "make", [too_many_bytes, too_long_a_line, too_many_columns, too_many_rows, too_far_a_cell]
)
def test_a_file_past_the_limits_is_refused_under_a_memory_cap(make, tmp_path):
    make(tmp_path / "huge")
    script = f"""if True:
        import resource, sys, main
        resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP}, {MEMORY_CAP}))
        sys.exit(main.main())"""
    ended = run_python(script, "inspect", tmp_path / "huge")
    assert ended.returncode == 2
    assert "limit" in ended.stderr.replace(str(tmp_path), "")


def test_running_out_of_memory_keeps_the_open_work(trained, workspace):
    run = workspace.run
    workspace.worker.submit("job", lambda _progress: bytearray(2**60), print)
    trained.wait()
    assert "not enough memory" in trained.message()
    assert workspace.run is run
