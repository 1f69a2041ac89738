#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

Value *withoutBuilder(StructType *Record, GlobalVariable *Global, BasicBlock *Block, Value *Zero) {
  auto *Field = GetElementPtrInst::Create(nullptr, Global, {Zero, Zero}, "", Block);
  auto *Copy = new AllocaInst(Record, 0, "copy", Block);
  new LoadInst(Copy, "whole", Block);
  return new LoadInst(Field->getType()->getPointerElementType(), Field, "part", Block);
}

Value *distance(IRBuilder<> &Out, Value *End, AllocaInst *Start) {
  return Out.CreatePtrDiff(End, Start);
}

Value *current(IRBuilder<> &Out, Function *Callee, FunctionCallee Hook, Value *Slot) {
  Out.CreateCall(Callee);
  Out.CreateCall(Hook, {Slot});
  return Out.CreateLoad(Out.getInt8Ty(), Slot);
}

Value *second(IRBuilder<> &Out, AllocaInst *Pair, bool Inside) {
  if (Inside)
    return Out.CreateStructGEP(0, Pair, 1);
  return Out.CreateConstGEP2_32({}, Pair, 0, 1);
}
