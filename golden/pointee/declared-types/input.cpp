#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;
#include <map>
#include <string>

struct Frame {
  AllocaInst *Counter;
  std::map<std::string, AllocaInst *> Named;
  SmallVector<std::pair<int, GlobalVariable *>, 2> Globals;
  AllocaInst *spill(Type *);
  IRBuilder<> *Out;

  Value *read(const std::string &Name) {
    Out->CreateLoad(Counter, "count");
    Out->CreateLoad(Named.at(Name));
    Out->CreateLoad(Named[Name]);
    for (auto &[Key, Global] : Globals)
      Out->CreateConstGEP1_32(Global, Key);
    auto Found = Named.find(Name);
    Out->CreateAlignedLoad(Found->second, Align(4));
    auto *Spilled = spill(Out->getInt8Ty());
    Out->CreateLoad(spill(Out->getInt8Ty()));
    return Out->CreateLoad(Spilled);
  }
};

Type *ofFunction(Function &F) { return F.getType()->getPointerElementType(); }
Type *ofLoad(LoadInst *Load) { return Load->getPointerOperandType()->getPointerElementType(); }
Type *ofStore(StoreInst &S) { return S.getPointerOperand()->getType()->getPointerElementType(); }
Type *ofStep(GetElementPtrInst *Step) { return Step->getType()->getPointerElementType(); }
Type *ofArray(ArrayType *Row) { return Row->getElementType(); }

Type *ofCast(Value *Item) {
  if (auto *Slot = dyn_cast<AllocaInst>(Item))
    return cast<PointerType>(Slot->getType())->getElementType();
  return cast<PointerType>(Item->getType())->getElementType();
}
