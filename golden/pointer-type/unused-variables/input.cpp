#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

Type *lookUp(int);

Type *localsGo(IRBuilder<> &Out) {
  unsigned Bits = 24;
  Type *Cell = Out.getIntNTy(Bits); // a cell
  Type *Row = ArrayType::get(Cell, 4);
  return Row->getPointerTo();
}

Type *nextLineStays(IRBuilder<> &Out) {
  Type *Cell = Out.getInt8Ty();
  Type *Flag =
      Out.getInt1Ty();
  return StructType::get(Flag, Cell->getPointerTo());
}

Type *effectStays(IRBuilder<> &Out) {
  Out.CreateRetVoid();
  Type *Found = lookUp(1);
  return Found->getPointerTo();
}

Type *parameterStays(IRBuilder<> &Out, Type *Cell) {
  Out.CreateRetVoid();
  return StructType::get(Cell->getPointerTo(), Cell->getPointerTo(1));
}

Type *parameterBehindALocal(IRBuilder<> &Out, Value *Item) {
  Out.CreateRetVoid();
  Type *Cell = Item->getType();
  return Cell->getPointerTo();
}

Type *onlyAsserted(IRBuilder<> &Out) {
  Type *Cell = Out.getInt8Ty();
  assert(Cell->isSized());
  return Cell->getPointerTo();
}

Type *onlyAssigned(IRBuilder<> &Out, bool Wide) {
  Type *Cell = Out.getInt8Ty();
  if (Wide)
    Cell = Out.getInt64Ty();
  return Cell->getPointerTo();
}

Type *declaredTogether(IRBuilder<> &Out) {
  Type *Cell = Out.getInt8Ty(), *Other = Out.getInt1Ty();
  return StructType::get(Cell->getPointerTo(), Other);
}

Type *usedInOneBranch(IRBuilder<> &Out) {
  Type *Cell = Out.getInt8Ty();
#ifdef TRACE
  Cell->dump();
#endif
  return Cell->getPointerTo();
}

static Type *Cached = lookUp(2);
Type *fileScope(IRBuilder<> &Out) {
  Out.CreateRetVoid();
  return Cached->getPointerTo();
}
