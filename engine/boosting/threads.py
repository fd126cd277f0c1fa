"""numpy lets go of the interpreter in long loops, so large arrays can use every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Past a handful, the threads mostly wait for the interpreter.
THREADS = min(os.cpu_count() or 1, 6)
_WORTH_A_THREAD = 40_000
_PART_CELLS = 2**17  # so that the intermediate arrays stay in the cache
_pool = ThreadPoolExecutor(THREADS, thread_name_prefix="arrays")


def each(work: Callable[[Item], Result], items: Iterable[Item], size: int) -> list[Result]:
    """`work` on every item, in order. `size` is the length of the arrays that one item takes."""
    return list(_pool.map(work, items) if size >= _WORTH_A_THREAD else map(work, items))


def each_part(work: Callable[[slice], Result], lanes: int, rows: int) -> list[Result]:
    """Cut the rows of a [lane, row] array into slices, and give what `work` makes of each."""
    parts = -(-lanes * rows // _PART_CELLS)
    if parts == 1:
        return [work(slice(None))]
    runs = (slice(rows * part // parts, rows * (part + 1) // parts) for part in range(parts))
    return each(work, runs, _PART_CELLS)
