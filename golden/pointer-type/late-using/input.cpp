#include "forward.h"

namespace early {
using namespace llvm;
}

llvm::Type *before(llvm::LLVMContext &C) { return llvm::Type::getInt16PtrTy(C); }

using namespace llvm;

Type *after(LLVMContext &C, Type *Given, Type *Other) {
  return Given == Other ? Given : Type::getInt16PtrTy(C);
}
