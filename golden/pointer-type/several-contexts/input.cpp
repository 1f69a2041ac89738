#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

Type *twoBuilders(IRBuilder<> &Host, IRBuilder<> &Device, Value *Item) {
  Host.CreateRetVoid();
  Device.CreateIntToPtr(Item, Item->getType()->getPointerTo());
  return Item->getType()->getPointerTo();
}

Type *namedContext(IRBuilder<> &Host, LLVMContext &Other) {
  Host.CreateRetVoid();
  return Type::getInt8Ty(Other)->getPointerTo();
}

unsigned scratchContext(IRBuilder<> &Host, Module &(*load)(LLVMContext &)) {
  Host.CreateRetVoid();
  LLVMContext Scratch;
  Function *Entry = load(Scratch).getFunction("entry");
  Entry->setName("start");
  return Entry->getReturnType()->getPointerTo()->getTypeID();
}
