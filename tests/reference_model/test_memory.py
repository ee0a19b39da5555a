"""The shortcuts of memories and of their history, against the long way."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_model.arithmetic.values import Values
from reference_model.errors import Origin
from reference_model.expectations.ledger import BOUNDED
from reference_model.machine.hazards import PIPES, History, Instruction
from reference_model.machine.memory import Memory, Region
from reference_model.machine.runs import Runs
from specs import get_dtype

SIZE, BYTE = 64, get_dtype("uint8_t")
SEEDED = settings(max_examples=200, derandomize=True, database=None, deadline=None)
PLACES = st.sampled_from([slice(0, 16), slice(8, 24), slice(48, 64), Runs(np.array([40, 0]), 8)])


def filled(seed, has_marks):
    dice, memory = np.random.default_rng(seed), Memory("UB", "UB", SIZE, marked=True)
    data, low, high = dice.integers(0, 256, (3, SIZE), np.uint8)
    marks = dice.choice(np.array([0, 16, 16 | BOUNDED, 512], np.uint16), SIZE) if has_marks else None
    ends = (low, high) if has_marks else None
    Region(memory, slice(0, SIZE)).store(Values(BYTE, data, dice.random(SIZE) < 0.9, marks, ends))
    return memory


def known(memory):
    held = Region(memory, slice(0, SIZE)).load(BYTE)
    marks = np.zeros(SIZE) if held.marks is None else held.marks
    return [it.tolist() for it in (held.data, held.is_written, marks, held.low, held.high)]


@SEEDED
@given(PLACES, PLACES, st.integers(0, 9), st.booleans(), st.booleans())
def test_taking_bytes_is_a_load_and_a_store(to, origin, seed, to_has_marks, origin_has_marks):
    source = Region(filled(seed, origin_has_marks), origin)
    taken, stored = filled(seed + 1, to_has_marks), filled(seed + 1, to_has_marks)
    Region(taken, to).take(source)
    Region(stored, to).store(source.load(BYTE))
    assert known(taken) == known(stored)


@SEEDED
@given(st.lists(st.tuples(PLACES, PLACES, st.integers(0, 4)), min_size=1, max_size=12), st.booleans())
def test_a_read_clashes_with_the_bytes_of_unfinished_writes(steps, is_lazy):
    history, memory, last_write = History(is_lazy=is_lazy), Memory("UB", "UB", SIZE, marked=False), {}
    for number, (written, read, unfinished) in enumerate(steps, 1):
        write, region = Region(memory, written), Region(memory, read)
        history.record(Instruction(0, 1, number, (0,) * len(PIPES), Origin(None, "")), [(write, "write")])
        last_write |= dict.fromkeys(write.addresses().tolist(), number)
        finished = max(number - unfinished, 0)
        found = history.conflicts(0, (finished,) * len(PIPES), {}, region, "read")
        wanted = {it: last_write[it] for it in region.addresses().tolist() if last_write.get(it, 0) > finished}
        assert {at: it.earlier.number for it in found for at in range(it.start, it.stop)} == wanted
