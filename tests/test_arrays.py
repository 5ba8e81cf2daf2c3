import multiprocessing
import threading

import numpy as np
import pytest

from gdanim.arrays import on_two_threads


@pytest.mark.parametrize("count", [1, 2, 7])
def test_two_threads_keep_the_order_even_when_a_part_asks_for_them_again(count):
    def row(i):
        return np.array(on_two_threads(lambda j: np.array(10 * i + j), range(3)))

    assert np.array_equal(on_two_threads(row, range(count)), 10 * np.arange(count)[:, None] + np.arange(3))


def test_both_threads_follow_the_callers_errstate():
    parts = [np.ones(1_000_000), np.zeros(1)]  # the first is long enough for the other thread to take the second
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError):
        on_two_threads(np.log, parts)


def meet_on_two_threads():
    both = threading.Barrier(2, timeout=10)
    on_two_threads(lambda _: np.array(both.wait()), range(2))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork here")
def test_a_forked_process_has_a_second_thread_of_its_own():
    meet_on_two_threads()
    child = multiprocessing.get_context("fork").Process(target=meet_on_two_threads)
    child.start()
    child.join()
    assert child.exitcode == 0
