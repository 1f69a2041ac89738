"""A run removes no cast without which a later run would prove another pointee."""

import pytest

HEADER = """#include "llvm/IR/IRBuilder.h"
using namespace llvm;
struct Place { Value *Address; bool IsVolatile; };
struct Gen {
  IRBuilder<> &B;
  std::vector<Value *> Slots;
  Place make();
  Value *read();
};
"""
WORD = "B.CreateAlloca(B.getInt64Ty())"
REAL = f"B.CreateBitCast({WORD}, B.getDoubleTy()->getPointerTo())"
ONE_SPACE = "address-spaces = false\n"


def after_runs(tree, files, first, config=""):
    tree.write("ptrfix.toml", config)
    tree.write("gen.h", HEADER)
    for name, text in files.items():
        tree.write(name, f'#include "gen.h"\n{text}\n')
    tree.ptrfix("apply", *first)
    tree.ptrfix("apply")
    return "".join(tree.read(each).decode() for each in files)


@pytest.mark.parametrize(
    ("making", "pointer"),
    [
        (f"return Place{{{REAL}, false}};", "make().Address"),
        (f"Value *&Slot = Slots[0]; Slot = {REAL}; return {{}};", "Slots[0]"),
        (f"for (Value *&Slot : Slots) Slot = {REAL}; return {{}};", "Slots[0]"),
        (f"Slots.at(0) = {REAL}; return {{}};", "Slots[0]"),
        (f"Slots.back() = {REAL}; return {{}};", "Slots[0]"),
        (f"Value *P; Slots[0] = P = {REAL}; return {{}};", "Slots[0]"),
        (f"if (Value *P = {REAL}) Slots[0] = P; return {{}};", "Slots[0]"),
        (f"Value *Q = {REAL}; for (Value *P : {{Q}}) Slots[0] = P; return {{}};", "Slots[0]"),
    ],
)
def test_a_cast_waits_for_a_site_outside_the_run(tree, making, pointer):
    files = {
        "make.cpp": f"Place Gen::make() {{ {making} }}",
        "read.cpp": f"Value *Gen::read() {{ return B.CreateLoad({pointer}); }}",
    }
    assert f"CreateLoad(B.getDoubleTy(), {pointer})" in after_runs(tree, files, ["make.cpp"])


def test_a_cast_waits_for_a_far_site_of_a_large_project(tree):
    slot, place = "Value *slot(IRBuilder<> &B)", "Value *place(IRBuilder<> &B)"
    files = {f"other{number}.cpp": "" for number in range(40)} | {
        "make.cpp": f"{slot} {{ return {REAL}; }}",
        "pass.cpp": f"{slot};\n{place} {{ return slot(B); }}",
        "read.cpp": f"{place};\nvoid f(IRBuilder<> &B) {{ B.CreateLoad(place(B)); }}",
    }
    assert "CreateLoad(B.getDoubleTy(), place(B))" in after_runs(tree, files, ["make.cpp"])


@pytest.mark.parametrize(
    "spoil",
    [lambda path: path.chmod(0o444), lambda path: path.with_suffix(".old").hardlink_to(path)],
)
def test_a_cast_waits_for_a_file_that_cannot_be_written(tree, spoil):
    tree.write("ptrfix.toml", "")
    tree.write("gen.h", f"{HEADER}Value *slot(IRBuilder<> &B);\n")
    tree.write("make.cpp", f'#include "gen.h"\nValue *slot(IRBuilder<> &B) {{ return {REAL}; }}\n')
    spoil(
        tree.write(
            "read.cpp", '#include "gen.h"\nValue *Gen::read() { return B.CreateLoad(slot(B)); }\n'
        )
    )
    assert b"-Value *slot" in tree.ptrfix("apply", "--dry-run").stdout
    assert tree.ptrfix("apply").returncode == 2
    assert REAL in tree.read("make.cpp").decode()


@pytest.mark.parametrize(
    ("alias", "target"),
    [
        ("Value *&Slot = Slots[0]", "Slot"),
        ("Value **Slot = &Slots[0]", "*Slot"),
        ("auto Slot = Slots.begin()", "*Slot"),
        ("auto &All = Slots", "All[0]"),
    ],
)
def test_a_cast_in_place_stays_with_the_alias_that_hides_it(tree, alias, target):
    source = f"""Place Gen::make() {{
  Slots.push_back({WORD});
  {alias};
  {target} = B.CreateBitCast({target}, B.getDoubleTy()->getPointerTo());
  return {{}};
}}
Value *Gen::read() {{ return B.CreateLoad(Slots[0]); }}"""
    assert "CreateLoad(Slots[0])" in after_runs(tree, {"gen.cpp": source}, [], ONE_SPACE)


def test_each_call_of_a_helper_keeps_its_own_cast(tree):
    source = f"""static Value *named(Value *V) {{ V->setName("slot"); return V; }}
Place Gen::make() {{
  Slots.push_back(named({WORD}));
  Slots.push_back(named({REAL}));
  return {{}};
}}
Value *Gen::read() {{ return B.CreateLoad(Slots[0]); }}"""
    assert "CreateLoad(Slots[0])" in after_runs(tree, {"gen.cpp": source}, [])


def test_a_recursive_helper_keeps_its_casts(tree):
    source = f"""static Value *address(IRBuilder<> &B, int Depth, bool IsReal) {{
  if (Depth) return address(B, Depth - 1, true);
  if (IsReal) return {REAL};
  return {WORD};
}}
void f(IRBuilder<> &B, int Depth) {{ B.CreateLoad(address(B, Depth, false)); }}"""
    assert "CreateLoad(address(" in after_runs(tree, {"gen.cpp": source}, [])


def test_a_cast_stays_if_a_load_is_given_its_type(tree):
    source = f"""Value *lookup();
Value *f(IRBuilder<> &B, Value *Step) {{
  Value *Word = {WORD};
  Value *End = B.CreateBitCast(Word, B.getDoubleTy()->getPointerTo());
  Value *Cursor = B.CreateLoad(lookup());
  B.CreateICmpULT(Cursor, End);
  return B.CreateGEP(Cursor, Step);
}}"""
    text = after_runs(tree, {"gen.cpp": source}, [])
    assert "CreateLoad(End->getType(), lookup())" in text
    assert "CreateGEP(Cursor, Step)" in text


@pytest.mark.parametrize(
    ("parameter", "argument", "result"),
    [
        ("Type *T", "{}->getType()", "B.CreateBitCast(R, T)"),
        ("const std::vector<Value *> &List", "std::vector<Value *>{{{}}}", "List[0]"),
        ("std::pair<Value *, int> Pair", "std::pair<Value *, int>({}, 0)", "Pair.first"),
    ],
)
def test_each_call_keeps_the_cast_behind_any_argument(tree, parameter, argument, result):
    first, second = (f"pick(B, R, {argument.format(each)})" for each in ("One", "Other"))
    source = f"""static Value *pick(IRBuilder<> &B, Value *R, {parameter}) {{ return {result}; }}
void f(IRBuilder<> &B, Value *R, bool IsFirst) {{
  Value *One = {REAL};
  Value *Other = {REAL};
  Value *P = IsFirst ? {first} : {second};
  B.CreateLoad(P); // ptrfix: ignore
}}"""
    assert after_runs(tree, {"gen.cpp": source}, []).count("B.CreateBitCast(B.CreateAlloca") == 2


def test_a_cast_waits_though_it_moves_into_a_new_local(tree):
    source = """#include <llvm-c/Core.h>
LLVMValueRef spill(LLVMValueRef);
LLVMValueRef f(LLVMBuilderRef b) {
  LLVMValueRef word = LLVMBuildAlloca(b, LLVMInt64Type(), "");
  LLVMValueRef slot = spill(LLVMBuildBitCast(b, word, LLVMPointerType(LLVMDoubleType(), 0), ""));
  LLVMValueRef spilled = LLVMBuildLoad(b, slot, "");
  return LLVMBuildLoad(b, spilled, "");
}"""
    config = "[pointees]\n'spill()' = 'LLVMTypeOf({1})'\n"
    assert "LLVMDoubleType(), spilled" in after_runs(tree, {"gen.cpp": source}, [], config)


def test_a_cast_waits_for_a_fact_that_may_name_its_parameter(tree):
    source = f"""Value *lookup();
static Value *swap(IRBuilder<> &B, Value *Slot, Value *New) {{
  Value *Old = B.CreateLoad(Slot);
  B.CreateStore(New, Slot);
  return B.CreateLoad(Old);
}}
void f(IRBuilder<> &B) {{ swap(B, lookup(), {REAL}); }}"""
    assert "CreateBitCast" in after_runs(tree, {"gen.cpp": source}, [])


@pytest.mark.parametrize(("fact", "is_threaded"), [("{3}", False), ("{1}.getInt8Ty()", True)])
def test_no_new_parameter_moves_the_one_that_a_fact_names(tree, fact, is_threaded):
    source = """Value *field(Value *, Type *);
static Value *part(IRBuilder<> &B, Value *P, Type *T) { return field(B.CreateLoad(P), T); }
void f(IRBuilder<> &B, Value *N, Type *T) {
  part(B, B.CreateIntToPtr(N, B.getInt8PtrTy()), T);
  part(B, B.CreateIntToPtr(N, B.getInt64Ty()->getPointerTo()), T);
}"""
    text = after_runs(tree, {"gen.cpp": source}, [], f"[pointees]\n'part()' = '{fact}'\n")
    assert ("Type *PTy, Value *P" in text) == is_threaded


def test_a_cast_waits_for_a_load_through_a_reference_parameter(tree):
    tree.write("ptrfix.toml", ONE_SPACE)
    reading = "Value *take(IRBuilder<> &B, Value *&P) { return B.CreateLoad(P); }"
    calling = f"void f(IRBuilder<> &B) {{ Value *Real = {REAL}; take(B, Real); }}"
    tree.write("a.cpp", f"{HEADER}{reading}\n{calling}\n")
    tree.ptrfix("apply")
    assert REAL in tree.read("a.cpp").decode()


def test_a_test_for_typed_pointers_waits_for_the_site_that_depends_on_it(tree):
    source = """#include "llvm/IR/IRBuilder.h"
void f(llvm::IRBuilder<> &B, llvm::Type *T) {
  llvm::Value *P = B.CreateAlloca(T);
  if (B.getContext().supportsTypedPointers())
    P = B.CreateBitCast(P, B.getInt8PtrTy());
  B.CreateLoad(P);
}
"""
    tree.write("a.cpp", source)
    assert tree.ptrfix("apply").returncode == 1
    assert tree.read("a.cpp").decode() == source
