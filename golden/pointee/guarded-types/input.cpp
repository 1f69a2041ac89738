// A type is never worked out where the original would not have, nor from a changed container.
#include "llvm/IR/IRBuilder.h"
#include <vector>
using namespace llvm;

struct Symbol {
  Type *Held;
};

static Value *rvalue(IRBuilder<> &Out, Value *V) {
  return V->getType()->isPointerTy() ? Out.CreateLoad(V) : V;
}

Value *mayBeNull(IRBuilder<> &Out, Symbol *Found, Value *Raw) {
  Value *V = Out.getInt32(0);
  if (Found)
    V = Out.CreateBitCast(Raw, Found->Held->getPointerTo());
  return rvalue(Out, V);
}

Value *mayBeUnset(IRBuilder<> &Out, Value *Raw, bool Spills) {
  Type *Item;
  Value *V = Out.getInt32(1);
  if (Spills) {
    Item = Raw->getType();
    V = Out.CreateAlloca(Item);
  }
  return rvalue(Out, V);
}

static Value *payload(IRBuilder<> &Out, Value *Box, bool HasOne) {
  return HasOne ? Out.CreateLoad(Out.CreateStructGEP(Box, 1)) : nullptr;
}

void mayLackTheField(IRBuilder<> &Out, Value *Raw, StructType *One, StructType *Two) {
  payload(Out, Out.CreateBitCast(Raw, One->getPointerTo()), One->getNumElements() > 1);
  payload(Out, Out.CreateBitCast(Raw, Two->getPointerTo()), Two->getNumElements() > 1);
}

static Type *tupleOf(LLVMContext &Context, std::vector<Type *> Fields) {
  return StructType::get(Context, Fields);
}

Value *movedOnce(IRBuilder<> &Out, std::vector<Type *> Fields) {
  return Out.CreateLoad(Out.CreateAlloca(tupleOf(Out.getContext(), std::move(Fields))));
}

Value *popped(IRBuilder<> &Out, SmallVector<Type *, 4> &Stack, Value *Raw) {
  Value *Top = Out.CreateBitCast(Raw, Stack.back()->getPointerTo());
  Out.CreateAlloca(Stack.pop_back_val());
  return Out.CreateLoad(Top);
}
