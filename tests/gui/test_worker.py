import gc
import threading
import time

import pytest

from engine.errors import InputError
from engine.progress import Stopped
from gui.worker import Worker


@pytest.fixture
def refusals():
    return []


@pytest.fixture
def worker(refusals):
    made = Worker(refusals.append)
    yield made
    made.shut_down()


def endless(progress):
    while True:
        progress("Going", 0.5)
        time.sleep(0.001)


def test_work_runs_on_another_thread_and_its_result_comes_back(worker, qtbot):
    results = []
    here = threading.current_thread
    worker.submit("job", lambda _: here(), lambda there: results.extend([there, here()]))
    qtbot.waitUntil(lambda: worker.idle)
    assert [thread is threading.main_thread() for thread in results] == [False, True]


def test_only_the_newest_result_counts(worker, qtbot):
    results = []
    for number in range(20):
        worker.submit("job", lambda _, number=number: number, results.append)
    qtbot.waitUntil(lambda: worker.idle)
    assert results == [19]


def test_a_long_job_holds_up_no_short_one_and_shows_its_progress(worker, qtbot):
    results = []
    worker.submit("long", endless, results.append, doing="Starting")
    worker.submit("short", lambda _: "short", results.append)
    qtbot.waitUntil(lambda: results == ["short"] and worker.activity == ("Going", 0.5))
    worker.stop()
    qtbot.waitUntil(lambda: worker.idle)
    assert results == ["short"]
    assert worker.activity is None


def test_snapshots_come_in_batches_and_stop_keeps_the_last(worker, qtbot):
    def counting(progress):
        yield from range(10_000)
        with pytest.raises(Stopped):
            endless(progress)
        yield "last"

    results = []
    worker.submit("job", counting, results.append, doing="Counting")
    qtbot.waitUntil(lambda: 9_999 in results)
    worker.stop()
    qtbot.waitUntil(lambda: worker.idle)
    assert results[-1] == "last"
    assert len(results) < 100


def test_bad_input_is_a_refusal_and_any_other_error_is_raised_here(worker, refusals, qtbot):
    def refuse(_progress):
        raise InputError("No such file")

    endings = []
    with qtbot.captureExceptions() as raised:
        worker.submit("a", refuse, print, ended=lambda: endings.append("a"))
        worker.submit("b", lambda _: 1 / 0, print, ended=lambda: endings.append("b"))
        qtbot.waitUntil(lambda: worker.idle)
    assert refusals == ["No such file"]
    assert [kind for kind, *_ in raised] == [ZeroDivisionError]
    assert sorted(endings) == ["a", "b"]


def test_no_job_can_set_off_the_collector_and_none_outlives_shutdown(worker):
    ended = []

    def work(progress):
        try:
            while True:
                progress("", 0)
        finally:
            ended.append(threading.current_thread())

    worker.submit("job", work, print)
    assert not gc.isenabled()
    worker.shut_down()
    [thread] = ended
    assert thread.is_alive()  # libraries that it has loaded may count on it
