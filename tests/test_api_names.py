"""A fact about an API belongs in its spec, so no code may test an API's name."""

import ast
from pathlib import Path

from specs import list_apis

ROOT = Path(__file__).parents[1]
NAMES = {it.name for it in list_apis()} - {"Add", "Max", "Min"}  # those three also name the atomic operations


def constants_tested(node):
    match node:
        case ast.Compare(ast.Attribute(_, "member_of")):  # a class, which may also be an API
            parts = []
        case ast.Compare(left, _, others):
            parts = [left, *others]
        case ast.MatchValue(value):
            parts = [value]
        case ast.Call(ast.Attribute(_, "startswith" | "endswith"), parts):
            pass
        case _:
            parts = []
    listed = (it for part in parts for it in getattr(part, "elts", [part]))
    return {it.value for it in listed if isinstance(it, ast.Constant)}


def lines_that_test_a_name(source):
    return sorted({it.lineno for it in ast.walk(ast.parse(source)) if constants_tested(it) & NAMES})


def test_each_way_to_test_a_name_is_seen():
    source = 'a == "Exp"\nb in ("x", "Mmad")\nc.startswith("Sort")\nget_api("Exp")\nmatch d:\n    case "Ln": pass'
    assert lines_that_test_a_name(source) == [1, 2, 3, 6]


def test_no_code_tests_the_name_of_an_api():
    files = [
        it for package in ("conformance", "golden", "reference_model", "specs") for it in (ROOT / package).rglob("*.py")
    ]
    found = [f"{it.relative_to(ROOT)}:{line}" for it in files for line in lines_that_test_a_name(it.read_bytes())]
    assert files
    assert not found
