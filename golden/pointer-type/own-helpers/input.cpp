#include "types.h"
using namespace llvm;

Type *onlyComputes(LLVMContext &Ctx) { return wordType(Ctx)->getPointerTo(); }

Type *hasAnEffect(LLVMContext &Ctx) { return freshType(Ctx)->getPointerTo(); }

Type *checksItsInput(LLVMContext &Ctx, unsigned Bits) {
  return sizedType(Ctx, Bits)->getPointerTo();
}
