"""A rewrite names a builder, module or context only where that is sure to be right."""

import pytest
from conftest import process

from ptrfix.workspace.settings.project import Options

PRELUDE = """#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;
void other(), use(Type *); void drop(IRBuilder<> *);
"""
SITE = "use(T); use(T->getPointerTo());"
FROM_THE_TYPE = "use(PointerType::getUnqual(T->getContext()));"
OWNER = "struct S { std::unique_ptr<IRBuilder<>> B; std::unique_ptr<Module> U; void f(Type *T) {"
BASE = "struct BaseBuilder : %s IRBuilder<> {};"

OUT_OF_REACH = {
    "deleted": "void f(Type *T, IRBuilder<> *B) { B->CreateRetVoid(); delete B; @ }",
    "alias-deleted": "void f(Type *T, IRBuilder<> &B) { auto *P = &B; delete P; @ }",
    "destroyed": "void f(Type *T, IRBuilder<> *B) { B->CreateRetVoid(); B->~IRBuilder(); @ }",
    "passed-on": "void f(Type *T, IRBuilder<> *B) { B->CreateRetVoid(); drop(B); @ }",
    "next-round": "void f(Type *T, IRBuilder<> *B) { B->CreateRetVoid(); for (;;) { @ delete B; }}",
    "used-in-one-branch": "void f(Type *T, IRBuilder<> *B) { if (g()) B->CreateRetVoid(); @ }",
    "use-jumped-over": "void f(Type *T, IRBuilder<> *B) { goto on; B->CreateRetVoid(); on: @ }",
    "used-in-assertion": "void f(Type *T, IRBuilder<> *B) { assert(B->GetInsertBlock()); @ }",
    "cleared-before-jump-back": """void f(Type *T, IRBuilder<> *B) {
        B->CreateRetVoid(); again: @ B = nullptr; goto again; }""",
    "cleared-by-lambda": """void f(Type *T, IRBuilder<> *B) {
        auto Clear = [&] { B = nullptr; }; B->CreateRetVoid(); Clear(); @ }""",
    "owner-moved": "void f(Type *T, std::unique_ptr<Module> U) { auto &M=*U; g(std::move(U)); @}",
    "owner-replaced": "void f(Type *T, std::unique_ptr<Module> U) { Module &M = *U; U = {}; @ }",
    "owner-out-of-scope": """void f(Type *T) {
        Module *M; { std::unique_ptr<Module> U = load(); M = U.get(); M->dump(); } @ }""",
    "member-after-call": OWNER + "B->CreateRetVoid(); other(); @ } };",
    "from-member-after-call": OWNER + "Module &M = *U; other(); @ } };",
    "owner-popped": """void f(Type *T, std::vector<std::unique_ptr<Module>> &All) {
        Module &M = *All.back(); All.pop_back(); @ }""",
    "base-twice": BASE % "public" + "struct S : BaseBuilder, IRBuilder<> { void f(Type *T) {@} };",
    "private-base": BASE % "private" + "void f(Type *T, BaseBuilder &B) { @ }",
    "private-by-default": "class MyBuilder : IRBuilder<> {}; void f(Type *T, MyBuilder &B) { @ }",
    "protected-base": "struct Builder : protected IRBuilder<> {}; void f(Type *T, Builder B) {@}",
    "private-base-of-base": BASE % "private" + "struct S : BaseBuilder { void f(Type *T) { @ } };",
    "dependent-base": "template <class F> struct S : IRBuilder<F> { void f(Type *T) { @ } };",
    "member-of-dependent-base": """template <class F> struct Base { IRBuilder<> B; };
        template <class F> struct S : Base<F> { void f(Type *T) { @ } };""",
    "member-of-private-base": """struct Root { IRBuilder<> B; }; class Base : Root {};
        struct S : Base { void f(Type *T) { @ } };""",
    "shadowed": "struct S { IRBuilder<> B; void f(Type *T) { int B = 0; @ } };",
    "hidden-by-enumerator": "struct S { IRBuilder<> B; void f(Type *T) { enum { B }; @ } };",
    "hidden-by-generic": "struct S { IRBuilder<> B; template <int B> void f(Type *T) { @ } };",
    "in-two-bases": """struct P { IRBuilder<> B; }; struct Q { IRBuilder<> B; };
        struct S : P, Q { void f(Type *T) { @ } };""",
    "own-initialiser": "void f(Type *T) { IRBuilder<> B([&] { @ return block(); }()); }",
    "after-what-it-may-initialise": "struct S { int N; IRBuilder<> B; int f(Type *T) { @ } };",
    "context-given-away": """extern std::unique_ptr<LLVMContext> Owned;
        void f() { Type *T = Type::getInt8Ty(*Owned); other(); @ }""",
    "foreign": "struct Box { LLVMContext Own; }; void f(Type *T, IRBuilder<> &B) { @ }",
    "foreign-later": """struct Box { LLVMContext Own; Type *Word; };
        void f(Box &Other, IRBuilder<> &B) { Type *T = B.getInt8Ty(); T = Other.Word; @ }""",
}
IN_REACH = {
    "reference": ("void f(Type *T, IRBuilder<> &B) { other(); @ }", "B."),
    "pointer": ("void f(Type *T, IRBuilder<> *B) { B->CreateRetVoid(); other(); @ }", "B->"),
    "deleted-later": ("void f(Type *T, IRBuilder<> *B) { B->CreateRetVoid(); @ delete B; }", "B->"),
    "deleted-on-the-way-out": (
        "void f(Type *T, IRBuilder<> *B) { B->CreateRetVoid(); if (g()) { delete B; return; } @ }",
        "B->",
    ),
    "used-in-both-branches": (
        "void f(Type *T, IRBuilder<> *B) { if (g()) B->getTrue(); else B->getFalse(); @ }",
        "B->",
    ),
    "beside-a-jump": (
        "void f(Type *T, IRBuilder<> *B) { B->CreateRetVoid(); if (g()) goto out; @ out:; }",
        "B->",
    ),
    "other-popped": (
        "void f(Type *T, IRBuilder<> &B, std::vector<Value *> V) { V.clear(); @ }",
        "B.",
    ),
    "used-again": ("void f(Type *T, IRBuilder<> &B) { delete g(); B.CreateRetVoid(); @ }", "B."),
    "own-private-base": ("class S : IRBuilder<> { void f(Type *T) { @ } };", ""),
    "protected-base": (
        BASE % "protected" + "struct S : BaseBuilder { void f(Type *T) { @ } };",
        "",
    ),
    "hidden-method": ("struct S : IRBuilder<> { void f(Type *T) { int getPtrTy; @ } };", "this->"),
    "made-first": ("struct S { Module *M; IRBuilder<> B; int N; int f(Type *T) { @ } };", "B."),
    "one-object": ("struct S { LLVMContext C; IRBuilder<> B; Type *T; void f() { @ } };", "B."),
    "made-by-it": (
        "LLVMContext Own; void f(IRBuilder<> &B) { Type *T = B.getInt8Ty(); @ }",
        "B.",
    ),
}


def migrated(tmp_path, source):
    outcome = process(tmp_path / "a.cpp", Options(), source.encode())
    return outcome.after.decode() or source


@pytest.mark.parametrize("name", OUT_OF_REACH)
def test_the_context_comes_from_the_type_if_nothing_is_in_reach(tmp_path, name):
    assert FROM_THE_TYPE in migrated(tmp_path, PRELUDE + OUT_OF_REACH[name].replace("@", SITE))


@pytest.mark.parametrize("name", IN_REACH)
def test_a_builder_in_reach_is_used(tmp_path, name):
    code, prefix = IN_REACH[name]
    assert f"use({prefix}getPtrTy());" in migrated(tmp_path, PRELUDE + code.replace("@", SITE))


@pytest.mark.parametrize("end", ["delete B", "drop(B)", "V->eraseFromParent()"], ids=str)
def test_the_maker_of_a_type_is_asked_for_its_context_only_while_it_lives(tmp_path, end):
    made = "V->getType()" if end.startswith("V") else "B->getInt8Ty()"
    code = f"void f(IRBuilder<> *B, Instruction *V) {{ Type *T = {made}; {end}; {SITE} }}"
    assert FROM_THE_TYPE in migrated(tmp_path, PRELUDE + code)


CURSOR = "struct Cursor { %s; }; extern Cursor At; extern Type *All[]; extern int N;\n"
EFFECTFUL = {
    "macro": ("#define NEXT All[N++]", "NEXT"),
    "lower-case-macro": ("#define next take()", "next"),
    "macro-of-macro": ("#define TAKE take()\n#define NEXT TAKE", "NEXT"),
    "macro-in-some-builds": (
        "#ifdef A\n#define NEXT Last\n#else\n#define NEXT *Up++\n#endif",
        "NEXT",
    ),
    "macro-out-of-sight": ("", "NEXT_TYPE"),
    "macro-for-a-getter": ("#define getInt8Ty counted", "B.getInt8Ty()"),
    "star": (CURSOR % "Type *operator*()", "*At"),
    "arrow": (CURSOR % "Value *operator->()", "At->getType()"),
    "plus": (CURSOR % "Type *operator+(int)", "At + 1"),
    "index": ("struct List : std::vector<Type *> { Type *operator[](int); } L;", "L[0]"),
    "conversion": (CURSOR % "operator Type *()", "At"),
    "own-cast": ("template <class T> T *logged_cast(void *);", "logged_cast<Type>(P)"),
    "shim": (
        "namespace my { struct Type { static llvm::Type *getInt8Ty(); }; }",
        "my::Type::getInt8Ty()",
    ),
}
PURE = {
    "macro-for-a-name": ("#define BYTE Types.Byte", "BYTE"),
    "macro-for-a-number": ("#define BITS (1 << 3)", "B.getIntNTy(BITS)"),
    "constant": ("const int WORD_BITS = 8;\nint A[WORD_BITS];", "B.getIntNTy(WORD_BITS)"),
    "raw-pointer": (CURSOR % "Type *operator*()" + "auto Copy = All;", "*All"),
}


@pytest.mark.parametrize("name", [*EFFECTFUL, *PURE])
def test_an_operand_is_dropped_only_if_no_code_hides_in_it(tmp_path, name):
    declared, operand = (EFFECTFUL | PURE)[name]
    site = f"B.CreateAlloca(cast<Type>({operand})->getPointerTo());"
    result = migrated(tmp_path, f"{PRELUDE}{declared}\nvoid f(IRBuilder<> &B) {{ {site} }}")
    assert result.partition("void f(")[2].count(operand) == (name in EFFECTFUL)


ADDED = '#include "llvm/IR/DerivedTypes.h"\n'
TYPE = '#include "llvm/IR/Type.h"\n'
HEADS = {
    "in-order": '#include "llvm/ADT/Twine.h"\n@' + TYPE + "#include <map>\n",
    "last": '#include "llvm/IR/Attributes.h"\n@#include <map>\n',
    "guarded": "#ifndef A_H\n#define A_H\n@" + TYPE,
    "outside-a-branch": "@#ifdef A\n" + TYPE + "#endif\n",
    "outside-braces": '@extern "C" {\n#include "llvm-c/Core.h"\n}\n',
    "after-a-mark": "\ufeff@" + TYPE,
    "brought-in": '#include "llvm/IR/MatrixBuilder.h"\n',
    "shown-by-use": TYPE + "auto *V = llvm::FunctionType::get(R, false);\n",
    "fragment": "",
}


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize("name", HEADS)
def test_a_header_is_included_if_the_edit_needs_it(tmp_path, name, line_break):
    head, body = HEADS[name], "void f(llvm::Type *T) { use(T->getPointerTo()); }\n"
    source = head.replace("@", "") + body + "#endif\n" * (name == "guarded")
    result = migrated(tmp_path, source.replace("\n", line_break))
    assert result.partition("void f")[0] == head.replace("@", ADDED).replace("\n", line_break)


KIND = "LLVMGetTypeKind(t)"
SEQUENCES = [
    f"if ({KIND} != LLVMVectorTypeKind) return t; @;",
    f"if (LLVMArrayTypeKind != {KIND} || n) {{ log(); abort(); }} @;",
    f"if ({KIND} != LLVMArrayTypeKind) log(); else @;",
    f"LLVMTypeKind k = {KIND}; if (k == LLVMArrayTypeKind || k == LLVMVectorTypeKind) @;",
    f"while ({KIND} == LLVMArrayTypeKind) t = @;",
    f"assert({KIND} == LLVMVectorTypeKind); @;",
    f"return {KIND} == LLVMVectorTypeKind ? @ : t;",
    f"if ({KIND} == LLVMVectorTypeKind && @ == t) log();",
    f"switch ({KIND}) {{ case LLVMArrayTypeKind: case LLVMVectorTypeKind: @; }}",
]
MAYBE_POINTERS = [
    f"if ({KIND} != LLVMVectorTypeKind) log(); @;",
    f"if ({KIND} != LLVMVectorTypeKind && n) return t; @;",
    f"if ({KIND} == LLVMVectorTypeKind || n) @;",
    f"if ({KIND} != LLVMVectorTypeKind) return t; t = next(t); @;",
    f"if ({KIND} != LLVMVectorTypeKind) return t; while (n--) t = @;",
    f"if ({KIND} != LLVMVectorTypeKind) goto on; on: @;",
    f"switch ({KIND}) {{ case LLVMPointerTypeKind: if (n) break; case LLVMArrayTypeKind: @; }}",
]


@pytest.mark.parametrize("body", SEQUENCES + MAYBE_POINTERS)
def test_an_element_type_is_reported_unless_a_test_shows_a_sequence(tmp_path, body):
    source = f"LLVMTypeRef f(LLVMTypeRef t, int n) {{ {body} }}"
    source = source.replace("@", "LLVMGetElementType(t)").encode()
    assert len(process(tmp_path / "a.c", Options(), source).findings) == (body in MAYBE_POINTERS)
