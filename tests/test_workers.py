"""A call gives its result whether the worker makes it, dies, or is told not to."""

import os

from symgum.workers import Later, worker


def test_a_call_goes_to_the_worker_only_within_its_block():
    with worker("os"):
        assert Later(os.getpid)() != os.getpid()
    assert Later(os.getpid)() == os.getpid()


def test_a_withdrawn_call_is_made_here_if_it_is_wanted_after_all():
    with worker("os"):
        (call := Later(os.getpid)).withdraw()
        assert call() == os.getpid()


def test_a_call_outlives_the_worker():
    with worker("os"):
        Later(os._exit, 1)
        assert Later(os.getpid)() == os.getpid()
