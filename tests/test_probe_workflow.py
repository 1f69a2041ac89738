"""Probe small front ends, run them on typed pointers, and migrate them with what they recorded."""

import os
import re
import shutil
import signal

import pytest
from conftest import ROOT, llvm_config, require

STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Werror", "-pedantic", "-Wno-deprecated-declarations"]
C99 = ["-std=c99", "-O2", "-Wstrict-prototypes", "-Wmissing-prototypes", "-Wcast-qual"]
CPP = ["-std=c++17", "-fno-exceptions", "-fno-rtti", "-Wold-style-cast"]


@pytest.fixture
def front_ends(tree):
    shutil.copytree(ROOT / "tests/front_ends", tree.path, dirs_exist_ok=True)
    tree.commit()
    return tree


def build(tree, compiler, source, release, *flags):
    headers = ["-isystem", *llvm_config(release, "--includedir")]
    libraries = llvm_config(release, "--link-shared", "--ldflags", "--libs")
    program = tree.path.parent / f"{source}-{release}"
    command = [require(compiler), *STRICT, *flags, *headers, source, *libraries, "-o", program]
    finished = tree.run(*command)
    assert finished.returncode == 0, finished.stderr.decode()
    return program


def run(tree, program, *words, evidence=None):
    variable = {"PTRFIX_EVIDENCE": str(tree.path.parent / evidence)} if evidence else {}
    return tree.run(program, *words, env=os.environ | variable)


def beside(tree, folder):
    return sorted(each.name for each in (tree.path.parent / folder).iterdir())


def verdicts(tree, *flags):
    found = tree.findings(*flags)
    return {(each["function"] or "").rpartition("::")[2]: each for each in found}


def accesses(module):
    return re.findall(rb"%(\w+) = (?:load|getelementptr) (\w+),", module)


def test_a_c_front_end(front_ends):
    tree = front_ends
    plain = run(tree, build(tree, "gcc", "calc.c", 14, *C99), "idbID").stdout
    assert tree.ptrfix("probe", "calc.c").returncode == 0
    build(tree, "clang-22", "calc.c", 13, *C99)
    probed = build(tree, "gcc", "calc.c", 14, *C99)

    assert run(tree, probed, "idbID").stdout == plain
    assert beside(tree, ".") == ["calc.c-13", "calc.c-14", "tree"]
    assert run(tree, probed, "iID", evidence="ev/first").stdout.endswith(plain[-12:])
    assert run(tree, probed, "d!", evidence="ev/crashed").returncode == -signal.SIGABRT
    tree.git("checkout", ".")

    decoyed = verdicts(tree, "--evidence", "../ev/first", "calc.c")["fetch"]
    assert "only ever saw `i32`; no run told it apart from `decoy`" in decoyed["message"]
    found = verdicts(tree, "--evidence", "../ev/first", "--evidence", "../ev/crashed", "calc.c")
    assert {name: each["status"] for name, each in found.items()} == {
        "fetch": "unsafe",
        "": "unsafe",
        "peek": "manual",
        "never": "manual",
        "finish": "fixable",
    }
    said = "`variable->type` was equal in all runs, over 2 distinct types."
    assert said in found["fetch"]["message"]
    assert "which saw `i32` and `double`" in found["peek"]["message"]
    assert "never ran" in found["never"]["message"]

    tree.ptrfix("apply", "--evidence", "../ev", "--unsafe", "calc.c")
    left = "-DLLVMBuildLoad(b, p, n)=LLVMBuildLoad2(b, LLVMTypeOf(p), p, n)"
    migrated = run(tree, build(tree, "gcc", "calc.c", 22, *C99, left), "idb").stdout
    assert accesses(migrated) == [each for each in accesses(plain) if b"peeked" not in each[0]]


def test_a_cpp_front_end(front_ends):
    tree, sources = front_ends, ["emitter.cpp", "emitter.h"]
    line = tree.read("emitter.cpp").partition(b"__LINE__")[0].count(b"\n") + 1
    assert tree.ptrfix("probe", "--all", *sources).returncode == 0
    typed = run(tree, build(tree, "g++", "emitter.cpp", 13, *CPP), "idb", evidence="ev")
    assert typed.stdout.endswith(b"; line %d\n" % line)
    assert typed.stderr == b"100"
    assert tree.ptrfix("probe", "--undo").returncode == 0
    assert tree.git("status", "--porcelain") == b""

    found = verdicts(tree, "--evidence", "../ev", *sources)
    assert {name: each["status"] for name, each in found.items()} == {
        "fetch": "unsafe",
        "step": "unsafe",
        "counter": "unsafe",
        "never": "manual",
        "alike": "manual",
        "main": "fixable",
    }
    assert "`lower(symbol.kind)` was equal in all runs, over 3" in found["fetch"]["message"]
    assert "`element` was equal in all runs, over 3 distinct types." in found["step"]["message"]
    assert "Confirmed" in found["alike"]["message"]
    assert "never ran" in found["never"]["message"]

    before = tree.read("emitter.h")
    tree.ptrfix("apply", "--evidence", "../ev", *sources)
    assert tree.read("emitter.h") == before
    tree.git("checkout", ".")
    tree.ptrfix("apply", "--evidence", "../ev", "--unsafe", *sources)
    by_hand = (b'(hide(address), "never")', b'(word, address, "never")')
    tree.write("emitter.cpp", tree.read("emitter.cpp").replace(*by_hand))
    migrated = run(tree, build(tree, "clang++-22", "emitter.cpp", 22, *CPP), "idb")
    assert accesses(migrated.stdout) == accesses(typed.stdout) != []


PROOFS = """#include <llvm-c/Core.h>
static LLVMValueRef fetch(LLVMBuilderRef b, LLVMValueRef slot) {
  return LLVMBuildLoad(b, slot, "");
}
static LLVMValueRef narrow(LLVMBuilderRef b, LLVMTypeRef ignored) {
  (void)ignored;
  return LLVMBuildAlloca(b, LLVMInt8Type(), "");
}
static void choose(LLVMBuilderRef b, LLVMValueRef f, int wide) {
  LLVMValueRef slot = LLVMBuildBitCast(b, f, LLVMPointerType(LLVMInt8Type(), 0), ""); // one
  if (wide--) {
    slot = LLVMBuildBitCast(b, f, LLVMPointerType(LLVMInt64Type(), 0), ""); // other
  }
  LLVMBuildLoad(b, slot, "");
}
int main(void) {
  LLVMBuilderRef b = LLVMCreateBuilder();
  LLVMTypeRef word = LLVMInt32Type(), real = LLVMDoubleType();
  LLVMTypeRef none = LLVMFunctionType(word, 0, 0, 0);
  LLVMValueRef f = LLVMAddFunction(LLVMModuleCreateWithName(""), "f", none);
  LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlock(f, ""));
  fetch(b, LLVMBuildBitCast(b, f, LLVMPointerType(word, 0), ""));
  fetch(b, LLVMBuildBitCast(b, f, LLVMPointerType(real, 0), ""));
  choose(b, f, 1);
  LLVMBuildLoad(b, narrow(b, word), "");
  return 0;
}
"""


def test_a_run_bears_out_new_names_and_contradicts_a_wrong_fact(tree):
    tree.write("proofs.c", PROOFS)
    tree.write("ptrfix.toml", "[pointees]\n'narrow()' = '{2}'\n")
    tree.ptrfix("probe", "--all")
    assert run(tree, build(tree, "gcc", "proofs.c", 14, *C99), evidence="ev").returncode == 0
    tree.ptrfix("probe", "--undo")
    assert tree.read("proofs.c") == PROOFS.encode()
    assert len(beside(tree, "ev")) == 4

    found = tree.findings("--evidence", "../ev", "--select", "c-api/untyped-access")
    assert [each["status"] for each in found] == ["fixable", "fixable", "manual"]
    assert "the type is `word`, since it saw `i8`; that is a fault in ptrfix" in found[2]["message"]


CROWD = """#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <llvm-c/Core.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
static LLVMTypeRef (*volatile refer)(LLVMTypeRef, unsigned) = LLVMPointerType;
static int is_opaque;
static void *work(void *failed) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetOpaquePointers(context, is_opaque); // ptrfix: ignore
  for (unsigned round = 0; round < 2000; ++round) {
    LLVMTypeRef type = LLVMIntTypeInContext(context, 1 + round % 50), pointer = refer(type, 0);
    errno = 0;
    LLVMTypeRef found = LLVMGetElementType(pointer);
    if (found != type || errno)
      *(int *)failed = 1;
  }
  return 0;
}
int main(int count, char **words) {
  is_opaque = count > 1 && words[1];
  pthread_t threads[4];
  int failed = 0, status = 0;
  pid_t child = fork();
  for (int each = 0; each < 4; ++each)
    pthread_create(&threads[each], 0, work, &failed);
  for (int each = 0; each < 4; ++each)
    pthread_join(threads[each], 0);
  if (child)
    wait(&status);
  _exit(failed || status);
}
"""


def test_threads_and_processes_store_each_observation_once(tree):
    tree.write("crowd.c", CROWD)
    tree.ptrfix("probe")
    program = build(tree, "gcc", "crowd.c", 16, *C99, "-pthread")
    for _ in range(2):
        finished = run(tree, program, evidence="ev")
        assert (finished.returncode, finished.stderr) == (0, b"")
        assert len(beside(tree, "ev")) == 50
    unwritable = run(tree, program, evidence="tree/crowd.c/ev")
    assert unwritable.returncode == 0
    assert b"cannot write evidence" in unwritable.stderr
    run(tree, program, "opaque", evidence="opaque")

    tree.ptrfix("probe", "--undo")
    (typed,) = tree.findings("--evidence", "../ev")
    assert "`type` was equal in all runs, over 50 distinct types" in typed["message"]
    (opaque,) = tree.findings("--evidence", "../opaque")
    assert opaque["status"] == "manual"
    assert "its pointers were already opaque" in opaque["message"]
