"""`--verify`, on a CMake project with stand-ins for the few LLVM classes that it uses."""

import json
import shutil

import pytest
from conftest import OLD, ROOT, require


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
