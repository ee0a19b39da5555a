"""Tasks in other processes."""

import os
from contextlib import closing
from functools import partial

import pytest

from conformance.workers import Processes, WithOneHelper, Workers


@pytest.mark.parametrize("make", [Workers, partial(Processes, 2), partial(WithOneHelper, 3)])
def test_results_come_in_order(make):
    with closing(make()) as workers:
        assert list(workers.in_order(partial(pow, 2, it) for it in range(80))) == [2**it for it in range(80)]


def test_a_helper_takes_the_first_tasks_and_leaves_the_last():
    with closing(WithOneHelper(3)) as workers:
        first, *_, last = workers.in_order([os.getpid] * 10)
    assert first != os.getpid() == last


def test_a_task_is_not_taken_before_the_result_that_it_may_need():
    used = []

    def tasks():
        for number in range(40):
            assert len(used) >= number - 2
            yield partial(int, number)

    with closing(Processes(2)) as workers:
        used.extend(workers.in_order(tasks(), ahead=3))
    assert used == list(range(40))
