#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Config/llvm-config.h"

#include "build.def"

llvm::Type *scaled(llvm::Type *Item) {
#if TOOLCHAIN < 150
  return Item->getPointerElementType();
#else
  return Item->getPointerTo();
#endif
}

llvm::Type *functionLike(llvm::LLVMContext &World) {
#if NEWER_THAN(17, 0)
  return llvm::Type::getInt8Ty(World)->getPointerTo();
#else
  return llvm::Type::getInt8PtrTy(World);
#endif
}

llvm::Type *notConfigured(llvm::Type *Item) {
#if MY_LLVM_VERSION >= 1500
  Item = Item->getPointerTo();
#endif
  return Item;
}
