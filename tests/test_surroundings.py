"""Edits that are right only in some surroundings: new locals, removed casts, respelled types."""

import pytest

PRELUDE = """#include "llvm/IR/IRBuilder.h"
#include <map>
using namespace llvm;
Type *lower();
template <int, int> Value *slot();
std::vector<std::function<void()>> Later;
std::map<int, Value *> Slots;
Value *Result, *Current;
void declare(IRBuilder<> &B, Type *T) { Slots[1] = B.CreateAlloca(T); Result = B.CreateAlloca(T); }
struct Operand { Operand(Value *); Operand(AllocaInst *); };
struct Typed { Operand O; Type *T; };
struct Outer *Around;
struct Inner { Value *V; const Outer &Parent; };
struct Outer { Inner First; };
struct Operands { void operator+=(Value *); void operator+=(AllocaInst *); };
void use(Operand);
void consume(Value *&&);
struct Taker { Taker(Value *&&); };
template <class... All> void forward_all(All &&...Given);
void emit(ArrayRef<Value *>);
void either(Value *&);
void either(Value *const &);
"""
LOWERED = "B.CreateBitCast(R, lower()->getPointerTo())"
TYPED = "B.CreateBitCast(R, T->getPointerTo())"
BYTES = "B.CreateBitCast(R, B.getInt8PtrTy())"


def migrated(tree, code):
    head = "void f(IRBuilder<> &B, Value *R, AllocaInst *A, Type *T, int N) {"
    tree.write("a.cpp", f"{PRELUDE}{head}\n  {code}\n  B.CreateRetVoid();\n}}\n")
    tree.ptrfix("apply")
    return tree.read("a.cpp").decode().partition(head)[2]


@pytest.mark.parametrize("source", ["Slots[N]", "Result"])
def test_a_pointer_that_may_not_be_set_yet_is_tested_before_it_is_asked(tree, source):
    after = migrated(tree, f"Value *P = {source}; if (!P) P = {BYTES}; B.CreateLoad(P);")
    assert "PTy = P ? cast<AllocaInst>(P)->getAllocatedType() : nullptr;" in after


@pytest.mark.parametrize(
    "code",
    [
        f"for (Value *P = {LOWERED}; N--; P = {BYTES}) B.CreateLoad(P);",
        f"if (T = lower(); Value *P = {TYPED}) {{ if (N) P = {BYTES}; B.CreateLoad(P); }}",
        f"if (N) goto out; for (Value *P = {TYPED}; N--; P = {BYTES}) B.CreateLoad(P); out:;",
        f"Value *P, *Q = (P = {TYPED}); if (N) P = {BYTES}; B.CreateLoad(P);",
        f"Value *P = {LOWERED}; Later.push_back([&, P] {{ B.CreateLoad(P); }});",
        f"Value *P = {TYPED}; Later.push_back([&, Q = P] {{ B.CreateLoad(Q); }});",
    ],
)
def test_a_load_is_left_if_its_local_has_no_right_place(tree, code):
    after = migrated(tree, code)
    assert "CreateLoad(P)" in after or "CreateLoad(Q)" in after


@pytest.mark.parametrize(
    "code",
    [
        f"LEAVE_IF(N); R = {LOWERED}; B.CreateLoad(R); out:;",
        f"switch (N) {{ case 1: {{ R = {LOWERED}; B.CreateLoad(R); break; default:; }} }}",
    ],
)
def test_no_jump_passes_a_new_declaration(tree, code):
    assert "(ElemTy = lower())" in migrated(tree, code)


def test_a_type_from_a_loop_condition_lasts_for_one_round(tree):
    loop = f"while ((P = {LOWERED}) != R) {{ if (Last) B.CreateLoad(Last); Last = P; }}"
    assert "CreateLoad(LastTy, Last)" in migrated(tree, f"Value *Last = nullptr, *P; {loop}")


def test_a_statement_expression_keeps_its_value(tree):
    code = f"Value *P = {TYPED}; if (N) B.CreateRet(({{ P = {BYTES}; }})); B.CreateLoad(P);"
    assert "PTy = B.getInt8Ty(), P); })" in migrated(tree, code)


@pytest.mark.parametrize(
    ("code", "stays"),
    [
        ("emit(CAST(Current));", True),
        ("emit(CAST(R));", False),
        ("either(CAST(R));", True),
        ("const auto &Old = CAST(R); R = nullptr; B.CreateRet(Old);", True),
        ("use(CAST(A));", True),
        ("CAST(R)->replaceAllUsesWith(A);", True),
        ("A->replaceAllUsesWith(CAST(R));", False),
        ("use(CAST(R));", False),
        ("emit(makeArrayRef(CAST(A)));", True),
        ("std::variant<Value *, AllocaInst *> U = CAST(A);", True),
        ("Operand O(CAST(A));", True),
        ("use([&]() -> Operand { return CAST(A); }());", True),
        ("Typed Both = {CAST(A), T};", True),
        ("Operands Listed; Listed += CAST(A);", True),
        ("consume(CAST(R));", True),
        ("std::make_pair<Value *, int>(CAST(R), 1);", True),
        ("std::vector<Constant *> All; N = is_contained(All, CAST(A));", True),
        ("Slots.try_emplace(2, CAST(Slots[1]));", True),
        ("Slots.try_emplace(2, CAST(R));", False),
        ("std::map<Value *, Value *> M; M[CAST(M[A])] = R;", True),
        ("std::map<Value *, Value *> M; auto It = M.find(A); M[CAST(It->second)] = R;", True),
        ("auto &Same = Slots; Same.try_emplace(2, CAST(Slots[1]));", True),
        ("Slots.try_emplace(2, N ? CAST(Slots[1]) : R);", True),
        ("std::vector<Value *> S(2); erase_value(S, CAST(S[0]));", True),
        ("[&](const auto &One) { emit(One); }(CAST(Current));", True),
        ("emit(makeArrayRef(CAST(Current)));", True),
        ("Taker Made{CAST(R)};", True),
        ("std::make_unique<Operand>(CAST(Current));", True),
        ("decltype(auto) Same = CAST(Current); Same = R;", True),
        ("forward_all(CAST(Current));", True),
        ("auto Emit = [&](ArrayRef<Value *> All) { emit(All); }; Emit(CAST(Current));", True),
        ("auto Emit = [&](Value *One) { emit(One); }; Emit(CAST(Current));", False),
        ("Taker Made(CAST(R));", True),
        ("new Taker(CAST(R));", True),
        ("[&]() -> Inner { return {CAST(A), *Around}; }();", False),
        ("std::vector<Value *> S(2); B.CreateStore(R, CAST(S[0]));", False),
        ("std::vector<Value *> S(2); std::replace(S.begin(), S.end(), CAST(S[0]), R);", True),
    ],
)
def test_a_cast_stays_if_its_operand_would_bind_otherwise(tree, code, stays):
    head, _, rest = code.partition("CAST(")
    cast = f"{head}B.CreateBitCast({rest.replace(')', ', B.getInt8PtrTy())', 1)}"
    assert ("CreateBitCast" in migrated(tree, cast)) == stays


@pytest.mark.parametrize(
    ("code", "stays"),
    [
        ("std::map<Type *, int> Ids; Ids[TYPE] = N;", True),
        ("std::map<Type *, int> Ids; Type *Key = TYPE; Ids.insert({Key, N});", True),
        ("std::map<int, Type *> Ids; Ids.insert({N, TYPE});", False),
        ("std::map<Type *, int> Ids = {{TYPE, 1}};", True),
        ("std::map<int, Type *> Ids = {{1, TYPE}};", False),
        ("Type *One = N ? TYPE : T; Type *Two = cast<Type>(One); N = Two == R->getType();", True),
        ("Type *Want{TYPE}; N = Want == R->getType();", True),
        ("Type *Want(TYPE); N = Want == R->getType();", True),
        ("N = R->getType() != (T = TYPE);", True),
        ("std::map<Type *, int> Ids; Ids.insert(std::make_pair(TYPE, N));", True),
        ("T = TYPE; N = T == R->getType();", True),
        ("N = T == R->getType(); T = TYPE; B.CreateAlloca(T);", False),
        ("if (is_contained({T, TYPE}, R->getType())) N++;", True),
        (f"if (R->getType() != TYPE) {{ N *= 4; R = {TYPED}; }}", True),
        (f"if (R->getType() != TYPE) use({TYPED});", True),
        (f"if (R->getType() == TYPE) return; R = {TYPED}; use(R);", True),
        (f"if (R->getType() != TYPE) {{ assert(N); R = {TYPED}; }}", False),
    ],
)
def test_a_type_that_tells_pointers_apart_stays(tree, code, stays):
    assert ("getInt8PtrTy" in migrated(tree, code.replace("TYPE", "B.getInt8PtrTy()"))) == stays


def test_a_cast_from_one_key_to_another_leaves_its_assignment(tree):
    cast = 'Named["to"] = B.CreateBitCast(Named["from"], B.getInt8PtrTy());'
    after = migrated(tree, f"std::map<std::string, Value *> Named; {cast}")
    assert 'Named["to"] = Named["from"];' in after


@pytest.mark.parametrize(
    ("code", "is_direct"),
    [
        ("N = POINTEE == T;", True),
        ("N = POINTEE == StructType::get(T, T);", False),
        ("auto *Held = POINTEE; N = Held == StructType::get(T, T);", False),
        ("N = static_cast<StructType *>(POINTEE)->getNumElements();", False),
        ("auto Both = std::pair(POINTEE, R); Both.first = T;", False),
        ("B.CreateRet(ConstantInt::get(POINTEE, 0));", True),
        ("B.CreateRet(N ? ConstantInt::get(POINTEE, 0) : UndefValue::get(T));", False),
    ],
)
def test_a_type_of_a_derived_class_stands_only_where_it_compiles(tree, code, is_direct):
    cast = "IntegerType *I = B.getInt32Ty(); Value *P = B.CreateBitCast(R, I->getPointerTo());"
    asked = code.replace("POINTEE", "P->getType()->getPointerElementType()")
    assert (code.replace("POINTEE", "I") in migrated(tree, f"{cast} {asked} use(P);")) == is_direct


def test_a_choice_of_callees_gives_a_function_type(tree):
    given = "CallInst *C = cast<CallInst>(R); Function *F = C->getCalledFunction();"
    after = migrated(tree, f"{given} B.CreateCall(F ? F : C->getCalledOperand());")
    assert "B.CreateCall(cast<FunctionType>(" in after


def test_a_load_under_a_comparison_takes_the_type_that_was_compared(tree):
    code = "if (A->getType() == T->getPointerTo()) B.CreateLoad(A);"
    assert "CreateLoad(T, A)" in migrated(tree, code)


def test_a_cast_that_the_c_api_renames_stays(tree):
    source = """#include "llvm-c/Core.h"
void f(LLVMBuilderRef b, LLVMValueRef p) {
  LLVMSetValueName(LLVMBuildBitCast(b, p, LLVMPointerType(LLVMInt8Type(), 0), ""), "view");
  LLVMBuildRetVoid(b);
}
"""
    tree.write("a.c", source)
    (finding,) = tree.findings("--show-kept")
    assert (finding["status"], "new value" in finding["message"]) == ("kept", True)


def test_a_choice_in_the_argument_of_a_macro_gets_parentheses(tree):
    source = """#include "llvm-c/Core.h"
#define IS(type, wanted) (type == wanted)
static LLVMValueRef slot;
void local(LLVMBuilderRef b, LLVMTypeRef t) { slot = LLVMBuildAlloca(b, t, ""); }
void global(LLVMModuleRef m, LLVMTypeRef t) { slot = LLVMAddGlobal(m, t, ""); }
int is_word(void) { return IS(LLVMGetElementType(LLVMTypeOf(slot)), LLVMInt64Type()); }
"""
    tree.write("a.c", source)
    tree.ptrfix("apply")
    assert b"IS((LLVMIsAAllocaInst(slot) ?" in tree.read("a.c")


@pytest.mark.parametrize(
    ("code", "operand"),
    [("USE(CAST);", "slot<1, 2>()"), ("if (CAST) use(R);", "R = Current")],
)
def test_an_operand_keeps_the_parentheses_that_it_needs(tree, code, operand):
    cast = f"B.CreateBitCast({operand}, B.getInt8PtrTy())"
    known = "\n#define USE(x) use(x)\n"
    assert code.replace("CAST", f"({operand})") in migrated(
        tree, known + code.replace("CAST", cast)
    )


def test_a_variable_that_a_view_is_assigned_stays(tree):
    code = "Value *Raw = B.CreateBitCast(A, B.getInt8PtrTy()); ArrayRef<Value *> L; L = Raw;"
    assert "Value *Raw = A; ArrayRef<Value *> L; L = Raw;" in migrated(tree, f"{code} emit(L);")


def test_a_store_that_only_a_view_reads_stays(tree):
    code = "ArrayRef<Type *> L; L = T; T = T->getPointerTo(); StructType::create(L);"
    assert "T = B.getPtrTy();" in migrated(tree, code)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(T)->getPointerTo()", "PointerType::getUnqual("),
        ("(B).CreateBitCast(R, B.getInt8PtrTy())", "R;"),
    ],
)
def test_a_keyword_is_parted_from_what_replaces_a_parenthesis(tree, old, new):
    code = f"[&]() -> void * {{ lower(T); return{old}; }}();"
    assert f"return {new}" in migrated(tree, code)


def test_a_pack_that_may_be_empty_is_not_taken_for_an_address_space(tree):
    old = "template <class... A> Type *to(Type *T, A... AS) { return T->getPointerTo(AS...); }"
    tree.write("a.cpp", PRELUDE + old)
    assert "An operand is a pack" in tree.ptrfix("check").stdout.decode()
