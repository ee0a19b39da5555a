import hashlib
import json
import random
import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from conformance.generation import Request, generate
from conformance.strategies.seeded import seeded_cases
from golden import Golden, GoldenFile
from golden.store.encoding import pack
from golden.store.writer import write_goldens
from reference_model import run_case
from specs import UsageError

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("goldens") / "small.h5"
    generate(Request("a2", ("Exp", "Cast"), cases=8, illegal=2), path)
    return path


@pytest.fixture
def copy(original, tmp_path):
    return Path(shutil.copy(original, tmp_path / "copy.h5"))


def test_what_is_stored_comes_back_whole(tmp_path):
    drawn = [it for api in ("Div", "Cast", "DataCopy") for it in seeded_cases(api, "a2", 0, range(0, 400, 5))]
    goldens = [Golden(f"case-{at}", it, run_case(it, expectations=True).expected) for at, it in enumerate(drawn)]
    write_goldens(tmp_path / "g.h5", [[pack(it)] for it in goldens], {})
    with GoldenFile(tmp_path / "g.h5") as file:
        assert list(file) == goldens
        assert file["case-7"] == file[7] == goldens[7]


def test_the_format_page_is_enough_to_read_a_file(original, tmp_path, monkeypatch):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/golden-format.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    shutil.copy(original, tmp_path / "goldens.h5")
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    with GoldenFile(original) as file:
        (expected,) = [it for name, it in file[0].expected.items() if name == names["name"]]
    assert names["values"].tobytes() == expected.values.tobytes()
    assert [it["kind"] for it in names["claims"]] == [expected.claim(at).kind for at in range(expected.values.size)]


def test_the_digest_covers_the_cases_and_nothing_else(original, tmp_path):
    with GoldenFile(original) as file:
        packed = [pack(it) for it in file]
        assert write_goldens(tmp_path / "a.h5", [packed], {"other": "provenance"}) == file.digest
        assert write_goldens(tmp_path / "b.h5", [packed[1:]], {}) != file.digest
        assert file.digest == hashlib.sha256(b"".join(hashlib.sha256(it.content).digest() for it in packed)).hexdigest()


def test_a_file_of_format_1_opens_and_verifies(ascheck):
    path = ROOT / "tests/data/format-1.h5"
    assert ascheck("verify", path).status == 0
    assert json.loads(ascheck("show", path, "--json").out)["format_version"] == 1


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
        (edit(lambda file: file.attrs.modify("format_version", 2)), "newer format version 2"),
        (edit(lambda file: file.__delitem__("data")), "damaged"),
        (edit(lambda file: file["cases"].resize((3,))), "digest does not match"),
        (edit(flip_data_bit), "checksum does not match"),
        (edit(claim_huge_case), "impossible size"),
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
