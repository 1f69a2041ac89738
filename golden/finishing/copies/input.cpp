#include "llvm/IR/IRBuilder.h"
using namespace llvm;

#define ADVANCE() Raw = next()
#define NAME(x) name(#x, x)
Value *next();
void use(Value *);
void change(Value *&);
void name(const char *, Value *);
void pick(Value *);
void pick(AllocaInst *);

void inlined(IRBuilder<> &B, Value *Raw, AllocaInst *Slot) {
  Value *First = B.CreateBitCast(Raw, B.getPtrTy());
  Value *Second = B.CreateBitCast(First, B.getPtrTy());
  Value *Wider = B.CreateBitCast(Slot, B.getPtrTy());
  B.CreateStore(Second, Wider);
  use(First);
  Raw = next();
  use(Raw);
}

void declaredLater(IRBuilder<> &B, Value *Raw) {
  Value *Cursor = B.CreateBitCast(Raw, B.getPtrTy());
  use(Cursor);
  Cursor = B.CreateConstGEP1_32(B.getInt8Ty(), Cursor, 1);
  use(Cursor);
}

void eachStays(IRBuilder<> &B, Value *Raw, Value *Other, AllocaInst *Slot, bool Again) {
  Value *Own = Other;
  use(Own);
  Value *Looped = B.CreateBitCast(Other, B.getPtrTy());
  while (Again) {
    use(Looped);
    Other = next();
  }
  Value *Overloaded = B.CreateBitCast(Slot, B.getPtrTy());
  pick(Overloaded);
  Value *Changed = B.CreateBitCast(Slot, B.getPtrTy());
  change(Changed);
  Value *Named = B.CreateBitCast(Slot, B.getPtrTy());
  NAME(Named);
  Value *Captured = B.CreateBitCast(Slot, B.getPtrTy());
  [Captured] { use(Captured); }();
  Value *Branched = B.CreateBitCast(Slot, B.getPtrTy());
  if (Again)
    Branched = next();
  use(Branched);
  Value *Hidden = B.CreateBitCast(Raw, B.getPtrTy());
  ADVANCE();
  B.CreateStore(Raw, Hidden);
}

void shadowedOrCompared(IRBuilder<> &B, Value *Raw) {
  Value *Shadowed = B.CreateBitCast(Raw, B.getPtrTy());
  Value *Compared = B.CreateBitCast(Raw, B.getPtrTy());
  if (Compared != Raw) {
    Value *Raw = next();
    B.CreateStore(Raw, Shadowed);
  }
}

void neverReadAgain(IRBuilder<> &B, Value *Raw) {
  Value *Cleared = B.CreateBitCast(Raw, B.getPtrTy());
  B.CreateStore(Cleared, Raw);
  Cleared = nullptr;
}

bool twins(IRBuilder<> &B, Value *Raw) {
  Value *One = B.CreateBitCast(Raw, B.getPtrTy());
  Value *Two = B.CreateBitCast(Raw, B.getPtrTy());
  B.CreateStore(One, Two);
  return One == Two;
}

void aliased(IRBuilder<> &B, Value *Raw) {
  Value **Alias = &Raw;
  Value *Before = B.CreateBitCast(Raw, B.getPtrTy());
  *Alias = next();
  B.CreateStore(Raw, Before);
}
