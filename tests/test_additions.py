"""New locals and parameters hold the right type, and compile wherever they are written."""

import re

import pytest

BUILDER = '#include "llvm/IR/IRBuilder.h"\nusing namespace llvm;\n'
DECLARED = "struct Gen { llvm::Value *read(llvm::Value *P); };\n"
DEFINED = f"""#include "gen.h"
{BUILDER}extern IRBuilder<> B;
Value *Gen::read(Value *P) {{ return B.CreateLoad(P); }}
void own(Gen &G, Value *R, Type *T) {{
  G.read(B.CreateBitCast(R, B.getInt8PtrTy()));
  G.read(B.CreateBitCast(R, T->getPointerTo()));
}}
"""


def migrated(tree, source, name="a.cpp"):
    tree.write(name, source)
    assert tree.ptrfix("apply").returncode == 0
    return " ".join(tree.read(name).decode().split())


@pytest.mark.parametrize(
    "step",
    [
        "P = B.CreateStructGEP(P, 1);",
        "Value *Next = B.CreateStructGEP(P, 1); P = Next;",
        "if (!(P = B.CreateStructGEP(P, 1))) return;",
    ],
)
@pytest.mark.parametrize("read", ["B.CreateLoad(P);", "Value *Q = P; B.CreateLoad(Q); keep(Q);"])
def test_a_step_that_updates_the_companion_is_not_taken_twice(tree, step, read):
    text = migrated(
        tree,
        f"""{BUILDER}void keep(Value *);
void f(IRBuilder<> &B, Value *R, StructType *S, bool Boxed) {{
  Value *P = B.CreateBitCast(R, S->getPointerTo());
  if (Boxed) {{
    {step}
    {read}
  }}
  B.CreateLoad(P);
}}
""",
    )
    after_update = text.rpartition("PTy = ")[2].partition("B.CreateLoad(")[2]
    assert after_update.startswith(("PTy, ", "NextTy, ", "S->getElementType(1), "))


def test_a_new_parameter_is_not_declared_again_as_a_local(tree):
    text = migrated(
        tree,
        f"""{BUILDER}void read(IRBuilder<> &B, Value *P) {{
  P = B.CreateStructGEP(P, 1);
  B.CreateLoad(P);
}}
void f(IRBuilder<> &B, Value *R, StructType *S, StructType *T) {{
  read(B, B.CreateBitCast(R, S->getPointerTo()));
  read(B, B.CreateBitCast(R, T->getPointerTo()));
}}
""",
    )
    assert "Type *PTy, Value *P) { P = B.CreateStructGEP(PTy, P, 1); PTy = PTy->" in text


def test_an_update_does_not_split_the_argument_of_a_macro(tree):
    source = """#include "llvm-c/Core.h"
#define CHECK(x) do { if (!(x)) return; } while (0)
void f(LLVMBuilderRef b, LLVMValueRef r, int wide) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
  if (wide)
    CHECK(p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt64Type(), 0), ""));
  LLVMBuildLoad(b, p, "");
}
"""
    assert "CHECK(((p = r), p_type = LLVMInt64Type(), p));" in migrated(tree, source, "a.c")


@pytest.mark.parametrize(
    ("before", "after", "is_threaded"),
    [
        ("namespace llvm { class Type; }", "", True),
        ('#include "types.h"', "", True),
        ('#include "llvm/IR/Value.h"', "", True),
        ("namespace llvm { class TypeSize; } llvm::TypeSize size();", "", False),
        ("", "namespace llvm { class Type; } llvm::Type *word();", False),
        ("", '#include "types.h"', False),
        ('#ifdef DEBUG\n#include "llvm/IR/Type.h"\n#endif', "", False),
        (
            "namespace llvm { class Type; }",
            "class Pal { friend llvm::Value *Gen::read(llvm::Value *); };",
            False,
        ),
    ],
)
def test_a_header_gets_a_parameter_only_if_it_still_compiles(tree, before, after, is_threaded):
    tree.write("types.h", "namespace llvm { class Type; }\n")
    tree.write("gen.h", f"namespace llvm {{ class Value; }}\n{before}\n{DECLARED}{after}\n")
    tree.write("gen.cpp", DEFINED)
    tree.ptrfix("apply")
    assert (b"read(llvm::Type *PTy, " in tree.read("gen.h")) == is_threaded


@pytest.mark.parametrize(
    ("include", "pointer", "expected"),
    [
        ("<vector>", "as(R, T)", "G.read(T, as(R, T))"),
        ("<vector>", "as(R, S)", "G.read(as(R, S))"),
        ('"llvm/IR/Value.h"', "second(R, T)", "G.read(second(R, T))"),
        ('"llvm/IR/BasicBlock.h"', "as(R, S)", "G.read(as(R, S))"),
        ('"llvm/IR/Module.h"', "as(R, S)", "G.read(S, as(R, S))"),
        ('"llvm/IR/Module.h"', "second(R, T)", '#include "llvm/IR/Instructions.h"'),
    ],
)
def test_a_caller_names_only_the_classes_that_it_has(tree, include, pointer, expected):
    heads = [f"llvm::Value *{each}(llvm::Value *R, llvm::Type *T)" for each in ("as", "second")]
    heads += ["llvm::Value *as(llvm::Value *R, llvm::StructType *T)"]
    casting = "B.CreateBitCast(R, T->getPointerTo())"
    results = [casting, "B.CreateStructGEP(T, R, 1)", casting]
    classes = "namespace llvm { class Value; class Type; class StructType; }\n"
    tree.write("gen.h", classes + DECLARED + "".join(f"{each};\n" for each in heads))
    helpers = (f"{head} {{ return {one}; }}\n" for head, one in zip(heads, results, strict=True))
    tree.write("gen.cpp", DEFINED + "".join(helpers))
    tree.write(
        "use.cpp",
        f"""#include "gen.h"
#include {include}
void f(Gen &G, llvm::Value *R, llvm::Type *T, llvm::StructType *S) {{ G.read({pointer}); }}
""",
    )
    tree.ptrfix("apply")
    assert expected in tree.read("use.cpp").decode()


def test_a_definition_in_c_names_a_parameter_that_it_does_not_use(tree):
    tree.write(
        "a.c",
        """#include "llvm-c/Core.h"
#ifdef TRACING
void trace(LLVMBuilderRef b, LLVMValueRef p) { LLVMBuildLoad(b, p, ""); }
#else
void trace(LLVMBuilderRef b, LLVMValueRef p) {
  (void)b; (void)p;
}
#endif
void f(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef t) {
  trace(b, LLVMBuildBitCast(b, r, LLVMPointerType(t, 0), ""));
  trace(b, LLVMBuildAlloca(b, LLVMInt8Type(), ""));
}
""",
    )
    assert tree.ptrfix("apply").returncode == 0
    assert b"LLVMTypeRef p_type, LLVMValueRef p) {\n  (void)p_type;\n" in tree.read("a.c")


@pytest.mark.parametrize(
    ("header", "is_threaded"),
    [
        ("void copy(Gen &G, llvm::Value *A, llvm::Value *B, int, int, int);", True),
        ("void copy(Gen &G, llvm::Value *A, llvm::Value *B, llvm::Value *, llvm::Value *);", False),
        ("namespace rt { void copy(Gen &G, void *, void *, void *); } using rt::copy;", False),
    ],
)
def test_new_parameters_may_not_meet_an_overload(tree, header, is_threaded):
    tree.write(
        "a.cpp",
        f"""#include "llvm/IR/IRBuilder.h"
struct Gen {{ llvm::IRBuilder<> IR; }};
{header}
void copy(Gen &G, llvm::Value *A, llvm::Value *B) {{ G.IR.CreateLoad(A); G.IR.CreateLoad(B); }}
void f(Gen &G, llvm::Value *R, llvm::Type *T) {{
  copy(G, G.IR.CreateBitCast(R, T->getPointerTo()), G.IR.CreateBitCast(R, G.IR.getInt8PtrTy()));
  copy(G, G.IR.CreateBitCast(R, G.IR.getInt8PtrTy()), G.IR.CreateBitCast(R, T->getPointerTo()));
}}
""",
    )
    tree.ptrfix("apply")
    assert (b"CreateLoad(ATy, A)" in tree.read("a.cpp")) == is_threaded


@pytest.mark.parametrize(("access", "status"), [("public", "fixable"), ("private", "manual")])
def test_an_enumerator_is_copied_only_where_it_is_accessible(tree, access, status):
    tree.write(
        "a.cpp",
        f"""{BUILDER}struct Frame {{
  static Value *link(IRBuilder<> &B, StructType *S, Value *R) {{
    return B.CreateStructGEP(S, R, Frame::Link);
  }}
{access}:
  enum {{ Link }};
}};
void f(IRBuilder<> &B, StructType *S, Value *R) {{ B.CreateLoad(Frame::link(B, S, R)); }}
""",
    )
    assert [each["status"] for each in tree.findings()] == [status]


@pytest.mark.parametrize("saved", ["ArrayType::get(lower(1), 4)", "lower(1)->getScalarType()"])
def test_a_type_that_is_saved_in_place_is_not_cut_down_to_its_context(tree, saved):
    text = migrated(
        tree,
        f"""{BUILDER}Type *lower(int);
void f(IRBuilder<> &B, Value *R, bool Wide) {{
  Value *P = B.CreateIntToPtr(R, Wide ? PointerType::get({saved}, 1) : B.getInt8PtrTy(1));
  B.CreateLoad(P);
}}
""",
    )
    assert f"(PTy = {saved})" in text


@pytest.mark.parametrize(("asserted", "is_deleted"), [("a b", True), ("ab", False)])
def test_a_space_in_a_literal_tells_two_types_apart(tree, asserted, is_deleted):
    text = migrated(
        tree,
        f"""{BUILDER}void f(IRBuilder<> &B, Module *M, Value *R) {{
  Value *P = B.CreateIntToPtr(R, M->getTypeByName("a b")->getPointerTo());
  assert(P->getType()->getPointerElementType() == M->getTypeByName("{asserted}"));
  B.CreateStore(R, P);
}}
""",
    )
    assert ("assert" not in text) == is_deleted


def test_a_header_whose_include_only_declares_the_classes_converts_none(tree):
    classes = "template <class T> class ArrayRef; class Value; class Type; class StructType;"
    helper = "llvm::Value *as(llvm::Value *R, llvm::StructType *S)"
    tree.write("gen.h", f"namespace llvm {{ {classes} }}\n{DECLARED}{helper};\n")
    tree.write("gen.cpp", f"{DEFINED}{helper} {{ return B.CreateBitCast(R, S->getPointerTo()); }}")
    user = "inline void f(Gen &G, llvm::Value *R, llvm::StructType *S) { G.read(as(R, S)); }"
    tree.write("use.h", f'#include "gen.h"\n{user}\n')
    tree.ptrfix("apply")
    assert user in tree.read("use.h").decode()


@pytest.mark.parametrize(("earlier", "kind"), [("", "Type"), ("class Type;", "Kind")])
def test_a_prototype_qualifies_a_type_whose_name_may_be_hidden(tree, earlier, kind):
    tree.write("ast.h", f"namespace own {{ {earlier} }}\n")
    tree.write("gen.h", f"{BUILDER}namespace own {{ void read(int {kind}, Value *P); }}\n")
    tree.write(
        "gen.cpp",
        """#include "ast.h"
#include "gen.h"
extern IRBuilder<> B;
namespace own {
void read(int Kind, Value *P) { B.CreateLoad(P); }
void f(Value *R) {
  read(1, B.CreateIntToPtr(R, B.getInt8PtrTy()));
  read(2, B.CreateIntToPtr(R, B.getInt16Ty()->getPointerTo()));
}
}
""",
    )
    tree.ptrfix("apply")
    assert f"read(int {kind}, llvm::Type *PTy, Value *P);" in tree.read("gen.h").decode()


def test_a_new_local_qualifies_a_type_that_a_later_variable_hides(tree):
    text = migrated(
        tree,
        f"""{BUILDER}void f(IRBuilder<> &B, Value *R, Type *T, Type *U) {{
  Value *Cast = B.CreateIntToPtr(R, U->getPointerTo());
  Value *P = B.CreateIntToPtr(R, T->getPointerTo()), *Type = R;
  if (Type) P = Cast;
  B.CreateLoad(P);
}}
""",
    )
    assert "llvm::Type *PTy = T;" in text


@pytest.mark.parametrize(
    ("made", "signature"),
    [
        ("Intrinsic::getDeclaration(M, Intrinsic::trap)", "cast<Function>(F)->getFunctionType()"),
        ('Function::Create(T, Function::ExternalLinkage, "", M)', "T"),
    ],
)
def test_a_call_asks_a_function_only_if_its_signature_has_no_name(tree, made, signature):
    body = f"Value *F = {made}; B.CreateCall(F);"
    function = f"void f(IRBuilder<> &B, Module *M, FunctionType *T) {{ {body} }}"
    assert f"B.CreateCall({signature}, F)" in migrated(tree, BUILDER + function)


def test_an_argument_reads_no_type_that_its_pointer_assigns(tree):
    text = migrated(
        tree,
        f"""{BUILDER}Type *make();
static void read(IRBuilder<> &B, Value *P) {{ B.CreateLoad(P); }}
void f(IRBuilder<> &B, Value *R, Type *T, Type *U) {{
  read(B, B.CreateIntToPtr(R, U->getPointerTo()));
  read(B, B.CreateIntToPtr(R, (T = make())->getPointerTo()));
  B.CreateIsNull(UndefValue::get(T));
}}
""",
    )
    assert "Type *ElemTy = T = make(); read(B, ElemTy, " in text


def test_a_companion_is_not_set_from_a_type_that_is_yet_to_be_assigned(tree):
    text = migrated(
        tree,
        f"""{BUILDER}void f(IRBuilder<> &B, Value *R, Type *T, Type *U, bool Wide) {{
  Value *P = B.CreateIntToPtr(R, T->getPointerTo());
  if (Wide) {{
    if ((P = B.CreateIntToPtr(R, (U = B.getInt64Ty())->getPointerTo())))
      B.CreateIsNull(P);
    B.CreateIsNull(UndefValue::get(U));
  }}
  B.CreateLoad(P);
}}
""",
    )
    assert "PTy = U; if ((P = " not in text
    assert "B.CreateLoad(PTy, P); }" in text


def test_a_new_argument_stays_outside_the_update_of_a_companion(tree):
    text = migrated(
        tree,
        f"""{BUILDER}static void read(IRBuilder<> &B, Value *P) {{ B.CreateLoad(P); }}
void f(IRBuilder<> &B, Value *R, Type *T, Type *U, bool Wide) {{
  Value *P = B.CreateIntToPtr(R, T->getPointerTo());
  if (Wide) read(B, P = B.CreateIntToPtr(R, U->getPointerTo()));
  read(B, P);
}}
""",
    )
    assert "read(B, U, ((P = B.CreateIntToPtr(R, B.getPtrTy())), PTy = U, P));" in text


def test_a_comment_that_allows_a_fall_through_stays_before_its_label(tree):
    text = migrated(
        tree,
        f"""{BUILDER}void f(IRBuilder<> &B, Value *R, Type *T, Type *U, int Kind) {{
  Value *P = B.CreateIntToPtr(R, T->getPointerTo());
  switch (Kind) {{
  case 0:
    P = B.CreateIntToPtr(R, U->getPointerTo()); // falls through
  case 1:
    B.CreateLoad(P);
  }}
}}
""",
    )
    assert "PTy = U; // falls through case 1:" in text


@pytest.mark.parametrize(
    "use",
    [
        "keep(PointerType::get(P->getType()->getPointerElementType(), 1));",
        "Type *Held = P->getType()->getPointerElementType(); keep(Held->getPointerTo(1));",
    ],
)
def test_nothing_is_added_for_a_type_that_only_makes_a_pointer_type(tree, use):
    text = migrated(
        tree,
        f"""{BUILDER}void keep(Type *);
static void far(IRBuilder<> &B, Value *P) {{ B.CreateIsNull(P); {use} }}
void f(IRBuilder<> &B, Value *R, Type *T, Type *U) {{
  far(B, B.CreateIntToPtr(R, T->getPointerTo()));
  far(B, B.CreateIntToPtr(R, U->getPointerTo()));
}}
""",
    )
    assert "far(IRBuilder<> &B, Value *P) { " in text
    assert "PTy" not in text
    assert "getPointerElementType" not in text


def applied_to(tree, statements):
    """`P` and `Q` start as pointers to `T`, and are loaded from at the end."""
    cast = "B.CreateIntToPtr(R, {}->getPointerTo())".format
    tree.write(
        "a.cpp",
        f"""{BUILDER}Type *make();
void f(IRBuilder<> &B, Value *R, Type *T, Type *U, int N) {{
  Value *P = {cast("T")};
  Value *Q = {cast("T")};
{statements.replace("TO_U", cast("U")).replace("TO_NEW", cast("make()"))}
  B.CreateLoad(P);
  B.CreateLoad(Q);
}}
""",
    )
    tree.ptrfix("apply")
    text = " ".join(tree.read("a.cpp").decode().split())
    return text.replace("B.CreateIntToPtr(R, B.getPtrTy())", "CAST")


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (
            "  if (N) {\n    if (!(P = TO_U))\n      Q = TO_U;\n  }",
            "{ Q = CAST; QTy = U; } PTy = U; }",
        ),
        (
            "  if (N) { if (!(P = TO_U))\n      Q = TO_U; // both\n  }",
            "{ Q = CAST; // both QTy = U; } PTy = U; }",
        ),
        (
            "  if (N) B.CreateIsNull(P = Q = TO_U);",
            "((P = ((Q = CAST), QTy = U, Q)), PTy = U, P)",
        ),
        ("  N && (P = TO_U);", "N && ((P = CAST), PTy = U);"),
    ],
)
def test_additions_that_end_at_one_place_nest(tree, statements, expected):
    assert expected in applied_to(tree, statements)


@pytest.mark.parametrize(
    ("statements", "wrong"),
    [
        (
            "#pragma unroll 2\n  for (Value *V = P; N--; V = TO_U)\n    B.CreateLoad(V);",
            "unroll 2 Type",
        ),
        (
            "  B.CreateIsNull(\n#ifdef FAST\n    R\n#else\n    B.CreateLoad(TO_NEW)\n#endif\n  );",
            "= make(); B.CreateIsNull(",
        ),
        (
            "  if (N) {\n    if (\n#ifdef WIDE\n      !(P = TO_U)\n#else\n      !R\n#endif\n"
            "    )\n      return;\n  }",
            "PTy = U;",
        ),
    ],
)
def test_an_addition_does_not_cross_a_directive(tree, statements, wrong):
    text = applied_to(tree, statements)
    assert "B.CreateLoad(T, Q);" in text
    assert wrong not in text


def test_no_name_from_a_cycle_is_left_undeclared(tree):
    text = applied_to(
        tree,
        """  Value *Prev = nullptr;
  while (N--) {
    Value *Cur = N & 1 ? TO_NEW : Prev;
    if (Prev) B.CreateLoad(Prev);
    Prev = Cur;
  }""",
    )
    assert "B.CreateLoad(T, Q);" in text
    assert all(f"Type *{each} " in text for each in re.findall(r"\b(?:Cur|Prev)Ty\d*", text))


@pytest.mark.parametrize(
    ("test", "pointee"),
    [("Current", "Current->Ty"), ("Item", "ArrayType::get(Item, 2)")],
)
def test_a_global_is_not_relied_on_outside_its_test(tree, test, pointee):
    text = migrated(
        tree,
        f"""{BUILDER}struct Var {{ Type *Ty; }} *Current;
Type *Item;
Value *get(IRBuilder<> &B, Value *P) {{ return P ? B.CreateLoad(P) : nullptr; }}
void f(IRBuilder<> &B, Value *R) {{
  Value *Q = nullptr;
  if ({test}) Q = B.CreateBitCast(R, {pointee}->getPointerTo());
  get(B, Q);
  get(B, B.CreateBitCast(R, B.getInt8PtrTy()));
}}
""",
    )
    assert f"QTy = {pointee};" in text
    assert "get(B, QTy, Q);" in text


def test_a_type_that_an_if_declares_is_not_named_after_it(tree):
    text = migrated(
        tree,
        f"""{BUILDER}Type *pick();
void f(IRBuilder<> &B, Value *R, Type *T) {{
  Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
  if (T) {{
    if (Type *T = pick(); !(P = B.CreateBitCast(R, T->getPointerTo())))
      return;
  }}
  B.CreateLoad(P);
}}
""",
    )
    assert text.index("PTy = T") < text.index("return;")


def test_a_loop_does_not_read_a_moved_local_above_its_declaration(tree):
    source = """Type *lower(int);
void f(IRBuilder<> &B, Value *R, int Count) {
  Value *Last = nullptr;
  while (Count--) {
    if (Last) B.CreateLoad(Last);
    Last = B.CreateBitCast(R, lower(Count)->getPointerTo());
  }
}
"""
    text = migrated(tree, BUILDER + source)
    assert text.index("Type *LastTy") < text.index("CreateLoad(LastTy, Last)")


def test_c_does_not_read_a_moved_local_that_a_jump_passes(tree):
    source = """#include <llvm-c/Core.h>
LLVMTypeRef lower(int);
void f(LLVMBuilderRef b, LLVMValueRef raw, int count) {
  LLVMValueRef p = 0;
  while (count--) {
    if (p && count % 2) goto load;
    p = LLVMBuildBitCast(b, raw, LLVMPointerType(lower(count), 0), "");
  load:
    LLVMBuildLoad(b, p, "");
  }
}
"""
    text = migrated(tree, source, "a.c")
    assert text.index("LLVMTypeRef p_type") < text.index("while") < text.index("(b, p_type, p")


def test_a_numbered_local_hides_no_member(tree):
    source = """Type *lower(int);
struct Gen {
  Type *ElemTy2;
  Value *second(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, ElemTy2->getPointerTo()); }
  void f(IRBuilder<> &B, Value *R) {
    B.CreateLoad(B.CreateBitCast(R, lower(1)->getPointerTo()));
    B.CreateLoad(B.CreateBitCast(R, lower(2)->getPointerTo()));
    B.CreateLoad(second(B, R));
  }
};
"""
    text = migrated(tree, BUILDER + source)
    assert "Type *ElemTy3 = lower(2);" in text
    assert "CreateLoad(ElemTy2, second(" in text


@pytest.mark.parametrize(
    "made",
    [
        'StructType::getTypeByName(B.getContext(), "long\\\nname")',
        'lower(R"(two\nlines)")',
        "choose([] {\n#ifdef WIDE\n  return 64;\n#endif\n  return 32;\n})",
    ],
)
def test_a_type_keeps_the_line_breaks_that_it_needs(tree, made):
    source = f"""Type *lower(const char *), *choose(int (*)());
Value *f(IRBuilder<> &B, Value *R) {{
  Value *P = B.CreateBitCast(R, {made}->getPointerTo());
  return B.CreateLoad(P);
}}
"""
    migrated(tree, BUILDER + source)
    assert made in tree.read("a.cpp").decode()


def test_a_reference_is_not_tested_for_null(tree):
    source = """void use(Type *);
void f(GlobalVariable &Global) {
  PointerType *Held = Global.getType();
  use(Held->getElementType());
  use(Held->getElementType());
}
"""
    assert "Type *GlobalTy = Global.getValueType();" in migrated(tree, BUILDER + source)


def test_a_reference_is_cast_by_its_address(tree):
    source = """static Type *held(Value &Slot) { return Slot.getType()->getPointerElementType(); }
void f(IRBuilder<> &B, Type *One, Type *Other) {
  held(*B.CreateAlloca(One));
  held(*B.CreateAlloca(Other));
}
"""
    assert "cast<AllocaInst>(&Slot)->getAllocatedType()" in migrated(tree, BUILDER + source)


def test_numbered_locals_count_on_from_a_name_that_is_taken(tree):
    source = """Type *lower(int);
void f(IRBuilder<> &B, Value *R, Type *ElemTy) {
  B.CreateLoad(B.CreateBitCast(R, lower(1)->getPointerTo()));
  B.CreateLoad(B.CreateBitCast(R, lower(2)->getPointerTo()));
}
"""
    assert re.findall(r"(\w+) = lower", migrated(tree, BUILDER + source)) == ["ElemTy2", "ElemTy3"]


def test_a_wrapper_is_no_operand_for_a_cast(tree):
    source = """struct Slot {
  AllocaInst *Held;
  operator AllocaInst *() const { return Held; }
  AllocaInst *operator->() const { return Held; }
};
Value *f(IRBuilder<> &B, Slot Local) { return B.CreateLoad(Local); }
"""
    assert "Local->getAllocatedType()" in migrated(tree, BUILDER + source)


def test_a_const_callee_is_not_asked_for_its_type(tree):
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
Value *bare(FunctionCallee Copy) { return Copy.getCallee(); }
void fixed(IRBuilder<> &B, const FunctionCallee &F) { B.CreateCall(bare(F), {}); }
void plain(IRBuilder<> &B, FunctionCallee &F) { B.CreateCall(bare(F), {}); }
""",
    )
    assert [each["status"] for each in tree.findings()] == ["manual", "fixable"]


def test_a_counter_that_picks_a_field_is_stepped_once(tree):
    tree.write(
        "a.cpp",
        f"""{BUILDER}void f(IRBuilder<> &B, Value *R, StructType *S, unsigned n, bool Has) {{
  Value *Env = B.CreateBitCast(R, S->getPointerTo());
  B.CreateLoad(B.CreateStructGEP(Env, n++));
  Has && B.CreateLoad(B.CreateStructGEP(Env, ++n));
}}
""",
    )
    tree.ptrfix("apply")
    text = " ".join(tree.read("a.cpp").decode().split())
    assert "unsigned Index = n++; B.CreateLoad(S->getStructElementType(Index), " in text
    assert "Has && B.CreateLoad(B.CreateStructGEP(S, Env, ++n));" in text


def test_nothing_is_moved_out_of_a_macro_that_the_function_defines(tree):
    tree.write(
        "a.cpp",
        f"""{BUILDER}void f(IRBuilder<> &B, StructType *S, Value *P, unsigned n) {{
#define NEXT B.CreateStructGEP(S, P, n++)
  Value *Field = NEXT;
  B.CreateLoad(Field);
}}
void g(IRBuilder<> &B, StructType *S, Value *P, unsigned n) {{ NEXT; }}
""",
    )
    tree.ptrfix("apply")
    assert b"P, n++)" in tree.read("a.cpp")


def test_a_new_declaration_has_its_star_where_the_file_has(tree):
    tree.write("gen.h", "#include <llvm/IR/Type.h>\n" + DECLARED.replace(" *", "* "))
    assert "Gen::read(Type *PTy, Value *P)" in migrated(tree, DEFINED)
    assert b"read(llvm::Type* PTy, llvm::Value* P)" in tree.read("gen.h")


CASES = """AllocaInst *spill(int);
void f(IRBuilder<> &B, int Op) {
  switch (Op) {
  case 0:
  case 1:
    B.CreateRetVoid();
    B.CreateLoad(spill(0));
    B.CreateLoad(spill(1));
    %s
  default:
    break;
  }
}
"""


def test_a_case_gets_braces_for_its_new_locals(tree):
    migrated(tree, BUILDER + CASES % "break;")
    assert """  case 1: {
    B.CreateRetVoid();
    AllocaInst *Ptr = spill(0);
    B.CreateLoad(Ptr->getAllocatedType(), Ptr);
    AllocaInst *Ptr2 = spill(1);
    B.CreateLoad(Ptr2->getAllocatedType(), Ptr2);
    break;
  }
  default:""" in tree.read("a.cpp").decode()


@pytest.mark.parametrize(
    "end",
    ["// Falls through.", "int Shared; break;", "if (Op) { case 2: B.CreateRetVoid(); } break;"],
)
def test_a_case_that_another_may_go_on_with_gets_none(tree, end):
    tree.write("a.cpp", BUILDER + CASES % end)
    assert [each["status"] for each in tree.findings()] == ["manual", "manual"]


def test_a_case_on_one_line_assigns_its_type_in_place(tree):
    text = migrated(
        tree,
        f"""{BUILDER}Type *lower(int);
void f(IRBuilder<> &B, Value *R, int Op) {{
  Value *P = nullptr;
  switch (Op) {{
  case 0: P = B.CreateBitCast(R, B.getInt8PtrTy()); break;
  case 1: P = B.CreateBitCast(R, lower(Op)->getPointerTo()); break;
  }}
  B.CreateLoad(P);
}}
""",
    )
    assert "B.CreateLoad(PTy, P)" in text
    assert text.count("lower(Op)") == 1


def test_an_enumerator_inside_the_librarys_namespace_hides_a_bare_name(tree):
    text = migrated(
        tree,
        """#include "llvm/IR/IRBuilder.h"
namespace llvm::shader {
enum Kind { Type };
llvm::Type *lower();
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, lower()->getPointerTo());
  B.CreateLoad(P);
}
}
""",
    )
    assert "llvm::Type *PTy = lower();" in text
