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
_pool = ThreadPoolExecutor(THREADS, thread_name_prefix="arrays")


def each(work: Callable[[Item], Result], items: Iterable[Item], size: int) -> list[Result]:
    """`work` on every item, in order. `size` is the length of the arrays that one item takes."""
    return list(_pool.map(work, items) if size >= _WORTH_A_THREAD else map(work, items))
