"""What a probe may evaluate, and how probes go in and out. Nothing here is compiled."""

import re

import pytest
from conftest import process

from ptrfix.probe.records import id_of
from ptrfix.workspace.settings.config import Options

C = """#include <llvm-c/Core.h>
typedef struct Node { struct Node *next; LLVMTypeRef type; LLVMValueRef value; } Node;
typedef struct { LLVMTypeRef last, word; } State;
LLVMValueRef unknown(void);
static void drop(LLVMValueRef v) { LLVMInstructionEraseFromParent(v); }
static void tidy(LLVMValueRef v) { drop(v); }
static void finish(Node *n) { free(n); }
static LLVMValueRef emit(State *s) { s->last = 0; return unknown(); }
#define LOAD(pointer, hint) LLVMBuildLoad(b, pointer, "")
void f(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, Node *n, Node *end, State *s, int c) {
  BODY
}
"""
CPP = """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
Value *unknown();
void use(Type *);
class Base { Type *Secret; protected: Type *Shared; };
class Other { Type *Closed; public: Type *Open; static Type *Undefined; };
class Emitter : public Base {
  Type *Own;
  Value *Last;
#ifdef EXTRA
  Type *Extra;
#endif
  void f(IRBuilder<> &B, Type *T, Value *V, Other &O) { BODY }
};
"""
LOAD, CREATE = 'LLVMBuildLoad(b, unknown(), "");', "B.CreateLoad(unknown());"
INDEX, PLAIN = 'LLVMBuildAlloca(b, a[c], "");', 'LLVMBuildLoad(b, v, "");'
CASES = {
    "set on both paths": (f"LLVMTypeRef u; if (c) u = t; else u = 0; {LOAD}", "u", ""),
    "set on one path": (f"LLVMTypeRef u; if (c) u = t; {LOAD}", "t", "u"),
    "jumped over": (f"if (c) goto on; LLVMTypeRef u = t; on: {LOAD}", "t", "u"),
    "another case's": (f"switch (c) {{ case 0:; LLVMTypeRef u = t; case 1: {LOAD} }}", "t", "u"),
    "maybe filled": (f"LLVMTypeRef u; fill(&u); {LOAD}", "t", "u"),
    "of one build": (f"\n#ifdef A\nLLVMTypeRef u = t;\n#endif\n{LOAD}", "t", "u"),
    "being declared": (f"{{ LLVMValueRef v = {LOAD} }}", "t", "LLVMTypeOf(v)"),
    "erased": (f"LLVMInstructionEraseFromParent(v); {LOAD}", "t", "LLVMTypeOf(v)"),
    "erased by a helper": (f"tidy(v); {LOAD}", "t", "LLVMTypeOf(v)"),
    "erased last time round": (f"while (c--) {{ {LOAD} drop(v); }}", "t", "LLVMTypeOf(v)"),
    "asked, then erased": (f"t = LLVMTypeOf(v); drop(v); {LOAD}", "t", "LLVMTypeOf(v)"),
    "a number": (f"c = (long)n->value; {LOAD}", "t", "LLVMTypeOf(n->value)"),
    "only compared": (f"if (n->value == v) return; {LOAD}", "t", "LLVMTypeOf(n->value)"),
    "a tag": (f"LLVMValueRef u = (LLVMValueRef)1; {LOAD}", "t", "LLVMTypeOf(u)"),
    "made anew": (f"drop(v); v = unknown(); {LOAD}", "LLVMTypeOf(v)", ""),
    "a member": (LOAD, "n->type", "n->next->type LLVMTypeOf(n->value)"),
    "a member that was read": (f"use(n->next); {LOAD}", "n->next->type", ""),
    "freed by a helper": (f"finish(n); {LOAD}", "t", "n->type"),
    "past the end": (f"while (n != end) ++n; {LOAD}", "t", "n->type end->type"),
    "fresh memory": (f"Node *m = malloc(sizeof *m); m->next = 0; {LOAD}", "t", "m->type"),
    "an index that moved": (f"LLVMTypeRef *a = all(); {INDEX} ++c; {PLAIN}", "t", "a[c]"),
    "an index": (f"LLVMTypeRef *a = all(); {INDEX} {PLAIN}", "a[c]", ""),
    "set by the operand": ('LLVMBuildLoad(b, emit(s), "");', "s->word", "s->last"),
    "a macro's parameter": ("LOAD(v, t); LLVMTypeRef u = t; LOAD(v, u);", "hint", "t"),
    "a macro's effects": ("LOAD(unknown(), t); LOAD(v, (c++, t));", "", "hint"),
    "access": (CREATE, "Own Shared O.Open V->getType()", "Secret O.Closed O.Undefined Extra"),
    "a stale member": (CREATE, "B.getInt8Ty()", "Last->getType()"),
    "a reference": (f"visit(O); {CREATE}", "O.Open", ""),
    "a hidden member": (f"int Own = 0; {CREATE}", "this->Own", "Own"),
    "not captured": (f"auto L = [&B, V] {{ {CREATE} }};", "B.getInt8Ty()", "T Own V->getType()"),
    "no new capture": (f"auto L = [&] {{ use(T); {CREATE} }};", "T", "O.Open Own"),
    "the old question": (
        f"Type *U = nullptr; if (V->getType()->getPointerElementType()) {CREATE}",
        "U",
        "V->getType()->getPointerElementType()",
    ),
}


@pytest.mark.parametrize(("body", "tried", "spared"), CASES.values(), ids=CASES)
def test_candidates(tmp_path, body, tried, spared):
    is_cpp = CREATE in body
    path = tmp_path / ("input.cpp" if is_cpp else "input.c")
    (tmp_path / "ptrfix.toml").touch()
    path.write_text((CPP if is_cpp else C).replace("BODY", body))
    probes = process(path, Options(plants_probes=True)).planted.probes
    probe = probes[0] if "LOAD(" in body else probes[-1]
    ids = re.findall(".{8}", re.search(r'", "(\w*)"', probe.closing)[1])
    assert [each for each in (tried + " " + spared).split() if id_of(each) in ids] == tried.split()


SOURCE = b"""#include <llvm-c/Core.h>
/* caf\xe9 */
LLVMValueRef fetch(LLVMBuilderRef b, LLVMValueRef p, LLVMTypeRef t) {
  if (LLVMTypeOf(LLVMBuildAlloca(b, t, "")) != LLVMTypeOf(p))
    return LLVMBuildLoad(b, LLVMBuildLoad(b, p, ""), "");
  return p;
}"""


@pytest.mark.parametrize(
    "source", [SOURCE, b"\xef\xbb\xbf" + SOURCE.replace(b"\n", b"\r\n")], ids=["plain", "windows"]
)
def test_probing_twice_is_probing_once_and_undo_restores_every_byte(tree, source):
    tree.write("a.c", source)
    patch = tree.ptrfix("probe", "--all", "--dry-run").stdout
    assert tree.read("a.c") == source
    assert b"probed 3 sites in 1 file" in tree.ptrfix("probe", "--all").stderr
    probed = tree.read("a.c")
    assert probed.count(b"\r\n") in (0, probed.count(b"\n"))
    tree.ptrfix("probe", "--all")
    assert tree.read("a.c") == probed
    tree.ptrfix("probe", "--undo")
    assert tree.read("a.c") == source
    tree.run("git", "apply", input=patch, check=True)
    assert tree.read("a.c") == probed


def test_undo_keeps_the_users_edits(tree):
    for name in ("beside.c", "inside.c"):
        tree.write(name, SOURCE)
    tree.ptrfix("probe")
    refused = tree.ptrfix("apply")
    assert refused.returncode == 2
    assert b"beside.c: it holds probes" in refused.stderr
    tree.write("beside.c", tree.read("beside.c").replace(b"return p;", b"return 0;"))
    spoilt = tree.write(
        "inside.c", tree.read("inside.c").replace(b"ptrfix_c_value(/", b"mine(/", 1)
    )
    edited = spoilt.read_bytes()
    finished = tree.ptrfix("probe", "--undo")
    line = edited.partition(b"mine(")[0].count(b"\n") + 1
    assert finished.returncode == 2
    assert b"inside.c:%d: a probe has been edited" % line in finished.stderr
    assert tree.read("inside.c") == edited
    assert tree.read("beside.c") == SOURCE.replace(b"return p;", b"return 0;")


def test_a_fragment_inside_braces_is_named_and_left(tree):
    tree.write("part.inc", SOURCE)
    tree.write("whole.cpp", 'namespace mine {\n#include "part.inc"\n}\n')
    said = tree.ptrfix("probe").stderr
    assert b"part.inc:5: not probed: whole.cpp includes the file inside braces" in said
    assert tree.read("part.inc") == SOURCE


def test_a_conversion_is_tried_unless_it_leads_back_to_the_site(tmp_path):
    (tmp_path / "rules/api").mkdir(parents=True)
    (tmp_path / "ptrfix.toml").write_text('rules = ["rules"]')
    listed = "[[namespace]]\nname = ''\ngetters = { 'LLVMTypeRef' = 'lower again' }"
    (tmp_path / "rules/api/own.toml").write_text(listed)
    own = (
        "LLVMTypeRef lower(State *s, const Node *n);\nLLVMTypeRef again(Node *n) { f(); }\nvoid f("
    )
    (tmp_path / "input.c").write_text(C.replace("BODY", LOAD).replace("void f(", own))
    closing = process(tmp_path / "input.c", Options(plants_probes=True)).planted.probes[-1].closing
    assert "s && n ? lower(s, n) : 0" in closing
    assert "again" not in closing


def test_a_site_in_clangs_own_gep_is_not_taken_for_an_old_api(tree):
    tree.write(
        "CGBuilder.h",
        """namespace clang { namespace CodeGen { class CGBuilderTy {
  Address CreateStructGEP(Address A, unsigned I) { return Address(step(A, I), Align); }
}; } }""",
    )
    assert b"would probe 1 site" in tree.ptrfix("probe", "--dry-run", "--llvm", "15").stderr


def test_a_probe_in_a_macro_suits_every_use_of_the_old_build(tree):
    source = """#include "llvm/IR/IRBuilder.h"
#define GET(P) B.CreateLoad(P)
#define ANY(...) B.CreateLoad(__VA_ARGS__)
struct Gen {
  llvm::IRBuilder<> &B;
  llvm::Type *Word;
  void read(llvm::Value *P) { GET(P); ANY(P, "name"); }
};
#if LLVM_VERSION_MAJOR < 15
void old(llvm::IRBuilder<> &B, llvm::Value *P) { GET(P); }
#endif
"""
    tree.write("a.cpp", source)
    assert b"probed 1 site" in tree.ptrfix("probe").stderr
    (get,) = (each for each in tree.read("a.cpp").splitlines() if b"define GET" in each)
    assert b"Word" not in get
    assert b"#define ANY(...) B.CreateLoad(__VA_ARGS__)" in tree.read("a.cpp")
