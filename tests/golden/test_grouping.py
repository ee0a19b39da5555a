"""Mismatches are grouped by cause. The cases here are made up, so that the true causes are known."""

import random

import pytest

from golden import Golden
from golden.verdicts.grouping import Grouper
from golden.verdicts.signs import Signs
from reference_model import Case
from reference_model.record import Buffer, Call, CoreProgram, Tensor

APIS = ("Add", "Sub", "Mul", "Max", "Min", "And", "Or", "Div")


def groups(*defects, false_assumptions=()):
    """A defect takes a case's API, type, count and a random number. If it strikes, it gives the signs."""
    grouper, rng = Grouper(), random.Random(0)
    for api in APIS:
        for at in range(80):
            dtype, count = rng.choice(["half", "float", "int16_t"]), rng.choice([16, 64, 256]) + rng.choice([0, 3])
            call = Call(api, "count", {"dst": Tensor("VECOUT", dtype), "count": count})
            case = Case("a2", api, "count", (Buffer("dst", "out", dtype, count),), (CoreProgram("vector", (call,)),))
            signs = next(filter(None, (it(api, dtype, count, rng.random()) for it in defects)), None)
            grouper.add(Golden(f"{api}-{count}-{at}", case, {}), signs)
    return grouper.groups(false_assumptions)


def signs(*symptoms, assumed=(), **bases):
    return Signs(frozenset(symptoms), bases, frozenset([assumed]))


def test_one_defect_in_every_api_is_named_by_what_passing_cases_lack():
    (group,) = groups(lambda api, dtype, count, _: dtype == "half" and count > 255 and signs())
    assert (len(group.apis), sorted(group.shared), group.passing) == (8, ["count > 128", "dst is half"], 0)
    assert group.cases[0].split("-")[1] == "256"


@pytest.mark.parametrize(
    ("defects", "expected"),
    [
        ([lambda api, dtype, count, luck: api == "Add" and luck < 0.1 and signs()], [{"Add"}]),
        ([lambda api, *_: api in ("Add", "Sub") and signs()], [{"Add"}, {"Sub"}]),
        ([lambda api, dtype, count, _: api in ("And", "Or") and count % 16 and signs("tail")], [{"And", "Or"}]),
        ([lambda api, dtype, *_: api in ("Add", "Mul") and dtype == "half" and signs()], [{"Add"}, {"Mul"}]),
        ([lambda api, dtype, count, luck: dtype == "float" and luck < 0.3 and signs()], [set(APIS)]),
        (
            [lambda api, dtype, count, luck: luck < {"Add": 0.9, "Div": 0.1}.get(api, 0) and signs(rare=9)],
            [{"Add", "Div"}],
        ),
        ([lambda *_: signs()], [set(APIS)]),
        (
            [
                lambda api, dtype, count, _: api in ("And", "Or") and count % 16 and signs("tail"),
                lambda api, dtype, count, _: api == "Max" and count % 16 and signs("guards"),
            ],
            [{"And", "Or"}, {"Max"}],
        ),
    ],
)
def test_each_defect_is_one_group(defects, expected):
    assert sorted((set(it.apis) for it in groups(*defects)), key=min) == expected


def test_a_false_assumption_takes_only_what_rests_on_it():
    found = groups(
        lambda api, dtype, count, _: api == "Add" and count % 16 and signs(),
        lambda api, dtype, *_: dtype == "half" and signs(assumed=("nearest-even",)),
        false_assumptions={"nearest-even"},
    )
    assert [(it.assumption, len(it.apis)) for it in found] == [("nearest-even", 8), ("", 1)]
