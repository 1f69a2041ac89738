#include "CodeGen.h"
using namespace clang;
using namespace CodeGen;

struct Bounds {
  Address Lower;
  std::pair<unsigned, Address> Highest;
  llvm::PointerIntPair<llvm::Value *, 1, bool> Last;
};

void changed(CodeGenFunction &Fn, Address Given, const Bounds &Loop, const Expr *E,
             llvm::ArrayRef<std::pair<LValue, LValue>> Shared, ReductionCodeGen &Reduction,
             AggValueSlot Slot) {
  Fn.keep(Given.getPointer());
  Fn.keep(Loop.Lower.getPointer());
  Fn.keep(Loop.Highest.second.getPointer());
  Fn.keep(Shared[0].first.getPointer());
  Fn.keep(Reduction.getSharedLValue(0).getPointer());
  Fn.keep(Fn.EmitLValue(E).getAddress(Fn).getPointer());
  Fn.keep(Slot.getPointer());
  Address Widened = Fn.CreateMemTemp(QualType());
  Fn.keep(Widened.getPointer());
  auto Stepped = Fn.Builder.CreateConstGEP(Fn.CreateMemTemp(QualType()), 1);
  Fn.keep(Stepped.getPointer());
}

void unchanged(CodeGenFunction &Fn, const Bounds &Loop, RawAddress Addr) {
  Fn.keep(Loop.Last.getPointer());
  Fn.keep(Addr.getPointer());
  Fn.keep(Fn.CreateMemTemp(QualType()).getPointer());
  auto Text = Fn.CGM.GetAddrOfConstantCString("text");
  Fn.keep(Text.getPointer());
}

llvm::Value *nothingInReach(Address Given) { return Given.getPointer(); }
