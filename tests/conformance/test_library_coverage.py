"""The default cases of the library reach each size along the axes of its specs."""

from itertools import combinations

import pytest

from conformance.coverage.goals import goal, goals
from conformance.coverage.reading import Reader
from conformance.coverage.reasons import declared_reason, reason
from conformance.coverage.tour import default_goldens
from conformance.judges import against_oracle
from conformance.strategies.draft import Aims
from conformance.strategies.seeded import seeded_template
from conformance.strategies.variants import variants
from golden import Golden
from reference_model import run_case
from specs import UsageError, list_apis

QUICK = ("Pad", "WelfordUpdate")
APIS = [
    pytest.param(it.name, marks=() if it.name in QUICK else pytest.mark.slow)
    for it in list_apis("a2")
    if it.axes and it.forms
]


@pytest.mark.parametrize("api", APIS)
def test_each_goal_is_met_or_has_a_reason_and_the_oracle_agrees(api):
    own, met = {it for it in goals(api, "a2") if it.kind != "rules"}, set()
    for golden in default_goldens(api, "a2", 0):
        met |= Reader(own).exercised(golden)
        assert against_oracle(golden.case) == [], golden.id
    assert [str(it) for it in own - met if not reason(api, "a2", it)] == []
    assert [str(it) for it in met if declared_reason(api, "a2", it)] == []


def test_a_call_that_is_made_again_with_other_scalars_keeps_the_hosts_tiling():
    case = seeded_template(variants("RmsNorm", "a2")[0], Aims(times=3, varies=True)).case
    first, _, last = (it.args for it in case.cores[0].calls if it.api == "RmsNorm")
    assert first["epsilon"] != last["epsilon"]
    assert first["reciprocalOfHLength"] == last["reciprocalOfHLength"]


def test_of_a_tiling_only_the_free_sizes_have_goals():
    named = {it.values[-1][0] for it in goals("RmsNorm", "a2") if it.kind == "limits"}
    assert named == {"rows", "originalHLength"}


def test_the_lengths_of_a_merge_vary_apart():
    calls = [it for golden in default_goldens("MrgSort", "a2", 0) for it in golden.case.cores[0].calls]
    lists = [it.args["elementLengths"][: it.args["validBit"].bit_count()] for it in calls if it.api == "MrgSort"]
    uneven = [it for it in lists if len(set(it)) > 1]
    for one, other in combinations(range(4), 2):
        assert {(it[one] > it[other]) - (it[one] < it[other]) for it in uneven if len(it) > other} == {-1, 0, 1}
    for at in range(4):
        assert {0, 1, 4095} <= {it[at] for it in uneven if len(it) > at}


@pytest.mark.parametrize(("transposed", "counts"), [(False, False), (True, True)])
def test_a_side_of_a_whole_matrix_counts_only_as_a_pitch(transposed, counts):
    wanted = goal("limits", calls="", orgKb=255)
    aims = Aims({"orgKb": 255, "isTransposeB": transposed})
    case = seeded_template(variants("IterateAll", "a2")[0], aims).with_data("whole", 0)
    golden = Golden("", case, run_case(case, expectations=True).expected)
    assert (Reader({wanted}).exercised(golden) == {wanted}) == counts


@pytest.mark.parametrize(
    ("api", "legal", "wrapping"),
    [
        ("Pad", {"srcHeight": 2, "srcWidth": 4080}, {"srcWidth": 4096}),
        ("AscendAntiQuant", {"k": 2, "scaleWidth": 4064}, {"scaleWidth": 4096}),
        ("WelfordFinalize", {"rnLength": (1 << 31) - 1}, {"rnLength": 1 << 31}),
        ("GroupNorm", {"g": 64}, {"g": 65}),
    ],
)
def test_a_size_that_wraps_in_the_vendors_source_is_not_modelled(api, legal, wrapping):
    def run(values):
        run_case(seeded_template(variants(api, "a2")[0], Aims(values)).with_data("whole", 0))

    run(legal)
    with pytest.raises(UsageError, match=r"vendor's source.* is not modelled"):
        run(legal | wrapping)
