#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Config/llvm-config.h"

#define AT_LEAST(major) (LLVM_VERSION_MAJOR >= (major))
#define HOST_LLVM (LLVM_VERSION_MAJOR * 100 + LLVM_VERSION_MINOR)

llvm::Type *ladder(llvm::IRBuilder<> &Out) {
#if LLVM_VERSION_MAJOR < 15
  return Out.getInt8PtrTy();
#elif HOST_LLVM < 1800
  return Out.getInt8PtrTy(1);
#else
  return Out.getInt8Ty()->getPointerTo(2);
#endif
}

llvm::Type *functionLike(llvm::Type *Item) {
#if AT_LEAST(15) && !defined(SMALL)
  return Item->getPointerTo();
#else
  return Item;
#endif
}

llvm::Value *insideArguments(llvm::IRBuilder<> &Out, llvm::Value *Slot) {
  return Out.CreateLoad(
#if LLVM_VERSION_MAJOR > 13
      Out.getInt1Ty(),
#endif
      Slot);
}

llvm::Type *splitCondition(llvm::Type *Item) {
#if LLVM_VERSION_MAJOR >= 17
  if (Item->isPointerTy()) {
    Item = Item->getPointerTo();
#else
  if (Item->isIntegerTy()) {
#endif
    return Item;
  }
#if 0
  return Item->getPointerTo();
#endif
  return nullptr;
}

// No spelling is right for both typed pointers on 14 and LLVM 21.
llvm::Type *unguarded(llvm::Type *Item) { return Item->getPointerTo(); }
