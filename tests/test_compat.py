"""With the compat header, one tree builds on every release."""

import json
import re
import shutil

import pytest
from conftest import OLD, ROOT, llvm_config, require
from test_behaviour import module_from

from ptrfix.llvm.compat import header_text
from ptrfix.workspace.settings.catalog import load_catalog

WIDE = ("--llvm", "14-22", "--compat-header", "support/compat.h")
STRICT = ("-Wall", "-Wextra", "-Werror")
LOAD = re.compile(r"%(\w+) = load (.*?), ")
SOURCE = b'#include "llvm/IR/Type.h"\n' + OLD
MOVED = b"auto moved(llvm::PointerType *P) { return P->getWithSamePointeeType(P, 1); }\n"


def loads(module):
    """The name and type of each, with a pointer type spelled as an opaque one."""
    found = LOAD.findall(module.decode())
    return [(name, re.sub(r"^\S+?( addrspace\(\d+\))?\*$", r"ptr\1", of)) for name, of in found]


@pytest.mark.parametrize("name", ["portable.cpp", "generator.c"])
def test_a_generator_emits_the_same_loads_on_every_release(tree, name):
    shutil.copy(ROOT / "tests/programs" / name, tree.path)
    before = loads(module_from(tree, name, 13, "-w"))
    assert tree.ptrfix("apply", *WIDE).returncode == 0
    assert tree.findings(*WIDE) == []
    assert len(before) >= 2
    for release in (14, 16, 19, 22):
        assert loads(module_from(tree, name, release, *STRICT)) == before


@pytest.mark.parametrize("release", [13, 16, 22])
def test_every_helper_compiles_in_both_languages(tree, release):
    tree.write("compat.h", header_text("compat.h", load_catalog().helpers))
    in_c_header = '#ifdef __cplusplus\nextern "C" {\n#include "compat.h"\n}\n#endif\n'
    tree.write("a.c", in_c_header + '#include "compat.h"\n')
    headers = ["-isystem", *llvm_config(release, "--includedir")]
    for language in (["-std=c99"], ["-x", "c++", "-std=c++17"]):
        built = tree.run(require("clang-22"), "-fsyntax-only", *STRICT, *headers, *language, "a.c")
        assert built.returncode == 0, built.stderr.decode()


def test_the_header_grows_shrinks_and_goes(tree):
    tree.write("src/a.cpp", SOURCE)
    assert tree.ptrfix("apply", *WIDE).returncode == 0
    assert b'#include "../support/compat.h"\n' in tree.read("src/a.cpp")
    assert b"inAddressSpace" not in tree.read("support/compat.h")

    tree.write("b.cpp", MOVED)
    tree.ptrfix("apply", *WIDE, "b.cpp")
    assert b"inAddressSpace" in tree.read("support/compat.h")
    assert b"pointerTo" in tree.read("support/compat.h")
    assert b"no edits" in tree.ptrfix("apply", *WIDE).stderr

    tree.ptrfix("apply", "--llvm", "17-22", "src")
    assert b"compat" not in tree.read("src/a.cpp")
    assert b"DerivedTypes.h" in tree.read("src/a.cpp")
    assert b"pointerTo" not in tree.read("support/compat.h")

    assert tree.ptrfix("apply", "--llvm", "17-22").returncode == 0
    assert b"compat" not in tree.read("b.cpp")
    assert not (tree.path / "support/compat.h").exists()


def test_the_header_is_part_of_a_patch_and_of_a_series(tree):
    tree.write("ptrfix.toml", 'llvm = "14-22"\ncompat-header = "support/compat.h"')
    tree.write("a.cpp", SOURCE)
    tree.commit()
    patch = tree.ptrfix("apply", "--dry-run").stdout
    assert not (tree.path / "support").exists()
    tree.run("patch", "-p1", input=patch, check=True)
    assert b"no edits" in tree.ptrfix("apply").stderr

    tree.commit()
    tree.ptrfix("apply", "--llvm", "22", "--patch-dir", "../series")
    tree.git("am", *sorted((tree.path.parent / "series").iterdir()))
    assert tree.git("ls-files").split() == [b"a.cpp", b"ptrfix.toml"]


@pytest.mark.parametrize("content", [b"", b"int mine;\n"])
def test_a_foreign_file_is_never_overwritten(tree, content):
    tree.write("a.cpp", SOURCE)
    tree.write("support/compat.h", content)
    finished = tree.ptrfix("apply", *WIDE)
    assert finished.returncode == 2
    assert b"support/compat.h: ptrfix did not write this" in finished.stderr
    assert (tree.read("a.cpp"), tree.read("support/compat.h")) == (SOURCE, content)


def test_a_licence_and_a_layout_survive_and_an_edit_stops_the_run(tree):
    tree.write("a.cpp", SOURCE)
    tree.ptrfix("apply", *WIDE)
    written = tree.read("support/compat.h")
    tree.write("b.cpp", MOVED)
    tree.write("support/compat.h", written + b"int mine;\n")
    assert b"edited by hand" in tree.ptrfix("apply", *WIDE).stderr
    assert tree.read("b.cpp") == MOVED

    restyled = b"// Ours.\n" + written.replace(b"\n  ", b"\n\t")
    tree.write("support/compat.h", restyled.replace(b"\n", b"\r\n"))
    assert tree.ptrfix("apply", *WIDE).returncode == 0
    extended = tree.read("support/compat.h")
    assert extended.startswith(b"// Ours.\r\n")
    assert b"inAddressSpace" in extended
    assert extended.count(b"\n") == extended.count(b"\r\n")


def test_sarif_has_no_fix_that_needs_the_header(tree):
    tree.write("a.cpp", SOURCE)
    report = json.loads(tree.ptrfix("check", *WIDE, "--output-format", "sarif").stdout)
    (result,) = report["runs"][0]["results"]
    assert (result["properties"]["status"], "fixes" in result) == ("fixable", False)


def test_clang_format_leaves_the_order_of_the_old_includes(tree, monkeypatch):
    monkeypatch.setenv("CLANG_FORMAT", require("clang-format-22"))
    old = b'#include "prelude.h"\n#include "api.h"\n'
    tree.write("a.cpp", old + SOURCE)
    tree.ptrfix("apply", *WIDE, "--clang-format")
    assert b"compat.h" in tree.read("a.cpp")
    assert tree.read("a.cpp").index(b"prelude.h") < tree.read("a.cpp").index(b"api.h")


@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
def test_a_lost_header_is_written_again(tree, jobs):
    tree.write("a.cpp", SOURCE)
    tree.write("b.cpp", SOURCE)
    tree.ptrfix("apply", *WIDE)
    written = tree.read("support/compat.h")
    shutil.rmtree(tree.path / "support")
    tree.ptrfix("apply", *WIDE, jobs)
    assert tree.read("support/compat.h") == written


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"\xef\xbb\xbf", b""),
        (b"// Licence.\n\n", b"// About refer.\n"),
        (b"#ifndef A_H\n#define A_H\n", b""),
        (b"#pragma once\n", b"#if A\n#include <a>\n#endif\n"),
        (b'#include "z.h"\n#include "a.h"\n', b'#include "t.h"\n#include <llvm/IR/Type.h>\n'),
        (b'#include "z.h"\n#include "wraps_llvm.h"\n', b""),
        (b"", b'auto Text =\n#include "text.h"\n;\n'),
        (b'#include "config.h"\n#ifdef JIT\n', b"#include <llvm/IR/Type.h>\n#endif\n#ifdef JIT\n"),
        (b'#include "x11.h"\n#undef None\n', b"#include <llvm/IR/Type.h>\n"),
    ],
)
def test_where_the_include_goes(tree, before, after):
    ending = b"#endif\n" * ((before + after).count(b"#if") - after.count(b"#endif"))
    tree.write("a.cpp", before + after + OLD + ending)
    tree.ptrfix("apply", *WIDE)
    assert tree.read("a.cpp").startswith(before + b'#include "support/compat.h"\n' + after)


def test_the_include_is_only_for_the_builds_that_have_a_call(tree):
    sites = (
        "#if defined(JIT) && \\\n  !defined(TINY)\n  llvm::Type::getInt8PtrTy(C)->dump();\n#endif\n"
    )
    tree.write("a.cpp", f'#include "config.h"\nvoid f() {{\n{sites}}}\nvoid g() {{\n{sites}}}\n')
    tree.write("config.h", '#ifdef JIT\n#include "llvm/IR/Type.h"\nllvm::LLVMContext C;\n#endif\n')
    tree.ptrfix("apply", *WIDE)
    guarded = b'#if defined(JIT) && !defined(TINY)\n#include "support/compat.h"\n#endif\nvoid'
    assert tree.read("a.cpp").startswith(b'#include "config.h"\n' + guarded)


@pytest.mark.parametrize("name", ["cases.inc", "cases.h"])
def test_a_fragment_gets_no_include(tree, name):
    tree.write(name, OLD)
    assert b"no place to include" in tree.ptrfix("apply", *WIDE).stderr
    assert [each.name for each in tree.path.iterdir()] == [name]


AWKWARD_CALLS = """
#include "llvm/IR/IRBuilder.h"
namespace jit {
namespace llvm {}
namespace llvm_compat {}
void texts(::llvm::IRBuilder<> &B, const char *Start, size_t Length) {
  B.CreateGlobalStringPtr({Start, Length});
  B.CreateGlobalStringPtr("a", {}, 1, NULL);
}
::llvm::Type *text(::llvm::LLVMContext &C) { return ::llvm::Type::getInt8PtrTy(C); }
}
"""


def test_awkward_calls_build_with_the_helpers_and_after_them(tree):
    tree.write("a.cpp", AWKWARD_CALLS)
    for options, releases in ((WIDE, (14, 22)), (("--llvm", "22"), (22,))):
        assert tree.ptrfix("apply", *options).returncode == 0
        for release in releases:
            flags = ["-std=c++17", "-isystem", *llvm_config(release, "--includedir"), *STRICT]
            built = tree.run(require("clang-22"), "-fsyntax-only", *flags, "a.cpp")
            assert built.returncode == 0, built.stderr.decode()


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ('struct Own : private IRBuilder<> { void f() { CreateGlobalStringPtr("a"); } };', "base"),
        (
            "struct Own : IRBuilder<> { Constant *CreateGlobalStringPtr(StringRef S) {"
            " return IRBuilder<>::CreateGlobalStringPtr(S); } };",
            "hidden",
        ),
        ("Type *f(LLVMContext &C) { return Type::getX86_MMXPtrTy(C); }", "LLVM 20"),
    ],
)
def test_a_helper_that_would_not_build_is_not_used(tree, code, reason):
    tree.write("a.cpp", f'#include "llvm/IR/IRBuilder.h"\nusing namespace llvm;\n{code}\n')
    (finding,) = tree.findings(*WIDE)
    assert finding["status"] == "manual"
    assert reason in json.dumps(finding)


def test_a_caller_behind_a_test_of_the_patch_level_counts(tree):
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
static void read(llvm::IRBuilder<> &B, llvm::Value *P) { B.CreateLoad(P); }
void f(llvm::IRBuilder<> &B, llvm::Value *Raw) {
  read(B, B.CreateIntToPtr(Raw, B.getInt32Ty()->getPointerTo()));
#if LLVM_VERSION_MAJOR == 14 && LLVM_VERSION_PATCH == 4
  read(B, B.CreateIntToPtr(Raw, B.getInt64Ty()->getPointerTo()));
#endif
}
""",
    )
    tree.ptrfix("apply", *WIDE)
    assert b"B.CreateLoad(PTy, P)" in tree.read("a.cpp")


def test_a_later_run_reads_a_pointee_from_a_helper(tree):
    tree.write(
        "a.cpp",
        "void f(llvm::IRBuilder<> &B, llvm::Value *V, llvm::Type *T) {\n"
        "  B.CreateLoad(B.CreateBitCast(V, T->getPointerTo()));\n}\n",
    )
    tree.ptrfix("apply", *WIDE, "--select", "pointer-type")
    assert b"pointerTo(T)" in tree.read("a.cpp")
    assert tree.ptrfix("apply").returncode == 0
    assert b"B.CreateLoad(T, V);" in tree.read("a.cpp")


@pytest.mark.parametrize("compiler", ["clang++-22", "g++"])
def test_verify_sees_the_header_before_it_is_written(tree, compiler):
    tree.write("src/a.cpp", SOURCE)
    (include,) = llvm_config(22, "--includedir")
    command = f"{require(compiler)} -std=c++17 -isystem {include} -c src/a.cpp"
    entry = {"directory": str(tree.path), "file": "src/a.cpp", "command": command}
    tree.write("build/compile_commands.json", json.dumps([entry]))
    finished = tree.ptrfix("apply", *WIDE, "--verify", "-p", "build")
    assert (finished.returncode, b"not verified" in finished.stderr) == (0, False)
    assert b"pointerTo" in tree.read("src/a.cpp")


def test_a_new_header_gets_the_line_ends_of_the_file_that_needs_it(tree):
    tree.write("a.cpp", SOURCE.replace(b"\n", b"\r\n"))
    tree.ptrfix("apply", *WIDE)
    written = tree.read("support/compat.h")
    assert written.count(b"\n") == written.count(b"\r\n") > 0
