"""Slow work, off the GUI thread.

Every job has a key. A newer job cancels the older one with that key, and only the newest result
counts. Jobs with different keys run side by side, so training never holds up a short job.
"""

import gc
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from engine.errors import InputError
from engine.language import tr
from engine.progress import Progress, Stopped
from gui.state.messages import Refusal

T = TypeVar("T")

BATCH_INTERVAL_MS = 120
# Its threads last as long as the program. On Windows, polars crashes once the thread that first
# imported it has ended.
_THREADS = ThreadPoolExecutor(max_workers=256, thread_name_prefix="stumpwise-job")


@dataclass(eq=False)
class _Job:
    key: Hashable
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    refused: Callable[[str], None]
    ended: Callable[[], None] | None
    doing: str  # empty for work that the progress bar leaves out
    share: float = 0.0
    stopping: bool = False
    wanted: bool = True
    # Boxed, because None is a result too.
    result: tuple[Any] | None = None
    snapshot: tuple[Any] | None = None
    forwarded: tuple[Any] | None = None
    error: BaseException | None = None

    def progress(self, doing: str, share: float) -> None:
        if self.stopping:
            raise Stopped
        if self.doing:
            self.doing, self.share = doing or self.doing, share


class Worker(QObject):
    """Its methods are called on the GUI thread, and it calls back there."""

    activity_changed = Signal()
    _exited = Signal(object)

    def __init__(self, refused: Callable[[str], None], parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._refused = refused
        self._running: dict[Hashable, tuple[_Job, Future[None]]] = {}
        self._waiting: dict[Hashable, _Job] = {}
        self._closed = False
        self._exited.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self._batches = QTimer(self, interval=BATCH_INTERVAL_MS)
        self._batches.timeout.connect(self._forward_batches)
        # Left to itself, Python's collector could destroy a widget on a job's thread.
        self._collector = GarbageCollector(interval=0.5)

    def submit(
        self,
        key: Hashable,
        work: Callable[[Progress], T] | Callable[[Progress], Iterator[T]],
        done: Callable[[T], None],
        *,
        doing: str = "",
        refused: Callable[[str], None] | None = None,
        ended: Callable[[], None] | None = None,
    ) -> None:
        """Run `work`, which must touch no widget and no workspace, and hand its result to `done`.

        A job that says what it is `doing` shows in the progress bar and obeys Stop. An InputError
        goes to `refused`, or else becomes a message. `ended` follows whatever came of the job,
        unless it was cancelled. If `work` is a generator of growing snapshots, `done` gets the
        newest a few times a second, and always the last.
        """
        if self._closed:
            return
        self.cancel(key)
        job = _Job(key, work, done, refused or self._refused, ended, doing)
        if key in self._running:
            self._waiting[key] = job
        else:
            self._start(job)
        self.activity_changed.emit()

    def cancel(self, key: Hashable) -> None:
        """End a job and hear no more of it."""
        self._waiting.pop(key, None)
        if key in self._running:
            job, _ = self._running[key]
            job.stopping, job.wanted = True, False

    def stop(self) -> None:
        """Ask the jobs in the progress bar to end. What they have so far still counts."""
        for job in self._wanted():
            if job.doing:
                job.stopping = True

    def is_busy(self, key: Hashable) -> bool:
        return any(job.key == key for job in self._wanted())

    @property
    def writing(self) -> bool:
        """A job that writes a file has that file's path for its key."""
        return any(isinstance(job.key, Path) for job in self._wanted())

    @property
    def idle(self) -> bool:
        return not self._running

    @property
    def activity(self) -> tuple[str, float] | None:
        """What the progress bar shows: what is being done, and the share that is finished."""
        for job in self._wanted():
            if job.doing:
                return tr("Stopping") if job.stopping else job.doing, job.share
        return None

    def shut_down(self) -> None:
        """Cancel everything, and wait for it. Nothing else ever waits for a job."""
        self._closed = True
        for key in self._running:
            self.cancel(key)
        for _, future in self._running.values():
            future.result()
        self._running.clear()
        self._batches.stop()
        self._collector.timer.stop()
        gc.enable()

    def _wanted(self) -> list[_Job]:
        return [*(job for job, _ in self._running.values() if job.wanted), *self._waiting.values()]

    def _start(self, job: _Job) -> None:
        box = [partial(self._work, job)]  # emptied, so that the pool keeps no hold on the job
        self._running[job.key] = job, _THREADS.submit(lambda: box.pop()())
        if not self._batches.isActive():
            self._batches.start()

    def _work(self, job: _Job) -> None:
        try:
            result = job.work(job.progress)
            if isinstance(result, Iterator):
                for snapshot in result:
                    job.snapshot = job.result = (snapshot,)
                    if not job.wanted:
                        break
            else:
                job.result = (result,)
        except Stopped:
            pass
        except MemoryError:
            job.error = InputError(tr("There is not enough memory. The open work is unchanged."))
        except BaseException as error:  # a panic in a compiled library is no Exception
            job.error = error
        self._exited.emit(job.key)

    def _forward_batches(self) -> None:
        for job in self._wanted():
            self._forward(job, job.snapshot)
        self.activity_changed.emit()

    def _forward(self, job: _Job, result: tuple[Any] | None) -> None:
        if job.wanted and result is not None and result is not job.forwarded:
            job.forwarded = result
            job.done(result[0])

    def _finish(self, key: Hashable) -> None:
        if self._closed:
            return
        job, future = self._running.pop(key)
        future.result()  # so that the job, and the widgets it refers to, are let go on this thread
        if key in self._waiting:
            self._start(self._waiting.pop(key))
        elif self.idle:
            self._batches.stop()
        try:
            if job.wanted:
                self._deliver(job)
        finally:
            self.activity_changed.emit()

    def _deliver(self, job: _Job) -> None:
        try:
            self._forward(job, job.result)
            if isinstance(job.error, InputError):
                job.refused(Refusal(job.error))
            elif job.error:
                raise job.error
        finally:
            if job.ended:
                job.ended()
