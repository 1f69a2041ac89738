"""`--verify`, on a CMake project with stand-ins for the few LLVM classes that it uses."""

import json
import shutil

import pytest
from conftest import OLD, ROOT, require

from ptrfix.cpp.text.files import SourceFile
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
    assert added == [b"+  all[0] = llvm::PointerType::getUnqual(cell->getContext());"]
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
    assert b"getUnqual(first(theirs)->getContext())" in project.read("src/doubtful.cpp")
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


@pytest.mark.parametrize("command", [["check"], ["apply", "--verify"]])
def test_a_faulty_database_is_named(tree, command):
    tree.write("build/compile_commands.json", "[{}]")
    assert b"an entry has no 'directory'" in tree.ptrfix(*command, "-p", "build").stderr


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
    check = EditCheck(sites, read_database(tree.path), lambda *_: None, lambda _: {})
    edited = {
        file.path: file.source.replace(b"(int)", b"(int, int)").replace(b"(1)", b"(1, 2)")
        for file in files
    }
    assert check.added_messages(edited) == []
    assert [check.why_unverified(file.path, sites[file]) for file in files] == [None] * 3
    del edited[files[2].path]
    assert {(each.path, each.line) for each in check.added_messages(edited)} == {(files[2].path, 2)}
    assert snapshot(tree) == untouched


def test_a_macros_parameter_list_is_reached_where_the_macro_is_used(tree):
    source = b"#define USED(p) p\n#define IDLE(p) p\nint one = USED(1);\n"
    file = SourceFile(str(tree.write("a.cpp", source)), source)
    write_database(tree, f"{require('g++')} -c a.cpp")
    sites = [source.index(b"(p)") + 1, source.rindex(b"(p)") + 1]
    check = EditCheck({file: sites}, read_database(tree.path), lambda *_: None, lambda _: {})
    assert check.why_unverified(file.path, sites).endswith("compiles line 2")


# Its edit compiles only with -DCURRENT.
LIBRARY = b"""#pragma once
namespace llvm {
struct Type { Type *getPointerTo(); int getContext(); };
#ifdef CURRENT
struct PointerType { static Type *getUnqual(int), *get(int, int); };
#endif
}
"""
INCLUDE = b'#include "library.h"\n'
OLD_ERRORS = b"".join(b"int v%d = missing%d;\n" % (n, n) for n in range(25))


def verdict(tree, source, *commands):
    tree.write("library.h", LIBRARY)
    tree.write("a.cpp", INCLUDE + source)
    for each in ("clang++-22", "g++"):
        require(each)
    write_database(tree, *commands)
    before = snapshot(tree)
    said = tree.ptrfix("apply", "--dry-run", "--verify", "-p", ".").stderr.decode()
    assert snapshot(tree) == before
    if "The compiler rejects the edit" in said:
        return "withdrawn"
    assert "would fix" in said
    return said.partition("not verified: ")[2].partition("\n")[0] or "verified"


@pytest.mark.parametrize(
    "command",
    [
        "clang++-22 -Xclang -fcolor-diagnostics -fdiagnostics-format=msvc -Wfatal-errors",
        "clang++-22 -Xclang -ferror-limit -Xclang 1 -Werror -mllvm -opt-bisect-limit=-1",
        "clang++-22 -fmodules -fmodules-cache-path=cache -ftime-trace=t -save-temps -MJ j",
        "clang++-22 -Xclang -dependency-file -Xclang a.d -Xclang -MT -Xclang a --output=a.o",
        "clang++-22 -Xclang -include-pch -Xclang unbuilt.pch -Xclang -include -Xclang library.h",
        "clang++-22 --driver-mode=cl /nologo /WX /Foa.obj /Yulibrary.h /showIncludes",
        "g++ -fdiagnostics-color=always -fmax-errors=1 -Wp,-MMD,a.d -fdump-tree-all -o a.o",
        "g++ -fdiagnostics-format=json -Xpreprocessor -MD -Xpreprocessor a.d -aux-info aux",
        "./wrapper",
        "env LANG=de_DE ./wrapper",
    ],
)
def test_flags_and_wrappers_neither_hide_an_error_nor_invent_one(tree, command):
    tree.write("wrapper", '#!/bin/sh\nexec clang++-22 -fcolor-diagnostics "$@"').chmod(0o755)
    tree.write("module.modulemap", 'module Library { header "library.h" }')
    tail = "-c -- a.cpp" if "=cl" in command else "-c a.cpp"
    assert verdict(tree, OLD_ERRORS + OLD, f"{command} {tail}") == "withdrawn"
    assert verdict(tree, OLD_ERRORS + OLD, f"{command} -DCURRENT {tail}") == "verified"


def test_every_configuration_has_a_say(tree):
    assert verdict(tree, OLD, "g++ -DCURRENT -c a.cpp", "g++ -c a.cpp") == "withdrawn"
    assert "gave up" in verdict(tree, OLD, "g++ -DCURRENT -c a.cpp", "g++ -include no.h -c a.cpp")


def test_an_edit_that_no_command_compiles_is_not_verified(tree):
    source = OLD + b"#ifdef EXTRA\n" + OLD.replace(b"refer", b"other") + b"#endif\n"
    plain, extra = "g++ -DCURRENT -c a.cpp", "g++ -DCURRENT -DEXTRA -c a.cpp"
    assert verdict(tree, source, plain).endswith("compiles line 4")
    assert verdict(tree, source, plain, extra) == "verified"


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("exit 0", "neither GCC nor clang"),
        ('exec g++ "$@" -fmax-errors=1', "gave up"),
        ('exec clang++-22 "$@" -Xclang -ferror-limit -Xclang 1', "gave up"),
    ],
)
def test_a_compiler_that_does_not_read_it_all_verifies_nothing(tree, script, cause):
    tree.write("wrapper", f"#!/bin/sh\n{script}").chmod(0o755)
    assert cause in verdict(tree, OLD_ERRORS + OLD, "./wrapper -c a.cpp")


def test_an_old_message_about_a_moved_lambda_is_not_new(tree):
    source = b"void f(llvm::Type *T) { T = T->getPointerTo(); int n = [] {}; }\n"
    assert verdict(tree, source, "clang++-22 -DCURRENT -c a.cpp") == "verified"


@pytest.mark.parametrize(("compiler", "suffix"), [("clang++-22", "pch"), ("g++", "gch")])
def test_a_precompiled_copy_does_not_vouch_for_an_edited_header(tree, compiler, suffix):
    tree.write("library.h", LIBRARY)
    tree.write("types.h", b"#pragma once\n" + INCLUDE + b"inline " + OLD)
    tree.write("build/all.h", '#include "types.h"\n')
    tree.run(require(compiler), "-I.", "-xc++-header", "build/all.h", f"-obuild/all.h.{suffix}")
    assert (tree.path / f"build/all.h.{suffix}").exists()
    command = f"{compiler} -I. -include build/all.h -c a.cpp"
    assert verdict(tree, b'#include "types.h"\n', command) != "verified"


@pytest.mark.parametrize("compiler", ["clang++-22", "g++"])
def test_a_header_is_swapped_behind_a_link_too(tree, compiler):
    tree.write("real/types.h", b'#include "../library.h"\ninline ' + OLD)
    (tree.path / "alias").symlink_to("real")
    assert verdict(tree, b"#include <types.h>\n", f"{compiler} -Ialias -c a.cpp") == "withdrawn"


@pytest.mark.parametrize("compiler", ["clang++-22", "g++"])
def test_an_old_error_in_the_edited_statement_leaves_it_unverified(tree, compiler):
    source = b"void f(llvm::Type *T) {\n\t\tint n = gone;  T->getPointerTo(gone2);\n}\n"
    command = f"{compiler} -DCURRENT -c a.cpp"
    assert verdict(tree, source, command).endswith("may hide a new one on line 3")
    assert verdict(tree, source.replace(b"gone2", b"1"), command) == "verified"


def test_a_header_is_checked_under_each_set_of_flags(tree):
    tree.write("types.h", INCLUDE + b"inline " + OLD)
    names = [f"user{number}.cpp" for number in range(6)]
    for name in names:
        tree.write(name, '#include "types.h"\n')
    current = [f"g++ -DCURRENT -o {name}.o -c {name}" for name in names]
    assert verdict(tree, b"", *current) == "verified"
    assert verdict(tree, b"", *current[:-1], f"g++ -c {names[-1]}") == "withdrawn"
