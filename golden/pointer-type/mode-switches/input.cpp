#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

bool configure(LLVMContext &World, PointerType *Slot, StructType *Record) {
  World.setOpaquePointers(true);
  assert(Slot->isOpaque() && "typed pointers are not supported");
  Record->setBody(Slot);
  return World.shouldDiscardValueNames() && !Record->isOpaque() && Slot->isOpaquePointerTy();
}

int choose(PointerType *Slot) { return Slot->isOpaque() ? 1 : 2; }
Type *moved(PointerType *Slot) { return PointerType::getWithSamePointeeType(Slot, 3); }
Value *text(IRBuilder<> &Out) { return Out.CreateGlobalStringPtr("text"); }

Constant *deduced(IRBuilder<> &Out, Constant *Other) {
  auto *Text = Out.CreateGlobalStringPtr("text");
  Text = Other;
  return Text;
}
