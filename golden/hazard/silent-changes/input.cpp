#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

bool sameCell(AllocaInst *A, GlobalVariable *B) { return A->getType() == B->getType(); }
bool isFlag(IRBuilder<> &Out, Value *Item) { return Item->getType() == Out.getInt1Ty(); }

bool pointsAt(Value *Item, Type *Cell) {
  Type *Wanted = Cell->getPointerTo();
  return Item->getType() == Wanted;
}

bool isArgv(Value *Item, LLVMContext &World) {
  return Item->getType() == Type::getInt8PtrTy(World)->getPointerTo();
}

Value *castIfNeeded(IRBuilder<> &Out, Value *Item, Type *Cell) {
  if (Item->getType() != Cell->getPointerTo())
    return Out.CreatePointerCast(Item, Cell->getPointerTo());
  return Item;
}

Instruction *asInstruction(IRBuilder<> &Out, Value *Item) {
  return cast<Instruction>(Out.CreateBitCast(Item, Out.getPtrTy()));
}

void rename(IRBuilder<> &Out, Value *Item) {
  Value *View = Out.CreateBitCast(Item, Out.getPtrTy());
  View->setName("view");
}

Type *inside(PointerType *Slot) { return Slot->getContainedType(0); }
Type *firstField(StructType *Record) { return Record->getContainedType(0); }

Type *viewedAs(Value *Item) {
  auto *View = dyn_cast<BitCastInst>(Item);
  return View ? View->getDestTy()->getContainedType(0) : nullptr;
}

bool isDeclaredAs(Module &Unit, FunctionType *Signature) {
  return isa<Function>(Unit.getOrInsertFunction("hook", Signature).getCallee());
}

const char *Names[] = {
    "llvm.memset.p0i8.i64", "llvm.memset.p0.i64", "declare void @free(i8*)", "%node*",
    "an i8* in prose",      "%s*",
};

void redirect(IRBuilder<> &Out, Value *Item, Value *Other) {
  Value *View = Out.CreateBitCast(Item, Out.getPtrTy());
  View->replaceAllUsesWith(Other);
}

Type *behind(CallInst *Call, SmallVectorImpl<Value *> &Seen) {
  Seen.push_back(Call);
  return Call->getArgOperand(0)->getType()->getContainedType(0);
}
