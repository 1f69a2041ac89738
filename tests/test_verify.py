"""`--verify`, on a CMake project with stand-ins for the few LLVM classes that it uses."""

import json
import shutil

import pytest
from conftest import OLD, ROOT, require

from ptrfix.cpp.files import SourceFile
from ptrfix.workspace.compiler.database import read_database
from ptrfix.workspace.compiler.edit_check import EditCheck


@pytest.fixture(params=["clang++-22", "g++"])
def project(tree, request):
    shutil.copytree(ROOT / "tests/programs/verify", tree.path, dirs_exist_ok=True)
    flags = [f"-DCMAKE_CXX_COMPILER={require(request.param)}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    tree.run(require("cmake"), "-S", ".", "-B", "build", *flags, check=True)
    return tree


def snapshot(tree):
    return {each: each.read_bytes() for each in tree.path.rglob("*") if each.is_file()}


def test_one_edit_is_withdrawn_and_its_neighbour_kept(project):
    before = snapshot(project)
    finished = project.ptrfix("apply", "--dry-run", "--verify", "-p", "build", "src/lower.cpp")
    added = [line for line in finished.stdout.splitlines() if line.startswith(b"+  ")]
    assert added == [b"+  all[0] = llvm::PointerType::get(cell->getContext(), 0);"]
    assert b"src/lower.cpp:7:" in finished.stderr
    assert b"The compiler rejects the edit:" in finished.stderr
    assert snapshot(project) == before


def test_a_header_is_checked_through_its_includer(project):
    finished = project.ptrfix("apply", "--verify", "-p", "build", "include")
    assert b"include/types.h:9:" in finished.stderr
    assert b"PointerType::get(cell->getContext(), 1)" in project.read("include/types.h")
    assert b"isOpaquePointerTy" in project.read("include/types.h")


def test_the_compiler_settles_a_doubtful_receiver(project):
    assert [each["status"] for each in project.findings("src/doubtful.cpp")] == ["unsafe"] * 2
    project.ptrfix("apply", "--verify", "-p", "build", "src/doubtful.cpp")
    assert b"get(first(theirs)->getContext(), 0)" in project.read("src/doubtful.cpp")
    assert b"first(ours)->getPointerTo()" in project.read("src/doubtful.cpp")


def test_arguments_response_files_and_launchers_are_understood(project):
    project.write("flags.rsp", '-I "include" -std=c++17')
    arguments = [
        "ccache",
        require("g++"),
        "@flags.rsp",
        "-MD",
        "-c",
        "src/lower.cpp",
        "-o",
        "lower.o",
    ]
    entry = {"directory": str(project.path), "file": "src/lower.cpp", "arguments": arguments}
    project.write("other/compile_commands.json", json.dumps([entry]))
    project.write("src/extra.cpp", OLD)
    before = snapshot(project)
    errors = project.ptrfix("apply", "--dry-run", "--verify", "-p", "other", "src").stderr
    assert b"The compiler rejects the edit:" in errors
    assert b"src/extra.cpp: not verified" in errors
    assert snapshot(project) == before


def test_a_faulty_database_is_named(tree):
    tree.write("build/compile_commands.json", "[{}]")
    assert b"an entry has no 'directory'" in tree.ptrfix("apply", "--verify", "-p", "build").stderr


def write_database(tree, *commands):
    entries = [
        {"directory": str(tree.path), "file": command.split()[-1], "command": command}
        for command in commands
    ]
    tree.write("compile_commands.json", json.dumps(entries))


@pytest.mark.parametrize("compiler", ["clang++-22", "g++"])
def test_edits_of_several_files_are_compiled_together(tree, compiler):
    before = {
        "include/load.h": b"int load(int);\n",
        "lib/load.cpp": b'#include "load.h"\nint load(int) { return 0; }\n',
        "use.cpp": b'#include "load.h"\nint use() { return load(1); }\n',
    }
    files = [SourceFile(str(tree.write(name, text)), text) for name, text in before.items()]
    write_database(tree, *(f"{require(compiler)} -Iinclude -c {name}" for name in [*before][1:]))
    untouched = snapshot(tree)
    sites = {file: [file.source.rindex(b"load(")] for file in files}
    check = EditCheck(sites, read_database(tree.path), lambda *_: None)
    edited = {
        file.path: file.source.replace(b"(int)", b"(int, int)").replace(b"(1)", b"(1, 2)")
        for file in files
    }
    assert check.added_messages(edited) == []
    assert [check.why_unverified(file.path, sites[file]) for file in files] == [None] * 3
    del edited[files[2].path]
    assert {(each.path, each.line) for each in check.added_messages(edited)} == {(files[2].path, 2)}
    assert snapshot(tree) == untouched
