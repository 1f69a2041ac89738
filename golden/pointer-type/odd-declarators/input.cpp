#include "llvm/IR/IRBuilder.h"
#include <cinttypes>
using namespace llvm;

extern LLVMContext World;
void note(Type *Item);
void noteCount(const char *Format, Type *Item);

// The parameter must not lose its only use.
void (*chooseNoter(Type *Item))(Type *) {
  note(Item->getPointerTo());
  return note;
}

void count(Type *Item) { noteCount("%" PRIu64 " cells", Item->getPointerTo()); }

PointerType *(*MakeBytes)(LLVMContext &, unsigned) = Type::getInt8PtrTy;
