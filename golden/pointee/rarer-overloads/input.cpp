#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MatrixBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

struct Cell {
  Type *Held;
  Value *At;
};

struct CellBuilder : IRBuilder<> {
  using IRBuilder<>::CreateLoad;
  LoadInst *CreateLoad(Cell From) { return CreateLoad(From.Held, From.At); }
};

Value *own(CellBuilder &B, Cell From) { return B.CreateLoad(From); }

Value *inherited(CellBuilder &B, AllocaInst *Slot) { return B.CreateLoad(Slot); }

Value *column(MatrixBuilder &M, Value *Cells, Value *Step) {
  return M.CreateColumnMajorLoad(Cells, Align(4), Step, false, 3, 1);
}

Value *poll(IRBuilder<> &B, Value *Code, ArrayRef<Value *> Roots) {
  return B.CreateGCStatepointCall(7, 0, Code, Roots, {}, Roots);
}

void passByCopy(Function *F) { F->addParamAttr(0, Attribute::ByVal); }

Value *flush(IRBuilder<> &B, FunctionType *Signature, Value *Line) {
  return B.CreateCall(InlineAsm::get(Signature, "clflush $0", "*m", true), Line);
}

llvm::Value *readUnknown(llvm::IRBuilder<> &B, bool Volatile) {
  return B.CreateLoad(flagSlot(), Volatile, "flag");
}

llvm::Type *lower(int Kind);

llvm::Value *readEither(llvm::IRBuilder<> &B, llvm::Value *Raw, int Kind) {
  if (Kind)
    return B.CreateLoad(B.CreateIntToPtr(Raw, lower(Kind)->getPointerTo()));
  else
    return Raw;
}

void trace(IRBuilder<> &B, Module &M, Value *Id) {
  Value *Enter = M.getOrInsertFunction("enter", B.getVoidTy(), B.getInt32Ty()).getCallee();
  B.CreateCall(Enter, Id);
  FunctionCallee Leave = M.getOrInsertFunction("leave", B.getVoidTy());
  B.CreateCall(Leave.getCallee());
}

uint64_t lengthOf(GlobalVariable *Table) {
  if (auto *Pointer = dyn_cast<PointerType>(Table->getType()))
    return Pointer->getElementType()->getArrayNumElements();
  return 0;
}
