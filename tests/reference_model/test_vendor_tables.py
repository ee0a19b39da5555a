"""The model against values that the vendor printed."""

import csv
import json
from collections import Counter
from decimal import Decimal

import numpy as np
import pytest

from golden.value_lists import parse_values
from reference_model import evaluate
from reference_model.numerics import formats
from reference_model.numerics.elementwise import MEANINGS
from specs import UsageError, get_api, get_dtype


def typed(values, dtype):
    dtype = "uint8_t" if dtype == "bit" else dtype
    return parse_values(" ".join(map(str, values)), get_dtype(dtype))


def same(ours, theirs):
    dtype = formats.dtype_of(ours)
    both_nan = formats.is_nan(ours, dtype) & formats.is_nan(theirs, dtype)
    return (both_nan | (formats.to_bits(ours, dtype) == formats.to_bits(theirs, dtype))).all()


def evaluate_row(row):
    operands = {"src0": typed([row["src0"]], row["src_dtype"])}
    if row["src1"]:
        name = "scalar" if "scalarValue" in get_api(row["api"]).parameters else "src1"
        operands[name] = typed([row["src1"]], row["src_dtype"])
    if row["src2"]:
        operands["dst"] = typed([row["src2"]], row["dst_dtype"])
    if row["api"] == "CastDequant":
        operands["scalar"] = 1
    return evaluate(
        row["api"],
        round_mode=row["round_mode"] or None,
        dst_dtype=row["dst_dtype"],
        saturate=row["mode"] == "saturate",
        **operands,
    )


@pytest.fixture(scope="module")
def boundary_rows(vendor_data):
    with (vendor_data / "boundary.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if get_api(row["api"]).name in MEANINGS]


def test_rows_without_a_note_agree_bit_for_bit(boundary_rows):
    rows = [row for row in boundary_rows if not row["note"]]
    assert len(rows) == 7254
    for row in rows:
        golden, printed = evaluate_row(row), typed([row["expected"]], row["dst_dtype"])
        assert same(golden.values, printed), row
        assert golden.accepts(printed).all(), row
        assert golden.expected.claim(0).kind != "undefined", row


def test_rounded_rows_agree_to_their_printed_digits(boundary_rows):
    rows = [row for row in boundary_rows if row["note"] == "rounded"]
    assert len(rows) == 63
    for row in rows:
        printed, ours = Decimal(row["expected"]), Decimal(evaluate_row(row).values.astype(float)[0])
        assert abs(ours - printed) <= Decimal(10) ** printed.as_tuple().exponent, row


def treatment(row):
    try:
        golden, printed = evaluate_row(row), typed([row["expected"]], row["dst_dtype"])
    except UsageError:
        return "outside the types"
    claim = golden.expected.claim(0)
    if same(golden.values, printed):
        return "followed"
    if golden.accepts(printed).all():
        return claim.kind
    return "assumption" if "ieee-zero-sign" in claim.assumptions else "misprint"


def test_suspect_rows_are_treated_as_the_numerics_page_says(boundary_rows):
    counts = Counter(treatment(row) for row in boundary_rows if row["note"].startswith("suspect"))
    assert counts == {
        "followed": 122,
        "bounded": 4,
        "undefined": 21,
        "assumption": 14,
        "outside the types": 35,
        "misprint": 46,
    }


def test_worked_examples(vendor_data):
    examples = json.loads((vendor_data / "vector_examples.json").read_text(encoding="utf-8"))
    assert len(examples) == 132
    for it in examples:
        operands = {name: typed(it[name], it["src_dtype"]) for name in ("src0", "src1") if it.get(name)}
        if "dst_before" in it or it["api"] == "Duplicate":
            operands["dst"] = typed(it.get("dst_before", it["expected"]), it["dst_dtype"])
        golden = evaluate(
            it["api"],
            scalar=it.get("scalar"),
            dst_dtype=it["dst_dtype"],
            round_mode=it.get("round_mode"),
            **operands,
        )
        if it.get("note", "").startswith("rounded"):
            digit = {"Ln": 1e-4, "LeakyRelu": 1e-3, "AddDeqRelu": 0.1}[it["api"]]
            gap = np.abs(golden.values.astype(float) - it["expected"])
            assert (gap <= digit / 2 + np.spacing(np.abs(golden.values)).astype(float)).all(), it
        else:
            assert same(golden.values, typed(it["expected"], it["dst_dtype"])), it
