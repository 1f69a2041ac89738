#include "llvm/IR/IRBuilder.h"
using namespace llvm;

Type *make();

Type *allGo(IRBuilder<> &B, bool Wide) {
  SmallVector<Type *, 4> Parameters;
  Parameters.push_back(B.getInt32Ty());
  if (Wide)
    Parameters.push_back(B.getInt64Ty());
  Type *Result;
  if (Wide) {
    Result = B.getDoubleTy();
  } else {
    Result = B.getFloatTy();
  }
  B.getInt1(Wide);
  auto *Signature = FunctionType::get(Result, Parameters, /*isVarArg=*/false);
  return Signature->getPointerTo();
}

Type *eachStays(IRBuilder<> &B, Type *&Out) {
  SmallVector<Type *, 4> Made;
  Made.push_back(make());
  Type *&Shared = Out;
  Shared = B.getInt8Ty();
  return StructType::get(StructType::get(B.getContext(), Made)->getPointerTo(), Shared->getPointerTo());
}

Value *stores(IRBuilder<> &B, Value *Pointer, Type *Ty, int Kind) {
  switch (Kind) {
  case 0:
    Ty = Ty->getPointerTo();
    Pointer = B.CreateBitCast(Pointer, Ty);
    return Pointer;
  case 1:
    Ty = Ty->getPointerTo(1);
    break;
  }
  while (Kind--) {
    B.CreateLoad(Ty, Pointer);
    Ty = Ty->getPointerTo(2);
  }
  return Pointer;
}
