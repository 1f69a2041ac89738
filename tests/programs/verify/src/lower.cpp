#include "types.h"

int unrelated = missing; // the tree does not build beforehand

bool lower(llvm::Type *cell, llvm::Type **all) {
  all[0] = cell->getPointerTo();
  return cell->isOpaquePointerTy();
}
