"""Work in other processes, none of which outlives the block that started it."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

T = TypeVar("T")
_pool: "ContextVar[ProcessPoolExecutor | None]" = ContextVar("pool", default=None)


@contextmanager
def workers(count: int = 1) -> Iterator[None]:
    """Within the block, `later` hands its work to this many other processes."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children

    others = set(active_children())
    pool = ProcessPoolExecutor(count, initializer=_follow_parent)
    token = _pool.set(pool)
    try:
        yield
    finally:
        _pool.reset(token)
        for process in set(active_children()) - others:
            process.kill()
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however that happens."""
    from multiprocessing import parent_process
    from threading import Thread

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    _pool.set(None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


def later(function: Callable[..., T], *args: Any) -> Callable[[], T]:
    """Start the call on a worker if there is one; otherwise, or if the worker dies, make it when it is needed."""
    here = cache(partial(function, *args))
    if (pool := _pool.get()) is None:
        return here
    from concurrent.futures import BrokenExecutor

    try:
        future = pool.submit(function, *args)
    except BrokenExecutor:
        return here
    return lambda: here() if isinstance(future.exception(), BrokenExecutor) else future.result()
