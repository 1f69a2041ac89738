#include "llvm/IR/Type.h"

namespace llvm {
class Module;
}

void publish(llvm::Module &Unit, llvm::PointerType *Handle);

void publishHandle(llvm::Module &Unit, llvm::Type *Object) {
  publish(Unit, Object->getPointerTo());
}
