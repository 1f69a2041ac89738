"""Hostile source ends in a finding or a named error, within bounded memory."""

import resource

import pytest
from conftest import NEW, OLD, process

from ptrfix.cpp.control import configurations
from ptrfix.workspace.settings.config import Options

SITE = "T->getPointerTo()"
HEAD = "llvm::Type *f(llvm::Type *T, int n) { "
USE = f"auto f(A *T) {{ return {SITE}; }} // llvm"
HOSTILE = {
    "parentheses": HEAD + "return " + "(" * 30_000 + SITE + ")" * 30_000 + "; }",
    "blocks": HEAD + "{" * 30_000 + f"return {SITE};" + "}" * 30_001,
    "else-if": HEAD + f"if (n) return {SITE}; else " * 3000 + "return T; }",
    "calls": HEAD + "return T" + "->getPointerTo()" * 3000 + "; }",
    "namespaces": "namespace a {" * 5000 + HEAD + f"return {SITE}; }}" + "}" * 5000,
    "conditionals": "#if A\n" * 5000 + HEAD + f"return {SITE}; }}\n" + "#endif\n" * 5000,
    "truncated": HEAD + f"return g({SITE}, ",
}
CYCLES = {
    "bases": "struct A : B {}; struct B : A {};" + USE,
    "growing-bases": "template <class X> struct B : B<B<X>> {}; using A = B<int>;" + USE,
    "aliases": "using A = B; using B = A *;" + USE,
    "macros": f"#define A B\n#define B A\n#if A > 1\n{USE}\n#endif",
    "self-defined": f"auto f() {{ auto T = T->next(); return {SITE}; }} // llvm",
    "includes": f'#include "hostile.cpp"\nauto f(Unknown *T) {{ return {SITE}; }} // llvm',
}
LONG_TOKENS = {
    "escapes": lambda: b'auto blob = "' + b"\\0" * 15_000_000 + b'";\n',
    "stars": lambda: b"/*" + b"*" * 30_000_000 + b"*/\n",
    "comment-lines": lambda: b"//\n" * 10_000_000,
}


def under_two_gigabytes():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_source_is_named_and_the_rest_are_done(tree, name):
    tree.write("hostile.cpp", HOSTILE[name])
    tree.write("plain.cpp", OLD)
    finished = tree.ptrfix("apply", preexec_fn=under_two_gigabytes)
    assert finished.returncode in (1, 2)
    assert b"hostile.cpp" in finished.stderr
    assert tree.read("hostile.cpp") == HOSTILE[name].encode()
    assert tree.read("plain.cpp") == NEW


@pytest.mark.parametrize("name", CYCLES)
def test_a_cycle_ends_in_a_finding(tree, name):
    tree.write("hostile.cpp", CYCLES[name])
    assert len(tree.findings("--show-kept", preexec_fn=under_two_gigabytes)) == 1


@pytest.mark.parametrize("name", LONG_TOKENS)
def test_a_very_long_comment_or_string_hides_nothing(tree, name):
    tree.write("long.cpp", LONG_TOKENS[name]() + OLD)
    tree.ptrfix("apply", preexec_fn=under_two_gigabytes)
    assert tree.read("long.cpp").endswith(NEW)


def test_a_long_function_is_not_read_in_each_of_its_configurations(tree, monkeypatch):
    bodies, make = [], configurations._body
    monkeypatch.setattr(configurations, "_body", lambda *a: bodies.append(make(*a)) or bodies[-1])
    branches = "".join(f"#if FEATURE_{each}\nn++;\n#endif\n" for each in range(6))
    path = tree.write(
        "a.cpp",
        f"#define WORK n = {'1' * 50_000};\n"
        f"void f(llvm::IRBuilder<> &B, int n) {{\n{branches}WORK;\n"
        "B.CreateLoad(B.CreateAlloca(B.getInt8Ty()));\n}\n",
    )
    assert b"CreateLoad(B.getInt8Ty(), " in process(path, Options()).after
    assert len(bodies) < 10


def test_a_broken_function_does_not_spoil_its_neighbour(tree):
    tree.write("a.cpp", b"void f(llvm::Type *T) { int x = = T->getPointerTo() ) @ ; }\n" + OLD)
    assert [each["status"] for each in tree.findings()] == ["manual", "fixable"]


def test_a_run_without_candidates_loads_neither_the_parser_nor_the_engine(tree, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    tree.write("plain.cpp", "int main() { return 0; }\n")
    finished = tree.ptrfix("check")
    loaded = {line.rpartition(b"|")[2].strip() for line in finished.stderr.splitlines()}
    assert b"ptrfix.rewrite.candidates" in loaded
    assert loaded.isdisjoint([b"tree_sitter", b"ptrfix.infer", b"ptrfix.index", b"ptrfix.plan"])


def test_a_call_after_a_keyword_of_the_other_language_is_no_declaration(tree):
    body = "int class = kind(); switch (class) { case 1: break; }\n  return LLVMBuildLoad(b, p, 0);"
    head = "#include <llvm-c/Core.h>\nLLVMValueRef f(LLVMBuilderRef b, LLVMValueRef p) {"
    tree.write("a.c", f"{head}\n  {body}\n}}\n")
    assert [each["status"] for each in tree.findings()] == ["manual"]
