// What a lambda may newly capture.

// case: a-local-that-ends-before-the-lambda-runs
void f(IRBuilder<> &B, Value *R, Queue &Later) {
  Value *P;
  {
    Type *T = lower(1);
    P = B.CreateIntToPtr(R, T->getPointerTo());
    Later.add([&] { B.CreateLoad(P); }); // travels: local
  }
  Later.run();
}

// case: a-local-that-lasts-as-long-as-the-pointer
void f(IRBuilder<> &B, Value *R, Type *T, Queue &Later) {
  Value *P = B.CreateIntToPtr(R, T->getPointerTo());
  Later.add([&] { B.CreateLoad(P); }); // is: T
  Later.run();
}

// case: a-lambda-that-is-only-called
void f(IRBuilder<> &B, Value *R) {
  Value *P;
  {
    Type *T = lower(1);
    P = B.CreateIntToPtr(R, T->getPointerTo());
    auto Read = [&] { B.CreateLoad(P); }; // is: T
    Read();
  }
}

// case: a-static-member-needs-no-object
struct Gen {
  Type *Word;
  static bool Volatile;
  auto reader(IRBuilder<> &B, Value *R) {
    Value *P = B.CreateIntToPtr(R, Word->getPointerTo());
    return [=](IRBuilder<> &Other) { Other.CreateLoad(P, Volatile); }; // travels: local
  }
};

// case: a-lambda-that-a-stored-one-calls
void f(IRBuilder<> &B, Value *R, Type *T, Queue &Later) {
  Value *P = B.CreateIntToPtr(R, T->getPointerTo());
  auto Read = [&, P] { B.CreateLoad(P); }; // open:
  Later.add([Read] { Read(); });
}

// case: a-capture-with-a-value-gets-no-local-after-its-lambda
void f(IRBuilder<> &B, Value *R, Type *T) {
  auto Read = [P = B.CreateBitCast(R, T->getPointerTo()), &B] {
    return B.CreateLoad(P); // open: cannot be kept
  };
}

// case: a-mutable-capture-keeps-its-value-between-calls
void f(IRBuilder<> &B, Value *N, Type *First, Type *Next) {
  auto Get = [&B, N, Cached = (Value *)nullptr](Type *T) mutable {
    if (!Cached) Cached = B.CreateIntToPtr(N, T->getPointerTo());
    return Cached;
  };
  Get(First);
  Value *P = Get(Next);
  B.CreateLoad(P); // open: `Cached` may outlast a call
}

// case: a-lambda-whose-capture-has-changed
void f(IRBuilder<> &B, StructType *S, Value *R, unsigned At) {
  auto field = [&] { return S->getElementType(At); };
  Value *P = B.CreateBitCast(R, field()->getPointerTo());
  B.CreateLoad(P); // is: field()
  ++At;
  B.CreateLoad(P); // travels: local
}

// case: a-lambda-that-is-called-where-it-stands
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  Value *P = [&] { return B.CreateBitCast(R, T->getPointerTo()); }();
  B.CreateLoad(P); // is: T
  Value *Q = [&, T = U] { return B.CreateBitCast(R, T->getPointerTo()); }();
  B.CreateLoad(Q); // is: U
}
void g(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  Value *S = [&] { auto *Old = B.CreateBitCast(R, T->getPointerTo()); T = U; return Old; }();
  B.CreateLoad(S); // open:
}
