"""`ascheck diff`."""

import json
from pathlib import Path

import pytest


def report(name, states, *, digest="d", lists_all=True, assumptions=()):
    cases = [{"id": case, "state": state, "detail": "\x1b[2J"} for case, state in states.items() if state != "pass"]
    content = {"digest": digest, "ran_on": name, "counts": {}, "cases": cases, "assumptions": list(assumptions)}
    Path(name).write_text(json.dumps(content | ({"judged_by_case": dict.fromkeys(states, 1)} if lists_all else {})))
    return name


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("pass", "mismatch", "newly_failing"),
        ("pass", "not built", "newly_failing"),
        ("pass", "waived", "newly_failing"),
        (None, "fault", "newly_failing"),
        ("missing", "timeout", "newly_failing"),
        ("mismatch", "pass", "mended"),
        ("waived", "pass", "mended"),
        ("mismatch", "waived", "newly_waived"),
        ("mismatch", "fault", "still_failing"),
        ("pass", None, "no_longer_run"),
        ("pass", "skipped", "no_longer_run"),
        ("mismatch", "missing", "no_longer_run"),
        ("pass", "pass", None),
        (None, "pass", None),
        ("unsupported", None, None),
    ],
)
def test_each_change_has_one_kind(ascheck, old, new, kind):
    files = [report(name, {"c": it} if it else {}) for name, it in (("old", old), ("new", new))]
    result = ascheck("diff", *files, "--json")
    assert [name for name, it in json.loads(result.out).items() if it] == [kind] * bool(kind)
    text = ascheck("diff", *files)
    assert result.status == text.status == (kind == "newly_failing")
    assert "\x1b" not in text.out


def test_a_report_of_the_first_release_lists_no_passes(ascheck):
    old = report("old", {"a": "pass", "b": "mismatch"}, lists_all=False)
    found = json.loads(ascheck("diff", old, report("new", {"a": "missing", "b": "pass"}), "--json").out)
    assert [[it["id"] for it in found[kind]] for kind in ("no_longer_run", "mended")] == [["a"], ["b"]]
    assert "needs the same goldens" in ascheck("diff", old, report("new", {}, digest="e")).err


def test_other_goldens_and_other_readings_are_told(ascheck):
    old = report("old", {}, assumptions=[{"name": "zero-order", "state": "confirmed"}])
    new = report("new", {}, digest="e", assumptions=[{"name": "zero-order", "state": "refuted", "fits": ["first"]}])
    result = ascheck("diff", old, new)
    assert "different goldens" in result.err
    assert "zero-order: confirmed -> refuted (it fits first)" in result.out


@pytest.mark.parametrize("text", ["", "{}", "[1]", '{"digest": "d", "ran_on": "", "cou', "3 pass"])
def test_what_is_no_report_is_refused(ascheck, text):
    Path("bad").write_text(text)
    result = ascheck("diff", report("old", {}), "bad")
    assert (result.status, "bad is not a whole output" in result.err) == (2, True)
