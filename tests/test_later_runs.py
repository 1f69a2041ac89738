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


def after_runs(tree, files, first):
    tree.write("ptrfix.toml", "")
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
    ],
)
def test_a_cast_waits_for_a_site_outside_the_run(tree, making, pointer):
    files = {
        "make.cpp": f"Place Gen::make() {{ {making} }}",
        "read.cpp": f"Value *Gen::read() {{ return B.CreateLoad({pointer}); }}",
    }
    assert f"CreateLoad(B.getDoubleTy(), {pointer})" in after_runs(tree, files, ["make.cpp"])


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
