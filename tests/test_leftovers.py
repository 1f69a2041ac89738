"""An edit leaves nothing behind that a compiler or a second run would object to."""

import pytest

C_HEAD = "#include <llvm-c/Core.h>\n"
CPP_HEAD = '#include "llvm/IR/IRBuilder.h"\nusing namespace llvm;\n'
CHECKED = """void f(LLVMBuilderRef b, LLVMValueRef raw, LLVMTypeRef t) {
  LLVMValueRef p = LLVMBuildBitCast(b, raw, LLVMPointerType(t, 0), "");
  CHECK
  LLVMBuildStore(b, LLVMConstNull(t), p);
}
"""


def applied(tree, name, text):
    tree.write("ptrfix.toml", "")
    tree.write(name, text)
    code = tree.ptrfix("apply").returncode
    return code, tree.read(name).decode()


def test_an_assertion_of_the_proved_pointee_goes(tree):
    check = "assert(LLVMGetElementType(LLVMTypeOf(p)) == t);"
    code, text = applied(tree, "a.c", C_HEAD + CHECKED.replace("CHECK", check))
    assert (code, "assert" in text) == (0, False)


def test_a_type_is_not_compared_with_itself(tree):
    check = "if (LLVMGetElementType(LLVMTypeOf(p)) != t) abort();"
    _, text = applied(tree, "a.c", C_HEAD + CHECKED.replace("CHECK", check))
    assert "if (p_type != t) abort();" in text


@pytest.mark.parametrize(
    ("made", "other_use"),
    [
        ("FunctionType::get(Item, {Item}, false)", ""),
        ("Item", "void check() { assert(Item); }"),
        ("Item", "void show(Type *Item) { Item->dump(); }"),
    ],
)
def test_a_private_field_keeps_a_use_in_every_build(tree, made, other_use):
    source = f"""class Maker {{
  Type *Item;
public:
  Value *f(IRBuilder<> &B, Value *R) {{
    return B.CreateIntToPtr(R, PointerType::getUnqual({made}));
  }}
  {other_use}
}};
"""
    _, text = applied(tree, "a.cpp", CPP_HEAD + source)
    assert "Item" in text.partition("CreateIntToPtr")[2].partition(";")[0]


def test_a_query_that_an_edit_writes_for_an_array_is_not_reported(tree):
    source = """struct gen { LLVMValueRef table; };
void make(LLVMBuilderRef b, struct gen *g, LLVMTypeRef t) {
  g->table = LLVMBuildAlloca(b, LLVMArrayType(t, 4), "");
}
LLVMValueRef f(LLVMBuilderRef b, struct gen *g, LLVMValueRef zero, LLVMValueRef i) {
  LLVMValueRef path[] = {zero, i};
  LLVMValueRef item = LLVMBuildGEP(b, g->table, path, 2, "");
  return LLVMBuildLoad(b, item, "");
}
"""
    code, text = applied(tree, "a.c", C_HEAD + source)
    assert (code, "LLVMGetElementType(LLVMGetAllocatedType(g->table))" in text) == (0, True)
    assert tree.ptrfix("check").returncode == 0


def test_the_element_of_a_vector_of_pointers_is_left_alone(tree):
    source = """LLVMTypeRef f(LLVMBuilderRef b, LLVMValueRef raw, LLVMValueRef *lanes) {
  LLVMValueRef offsets = LLVMConstVector(lanes, 4);
  LLVMValueRef base = LLVMBuildBitCast(b, raw, LLVMPointerType(LLVMFloatType(), 0), "");
  return LLVMGetElementType(LLVMTypeOf(LLVMBuildGEP(b, base, &offsets, 1, "")));
}
"""
    code, text = applied(tree, "a.c", C_HEAD + source)
    assert (code, "return LLVMGetElementType(LLVMTypeOf(LLVMBuildGEP2(" in text) == (0, True)


def test_the_body_of_an_unseen_loop_macro_stays_one_statement(tree):
    source = """void f(IRBuilder<> &B, Value *R, Type *T, Type *U, List &All, Item *E) {
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  EACH_ITEM(E, All)
    P = B.CreateIntToPtr(R, U->getPointerTo());
  B.CreateLoad(P);
}
void g(IRBuilder<> &B, Value *P, List &All, Item *E) {
  EACH_ITEM(E, All)
    P = B.CreateBitCast(P, B.getInt8PtrTy());
  use(P);
}
"""
    _, text = applied(tree, "a.cpp", CPP_HEAD + source)
    assert ", PTy = U;\n  B.CreateLoad(PTy, P);" in text
    assert "EACH_ITEM(E, All)\n  use(P);" not in text


@pytest.mark.parametrize(
    ("using", "test"), [("using namespace llvm;", "isa"), ("using llvm::dyn_cast;", "dyn_cast")]
)
def test_a_condition_loses_the_variable_that_is_no_longer_read(tree, using, test):
    source = f"""#include "llvm/IR/GlobalVariable.h"
{using}
llvm::Type *f(llvm::GlobalVariable *G) {{
  if (auto *P = dyn_cast<llvm::PointerType>(G->getType())) return P->getElementType();
  return nullptr;
}}
"""
    _, text = applied(tree, "a.cpp", source)
    assert f"if ({test}<llvm::PointerType>(G->getType())) return G->getValueType();" in text


def test_a_declaration_is_not_taken_from_the_macro_before_it(tree):
    source = """LLVMValueRef f(LLVMBuilderRef b, LLVMValueRef raw) {
  MAYBE_CONST LLVMTypeRef pointer = LLVMPointerType(LLVMInt8Type(), 0);
  int count = 0;
  return LLVMBuildLoad(b, LLVMBuildBitCast(b, raw, pointer, ""), count++ ? "a" : "b");
}
"""
    _, text = applied(tree, "a.c", C_HEAD + source)
    assert "LLVMBuildLoad2(b, LLVMInt8Type(), " in text
    assert "MAYBE_CONST LLVMTypeRef pointer" in text


def test_a_header_that_c_may_include_gets_no_cpp(tree):
    source = """#include <stddef.h>
static inline void f(LLVMBuilderRef b, LLVMTypeRef t, LLVMTypeRef u, int wide) {
  LLVMValueRef p = NULL;
  if (wide) p = LLVMBuildMalloc(b, t, "");
  else p = LLVMBuildMalloc(b, u, "");
  LLVMBuildLoad(b, p, "");
  __asm__ volatile("" ::: "memory");
}
"""
    _, text = applied(tree, "a.h", C_HEAD + source)
    assert ("= NULL;\n  if" in text, "nullptr" in text, "Load2" in text) == (True, False, True)


@pytest.mark.parametrize(
    ("pointee", "stays"),
    [("found(Key)", False), ("checked(Key)", True), ("Types[Key]", False), ("Types.at(Key)", True)],
)
def test_a_lookup_that_may_throw_is_not_dropped(tree, pointee, stays):
    tree.write(
        "gen.h",
        f"""{CPP_HEAD}struct Gen {{
  std::vector<Type *> Types;
  Type *found(int Key) {{ return Types[Key]; }}
  Type *checked(int Key) {{ return Types.at(Key); }}
  void f(IRBuilder<> &B, int Key);
}};
""",
    )
    cast = f"B.CreateIntToPtr(B.getInt64(Key), {pointee}->getPointerTo());"
    source = f'#include "gen.h"\nvoid Gen::f(IRBuilder<> &B, int Key) {{ {cast} }}\n'
    _, text = applied(tree, "a.cpp", source)
    assert "getPointerTo" not in text
    assert (f"{pointee}->getContext()" in text) == stays


@pytest.mark.parametrize(
    ("header", "use", "stays"),
    [
        ("#define ZERO Constant::getNullValue(Word)", "keep(ZERO);", True),
        ("#define ZERO NULL_WORD\n#define NULL_WORD Constant::getNullValue(Word)", "ZERO;", True),
        ("#define ZERO(end) Constant::getNullValue(Wo##end)", "keep(ZERO(rd));", True),
        ("#define JOIN(a, b) a##b", "keep(JOIN(Wo, rd));", True),
        ("#define JOIN(a, b) a##b", "keep(JOIN(By, te));", False),
        ("#define ALL(X) X(Wo)\n#define KEEP(a) keep(a##rd);", "ALL(KEEP)", True),
        ("", '\n#include "cases.def"\n', True),
        ("#define ZERO(Word) Constant::getNullValue(Word)", "keep(ZERO(B.getInt8Ty()));", False),
    ],
)
def test_a_local_stays_if_a_macro_or_an_included_file_may_use_it(tree, header, use, stays):
    tree.write("gen.h", f"{CPP_HEAD}{header}\n")
    _, text = applied(
        tree,
        "a.cpp",
        f"""#include "gen.h"
Value *f(IRBuilder<> &B, Value *R) {{
  Type *Word = B.getInt32Ty();
  {use}
  return B.CreateIntToPtr(R, Word->getPointerTo());
}}
""",
    )
    assert "getPointerTo" not in text
    assert ("Type *Word" in text) == stays


def test_an_if_stays_if_another_build_gives_it_an_else(tree):
    _, text = applied(
        tree,
        "a.cpp",
        f"""{CPP_HEAD}Value *f(IRBuilder<> &B, Value *R) {{
  Type *Word = B.getInt32Ty();
  if (R)
    Word = B.getInt64Ty();
#ifdef QUIET
#else
  else
    warn();
#endif
  return B.CreateIntToPtr(R, Word->getPointerTo());
}}
""",
    )
    assert "getPointerTo" not in text
    assert "if (R)" in text


def test_a_cast_that_is_stored_through_an_alias_waits_for_the_open_site(tree):
    code, text = applied(
        tree,
        "a.cpp",
        f"""{CPP_HEAD}Value *f(IRBuilder<> &B) {{
  Value *P = B.CreateAlloca(B.getDoubleTy());
  Value **Alias = &P;
  *Alias = B.CreateBitCast(*Alias, B.getInt64Ty()->getPointerTo());
  return B.CreateLoad(P);
}}
""",
    )
    assert (code, "B.getInt64Ty()->getPointerTo()" in text) == (1, True)


def test_a_new_use_in_only_some_builds_does_not_replace_the_last_one(tree):
    _, text = applied(
        tree,
        "a.cpp",
        f"""{CPP_HEAD}Value *f(IRBuilder<> &B, Value *N, Type *Word) {{
  Type *Pointer = Word->getPointerTo();
  Type *Byte = B.getInt8Ty();
  Type *Bytes = PointerType::getUnqual(Byte);
#ifdef NARROW
  Pointer = Bytes;
#endif
  return B.CreateLoad(B.CreateIntToPtr(N, Pointer));
}}
""",
    )
    assert "getUnqual(Byte->getContext())" in text


def test_a_store_to_a_global_that_the_function_declares_stays(tree):
    _, text = applied(
        tree,
        "a.cpp",
        f"""{CPP_HEAD}Value *f(IRBuilder<> &B, Value *N) {{
  extern Type *Cached;
  Cached = B.getInt32Ty();
  return B.CreateIntToPtr(N, PointerType::get(Cached, 0));
}}
""",
    )
    assert ("PointerType::get(" in text, "Cached = B.getInt32Ty();" in text) == (False, True)


@pytest.mark.parametrize("viewing", ["makeArrayRef", "ArrayRef<Value *>"])
def test_a_copy_stays_if_a_view_of_it_outlasts_a_change_of_the_original(tree, viewing):
    _, text = applied(
        tree,
        "a.cpp",
        f"""{CPP_HEAD}void f(IRBuilder<> &B) {{
  Value *Raw = B.CreateAlloca(B.getInt64Ty());
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  auto View = {viewing}(P);
  Raw = nullptr;
  use(View, Raw);
}}
""",
    )
    assert "Value *P = Raw;" in text


def test_a_store_stays_that_a_const_reference_sees(tree):
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
llvm::Type *pick(llvm::IRBuilder<> &B, bool First) {
  llvm::Type *One = B.getInt8Ty(), *Two = B.getInt16Ty();
  const auto &Chosen = First ? One : Two;
  One = One->getPointerTo();
  return Chosen;
}
""",
    )
    tree.ptrfix("apply")
    assert b"  One = B.getPtrTy();\n" in tree.read("a.cpp")


OPERAND = "struct Operand { Operand(Value *); Operand(Constant *); };\n"
CAST = "B.CreateBitCast(G, B.getInt8PtrTy())"
STORE = "B.CreateStore(G, B.CreateBitCast(G, TYPE->getPointerTo()));"
GIVEN = "IRBuilder<> &B, GlobalVariable *G"


@pytest.mark.parametrize(
    "code",
    [
        f"std::any f({GIVEN}) {{ return {CAST}; }}",
        f"{OPERAND}std::optional<Operand> f({GIVEN}) {{ return {CAST}; }}",
        f"{OPERAND}void f({GIVEN}, std::vector<Operand> &All) {{ All.push_back({CAST}); }}",
        f"struct Box {{ template <class T> Box(T *); }};\nBox f({GIVEN}) {{ return {CAST}; }}",
        f"decltype(auto) f(IRBuilder<> &B, Value **All) {{ B.CreateRetVoid();"
        f" return {CAST.replace('G', 'All[0]')}; }}",
        "#define TRACE(...)\n"
        f"void f({GIVEN}) {{ Type *T = G->getType(); TRACE(T); {STORE.replace('TYPE', 'T')} }}",
        "namespace sizes { static const unsigned Bits = 8; }\n"
        f"void f({GIVEN}) {{ {STORE.replace('TYPE', 'B.getIntNTy(sizes::Bits)')} }}",
        f"Constant *f({GIVEN}) {{"
        " using E = ConstantExpr; return E::getBitCast(G, G->getType()); }",
        "#define EACH(i) for (int i = 0; i < 2; ++i)\n"
        "void f(IRBuilder<> &B, Value **Row) {\n  EACH(I)\n    if (Row[I])\n"
        "      Row[I] = B.CreateBitCast(Row[I], B.getInt8PtrTy());\n  B.CreateRetVoid();\n}",
        "class Slot { Type *Item; friend struct Gen; };\nstruct Gen {\n"
        f"void f({GIVEN}, Slot &S) {{ {STORE.replace('TYPE', 'S.Item')} use(S); }} }};",
        "struct Info { Type *Item; };\nType *item(Info &I) { return I.Item; }\n"
        "class Slot { Type *Item; public:\n"
        f"void f({GIVEN}) {{ {STORE.replace('TYPE', 'Item')} }} }};",
    ],
)
def test_a_cast_stays_if_the_code_around_it_would_notice(tree, code):
    assert "BitCast(" in applied(tree, "a.cpp", f"{CPP_HEAD}{code}\n")[1]


@pytest.mark.parametrize("builder", ["B", "Outer->B"])
def test_a_private_builder_that_emits_elsewhere_may_lose_a_cast(tree, builder):
    code = """class Gen {
  IRBuilder<> &B;
public:
  Gen *Outer;
  Value *slot() { return OWN.CreateAlloca(OWN.getInt8PtrTy()); }
  Value *bytes(Value *P) { return OWN.CreateBitCast(P, OWN.getInt8PtrTy()); }
};
"""
    assert "{ return P; }" in applied(tree, "a.cpp", CPP_HEAD + code.replace("OWN", builder))[1]


@pytest.mark.parametrize(
    "statement", ["this->Addr = CAST;", "Addr = (CAST);"], ids=["this", "parentheses"]
)
def test_a_member_is_not_assigned_to_itself(tree, statement):
    statement = statement.replace("CAST", "B.CreateBitCast(Addr, B.getInt8PtrTy())")
    code = (
        f"struct S {{ Value *Addr; void f(IRBuilder<> &B) {{ {statement} B.CreateRet(Addr); }} }};"
    )
    assert "Addr =" not in applied(tree, "a.cpp", f"{CPP_HEAD}{code}\n")[1]


def test_a_declaration_does_not_move_past_a_namesake_of_its_type(tree):
    code = """void f(IRBuilder<> &B, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  Value *Value = B.CreateLoad(P);
  P = B.CreateGEP(P, Value);
  B.CreateRet(P);
}
"""
    assert "  P = B.CreateGEP(" in applied(tree, "a.cpp", CPP_HEAD + code)[1]


def test_no_local_is_added_for_a_load_that_some_build_drops(tree):
    code = """#ifdef VERBOSE
#define SHOW(x) show(x)
#else
#define SHOW(x)
#endif
void f(IRBuilder<> &B, Value *R, Type *T, Type *U, bool Wide) {
  Value *P = B.CreateIntToPtr(R, T->getPointerTo());
  if (Wide) P = B.CreateIntToPtr(R, U->getPointerTo());
  SHOW(B.CreateLoad(P));
  B.CreateRet(P);
}
"""
    assert "SHOW(B.CreateLoad(P));" in applied(tree, "a.cpp", CPP_HEAD + code)[1]


def test_a_parameter_of_a_macro_keeps_its_parentheses(tree):
    code = """
#define AT(p, n) B.CreateLoad(B.CreateIntToPtr(p, B.getIntNTy(8 * (n))->getPointerTo()))
Value *f(IRBuilder<> &B, Value *R, unsigned N) { return AT(R, N); }
"""
    assert "CreateLoad(B.getIntNTy(8 * (n))," in applied(tree, "a.cpp", CPP_HEAD + code)[1]


def test_a_respelled_use_of_a_constant_frees_no_cast_for_a_second_run(tree):
    code = """static const unsigned Heap = 1;
Value *slot(IRBuilder<> &B) { return B.CreateAlloca(B.getInt8PtrTy(Heap)); }
Value *bytes(IRBuilder<> &B, Value *P) { return B.CreateBitCast(P, B.getInt8PtrTy(Heap)); }
"""
    _, once = applied(tree, "a.cpp", CPP_HEAD + code)
    assert "getPtrTy(Heap)" in once
    assert applied(tree, "a.cpp", once)[1] == once


@pytest.mark.parametrize(
    "code",
    [
        "struct G { Type *Ty; G(LLVMContext &C) : LLVMContext Ty(Type::getInt8PtrTy(C)) {} };\n"
        "void f(IRBuilder<> &B, G &S, Value *R) { B.CreateLoad(B.CreateBitCast(R, S.Ty)); }",
        "void f(IRBuilder<> &B, Value *R, Type *T) {\n"
        "  auto Read = [P = B.CreateBitCast(R, T->getPointerTo()), &B] {\n"
        "    return B.CreateLoad(P);\n open: cannot be kept\n  };\n}",
    ],
)
def test_stray_words_on_a_trail_are_no_error(tree, code):
    assert applied(tree, "a.cpp", f"{CPP_HEAD}{code}\n")[0] < 2


@pytest.mark.parametrize(("other", "is_fixed"), [("keep(P);", True), ("", False)])
def test_a_use_under_the_same_if_keeps_a_parameter_in_use(tree, other, is_fixed):
    tree.write(
        "a.cpp",
        f"""#include "llvm/IR/IRBuilder.h"
void keep(void *);
void read(llvm::IRBuilder<> &B, llvm::Value *P) {{
#ifdef EAGER
  keep(P->getType()->getPointerElementType()); keep(P);
#else
  keep(P->getType()->getPointerElementType()); {other}
#endif
}}
void f(llvm::IRBuilder<> &B, llvm::Value *R) {{ read(B, B.CreateBitCast(R, B.getInt8PtrTy())); }}
""",
    )
    tree.ptrfix("apply")
    assert tree.read("a.cpp").count(b"getPointerElementType") == (not is_fixed)


def test_a_use_in_a_debug_build_does_not_keep_a_private_field_in_use(tree):
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
class Gen {
  llvm::Type *Item;
public:
  llvm::Value *slot(llvm::IRBuilder<> &B) { return B.CreateAlloca(Item->getPointerTo()); }
#ifndef NDEBUG
  void dump() { Item->dump(); }
#endif
};
""",
    )
    tree.ptrfix("apply")
    assert b"getUnqual(Item->getContext())" in tree.read("a.cpp")


def test_a_pack_stays_in_its_expansion(tree):
    tree.write(
        "a.cpp",
        """#include "llvm/IR/IRBuilder.h"
template <class... A> void f(llvm::IRBuilder<> &B, A *...Items) {
  B.CreateRetVoid();
  keep({Items->getPointerTo()...});
}
""",
    )
    tree.ptrfix("apply")
    assert b"getUnqual(Items->getContext())..." in tree.read("a.cpp")


@pytest.mark.parametrize(
    ("written", "passed"),
    [
        ("const LLVMValueRef", "&arg"),
        ("register LLVMValueRef", "&arg"),
        ("Fixed", "&arg"),
        ("LLVMValueRef", "&p"),
    ],
)
def test_a_copy_stays_if_its_original_has_no_plain_address(tree, written, passed):
    code = f"""typedef const LLVMValueRef Fixed;
void f(LLVMBuilderRef b, {written} p, LLVMTypeRef t, LLVMValueRef fn) {{
  LLVMValueRef arg = LLVMBuildBitCast(b, p, LLVMPointerType(LLVMInt8Type(), 0), "");
  LLVMBuildCall2(b, t, fn, &arg, 1, "");
}}
"""
    assert f"fn, {passed}, 1" in applied(tree, "a.c", C_HEAD + code)[1]


@pytest.mark.parametrize(("size", "stays"), [("arity()", True), ("1", False)])
def test_an_array_stays_if_its_size_has_an_effect(tree, size, stays):
    code = f"""int arity(void);
void f(LLVMBuilderRef b, LLVMValueRef p) {{
  LLVMTypeRef all[{size}];
  all[0] = LLVMInt8Type();
  LLVMBuildRet(b, LLVMBuildBitCast(b, p, LLVMPointerType(LLVMStructType(all, 1, 0), 0), ""));
}}
"""
    assert (f"all[{size}];" in applied(tree, "a.c", C_HEAD + code)[1]) == stays


def test_two_local_enumerators_of_one_name_are_two_address_spaces(tree):
    code = """Value *f(IRBuilder<> &B, Value *V) {
  Value *A;
  { enum { Space = 1 }; A = B.CreateIntToPtr(V, B.getInt8PtrTy(Space)); }
  enum { Space = 3 };
  return B.CreatePointerCast(A, B.getInt8PtrTy(Space));
}
"""
    assert "CreatePointerCast" in applied(tree, "a.cpp", CPP_HEAD + code)[1]


def test_a_load_that_a_version_guard_leaves_open_keeps_its_clue(tree):
    code = """void f(IRBuilder<> &B, Value *P, Type *T, bool Skips) {
#if LLVM_VERSION_MAJOR >= 15
  if (!Skips)
#endif
    P = B.CreateBitCast(P, T->getPointerTo());
  B.CreateLoad(P);
}
"""
    assert applied(tree, "a.cpp", CPP_HEAD + code) == (1, CPP_HEAD + code)


def test_a_cast_that_a_guard_object_stores_in_a_member_waits_for_the_open_site(tree):
    code = """struct Gen { Gen() {} Value *Result = nullptr; };
Value *get(IRBuilder<> &B, Gen &G) { return B.CreateLoad(G.Result); }
Value *f(IRBuilder<> &B, Gen &G, Value *R) {
  SaveAndRestore<Value *> Saved(G.Result, B.CreateBitCast(R, B.getInt8PtrTy()));
  return get(B, G);
}
"""
    assert applied(tree, "a.cpp", CPP_HEAD + code) == (1, CPP_HEAD + code)


def test_a_pointer_that_is_saved_to_be_called_is_named_so(tree):
    source = """static LLVMValueRef helper(LLVMModuleRef m, const char *name) {
  return LLVMGetNamedFunction(m, name);
}
LLVMValueRef find(LLVMModuleRef m, const char *name) {
  LLVMAddGlobal(m, LLVMInt8Type(), name);
  return helper(m, name);
}
void f(LLVMBuilderRef b, LLVMModuleRef m) {
  LLVMBuildCall(b, find(m, "trap"), 0, 0, "");
}
"""
    _, text = applied(tree, "a.c", C_HEAD + source)
    assert 'LLVMValueRef callee = find(m, "trap");' in text


def test_a_constant_vector_has_an_element_of_its_own(tree):
    source = """static LLVMTypeRef inner(LLVMValueRef v) {
  return LLVMGetElementType(LLVMTypeOf(v));
}
void f(LLVMBuilderRef b) {
  inner(LLVMBuildAlloca(b, LLVMInt32Type(), ""));
  inner(LLVMConstReal(LLVMVectorType(LLVMFloatType(), 4), 1.0));
}
"""
    assert "return LLVMGetElementType(LLVMTypeOf(v))" in applied(tree, "a.c", C_HEAD + source)[1]


def test_a_wrapped_array_has_an_element_of_its_own(tree):
    source = """LLVMTypeRef f(IRBuilder<> &B, Type *Item, bool IsArray) {
  Type *Held = Item->getPointerTo();
  if (IsArray) Held = ArrayType::get(B.getDoubleTy(), 4);
  return LLVMGetElementType(wrap(Held));
}
"""
    assert "return LLVMGetElementType(wrap(Held))" in applied(tree, "a.cpp", CPP_HEAD + source)[1]
