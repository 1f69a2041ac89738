#include "llvm/IR/IRBuilder.h"
#include <functional>
using namespace llvm;

void stepped(IRBuilder<> &B, StructType *Record, unsigned Count) {
  Record->setName("record");
  for (unsigned Field = 0; Count > 0; --Count, ++Field)
    B.CreateAlloca(Record->getElementType(Field)->getPointerTo());
}

Value *widened(IRBuilder<> &B, unsigned Width) {
  Width <<= 1;
  return B.CreateAlloca(B.getIntNTy(Width)->getPointerTo());
}

Value *stillRead(IRBuilder<> &B, unsigned Width) {
  B.CreateAlloca(B.getIntNTy(Width)->getPointerTo());
  return B.getInt32(++Width);
}

std::function<Value *(IRBuilder<> &)> asserted(ArrayType *Row) {
  Row->dump();
  return [Row](IRBuilder<> &B) -> Value * {
    assert(Row->getNumElements() > 0);
    return B.CreateAlloca(Row->getPointerTo());
  };
}

Constant *deduced(IRBuilder<> &B, Constant *Given) {
  auto *Label = ConstantExpr::getBitCast(B.CreateGlobalStringPtr("none"), B.getInt8PtrTy());
  if (Given)
    Label = Given;
  return Label;
}

Value *filled(IRBuilder<> &B) {
  Type *Parts[1];
  Parts[0] = B.getHalfTy();
  return B.CreateAlloca(Parts[0]->getPointerTo());
}

Type *lower(int Id);
Value *madeInParentheses(IRBuilder<> &B, int Id) {
  Type *Item(lower(Id));
  return B.CreateAlloca(Item->getPointerTo());
}

class Cells {
  Type *Copied, *Qualified;

public:
  Cells(Type *T) : Copied(T), Qualified(T) {}
  Value *throughLocal(IRBuilder<> &B) {
    Type *Item = Copied;
    return B.CreateAlloca(Item->getPointerTo());
  }
  Value *throughThis(IRBuilder<> &B) { return B.CreateAlloca(this->Qualified->getPointerTo()); }
};
