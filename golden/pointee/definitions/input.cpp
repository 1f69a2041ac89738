#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

Type *nextType();
void replace(Value *&);

Value *chain(IRBuilder<> &Out, StructType *Node) {
  Value *Head = Out.CreateAlloca(Node->getPointerTo());
  Value *First = Out.CreateLoad(Head);
  Value *Field = Out.CreateStructGEP(First, 1);
  return Out.CreateLoad(Field, "field");
}

Value *mayFold(IRBuilder<> &Out, GlobalVariable *Table, Value *Index) {
  Value *Cell = Out.CreateInBoundsGEP(Table, {Out.getInt32(0), Index});
  return Out.CreateLoad(Cell);
}

Value *indexArray(IRBuilder<> &Out, GlobalVariable *Table, Value *Index) {
  Value *Path[] = {Out.getInt32(0), Index};
  Value *Cell = Out.CreateGEP(Table, Path);
  return Out.CreateLoad(Cell);
}

Value *throughCast(IRBuilder<> &Out, Value *Bits, FunctionType *Signature) {
  Value *Real = Out.CreateIntToPtr(Bits, Type::getDoublePtrTy(Out.getContext()));
  Value *Code = Out.CreateBitCast(Bits, Signature->getPointerTo());
  return Out.CreateCall(Code, {Out.CreateLoad(Real)});
}

Value *inserted(IRBuilder<> &Out, Module &Unit, Type *Word) {
  Value *Limit = Unit.getOrInsertGlobal("limit", Word);
  return Out.CreateLoad(Limit);
}

void unproved(IRBuilder<> &Out, Type *Cell, Value *Given, bool Other) {
  Value *Either = Out.CreateAlloca(Cell);
  if (Other)
    Either = Given;
  Out.CreateLoad(Either);

  Value *Escaped = Out.CreateAlloca(Cell);
  replace(Escaped);
  Out.CreateLoad(Escaped);

  Value *Effectful = Out.CreateAlloca(nextType());
  Out.CreateLoad(Effectful);

  Value *Stale = Out.CreateAlloca(Cell);
  Cell = Out.getInt1Ty();
  Out.CreateLoad(Stale);

  Value *Hidden = Out.CreateAlloca(Cell);
  {
    Type *Cell = Out.getInt8Ty();
    Out.CreateStore(Out.CreateLoad(Hidden), Out.CreateAlloca(Cell));
  }
}

static Value *wrapper(IRBuilder<> &Out, Value *Slot) { return Out.CreateLoad(Slot); }
Value *caller(IRBuilder<> &Out, AllocaInst *Slot) { return wrapper(Out, Slot); }
