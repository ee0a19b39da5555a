import hashlib
import json
import random
import re
import shutil
import zlib
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.strategies.seeded import seeded_cases, seeded_template
from conformance.strategies.sweeps import long_call
from conformance.strategies.variants import variants
from golden import Golden, GoldenFile
from golden.store.encoding import checksum, pack, unpack
from golden.store.writer import write_goldens
from reference_model import run_case
from reference_model.numerics import formats
from reference_model.record import Buffer, Call, Case, CoreProgram, Scalar
from specs import UsageError

ROOT = Path(__file__).parents[2]
NOISE = random.Random(0).randbytes(300_000)


def labelled(case, number=0):
    return Golden(f"case-{number}", case, run_case(case, expectations=True).expected)


def with_input(data, role="in"):
    return Case("a2", "DataCopy", "", (Buffer("x", role, "uint8_t", len(data), data),), (CoreProgram("vector", ()),))


def size_of(path, batches):
    write_goldens(path, [[pack(it) for it in batch] for batch in batches], {})
    with GoldenFile(path) as file:
        assert list(file) == [it for batch in batches for it in batch]
    return path.stat().st_size


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("goldens") / "small.h5"
    drawn = [it for api in ("Exp", "Cast") for it in seeded_cases(api, "a2", 0, range(0, 32, 4))]
    drawn.append(
        seeded_template(next(it for it in variants("Cast", "a2") if "int4b_t" in str(it))).with_data("bits", 0)
    )
    write_goldens(path, [[pack(labelled(it, at)) for at, it in enumerate([*drawn, with_input(NOISE[:5000])])]], {})
    return path


@pytest.fixture
def copy(original, tmp_path):
    return Path(shutil.copy(original, tmp_path / "copy.h5"))


def test_what_is_stored_comes_back_whole(tmp_path):
    drawn = [it for api in ("Div", "Cast", "DataCopy") for it in seeded_cases(api, "a2", 0, range(0, 400, 5))]
    goldens = [labelled(it, at) for at, it in enumerate(drawn)]
    write_goldens(tmp_path / "g.h5", [[pack(it)] for it in goldens], {})
    with GoldenFile(tmp_path / "g.h5") as file:
        assert list(file) == goldens
        assert file["case-7"] == file[7] == goldens[7]


def test_the_format_page_is_enough_to_read_a_file(original, tmp_path, monkeypatch):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/golden-format.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    shutil.copy(original, tmp_path / "goldens.h5")
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    with GoldenFile(original) as file, h5py.File("goldens.h5") as plain:
        for number, golden in enumerate(file):
            inputs, outputs = names["read_case"](plain, number)
            given = {it.name: it.data for it in golden.case.buffers if it.role != "out"}
            assert {name: it.tobytes() for name, it in inputs.items()} == given
            assert outputs.keys() == golden.expected.keys()
            for name, it in golden.expected.items():
                for part in ("values", "low", "high"):
                    assert np.array_equal(outputs[name][part], formats.to_bits(getattr(it, part), it.dtype))
                assert [claim["kind"] for claim in outputs[name]["claims"]] == [
                    it.claims[at].kind for at in it.claim_index
                ]


def test_the_digest_covers_the_cases_and_nothing_else(original, tmp_path, monkeypatch):
    with GoldenFile(original) as file:
        packed = [pack(it) for it in file]
        assert write_goldens(tmp_path / "a.h5", [packed], {"other": "provenance"}) == file.digest
        assert write_goldens(tmp_path / "b.h5", [packed[1:]], {}) != file.digest
        sums = [hashlib.sha256(it.record + it.payload).digest() for it in packed]
        assert file.digest == hashlib.sha256(b"".join(sums)).hexdigest()
        monkeypatch.setattr("golden.store.chunks._LEVEL", 0)
        assert write_goldens(tmp_path / "c.h5", [[it] for it in packed], {}) == file.digest


@given(st.binary(min_size=1, max_size=80), st.integers(1, 90), st.binary(max_size=2), st.sampled_from(["in", "inout"]))
@settings(derandomize=True, database=None, deadline=None)
def test_data_that_repeats_or_nearly_does_comes_back_whole(period, times, end, role):
    packed = pack(golden := labelled(with_input(period * times + end, role)))
    assert unpack(packed.record, packed.payload, packed.shared.get) == golden


def test_a_repeated_input_is_stored_once_and_an_output_that_is_left_alone_not_at_all(tmp_path):
    batches = [[labelled(with_input(NOISE, "inout"), 3 * batch + at) for at in range(3)] for batch in range(3)]
    assert size_of(tmp_path / "g.h5", batches) < 1.2 * len(NOISE)  # of 18 copies


def test_a_long_generated_case_costs_little(tmp_path):
    variant = next(it for it in variants("Exp", "a2") if it.form_name == "count")
    cases = [labelled(long_call(variant, 16000).with_data("bits", seed), seed) for seed in range(10)]
    assert size_of(tmp_path / "g.h5", [cases]) < 0.1 * sum(it.size for one in cases for it in one.case.buffers)


def test_what_a_recorded_kernel_was_unsure_of_comes_back(tmp_path):
    call = Call("Duplicate", "count", {"scalar": Scalar("half", 2, (1, 3), ("follows-inexact",))}, unsure=True)
    golden = Golden("kernel", Case("a2", "Duplicate", "", (), (CoreProgram("vector", (call,)),)), {})
    write_goldens(tmp_path / "g.h5", [[pack(golden)]], {})
    with GoldenFile(tmp_path / "g.h5") as file:
        assert list(file) == [golden]


@pytest.mark.parametrize("version", [1, 2])
def test_a_kept_file_of_each_format_opens_and_verifies(ascheck, version):
    path = ROOT / f"tests/data/format-{version}.h5"
    assert ascheck("verify", path).status == 0
    assert json.loads(ascheck("show", path, "--json").out)["format_version"] == version


def test_damage_to_a_file_of_format_1_is_found(ascheck, tmp_path):
    edit(flip_data_bit)(path := shutil.copy(ROOT / "tests/data/format-1.h5", tmp_path))
    assert "checksum does not match" in ascheck("verify", path).err


def edit(change):
    def apply(path):
        with h5py.File(path, "r+") as file:
            change(file)

    return apply


def flip_data_bit(file):
    file["data"][5000] ^= 1


def rename_case(file):
    row = file["cases"][0]
    row["id"] = b"other"
    file["cases"][0] = row


def flip_shared_bit(file):
    file["data"][file["shared"][0]["offset"]] ^= 1


def overfill_chunk(file):
    file["data"].id.write_direct_chunk((0,), zlib.compress(bytes(1 << 22)))


def claim_huge_input(file):
    row = file["shared"][0]
    row["size"] = 1 << 40
    file["shared"][0] = row


def repeat_past_the_limit(path):
    packed = pack(labelled(with_input(bytes(77))))
    record = packed.record.replace(b'"size":77', b'"size":%d' % (1 << 40))
    write_goldens(path, [[replace(packed, record=record, sha256=checksum(record, packed.payload))]], {})


def claim_huge_case(file):
    row = file["cases"][0]
    row["payload_size"] = 1 << 50
    file["cases"][0] = row


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "No such file"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_text("hello, world"), "not HDF5"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "cut short"),
        (lambda path: path.write_bytes(path.read_bytes()[:20]), "damaged"),
        (lambda path: h5py.File(path, "w").close(), "ascheck did not write it"),
        (edit(lambda file: file.attrs.modify("format_version", 3)), "newer format version 3"),
        (edit(lambda file: file.__delitem__("data")), "damaged"),
        (edit(lambda file: file["cases"].resize((3,))), "digest does not match"),
        (edit(flip_data_bit), "checksum does not match"),
        (edit(claim_huge_case), "impossible size"),
        (edit(flip_shared_bit), "checksum of a shared input"),
        (edit(lambda file: file["shared"].resize((0,))), "shared input is missing"),
        (edit(lambda file: file["data"].resize((100,))), "damaged"),
        (edit(lambda file: file["cases"].resize((1 << 40,))), "a file holds 1 to 100000000"),
        (edit(overfill_chunk), "does not unpack to 131072 bytes"),
        (edit(claim_huge_input), "the limit is 1073741824"),
        (repeat_past_the_limit, "the limit is 1073741824"),
    ],
)
@pytest.mark.parametrize("command", ["verify", "show"])
def test_an_unusable_file_gets_status_2_and_a_plain_message(ascheck, copy, command, spoil, message):
    spoil(copy)
    result = ascheck(command, copy)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert result.err.count("\n") == 1


def test_a_case_listed_under_another_name_is_damage(ascheck, copy):
    edit(rename_case)(copy)
    assert ascheck("verify", copy).status == 2


def test_no_flipped_bit_changes_what_is_read(original, copy):
    def contents(path):
        with GoldenFile(path) as file:
            return file.digest, file.provenance, list(file)

    data, whole, refused = original.read_bytes(), contents(original), 0
    used = np.flatnonzero(np.frombuffer(data, np.uint8)).tolist()
    for at in [*range(0, 1500, 13), *random.Random(0).sample(used, 150)]:
        copy.write_bytes(data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :])
        try:
            assert contents(copy) == whole, at
        except UsageError:
            refused += 1
    assert refused > 150
