#include "llvm/IR/IRBuilder.h"
using namespace llvm;

struct Slot {
  Slot(Type *Held, Type *Spare = nullptr);
  ~Slot();
};

// Without knowing which names are types, these read as declarations of functions.
void reserve(LLVMContext &World, Type *Item, unsigned Space) {
  Slot Bytes(Type::getInt8PtrTy(World));
  Slot Near(PointerType::getUnqual(Item), Item);
  Slot Far(Item, llvm::PointerType::get(Item, Space));
}
