#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

void register_(std::vector<Type *> &All, Type *Item) {
  All.push_back(Item->getPointerTo()); // ptrfix: ignore
  All.push_back(Item->getPointerTo()); // ptrfix: ignore[pointer-type/get-pointer-to]
  // ptrfix: ignore-next-line[pointer-type]
  All.push_back(
      Item->getPointerTo());
  // ptrfix: off
  All.push_back(Item->getPointerTo());
  // ptrfix: on
  All.push_back(Item->getPointerTo()); // ptrfix: ignore[cast]
  All.push_back(Item->getPointerTo()); // ptrfix: ignore[pointer-typo]
  All.push_back(Item);                 // ptrfix: ingore
}
