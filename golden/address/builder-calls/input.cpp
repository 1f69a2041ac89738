#include "CodeGen.h"
using namespace clang;
using namespace CodeGen;

Address reshape(CodeGenFunction &Fn, Address Cell, QualType Kind, llvm::Value *Count) {
  CGBuilderTy &Out = Fn.Builder;
  Cell = Out.CreateGEP(Cell, Count);
  Cell = Out.CreateElementBitCast(Cell, Fn.Int8Ty, "bytes");
  Cell = Out.CreatePointerBitCastOrAddrSpaceCast(Cell, Fn.ConvertTypeForMem(Kind)->getPointerTo(),
                                                 Fn.ConvertTypeForMem(Kind));
  Cell = Out.CreatePointerBitCastOrAddrSpaceCast(Cell, Fn.Int32Ty->getPointerTo(1));
  Count = Out.CreatePointerBitCastOrAddrSpaceCast(
      Count, Count->getType()->getPointerElementType()->getPointerTo(Cell.getAddressSpace()));
  Cell = Out.CreateBitCast(Cell, Fn.Int32Ty->getPointerTo());
  Fn.keep(Fn.EmitCastToVoidPtr(Out.CreateLoad(Cell)));
  return Cell.withPointer(Count);
}

Address wrap(llvm::AllocaInst *Slot, CharUnits Alignment) {
  Address Named(Slot, Alignment);
  return Slot->isArrayAllocation() ? Named : Address(Slot, Alignment);
}

struct Runtime {
  CodeGenModule &CGM;
  llvm::StructType *Location;
  void describe(std::vector<llvm::Type *> &All) {
    All = {CGM.VoidPtrTy->getPointerTo()->getPointerTo(), Location->getPointerTo()};
  }
};
