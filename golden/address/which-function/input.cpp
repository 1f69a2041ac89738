#include "CodeGen.h"
using namespace clang;
using namespace CodeGen;

void inRegion(llvm::function_ref<void(CodeGenFunction &)>);

void CodeGenFunction::outline(Address Given, const Expr *E) {
  keep(Given.getPointer());
  inRegion([&](CodeGenFunction &Inner) { Inner.keep(Given.getPointer()); });
  inRegion([&](CodeGenFunction &) { Given.getPointer()->setName("unnamed"); });
  CodeGenFunction Child(CGM);
  keep(Given.getPointer());
  Child.keep(Given.getPointer());
  Address Made = Child.EmitPointerWithAlignment(E);
  Made.getPointer()->setName("made");
  Given.getPointer()->setName("whose?");
}

llvm::Value *CodeGenFunction::peek(Address Given) const { return Given.getPointer(); }

struct Emitter {
  CodeGenFunction &Owner;
  llvm::Value *member(const Expr *E) const { return this->Owner.EmitLValue(E).getPointer(); }
};

void localClass(CodeGenFunction &Outer, Address Given) {
  struct Cleanup {
    Address Saved;
    void run(CodeGenFunction &Late) { Late.keep(Saved.getPointer()); }
  };
  Cleanup{Given}.run(Outer);
  [Given] { Given.getPointer()->setName("not captured"); }();
}
