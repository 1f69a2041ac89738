#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

struct Emitter {
  PointerType *AnyPtr;
  IRBuilder<> Out;
  Type *plain() { return Out.getInt8Ty()->getPointerTo(); }
  Type *spaced() { return Out.getInt8Ty()->getPointerTo(3); }
};

Type *outside(LLVMContext &World) { return Type::getInt8PtrTy(World); }
