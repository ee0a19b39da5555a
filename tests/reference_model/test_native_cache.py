"""A cached program is used only when it is what the compiler would build now."""

from pathlib import Path

import pytest

from reference_model.native import run_program
from specs import UsageError

PROGRAM = """extern "C" int printf(const char*, ...);
#include "value.h"
int main() { printf("%d", VALUE); }
"""


@pytest.fixture
def value(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("p.cpp").write_text(PROGRAM)

    def run(**options):
        run_program("p.cpp", **options)
        return int(capfd.readouterr().out)

    return run


def define(folder, number):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "value.h").write_text(f"#define VALUE {number}\n")


def script(name, text):
    Path(name).write_text(f"#!/bin/sh\n{text}\n")
    Path(name).chmod(0o755)
    return str(Path(name).absolute())


def test_a_new_header_shadows_an_old_one(value):
    for number, folder in enumerate(["second", "first", "."]):
        define(folder, number)
        assert value(include_dirs=["first", "second"]) == number


@pytest.mark.parametrize("variable", ["CPATH", "CPLUS_INCLUDE_PATH"])
def test_the_search_paths_of_the_environment(value, monkeypatch, variable):
    for number, folder in enumerate(["one", "two", "two"]):
        define(folder, number)
        monkeypatch.setenv(variable, folder)
        assert value() == number


def test_the_compiler_behind_a_launcher_and_a_header_saved_during_a_build(value, monkeypatch):
    define(".", "int(sizeof(Small))")
    Path("p.cpp").write_text(f"enum Small {{ kOne }};\n{PROGRAM}")
    here = Path.cwd()
    saves = f'case "$*" in *kernel.o*) echo "#define VALUE 7 * int(sizeof(Small))" > "{here}/value.h";; esac'
    script("real", f'{saves}\nexec g++ "$@"')
    monkeypatch.setenv("CXX", script("launcher", f'exec "{here}/real" "$@"'))
    assert [value(), value()] == [4, 28]
    script("real", 'exec g++ -fshort-enums "$@"')
    assert value() == 7


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_a_header_in_another_encoding(value, encoding):
    Path("inner").mkdir()
    Path("value.h").write_text('#include "inner/first.h"\n#ifndef VALUE\n#define VALUE 0\n#endif\n')
    for number in (1, 2):
        Path("inner/first.h").write_text('// 錦\n#include "../inner/second.h"\n', encoding=encoding)
        Path("inner/second.h").write_text(f"// 錦\r\n#define VALUE {number}\r\n", encoding=encoding)
        assert value() == number


def test_a_header_that_cannot_be_converted_is_refused(value):
    Path("far.h").write_text("// 錦\n#define VALUE 1\n", encoding="gbk")
    Path("value.h").write_text(f'#include "{Path("far.h").absolute()}"\n')
    with pytest.raises(UsageError, match=r"would misread .*far\.h"):
        value()
