#include "llvm/IR/IRBuilder.h"
using namespace llvm;

Value *readCounter(IRBuilder<> &Builder, Value *Raw) {
  Type *Word = Builder.getInt64Ty();
  Value *Slot = Builder.CreateBitCast(Raw, Word->getPointerTo());
  return Builder.CreateLoad(Slot, "counter");
}

Type *sharedBytes(LLVMContext &Context) {
  return Type::getInt8PtrTy(Context, /*AddrSpace=*/3);
}
