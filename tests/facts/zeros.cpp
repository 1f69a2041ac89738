// What starts as zero or null. That agrees with any pointee, and with no other number or test.

// case: a-missing-key
#include <map>
struct Gen {
  std::map<int, unsigned> Field;
  void fill() { Field[7] = 1; }
  void f(IRBuilder<> &B, StructType *S, int K) {
    B.CreateLoad(B.CreateStructGEP(S, B.CreateAlloca(S), Field[K])); // open: `Field[K]` cannot be repeated
  }
};

// case: a-short-list
void f(IRBuilder<> &B, Value *R, int K) {
  unsigned Padded[4] = {1}, Whole[1] = {1};
  Value *Both[2] = {B.CreateBitCast(R, B.getInt8PtrTy()), B.CreateAlloca(B.getInt64Ty())};
  B.CreateLoad(Both[Padded[K]]); // open:
  B.CreateLoad(Both[Whole[K]]); // is: B.getInt64Ty()
}

// case: a-type-that-is-tested
struct Gen {
  IRBuilder<> B;
  Type *Override;
  Value *Slot;
  void widen() { Override = B.getInt64Ty(); }
  Type *pick(Type *T) { return T ? T : B.getInt8Ty(); }
  void set(Value *R) { Slot = B.CreateBitCast(R, (Override ? Override : B.getInt8Ty())->getPointerTo()); }
  void stored() { B.CreateLoad(Slot); } // open: `Gen::Slot` is written with a type that has no name
  void tested(Value *R) {
    Value *P = B.CreateBitCast(R, (Override ? Override : B.getInt8Ty())->getPointerTo());
    widen();
    B.CreateLoad(P); // travels: local
  }
  void passed(Value *R) {
    Value *P = B.CreateBitCast(R, pick(Override)->getPointerTo());
    widen();
    B.CreateLoad(P); // travels: local
  }
};

// case: a-zero-that-is-cast
Value *slot(IRBuilder<> &B, Value *R) {
  if (!R) return (Value *)0;
  return B.CreateBitCast(R, B.getInt8PtrTy());
}
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(slot(B, R)); // is: B.getInt8Ty()
  Value *Null = B.CreateGEP((Type *)0, R, B.getInt32(1));
  B.CreateLoad(Null); // open:
}

// case: a-member-or-global-that-starts-as-zero
static Value *Top = 0;
struct Frame { Value *Slot = 0, *Spare = 0; };
void set(IRBuilder<> &B, Frame &F, Value *R) { Top = F.Slot = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Frame &F) {
  B.CreateLoad(Top); // is: B.getInt8Ty()
  B.CreateLoad(F.Slot); // is: B.getInt8Ty()
}

// case: a-slot-that-is-read-only-behind-a-test
struct Var { AllocaInst *Slot; };
Value *get(IRBuilder<> &B, Value *P) {
  return P ? B.CreateLoad(P) : nullptr; // open: this call of `get` cannot pass a type beside `P`, since no code
}
void f(IRBuilder<> &B, Var *V, Value *R) {
  get(B, V ? V->Slot : nullptr);
  get(B, B.CreateBitCast(R, B.getInt8PtrTy()));
}

// case: a-zero-that-is-stored-in-an-object-of-unknown-class
struct Frame { Value *Slot; };
void set(IRBuilder<> &B, Frame &F, Value *R) { F.Slot = B.CreateBitCast(R, B.getInt8PtrTy()); }
void clear() { unseen()->Slot = 0; }
void f(IRBuilder<> &B, Frame &F) { B.CreateLoad(F.Slot); } // is: B.getInt8Ty()

// case: a-number-that-one-constructor-leaves-out
struct Some { bool Wide; Some() = default; Some(int) : Wide(true) {} };
struct Gen { Value *Ptr = nullptr; };
void bind(IRBuilder<> &B, Gen &G, const Some &S, Value *R) {
  G.Ptr = B.CreateBitCast(R, B.getIntNTy(S.Wide ? 64 : 32)->getPointerTo());
}
void f(IRBuilder<> &B, Gen &G) { B.CreateLoad(G.Ptr); } // open: `Gen::Ptr`
