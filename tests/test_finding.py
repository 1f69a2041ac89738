"""Which files a run covers, and which make up a project."""

import os
from pathlib import Path

import pytest
from conftest import OLD

from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.settings.config import Options


def write_sources(tree, *names):
    for name in names:
        tree.write(name, OLD)


def covered(tree, *arguments, **options):
    return [each["path"] for each in tree.findings(*arguments, **options)]


@pytest.mark.parametrize("in_git", [True, False])
def test_a_project_has_its_excluded_files_but_not_its_ignored_ones(tree, in_git):
    write_sources(tree, "z.c", "lib/a.cpp", "lib/a.h", "vendor/v.cpp", "out/o.cpp", "notes.txt")
    tree.write("ptrfix.toml", 'exclude = ["vendor/"]\nextensions = ["cpp"]')
    tree.write(".gitignore", "out/")
    if in_git:
        tree.commit()
    expected = [str(tree.path / each) for each in ("lib/a.cpp", "lib/a.h", "vendor/v.cpp", "z.c")]
    for path in expected:
        assert Workspace(Options()).sources.neighbourhood(str(Path(path).parent)).files == tuple(
            expected
        )


def test_git_decides_what_is_ignored(tree):
    write_sources(tree, "gen/tracked.cpp", "tracked.tmp.cpp")
    tree.commit()
    write_sources(tree, "gen/new.cpp", "mine/a.cpp", "local.cpp", "new/a.cpp", "new/b.tmp.cpp")
    tree.write(".gitignore", "gen/\n*.tmp.cpp\n")
    tree.write(".git/info/exclude", "local.cpp\n")
    tree.git("config", "core.excludesFile", tree.write("../global", "mine/\n"))
    assert covered(tree) == ["gen/tracked.cpp", "new/a.cpp", "tracked.tmp.cpp"]
    assert covered(tree, "new") == ["new/a.cpp"]
    assert covered(tree, "mine", "local.cpp") == ["local.cpp", "mine/a.cpp"]


def test_naming_a_folder_lifts_only_the_rule_about_that_folder(tree):
    write_sources(tree, "gen/tracked.cpp")
    tree.commit()
    write_sources(tree, "gen/new.cpp", "scratch/a.tmp.cpp")
    tree.write(".gitignore", "gen/\n*.tmp.cpp\n")
    assert covered(tree, "gen", "scratch") == ["gen/new.cpp", "gen/tracked.cpp"]


def test_a_nested_checkout_has_its_own_rules(tree):
    write_sources(tree, "dep/gen/a.cpp", "dep/out/b.cpp", "gen/c.cpp")
    tree.write(".gitignore", "gen/\n")
    tree.write("dep/.gitignore", "out/\n")
    type(tree)(tree.path / "dep").commit()
    tree.commit()
    as_in_a_hook = os.environ | {"GIT_DIR": str(tree.path / ".git")}
    assert covered(tree) == covered(tree, env=as_in_a_hook) == ["dep/gen/a.cpp"]


def test_outside_git_a_gitignore_may_have_a_bom_or_be_unreadable(tree):
    write_sources(tree, "out/a.cpp", "lib/b.cpp")
    tree.write(".gitignore", b"\xef\xbb\xbfout/\r\n")
    (tree.path / "lib/.gitignore").mkdir()
    assert covered(tree) == ["lib/b.cpp"]
    assert b"warning: lib/.gitignore: not a regular file" in tree.ptrfix("check").stderr


def test_without_git_the_search_says_so_and_reads_gitignore(tree):
    write_sources(tree, "a.cpp", "out/b.cpp")
    tree.write(".gitignore", "out/")
    tree.commit()
    no_programs = os.environ | {"PATH": ""}
    assert covered(tree, env=no_programs) == ["a.cpp"]
    assert b"cannot run git" in tree.ptrfix("check", env=no_programs).stderr


def test_every_kind_of_source_is_searched(tree):
    names = [f"a.{each}" for each in ("C", "cppm", "cuh", "h++", "hip", "ixx", "mm", "tcc", "tpp")]
    write_sources(tree, *names, "a.txt")
    assert covered(tree) == names


@pytest.mark.parametrize(("name", "status"), [("Gen.h", "fixable"), ("string.h", "manual")])
def test_a_header_in_angle_brackets_is_the_projects_unless_the_system_has_it(tree, name, status):
    tree.write("ptrfix.toml", "")
    tree.write(f"codegen/api/{name}", "struct Gen { llvm::AllocaInst *slot(); };\n")
    tree.write(
        "core/a.cpp",
        f"""#include <{name}>
#include <llvm/IR/IRBuilder.h>
void f(llvm::IRBuilder<> &B, Gen &G) {{ auto *P = G.slot(); B.CreateLoad(P, "word"); }}
""",
    )
    assert [each["status"] for each in tree.findings()] == [status]


def test_a_copy_of_llvms_header_in_the_project_hides_no_site(tree):
    header = """#ifndef LLVM_C_CORE_H
#define LLVM_C_CORE_H
typedef struct LLVMOpaqueValue *LLVMValueRef;
LLVMValueRef LLVMBuildLoad(LLVMBuilderRef, LLVMValueRef, const char *);
#endif
"""
    tree.write("llvm-c/Core.h", header)
    source = 'void f(LLVMBuilderRef b, LLVMValueRef p) { LLVMBuildLoad(b, p, ""); }\n'
    tree.write("a.cpp", '#include "llvm-c/Core.h"\n' + source)
    assert tree.ptrfix("check", "a.cpp").returncode == 1


def test_a_site_in_the_head_of_an_unseen_loop_macro_is_reported(tree):
    source = "void f(llvm::Type *T) { with_type(llvm::PointerType::getUnqual(T)){ g(T); } }\n"
    tree.write("a.cpp", '#include "llvm/IR/DerivedTypes.h"\n' + source)
    assert tree.ptrfix("check", "a.cpp").returncode == 1


def test_a_copy_of_llvms_header_is_known_by_any_path(tree):
    tree.write("ptrfix.toml", "")
    tree.write(
        "vendor/llvm-c/Core.h",
        """#ifndef LLVM_C_CORE_H
#define LLVM_C_CORE_H
LLVMValueRef LLVMBuildAlloca(LLVMBuilderRef, LLVMTypeRef, const char *);
LLVMValueRef LLVMBuildLoad(LLVMBuilderRef, LLVMValueRef, const char *);
#endif
""",
    )
    tree.write(
        "src/a.c",
        """#include "../vendor/llvm-c/Core.h"
void f(LLVMBuilderRef b, LLVMTypeRef t) { LLVMBuildLoad(b, LLVMBuildAlloca(b, t, ""), ""); }
""",
    )
    assert [each["status"] for each in tree.findings()] == ["fixable"]


UNITY_START = """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
struct State { IRBuilder<> &B; };
static Value *slot(State &S) { return S.B.CreateAlloca(S.B.getInt16Ty()); }
"""
PART = '#include "part.cpp"\n'


@pytest.mark.parametrize(
    ("files", "is_fixed"),
    [
        ({"all.cpp": UNITY_START + PART}, True),
        ({"all.cpp": UNITY_START + '#include "sub/some.inc"\n', "sub/some.inc": PART}, True),
        ({"all.cpp": PART + UNITY_START}, False),
        ({"all.cpp": UNITY_START + PART, "other.cpp": PART}, False),
        ({"all.cpp": f"{UNITY_START}namespace inner {{\n{PART}}}\n"}, False),
        ({"sub/all.cpp": UNITY_START + PART, "sub/part.cpp": ""}, False),
        ({"all.cpp": PART, "part.cpp": '#include "all.cpp"\n'}, False),
    ],
)
def test_an_included_source_sees_what_comes_before_it(tree, files, is_fixed):
    load = "Value *read(State &S) { Value *P = slot(S); return S.B.CreateLoad(P); }\n"
    for name, text in {"ptrfix.toml": "", **files}.items():
        tree.write(name, text)
    tree.write("part.cpp", files.get("part.cpp", "") + load)
    assert [each["status"] == "fixable" for each in tree.findings("--show-kept")] == [is_fixed]
