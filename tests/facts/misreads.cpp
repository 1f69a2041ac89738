// case: a-method-with-a-literal-template-argument-is-called
struct Gen {
  IRBuilder<> &B;
  Type *Word;
  template <int Steps> void advance(Value *&P);
  template <int Bits> void widen(int) { Word = B.getIntNTy(Bits); }
  template <bool Volatile> void read(Value *P) {
    B.CreateLoad(P); // travels: parameter
  }
  void narrow(Value *Raw) { read<false>(B.CreateBitCast(Raw, B.getInt8PtrTy())); }
};
void by_reference(IRBuilder<> &B, Gen &G, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  G.advance<1>(P);
  B.CreateLoad(P); // open: `P` may be changed
}
void by_member(IRBuilder<> &B, Gen *G, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, G->Word->getPointerTo());
  G->widen<64>(0);
  B.CreateLoad(P); // travels: local
}
void as_caller(IRBuilder<> &B, Gen *G, Value *Raw) {
  Value *Wide = B.CreateBitCast(Raw, B.getInt64Ty()->getPointerTo());
  G->read<true>(Wide);
}

// case: an-address-follows-a-cast-to-a-plain-name
typedef Value **Slot;
void pick(Slot);
void by_cast(IRBuilder<> &B, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  pick((Slot)&P);
  B.CreateLoad(P); // open: `P` may be changed
}
void by_construction(IRBuilder<> &B, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  pick(Slot(&P));
  B.CreateLoad(P); // open: `P` may be changed
}
void by_placement(IRBuilder<> &B, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  new (&P) Value *(Raw);
  B.CreateLoad(P); // open: `P` may be changed
}
void of_a_number(IRBuilder<> &B, Value *Raw, unsigned Bits, unsigned Width, unsigned Mask) {
  Value *P = B.CreateBitCast(Raw, B.getIntNTy(Bits)->getPointerTo());
  Value *Q = B.CreateBitCast(Raw, B.getIntNTy(Width)->getPointerTo());
  use((gpointer)&Bits, (Mask) & Width);
  B.CreateLoad(P); // travels: local
  B.CreateLoad(Q); // is: B.getIntNTy(Width)
}

// case: a-qualified-callee-in-parentheses-is-no-cast
Type *Word;
namespace cg {
void widen(IRBuilder<> &B, unsigned Bits) { Word = B.getIntNTy(Bits); }
void read(IRBuilder<> &B, Value *P) {
  B.CreateLoad(P); // open: has its address taken
}
}
void swapped(IRBuilder<> &B, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  (std::swap)(P, Raw);
  B.CreateLoad(P); // open: `P` may be changed
}
void widened(IRBuilder<> &B, Value *Raw, unsigned Bits) {
  Value *P = B.CreateBitCast(Raw, Word->getPointerTo());
  (cg::widen)(B, Bits);
  B.CreateLoad(P); // travels: local
}
void callers(IRBuilder<> &B, Value *Raw) {
  cg::read(B, B.CreateBitCast(Raw, B.getInt8PtrTy()));
  (cg::read)(B, Raw);
}

// case: a-declarator-with-parentheses-is-no-product
struct Pair { Value *First, *Second; };
void f(IRBuilder<> &B, Value *Raw, Pair &Given) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  {
    Value *Other = Raw, *P(Given.First);
    B.CreateLoad(P); // open: `Pair::First`
  }
  for (Value *P(Given.Second); P;)
    B.CreateLoad(P); // open: `Pair::Second`
}

// case: a-macro-is-alone-on-its-line-whatever-its-name-and-comments
void commented(IRBuilder<> &B, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  // A remark that is long enough to put the end of the last statement far away
  // from the macro.
  TRACE_POINT // here
  P = B.CreateAlloca(B.getInt32Ty());
  B.CreateLoad(P); // travels: local
}
void in_mixed_case(IRBuilder<> &B, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  TraceScope
  P = B.CreateAlloca(B.getInt32Ty());
  B.CreateLoad(P); // travels: local
}
typedef Value *ADDRESS;
void as_type(IRBuilder<> &B, Value *Raw) {
  ADDRESS
  P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  B.CreateLoad(P); // is: B.getInt8Ty()
}

// case: a-macro-on-its-own-line-is-no-type
struct Frame {
  Value *Slot;
  void narrow(IRBuilder<> &B, Value *Raw) { Slot = B.CreateBitCast(Raw, B.getInt8PtrTy()); }
  void widen(IRBuilder<> &B) {
    TRACE_POINT
    Slot = B.CreateAlloca(B.getInt32Ty());
  }
  void read(IRBuilder<> &B) {
    B.CreateLoad(Slot); // open: `Frame::Slot` is written with types that differ
  }
};
void element(IRBuilder<> &B, Value *Raw, bool Wide) {
  Value *Slots[2];
  Slots[0] = B.CreateBitCast(Raw, B.getInt8PtrTy());
  if (Wide) {
    TRACE_POINT
    Slots[0] = B.CreateAlloca(B.getInt32Ty());
  }
  B.CreateLoad(Slots[0]); // open: `Slots`
}
void result(IRBuilder<> &B, Value *Raw, Value **Out) {
  *Out = B.CreateBitCast(Raw, B.getInt8PtrTy());
  {
    TRACE_POINT
    *Out = B.CreateAlloca(B.getInt32Ty());
  }
  B.CreateLoad(*Out); // open: `*Out`
}
void call(IRBuilder<> &B) {
  LOCK_ALL
  TRACE_POINT
  B.CreateLoad(B.CreateAlloca(B.getInt8Ty())); // is: B.getInt8Ty()
}
