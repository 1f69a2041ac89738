#pragma once
#include "fork.h"

inline llvm::Type *shared(llvm::Type *cell) {
  return cell->getPointerTo(1);
}

inline bool isHandle(llvm::Type *cell) {
  return cell->isOpaquePointerTy();
}
