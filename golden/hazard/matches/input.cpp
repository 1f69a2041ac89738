#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
using namespace llvm;
using namespace llvm::PatternMatch;

bool callsThroughCast(CallBase &Site) { return isa<BitCastOperator>(Site.getCalledOperand()); }

Value *castAddress(LoadInst *Read) {
  if (auto *Cast = dyn_cast<BitCastInst>(Read->getPointerOperand()))
    return Cast->getOperand(0);
  return nullptr;
}

AllocaInst *slotBehind(Value *V) {
  auto *Cast = dyn_cast<BitCastInst>(V);
  return Cast ? dyn_cast<AllocaInst>(Cast->getOperand(0)) : nullptr;
}

bool isReinterpreted(StoreInst *Write) {
  Value *Source;
  return match(Write->getPointerOperand(), m_BitCast(m_Value(Source)));
}

bool isPunned(Value *V) {
  auto *Cast = dyn_cast<BitCastInst>(V);
  return Cast && Cast->getSrcTy()->isFloatTy();
}

bool isPunnedToo(StoreInst *Write) { return match(Write->getValueOperand(), m_BitCast(m_Value())); }

Function *constructorOf(ConstantExpr *Entry) {
  if (Entry->getOpcode() != Instruction::BitCast)
    return nullptr;
  return dyn_cast<Function>(Entry->getOperand(0));
}

GlobalVariable *firstElementOf(Value *V) {
  auto *Step = dyn_cast<GEPOperator>(V);
  if (!Step || !Step->hasAllZeroIndices())
    return nullptr;
  return dyn_cast<GlobalVariable>(Step->getPointerOperand());
}

GlobalVariable *messageOf(CallInst *Print) {
  auto *Step = dyn_cast<ConstantExpr>(Print->getArgOperand(0));
  if (Step && Step->getOpcode() == Instruction::GetElementPtr)
    return dyn_cast<GlobalVariable>(Step->getOperand(0));
  return nullptr;
}

Value *anyBase(Value *V) {
  auto *Step = dyn_cast<GEPOperator>(V);
  return Step ? Step->getPointerOperand() : V;
}

void mergeReads(LoadInst *First, LoadInst *Second) {
  if (First->getPointerOperand() == Second->getPointerOperand())
    Second->replaceAllUsesWith(First);
}

void dropOverwritten(StoreInst *Early, StoreInst *Late) {
  Value *From = Early->getPointerOperand();
  Value *To = Late->getPointerOperand();
  if (From == To)
    Early->eraseFromParent();
}

void mergeAlike(LoadInst *First, LoadInst *Second) {
  if (First->getPointerOperand() == Second->getPointerOperand() &&
      First->getType() == Second->getType())
    Second->replaceAllUsesWith(First);
}

Type *held(Value *Address) { return Address->getType()->getContainedType(0); }

Type *heldBy(GlobalVariable *Table) { return Table->getType()->getContainedType(0); }

Type *heldIfPointer(Type *Ty) { return Ty->isPointerTy() ? Ty->getContainedType(0) : Ty; }

Type *result(FunctionType *Signature) { return Signature->getContainedType(0); }
