"""Refusing what cannot fit beforehand: where a compiled reader runs out of memory, it aborts."""

import sys

from ..errors import InputError
from ..language import tr

# At the peak of reading, in bytes. A sheet is first loaded as a full rectangle of cells.
A_CELL = 20
A_SHEET_CELL = 50
_ALWAYS_FITS = 2**25


def check_memory(needed: int) -> None:
    if needed > _ALWAYS_FITS and needed > (free := free_memory()):
        message = tr(
            "This needs about {needed:.1f} GB of memory, and {free:.1f} GB are free. Close other "
            "programs, or use fewer rows or columns."
        )
        raise InputError(message.format(needed=needed / 2**30, free=free / 2**30))


def free_memory() -> int:
    import psutil  # small tables never ask

    free = psutil.virtual_memory().available + psutil.swap_memory().free
    if sys.platform == "linux":
        process = psutil.Process()
        cap, _ = process.rlimit(psutil.RLIMIT_AS)
        if cap != psutil.RLIM_INFINITY:
            # Such a cap counts addresses, of which about twice as many are reserved as are used.
            free = min(free, max(cap - process.memory_info().vms, 0) // 2)
    return free
