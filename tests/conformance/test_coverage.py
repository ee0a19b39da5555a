"""The goals, what is read from a case, and the cases that aim at what is missing."""

import json
from itertools import pairwise

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from conformance.cli import ascheck
from conformance.coverage.aiming import aims_at
from conformance.coverage.foresight import Known
from conformance.coverage.goals import goal, goals
from conformance.coverage.reading import Reader
from conformance.coverage.reasons import reason
from conformance.coverage.tour import default_goldens
from conformance.coverage.trying import Attempt, goldens_of
from conformance.judges import against_oracle
from conformance.strategies.draft import Aims
from conformance.strategies.seeded import seeded_template
from conformance.strategies.variants import variants
from golden import Golden
from golden.verdicts.counting import defined_results
from reference_model import RuleError, run_case
from reference_model.record import Scalar
from specs import get_dtype


def met(api, aims, variant=None, target="a2"):
    case = seeded_template(variant or variants(api, target)[0], aims).with_data(aims.recipe or "whole", 0)
    return case, Reader(goals(api, target)).exercised(Golden("", case, run_case(case, expectations=True).expected))


@pytest.mark.parametrize(("repeats", "counts"), [(1, False), (2, True)])
def test_a_stride_counts_only_with_a_second_repeat(repeats, counts):
    _, found = met("Add", Aims({"repeatTime": repeats, "mask": 8, "src0RepStride": 255}))
    assert (goal("limits", calls="", src0RepStride=255) in found) == counts


@pytest.mark.parametrize(
    ("form", "times", "counts"), [("accumulate", 3, True), ("accumulate", 2, False), ("bias", 3, False)]
)
def test_a_result_builds_up_over_three_calls_that_read_it(form, times, counts):
    variant = next(it for it in variants("Mmad", "a2") if it.form_name == form)
    _, found = met("Mmad", Aims({"cmatrixInitVal": False}, times=times, builds_up=True), variant)
    assert (goal("sequences", calls="", call="builds up") in found) == counts


def test_a_case_that_judges_no_result_meets_no_goal():
    assert met("Add", Aims({"repeatTime": 0}))[1] == set()


@pytest.mark.parametrize(
    ("api", "wanted"),
    [
        ("Add", goal("ends", end="dst", memory="UB")),
        ("Add", goal("ends", start="src1", memory="UB")),
        ("Add", goal("sequences", form="mask", inherits="isSetMask")),
        ("Axpy", goal("sequences", calls="", call="builds up")),
        ("DataCopyPad", goal("sequences", type="double", call="made twice")),  # its padding can only be 0
        ("Muls", goal("scalars", element="half", scalarValue="-0")),
        ("DataCopyPad", goal("pairs", form="pad-out", atomic="Max")),
        ("Mmad", goal("limits", calls="", bits=8, k=33)),
        ("Mmad", goal("ends", end="dst", memory="L0C")),
        ("SetDeqScale", goal("sequences", setting="used twice")),
        ("InitBuffer", goal("sequences", placement="neighbours")),
        ("InitBuffer", goal("limits", calls="", len=262144)),
        ("TransDataTo5HD", goal("ends", end="srcList", memory="UB")),
        ("Gatherb", goal("sequences", form="plain", offsets="far")),
        ("SetAtomicMin", goal("sequences", type="half", after="SetAtomicMax")),
        ("SetVectorMask", goal("sequences", form="register-mask", after="SetVectorMask")),
        ("Mmad", goal("pairs", form="bias", m=1)),
        ("Fixpipe", goal("pairs", form="nz", unitFlag=2)),
        ("LoadData", goal("limits", calls="from L1 to L0A", kStartPt=32768)),
        ("CrossCoreSetFlag", goal("pairs", form="plain", pipe="PIPE_FIX")),
    ],
    ids=str,
)
def test_an_aim_meets_its_goal_and_the_oracle_agrees(api, wanted):
    variant = goals(api, "a2")[wanted][0]
    case, found = met(api, aims_at(variant, [wanted]), variant)
    assert wanted in found
    assert against_oracle(case) == []


def test_an_operand_at_the_end_holds_the_last_byte():
    case, _ = met("Add", Aims({"mask": 128, "repeatTime": 1, "sharing": "apart"}, last="dst"))
    (dst,) = [it.args["dst"] for it in case.cores[0].calls if it.api == "Add"]
    assert dst.offset + dst.size == 192 << 10


@pytest.mark.parametrize("api", ["ReduceMax", "ReduceMin"])
def test_a_late_answer_is_an_index_that_needs_all_16_bits(api):
    wanted = goal("sequences", type="half", form="count", answer="late")
    (variant,) = goals(api, "a2")[wanted]
    case, found = met(api, aims_at(variant, [wanted]), variant)
    (search,) = [it for it in case.cores[0].calls if it.api == api]
    (copy,) = [it for it in case.cores[0].calls if it.api == "DataCopy" and it.args["dst"].base == "dst"]
    at = search.args["dst"].offset - copy.args["src"].offset
    index = int.from_bytes(run_case(case).outputs["dst"].tobytes()[at + 2 : at + 4], "little")
    assert wanted in found
    assert 1 << 15 < search.args["count"] - 9 < index < search.args["count"]


def test_an_early_answer_in_a_long_source_is_not_late():
    wanted = goal("sequences", type="half", form="count", answer="late")
    (variant,) = goals("ReduceMax", "a2")[wanted]
    case, _ = met("ReduceMax", aims_at(variant, [wanted]), variant)
    case = replace(case, buffers=tuple(replace(it, data=bytes(len(it.data))) for it in case.buffers))
    assert Reader({wanted}).met_by(case) == set()


@pytest.mark.parametrize(
    ("api", "name", "value"),
    [("SetFlag", "event", it) for it in ("MTE3_V", "S_MTE2", "MTE3_MTE2", "V_V", "MTE1_FIX", "FIX_M", "FIX_FIX")]
    + [("PipeBarrier", "pipe", it) for it in ("PIPE_MTE2", "PIPE_MTE3", "PIPE_MTE1")],
)
def test_a_case_races_without_the_flag_or_barrier_that_it_aims_at(api, name, value):
    case, _ = met(api, Aims({name: value}))
    run_case(case, auto_sync=False)
    (core,) = case.cores
    calls = tuple(it for it in core.calls if it.staging or it.args.get(name) != value)
    with pytest.raises(RuleError, match="pipe-race"):
        run_case(replace(case, cores=(replace(core, calls=calls),)), auto_sync=False)


def test_a_formula_is_decided_by_what_is_known_or_not_at_all():
    known = Known(variants("DataCopyNd2NzToUb", "a2")[0], {"srcNdMatrixStride": 8})
    assert known.truth("ndNum > 1 or srcNdMatrixStride") is True
    assert known.truth("ndNum > 1 and srcNdMatrixStride") is None
    assert known.truth("ndNum > 1 and T.bits == 64") is False


def test_the_goals_of_a_field_keep_the_rules_of_their_type():
    def types(value):
        wanted = goals("DataCopyPad", "a2").get(goal("limits", calls="from GM to UB", leftPadding=value), [])
        return {it.slot().bits for it in wanted}

    assert (types(8), types(32), types(63)) == ({8, 16, 32}, {8}, set())


def test_only_what_no_call_can_meet_has_a_reason():
    def why(count):
        return reason("Abs", "a2", goal("limits", calls="", count=count))

    assert (why(65536), why(131071)) == ("", "does not fit UB")


def test_a_size_of_0_that_leaves_no_window_is_looked_into_without_a_warning(recwarn):
    zeros = [it for it in goals("LoadData", "910a") if it.kind == "limits" and it.values[-1][1] == 0]
    assert [reason("LoadData", "910a", it) for it in zeros]
    assert not recwarn


def test_a_spec_excuses_only_the_goals_that_its_formula_names():
    def why(**values):
        return reason("CastDequant", "a2", goal("pairs", **values))

    assert "not modelled" in why(type="int16_t -> int8_t", isVecDeq=True)
    assert why(type="int16_t -> int8_t", isVecDeq=False) == why(type="int32_t -> half", isVecDeq=True) == ""


def test_no_default_case_meets_a_goal_that_has_a_reason():
    own = goals("CastDequant", "a2")
    reached = set().union(*(Reader(own).exercised(it) for it in default_goldens("CastDequant", "a2", 0)))
    assert len(reached) > 200
    # An empty call has no result of its own, but may share a case with one that has.
    assert {reason("CastDequant", "a2", it) for it in reached} == {"", "leaves no result to judge"}


def test_the_default_cases_reach_both_ends_of_each_memory():
    api = "InitConstValue"
    missing = {it for it in goals(api, "a2") if it.kind in ("types", "forms", "ends")}
    missing |= {goal("limits", calls="from a scalar to L1", blockNum=8192)}
    for golden in default_goldens(api, "a2", 0):
        missing -= Reader(missing).exercised(golden)
    assert missing == set()


@pytest.mark.parametrize(("api", "target", "seed"), [("InitConstValue", "910a", 0), ("Mean", "310p", 2)])
def test_neither_a_0_nor_a_recipe_that_a_long_sum_cannot_judge_is_left_to_chance(api, target, seed):
    missing = {it for it in goals(api, target) if it.kind not in ("rules", "assumptions")}
    for golden in default_goldens(api, target, seed):
        missing -= Reader(missing).exercised(golden)
    assert [str(it) for it in missing if not reason(api, target, it)] == []


def test_a_case_that_cannot_run_costs_its_neighbours_nothing():
    legal = seeded_template(variants("Add", "a2")[0], Aims())
    unmodelled = seeded_template(variants("CastDequant", "a2")[0], Aims({"isVecDeq": True}))
    illegal = legal.with_case(buffers=tuple(replace(it, size=0) for it in legal.case.buffers))
    templates = legal, unmodelled, legal, illegal, legal
    found = goldens_of([Attempt(it, "whole", seed) for seed, it in enumerate(templates)])
    assert [it and it.case for it in found] == [
        legal.with_data("whole", seed) if it is legal else None for seed, it in enumerate(templates)
    ]


def test_a_stride_in_elements_passes_16_bits_of_bytes_with_each_wide_type():
    calls = [it for golden in default_goldens("DataCopyNd2Nz", "a2", 0) for it in golden.case.cores[0].calls]
    far = [it.args["src"].dtype for it in calls if it.args.get("srcDValue") == 0xFFFF and it.args["nValue"] > 1]
    assert {16, 32} <= {get_dtype(it).bits for it in far}


def calls_of(api):
    cores = (golden.case.cores[0] for golden in default_goldens(api, "a2", 0))
    return [[it for it in core.calls if not it.staging] for core in cores]


def test_each_mode_meets_a_long_call_and_a_stride_with_gaps():
    selects = [it.args for calls in calls_of("Select") for it in calls if it.api == "Select"]
    assert len({it["selMode"] for it in selects if it.get("count", 0) > 1 << 14}) == 3
    compares = [it.args for calls in calls_of("CompareScalar") for it in calls if it.api == "CompareScalar"]
    assert len({it["cmpMode"] for it in compares if it.get("srcBlkStride", 1) > 1}) == 6


@pytest.mark.parametrize(
    ("first", "second"), [("CompareToRegister", "SetCmpMask"), ("SetCmpMask", "CompareToRegister")]
)
def test_each_writer_of_the_comparison_register_follows_the_other(first, second):
    writers = ([it.api for it in calls if it.api in (first, second)] for calls in calls_of(second))
    assert any((first, second) in pairwise(it) for it in writers)


def test_a_product_in_which_special_values_meet_is_claimed_to_be_nan():
    floats = next(it for it in variants("Mmad", "a2") if it.slot().name == "float")
    template = seeded_template(floats, Aims({"m": 32, "n": 32, "k": 16}))

    def nans(recipe):
        (expected,) = run_case(template.with_data(recipe, 0), expectations=True).expected.values()
        return expected.where("any-nan")[256:-256].sum()  # the guards are made by products too

    assert nans("infinities-meet") > 0 == nans("lone-inf")


def test_the_longest_call_in_place_changes_its_operand():
    longest = max((it for calls in calls_of("Muls") for it in calls), key=lambda it: it.args.get("count", 0))
    assert longest.args["dst"].offset == longest.args["src"].offset
    assert longest.args["scalarValue"].bits not in (1, 0x3C00)


@pytest.mark.parametrize("getter", ["GetMrgSortResult", "GetReduceRepeatMaxMinSpr"])
def test_a_register_is_read_after_two_calls_have_written_it(getter):
    writers = [[it.api for it in calls if "dst" in it.args and "Value" not in it.api] for calls in calls_of(getter)]
    assert {1, 2} <= {len(it) for it in writers}


def test_an_image_is_loaded_again_with_other_padding_alone():
    loads = ([it.args for it in calls if "l1H" in it.args and it.api == "LoadData"] for calls in calls_of("LoadData"))
    neighbours = (it for some in loads for it in pairwise(some))
    alike = [(a, b) for a, b in neighbours if (a["l1H"], a["l1W"]) == (b["l1H"], b["l1W"])]
    assert sum(a["padList"] != b["padList"] for a, b in alike) > 10


def test_the_greatest_repeat_stride_counts_in_normal_mode_too():
    adds = [it.args for calls in calls_of("Adds") for it in calls if it.api == "Adds"]
    assert any(it.get("dstRepStride") == 255 and it["repeatTime"] > 1 for it in adds)


def test_a_special_scalar_meets_the_extremes_of_its_type():
    def has_both(case):
        scalars = (it.args.get("scalarValue") for it in case.cores[0].calls)
        sources = (np.frombuffer(it.data, np.int16) for it in case.buffers if it.name.startswith("src"))
        return Scalar("int16_t", 0xFFFF) in scalars and all(-32768 in it for it in sources if it.size)

    assert any(has_both(it.case) for it in default_goldens("Muls", "a2", 0))


def test_a_setter_replaces_a_value_of_its_own_that_nothing_has_used():
    neighbours = (it for calls in calls_of("SetDeqScale") for it in pairwise(calls))
    assert any(a != b and a.args.keys() == b.args.keys() == {"scale"} for a, b in neighbours)


def test_the_count_of_a_gather_is_judged():
    aims = Aims({"src1Pattern": 3, "reduceMode": False, "repeatTimes": 2})  # one in four of 256 halves
    case = seeded_template(variants("GatherMask", "a2")[0], aims).with_data("bits", 0)
    (count,) = (it for it in run_case(case, expectations=True).expected.values() if it.dtype.name == "uint64_t")
    assert count.values[defined_results(count)].tolist() == [64]


@pytest.mark.parametrize(("api", "loser"), [("BlockReduceMax", -np.inf), ("WholeReduceMin", np.inf)])
def test_the_default_cases_have_a_group_that_is_all_masked(api, loser):
    results = (it for golden in default_goldens(api, "a2", 0) for it in golden.expected.values())
    assert any((it.values[defined_results(it)] == loser).any() for it in results)


def test_the_command_lists_each_goal_once(tmp_path):
    path, run = str(tmp_path / "few.h5"), CliRunner().invoke
    assert run(ascheck, ["generate", "--api", "Abs", "--cases", "4", "-o", path]).exit_code == 0
    apis = json.loads(run(ascheck, ["coverage", path, "--json"]).stdout)["apis"]
    assert (apis["Abs"]["cases"], apis["Add"]["cases"]) == (4, 0)
    assert apis["Abs"]["goals"]["types"] == {"met": ["type half"], "excused": {}, "holes": ["type float"]}
    assert sum(len(part) for it in apis["Abs"]["goals"].values() for part in it.values()) == len(goals("Abs", "a2"))
