// Code that runs though no call names it: destructors, operators, conversions and handlers.

// case: a-guard-that-something-else-holds
IRBuilder<> *B;
Value *Dest;
struct Restore {
  Value *Old = Dest;
  ~Restore() { Dest = Old; }
};
Restore save() { return {}; }
void set(Value *Any) { Dest = Any; }
void in_optional() {
  { std::optional<Restore> Guard; Guard.emplace(); Dest = B->CreateAlloca(B->getInt8Ty()); }
  B->CreateLoad(Dest); // open:
}
void in_vector(std::vector<Restore> &Guards) {
  Dest = B->CreateAlloca(B->getInt8Ty());
  Guards.pop_back();
  B->CreateLoad(Dest); // open:
}
void by_reference() {
  { const auto &Guard = save(); Dest = B->CreateAlloca(B->getInt8Ty()); }
  B->CreateLoad(Dest); // open:
}
void under_label(int Kind) {
  switch (Kind) { default: Restore Guard; Dest = B->CreateAlloca(B->getInt8Ty()); }
  B->CreateLoad(Dest); // open:
}
void borrowed(Restore &Outer) {
  { const auto &Same = Outer; Dest = B->CreateAlloca(B->getInt8Ty()); }
  B->CreateLoad(Dest); // is: B->getInt8Ty()
}

// case: operators-and-conversions
IRBuilder<> *B;
Value *Last, *Other;
struct Lazy {
  operator Value *() { return Last = Other; }
  bool operator!() { return Last = Other; }
  Lazy operator-() { Last = Other; return *this; }
};
struct Label { Label(int) { Last = Other; } };
void mark(const Label &) {}
void set(Value *Any) { Other = Any; }
void as_argument(Lazy &L) {
  Last = B->CreateAlloca(B->getInt8Ty());
  B->CreateRet(L);
  B->CreateLoad(Last); // open:
}
void in_a_list(Lazy &L, Function *F) {
  Last = B->CreateAlloca(B->getInt8Ty());
  B->CreateCall(F, {F ? (Value *)L : F});
  B->CreateLoad(Last); // open:
}
void as_initialiser(Lazy &L) {
  Last = B->CreateAlloca(B->getInt8Ty());
  Value *Plain = L;
  B->CreateLoad(Last); // open:
}
void as_condition(Lazy &L) {
  Last = B->CreateAlloca(B->getInt8Ty());
  if (L) B->CreateLoad(Last); // open:
}
void negated(Lazy &L) {
  Last = B->CreateAlloca(B->getInt8Ty());
  if (!L) B->CreateLoad(Last); // open:
}
void by_sign(Lazy &L) {
  Last = B->CreateAlloca(B->getInt8Ty());
  -L;
  B->CreateLoad(Last); // open:
}
void by_constructor() {
  Last = B->CreateAlloca(B->getInt8Ty());
  mark(1);
  B->CreateLoad(Last); // open:
}
void not_converted(const Label &Made) {
  Last = B->CreateAlloca(B->getInt8Ty());
  mark(Made);
  B->CreateLoad(Last); // is: B->getInt8Ty()
}

// case: a-handler-whose-name-reads-as-a-type
IRBuilder<> *B;
Value *First, *Second, *Other;
void (*Hook)();
struct Register { Register(void (*Handler)()) { Hook = Handler; } };
static void setFirst() { First = Other; }
static void setSecond() { Second = Other; }
static Register Entry(setFirst);
template <void (*Handler)()> void traced() { Handler(); }
void set(Value *Any) { Other = Any; }
void f() {
  First = B->CreateAlloca(B->getInt8Ty());
  Hook();
  B->CreateLoad(First); // open:
  Second = B->CreateAlloca(B->getInt8Ty());
  traced<setSecond>();
  B->CreateLoad(Second); // open:
}

// case: an-instruction-that-is-erased-out-of-line
void retire(Value *V) { cast<Instruction>(V)->eraseFromParent(); }
void retireAll(ArrayRef<Instruction *> All) { for (auto *I : All) I->eraseFromParent(); }
void inspect(Value *V) { V->dump(); }
void as_value(IRBuilder<> &B, Value *Old, Value *R) {
  Value *P = B.CreateBitCast(R, Old->getType()->getPointerTo());
  inspect(Old);
  B.CreateLoad(P); // is: Old->getType()
  retire(Old);
  B.CreateLoad(P); // travels: local
}
void in_a_list(IRBuilder<> &B, Instruction *Old, Value *R) {
  Value *P = B.CreateBitCast(R, Old->getType()->getPointerTo());
  retireAll({Old});
  B.CreateLoad(P); // travels: local
}
void by_a_lambda(IRBuilder<> &B, Instruction *Old, Value *R) {
  auto Drop = [&] { Old->eraseFromParent(); };
  Value *P = B.CreateBitCast(R, Old->getType()->getPointerTo());
  Drop();
  B.CreateLoad(P); // travels: local
}
