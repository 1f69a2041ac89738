// What an assertion says about a pointer's type.

// case: forms
void f(IRBuilder<> &B, Type *T, Value *P, Value *Q, Value *R, Value *S) {
  B.CreateLoad(P); // open: no callers
  assert(P && P->getType() == B.getInt8PtrTy() && "bytes");
  B.CreateLoad(P); // is: B.getInt8Ty()
  CHECK_EQ(T->getPointerTo(), Q->getType());
  B.CreateLoad(Q); // is: T
  assert(R->getType()->getPointerElementType() == T);
  B.CreateLoad(R); // is: T
  assert(S->getType() == Q->getType());
  B.CreateLoad(B.CreateGEP(S, B.getInt32(1))); // is: T
}

// case: no-claim
bool CHECK(bool Holds);
void f(IRBuilder<> &B, Value *P, Value *Q, Value *R, Value *S, bool Strict) {
  assert(!Strict || P->getType() == B.getInt8PtrTy());
  B.CreateLoad(P); // open: no callers
  if (Strict)
    assert(Q->getType() == B.getInt8PtrTy());
  B.CreateLoad(Q); // open: no callers
  assert(R->getType() != B.getInt8PtrTy());
  B.CreateLoad(R); // open: no callers
  CHECK(S->getType() == B.getInt8PtrTy());
  B.CreateLoad(S); // open: no callers
}

// case: changed-since
struct Operand { Value *Val; };
void refill(Operand &O, Value *V) { O.Val = V; }
void f(IRBuilder<> &B, Type *T, Value *P, Value *Q, Operand &O, Operand &Other) {
  assert(P->getType() == B.getInt8PtrTy());
  P = Q;
  B.CreateLoad(P); // open: no callers
  assert(O.Val->getType() == T->getPointerTo());
  B.CreateLoad(O.Val); // is: T
  B.CreateLoad(Other.Val); // open: no callers
  refill(Other, Q);
  B.CreateLoad(O.Val); // open: no callers
  assert(Q->getType() == T->getPointerTo());
  T = B.getInt8Ty();
  B.CreateLoad(Q); // open: no callers
}

// case: what-a-release-build-lacks
struct Slot {
  Value *P;
  Type *Expected;
  Slot(Value *P, Type *T) : P(P) {
#ifndef NDEBUG
    Expected = T;
#endif
  }
  void f(IRBuilder<> &B) {
    assert(P->getType() == Expected->getPointerTo());
    B.CreateLoad(P); // open:
  }
};
void g(IRBuilder<> &B, Value *P, Type *T) {
  Type *Expected = nullptr;
#ifndef NDEBUG
  Expected = T;
#endif
  assert(P->getType() == Expected->getPointerTo());
  B.CreateLoad(P); // open: no callers
}

// case: an-operand-slot
void f(IRBuilder<> &B, LoadInst *L, Value *Other) {
  Use &Slot = L->getOperandUse(0);
  assert(Slot->getType() == B.getInt8PtrTy());
  L->setOperand(0, Other);
  B.CreateLoad(Slot); // open:
}

// case: call-that-a-release-build-skips
Type *lower(int Id);
void f(IRBuilder<> &B, Value *P) {
  assert(P->getType() == lower(1)->getPointerTo());
  B.CreateLoad(P); // open: no callers
}
