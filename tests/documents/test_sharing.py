"""A step that hangs or crashes costs only itself."""

import os
from multiprocessing import active_children
from threading import Event

from symgum.workers import each


def square(number: int) -> int:
    if number == 1:
        Event().wait()
    if number == 4:
        os._exit(1)
    return number**2


def test_the_rest_of_a_share_is_still_done():
    others = set(active_children())
    assert dict(each(square, [[0, 1, 2], [3, 4, 5], []], seconds=2)) == {0: 0, 1: None, 2: 4, 3: 9, 4: None, 5: 25}
    assert set(active_children()) <= others


def process_of(number: int) -> int:
    return os.getpid()


def test_a_long_share_passes_through_several_processes():
    found = dict(each(process_of, [range(3_100)], seconds=30))
    assert (list(found), len(set(found.values()))) == (list(range(3_100)), 3)
