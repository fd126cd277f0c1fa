"""Launching, in a process of its own."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="X11 is tested on Linux")


@pytest.fixture
def environment(tmp_path):
    unwanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    kept = {name: value for name, value in os.environ.items() if name not in unwanted}
    return kept | {"XDG_CONFIG_HOME": str(tmp_path)}


def python(*arguments, environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)


@on_linux
def test_without_a_display_it_says_so(environment):
    ended = python("main.py", environment=environment)
    assert ended.returncode == 2
    assert "no display" in ended.stderr


def test_the_empty_window_loads_no_slow_library():
    script = (
        "import sys; from PySide6.QtWidgets import QApplication; application = QApplication();"
        "from gui.shell.window import MainWindow; window = MainWindow(); print(*sys.modules)"
    )
    loaded = set(python("-c", script, environment=os.environ).stdout.split())
    assert "gui.shell.welcome" in loaded
    slow = "polars scipy sklearn fastexcel pyreadstat chardet jinja2 xlsxwriter pandas"
    assert not loaded & set(slow.split())


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("a real X window needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@on_linux
def test_the_main_job_by_keyboard_in_a_real_window(display, environment, make_table, tmp_path):
    environment["DISPLAY"] = display
    table = make_table()

    def xdotool(*arguments):
        ran = subprocess.run(["xdotool", *arguments], env=environment, capture_output=True)
        return ran.stdout.decode().split()

    def focus(title, pressing=None):
        deadline = time.monotonic() + 60
        while not (found := xdotool("search", "--onlyvisible", "--name", title)):
            assert time.monotonic() < deadline and program.poll() is None, f"no window: {title}"
            if pressing:
                xdotool("key", pressing)
            time.sleep(0.3)
        xdotool("windowfocus", "--sync", found[0])

    command = [sys.executable, ROOT / "main.py", table]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as program:
        try:
            focus(f"{table.name}.*Stumpwise")
            focus("Confirm the outcome", pressing="F5")
            xdotool("key", "Return")
            focus(rf"{table.name}\*")
            focus("Save the project", pressing="ctrl+s")
            xdotool("key", "ctrl+a", "type", f"{tmp_path}/kept")
            xdotool("key", "Return")
            focus("kept.stumpwise-project [^*]*Stumpwise")
            time.sleep(1)  # Qt hears of the focus a moment after X has given it
            xdotool("key", "ctrl+q")
            assert "Traceback" not in program.communicate(timeout=60)[1]
        finally:
            program.kill()
    assert program.returncode == 0
    assert (tmp_path / "kept.stumpwise-project").exists()
