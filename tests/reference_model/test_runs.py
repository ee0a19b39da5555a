"""Runs of bytes, against a loop over each byte."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_model.machine.runs import Runs, listed

SIZE = 96


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.integers(0, SIZE - 32), min_size=1, max_size=8),
    st.sampled_from([1, 2, 3, 8, 32]),
    st.sampled_from([np.uint8, np.uint16, np.uint64, object]),  # marks take all of these
    st.data(),
)
def test_runs_that_may_overlap_act_as_their_bytes_in_order(starts, length, dtype, data):
    runs, addresses = Runs(np.array(starts), length), [it + at for it in starts for at in range(length)]
    plane, wanted = np.arange(SIZE).astype(dtype), list(range(SIZE))
    assert runs.read(plane).tolist() == addresses

    runs.write(plane, new := np.arange(len(addresses), dtype=np.uint8))
    for address, value in zip(addresses, new.tolist(), strict=True):
        wanted[address] = value
    assert plane.tolist() == wanted
    runs.write(plane, 255)
    assert plane.tolist() == [255 if at in addresses else at for at in range(SIZE)]

    distinct = sorted(set(addresses))
    assert [at for span in runs.spans() for at in range(*span)] == distinct
    assert len(runs.spans()) == sum(it - 1 not in distinct for it in distinct)
    assert runs.distinct_size() == len(distinct)
    first = data.draw(st.integers(0, len(addresses) - 1))
    stop = data.draw(st.integers(first + 1, len(addresses) + length))
    assert listed(runs.part(first, stop)).tolist() == addresses[first:stop]
