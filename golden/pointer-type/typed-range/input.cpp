#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

Type *text(LLVMContext &World) { return Type::getInt8PtrTy(World); }
Type *numbers(LLVMContext &World) { return Type::getDoublePtrTy(World, 1); }
Type *bytes(IRBuilder<> &Out) { return Out.getInt8PtrTy(); }
Type *fine(Type *Item) { return Item->getPointerTo(); }
