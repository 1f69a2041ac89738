#include "types.h"
using namespace llvm;

Type *onlyComputes(LLVMContext &Ctx) { return wordType(Ctx)->getPointerTo(); }

Type *hasAnEffect(LLVMContext &Ctx) { return freshType(Ctx)->getPointerTo(); }

Type *checksItsInput(LLVMContext &Ctx, unsigned Bits) {
  return sizedType(Ctx, Bits)->getPointerTo();
}

static Type *byteType(LLVMContext &Ctx) { return Type::getInt8Ty(Ctx); }
Type *lastUse(LLVMContext &Ctx) { return byteType(Ctx)->getPointerTo(); }

static const unsigned Width = 8;
Type *lastUseOfConstant(LLVMContext &Ctx) {
  return PointerType::get(Type::getIntNTy(Ctx, Width), 0);
}
