"""The inputs that a report names for a wrong element, against plain arithmetic on them."""

import re
from collections import Counter

import numpy as np

from conformance.strategies.seeded import seeded_cases
from golden.verdicts.sources import find_sources
from reference_model import run_case


def computed_elements(api, count):
    for case in seeded_cases(api, "a2", 0, range(count)):
        for name, expected in run_case(case, expectations=True).expected.items():
            lanes = [at for at in range(expected.values.size) if expected.claim(at).bases]
            lanes = [at for at in lanes if expected.claim(at).kind == "exact"]
            for at, sources in find_sources(case, name, lanes[-3:]).items():
                yield case, expected.values[at], sources


def stored_values(case, sources, dtype):
    data = {it.name: it.data for it in case.buffers}
    places = (re.fullmatch(r"(\w+)\[(\d+)\]", it).groups() for it in sources.values)
    return [np.frombuffer(data[name], dtype)[int(at)] for name, at in places]


def test_the_sources_of_a_difference_give_that_difference():
    forms = Counter()
    for case, value, sources in computed_elements("Sub", 96):
        calls = [it for it in case.cores[0].calls if it.api == "Sub"]
        if (
            value.dtype.kind == "f"
            and np.isfinite(value)
            and sorted(it[:4] for it in sources.values) == ["src0", "src1"]
        ):
            by_name = dict(
                zip((it[:4] for it in sources.values), stored_values(case, sources, value.dtype), strict=True)
            )
            if len({it.base + str(it.offset) for it in map(calls[0].args.get, ("dst", "src0", "src1"))}) == 3:
                assert by_name["src0"] - by_name["src1"] == value
                forms[case.form] += 1
    assert len(forms) >= 3
    assert min(forms.values()) >= 3


def test_a_copied_element_has_one_source_that_equals_it():
    found = list(computed_elements("DataCopy", 24))
    assert len(found) > 24
    for case, value, sources in found:
        assert [it.tobytes() for it in stored_values(case, sources, value.dtype)] == [value.tobytes()]


def test_a_long_sum_names_two_terms_and_says_that_there_are_more():
    shapes = {(len(it.values), tuple(it.more_in)) for _, _, it in computed_elements("WholeReduceSum", 16)}
    assert (2, ("src",)) in shapes
    assert max(shapes)[0] == 2


def test_a_constant_has_no_source():
    assert {len(it.values) for _, _, it in computed_elements("Duplicate", 8)} == {0}
