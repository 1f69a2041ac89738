#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

Value *compute();
template <class T> void remember(T);

Value *removed(IRBuilder<> &Out, Value *Slot, AllocaInst *Local, FunctionType *Signature) {
  Slot = Out.CreateBitCast(Slot, Out.getInt8PtrTy());
  Out.CreateStore(Out.CreateBitCast(compute(), Signature->getPointerTo()), Slot);
  Type *Words = Out.getInt32Ty()->getPointerTo();
  Value *View =
      Out.CreateBitCast(Local, Words, "view");
  Out.CreateCall(Signature, Out.CreateBitCast(Out.CreateBitCast(View, Words), Words));
  return Out.CreateBitCast(Slot ? Slot : View, Words)->stripPointerCasts();
}

Value *kept(IRBuilder<> &Out, Value *Item, AllocaInst *Local, Type *Unknown, Type *(*make)()) {
  Item = Out.CreateBitCast(Item, Out.getFloatTy());
  Item = Out.CreateBitCast(Item, Unknown);
  Item = Out.CreateBitCast(Item, make()->getPointerTo());
  auto *Deduced = Out.CreateBitCast(Local, Out.getPtrTy());
  Deduced = Item;
  remember(Out.CreateBitCast(Local, Out.getPtrTy()));
  if (Unknown)
    Item = Out.CreateBitCast(Item, Out.getPtrTy());
  if (make) {
    Item = Out.CreateBitCast(Item, Out.getPtrTy());
  }
  return Deduced;
}

Constant *constant(GlobalVariable *Table) {
  return ConstantExpr::getBitCast(Table, Type::getInt8PtrTy(Table->getContext()));
}
