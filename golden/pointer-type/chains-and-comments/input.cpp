#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

Type *makeRecord();

void shapes(IRBuilder<> &Out, Value *Item, std::vector<Type *> &Types) {
  Types = {Out.getPtrTy()->getPointerTo()->getPointerTo(), Out.getInt8Ty()->getPointerTo(3)};
  Types.push_back(Item->getType()->getPointerTo(/*AddrSpace=*/0));
  Types.push_back(Item->getType()->getPointerElementType()->getPointerTo(5));
  Types.push_back(Out.getInt8Ty()->getPointerTo(1)->getPointerTo());
  Types.push_back(FunctionType::get(Out.getVoidTy(), false)
                      ->getPointerTo());
  Types.push_back(FunctionType::get(Out.getVoidTy(), /*isVarArg=*/false)->getPointerTo());
  Types.push_back(Item->getType() // the element
                      ->getPointerTo());
  Types.push_back(makeRecord()->getPointerTo()->getPointerTo(2)); // the call must stay
  Types.push_back(PointerType::get(Types[0], /*AddressSpace=*/4));
  Types.push_back(PointerType::getUnqual(Types.back()));
  Types.push_back(IntegerType::getInt8PtrTy(Out.getContext()));
  Types.push_back(Type::getIntNPtrTy(Out.getContext(), 24, 1));
  Type *Wrapped =
      Out.getInt64Ty()->getPointerTo(Item->getType()->getPointerAddressSpace() + 0)->getPointerTo();
  Types.insert(Types.end(), {Wrapped, Item->getType()});
}

Type *byReference(Type &Item) { return Item.getPointerTo(); }
Type *either(bool Wide, Type *A, Type *B) { return (Wide ? A : B)->getPointerTo(); }
Type *current(LLVMContext &C) { return PointerType::get(C, 0); }
Type *sized(IRBuilder<> &Out, const DataLayout &Layout) { return Out.getIntPtrTy(Layout); }
