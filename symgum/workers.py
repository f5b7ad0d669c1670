"""Work in other processes, none of which outlives the block that started it."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from importlib import import_module
from time import monotonic
from typing import TYPE_CHECKING, Any, BinaryIO, Generic, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

T = TypeVar("T")
_CALLS_A_PROCESS = 1_500  # then a new one takes over, so that caches cannot fill the memory
_pool: "ContextVar[ProcessPoolExecutor | None]" = ContextVar("pool", default=None)
_newest: "ContextVar[Later[Any] | None]" = ContextVar("newest", default=None)
_allowance = ContextVar("allowance", default=0.0)
_GRACE_SECONDS = 0.5


@contextmanager
def worker(module: str) -> Iterator[None]:
    """Within the block, `Later` hands its work to another process, which starts at once by importing the module."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children

    others = set(active_children())
    pool = ProcessPoolExecutor(1, initializer=_follow_parent)
    token = _pool.set(pool)
    try:
        pool.submit(_load, module)
        yield
    finally:
        _pool.reset(token)
        _newest.set(None)
        for process in set(active_children()) - others:
            process.kill()
        pool.shutdown(cancel_futures=True)


def _load(module: str) -> None:
    import_module(module)  # and not returned, since a module cannot be pickled


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however that happens."""
    from multiprocessing import parent_process
    from threading import Thread

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # or the collector would copy every page of the parent
    _pool.set(None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


class Later(Generic[T]):
    """A call that the worker makes, if there is one. Otherwise, or if the worker dies, it is made when needed.

    The newest is held back until there is another or a result is needed, so that it can still be withdrawn. Cancelling
    its future would not do: Python 3.11 hangs if a worker dies while one is cancelled.
    """

    def __init__(self, function: Callable[..., T], *args: Any) -> None:
        self._call = partial(function, *args)
        self._here = cache(self._call)
        self._future: Future[T] | None = None
        if _pool.get():
            Later._submit_newest()
            _newest.set(self)

    def __call__(self) -> T:
        Later._submit_newest()
        if self._future is None:
            return self._here()
        from concurrent.futures import BrokenExecutor

        return self._here() if isinstance(self._future.exception(), BrokenExecutor) else self._future.result()

    def withdraw(self) -> None:
        """Spare the worker a call whose result is no longer wanted, if there is still time."""
        if _newest.get() is self:
            _newest.set(None)

    @staticmethod
    def _submit_newest() -> None:
        if (pool := _pool.get()) and (held := _newest.get()):
            from concurrent.futures import BrokenExecutor

            _newest.set(None)
            with suppress(BrokenExecutor):
                held._future = pool.submit(held._call)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def each(
    function: Callable[[int], T], shares: Sequence[Sequence[int]], seconds: float
) -> Iterator[tuple[int, T | None]]:
    """Call the function on every number, each share in a process of its own, and yield results as they come.

    A call that outlasts `seconds` or ends its process gives None, and a new process takes the rest of that share.
    Shares are fixed beforehand, so that each call meets the same state on every run.
    """
    from multiprocessing import Pipe, Process
    from multiprocessing.connection import wait

    running: dict[Any, tuple[Process, deque[int]]] = {}
    deadlines: dict[Any, float] = {}

    def start(share: deque[int]) -> None:
        if share:
            receiver, sender = Pipe(duplex=False)
            process = Process(target=_work_through, args=(function, _turn(share), sender), daemon=True)
            process.start()
            sender.close()
            running[receiver], deadlines[receiver] = (process, share), monotonic() + seconds

    def stop(receiver: Any) -> None:
        process = running.pop(receiver)[0]
        del deadlines[receiver]
        process.kill()
        process.join()
        receiver.close()

    try:
        for share in shares:
            start(deque(share))
        while running:
            ready = wait(list(running), max(min(deadlines.values()) - monotonic(), 0))
            for receiver in [r for r in running if r in ready or (deadlines[r] <= monotonic() and not r.poll())]:
                left, results = running[receiver][1], []
                with suppress(EOFError):
                    results = [receiver.recv()] if receiver in ready else []
                number, deadlines[receiver] = left.popleft(), monotonic() + seconds
                if not (results and len(left) % _CALLS_A_PROCESS):
                    stop(receiver)
                    start(left)
                yield number, results[0] if results else None
    finally:
        for receiver in list(running):
            stop(receiver)


def _turn(share: deque[int]) -> list[int]:
    return list(share)[: (len(share) - 1) % _CALLS_A_PROCESS + 1]


def _work_through(function: Callable[[int], Any], share: Sequence[int], sender: Any) -> None:
    _follow_parent()
    gc.set_threshold(100_000)
    for number in share:
        sender.send(function(number))


def last_in_time(stages: Iterator[T], seconds: float) -> T | None:
    """The last of these ever fuller outputs that is ready in time. They are made in a process that ends itself."""
    import pickle

    if _allowance.get() or not hasattr(os, "fork"):  # a process that is timed already needs no second one
        return [None, *stages][-1]
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(reading)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            _allowance.set(seconds + _GRACE_SECONDS)
            renew_time()
            _send(stages, os.fdopen(writing, "wb"))
        finally:
            os._exit(0)
    os.close(writing)
    last = None
    try:
        with os.fdopen(reading, "rb") as pipe, suppress(EOFError, pickle.UnpicklingError):
            while not isinstance(last, Exception):
                last = pickle.load(pipe)
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    if isinstance(last, Exception):
        raise last
    return last


def renew_time() -> None:
    """Within `last_in_time`, start its clock again: for a command whose limit holds for each result."""
    if seconds := _allowance.get():
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _send(stages: Iterator[object], pipe: BinaryIO) -> None:
    import pickle

    try:
        for stage in stages:
            pickle.dump(stage, pipe)
            pipe.flush()
    except Exception as error:
        pickle.dump(error, pipe)
        pipe.flush()
