#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

void proved(IRBuilder<> &Out, Value *Table, std::vector<Value *> &All) {
  Value *Row = Out.CreateLoad(Out.getPtrTy(3), Table);
  All.push_back(Out.CreatePointerCast(Row, Out.getInt8Ty()->getPointerTo(3)));
  unsigned Space = Table->getType()->getPointerAddressSpace();
  All.push_back(Out.CreatePointerCast(Table, Out.getInt8PtrTy(Space)));
}

void mayChange(IRBuilder<> &Out, Value *Table, GlobalVariable *Shared, std::vector<Value *> &All) {
  // On a GPU, neither a local nor a global need be in address space 0.
  Value *Local = Out.CreateAlloca(Out.getInt8Ty());
  All.push_back(Out.CreatePointerBitCastOrAddrSpaceCast(Local, Out.getInt8Ty()->getPointerTo()));
  All.push_back(ConstantExpr::getPointerBitCastOrAddrSpaceCast(Shared, Out.getPtrTy()));
  Value *Row = Out.CreateLoad(Out.getPtrTy(3), Table);
  All.push_back(Out.CreateAddrSpaceCast(Row, Out.getPtrTy()));
  Value *Cursor = Out.CreateLoad(Out.getPtrTy(), Table);
  for (int Step = 0; Step < 2; ++Step) {
    All.push_back(Out.CreatePointerCast(Cursor, Out.getPtrTy()));
    Cursor = Row;
  }
  unsigned Space = Table->getType()->getPointerAddressSpace();
  Table = Row;
  All.push_back(Out.CreatePointerCast(Table, Out.getPtrTy(Space)));
}
