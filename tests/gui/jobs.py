import sys
import traceback

from gui.worker import Worker


def running_jobs():
    """The stacks of the threads that are inside a job."""
    stacks = (list(traceback.walk_stack(top)) for top in sys._current_frames().values())
    return [one for one in stacks if any(f.f_code is Worker._work.__code__ for f, _ in one)]
