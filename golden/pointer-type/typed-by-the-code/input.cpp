#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

Type *start(LLVMContext &World) {
  World.setOpaquePointers(false);
  return Type::getInt8Ty(World)->getPointerTo();
}
