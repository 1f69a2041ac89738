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

// case: a-negated-increment-changes-its-variable
void f(IRBuilder<> &B, Value *Raw, unsigned Bits) {
  Value *P = B.CreateBitCast(Raw, B.getIntNTy(Bits)->getPointerTo());
  if (!Bits--)
    return;
  B.CreateLoad(P); // travels: local
}

// case: any-constant-may-be-a-template-argument
constexpr bool Fast = true, Safe = false;
struct Gen {
  IRBuilder<> &B;
  template <int Steps> void advance(Value *&P);
  template <bool Volatile> void read(Value *P) {
    B.CreateLoad(P); // open: has a call that reads as a comparison
  }
};
void f(IRBuilder<> &B, Gen &G, Value *Raw) {
  Value *Negated = B.CreateBitCast(Raw, B.getInt8PtrTy()), *Sized = Negated, *Named = Negated;
  G.read<Fast>(Negated);
  G.read<Fast && !Safe>(Raw);
  G.advance<!Fast>(Negated);
  G.advance<sizeof(int)>(Sized);
  G.Gen::advance<1 << 2>(Named);
  B.CreateLoad(Negated); // open: `Negated` may be changed
  B.CreateLoad(Sized); // open: `Sized` may be changed
  B.CreateLoad(Named); // open: `Named` may be changed
}
struct Range { unsigned Low; };
void compared(IRBuilder<> &B, Value *Raw, Range R, unsigned Bits, unsigned Most) {
  Value *P = B.CreateBitCast(Raw, B.getIntNTy(Bits)->getPointerTo());
  if (R.Low < Most and ++Bits > (Most + 1))
    B.CreateLoad(P); // travels: local
}

// case: a-jump-or-a-qualified-call-follows-a-macro
namespace cg {
void read(IRBuilder<> &B, Value *P) {
  B.CreateLoad(P); // travels: parameter
}
}
void f(IRBuilder<> &B, Value *Raw, int Count) {
  Value *Narrow = B.CreateBitCast(Raw, B.getInt8PtrTy()), *P = Narrow;
  Value *Wide = B.CreateBitCast(Raw, B.getInt64Ty()->getPointerTo());
  cg::read(B, Narrow);
  TRACE_POINT
  cg::read(B, Wide);
  while (Count--) {
    P = Wide;
    if (Count == 3) {
      TRACE_POINT
      break;
    }
    P = Narrow;
  }
  B.CreateLoad(P); // travels: local
}

// case: a-call-that-reads-as-a-declaration-is-made
Type *Word;
bool set(Type *New) { return Word = New; }
template <class Tag> int set_as(Type *New) { return set(New); }
struct Result { Result(int); };
void after_a_condition(IRBuilder<> &B, Value *Raw, Type *New, bool Changes) {
  Value *P = B.CreateBitCast(Raw, Word->getPointerTo());
  Changes && set(New);
  B.CreateLoad(P); // travels: local
}
void in_an_initialiser(IRBuilder<> &B, Value *Raw, Type *New) {
  Value *P = B.CreateBitCast(Raw, Word->getPointerTo());
  Result Done(set_as<long>(New));
  B.CreateLoad(P); // travels: local
}
