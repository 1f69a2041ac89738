// case: out-parameters
void byReference(IRBuilder<> &B, Type *T, Value *R, Value *&Out) {
  Out = R;
  Out = B.CreateBitCast(Out, T->getPointerTo());
}
bool byPointer(IRBuilder<> &B, Type *T, Value *R, Value **Out) {
  if (!Out || !T)
    return false;
  *Out = B.CreateBitCast(R, T->getPointerTo());
  return true;
}
bool handsOn(IRBuilder<> &B, Type *T, Value *R, Value **Out) { return byPointer(B, T, R, Out); }
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  Value *Sure = R, *Blank = nullptr, *Old = B.CreateBitCast(R, U->getPointerTo()), *Far;
  byReference(B, T, R, Sure);
  byPointer(B, T, R, &Blank);
  byPointer(B, T, R, &Old);
  handsOn(B, U, R, &Far);
  B.CreateLoad(Sure); // is: T
  B.CreateLoad(Blank); // is: T
  B.CreateLoad(Old); // open:
  B.CreateLoad(Far); // is: U
}

// case: a-callee-that-keeps-the-address
Value **Kept;
void keep(IRBuilder<> &B, Type *T, Value **Out) { *Out = B.CreateAlloca(T); Kept = Out; }
void second(IRBuilder<> &B, Type *T, Value **Out) { *Out = B.CreateAlloca(T); Out[0] = nullptr; }
void later(Value *R) { *Kept = R; }
void f(IRBuilder<> &B, Type *T, Value *R) {
  Value *P, *Q;
  keep(B, T, &P);
  later(R);
  B.CreateLoad(P); // open: `P` may be changed
  second(B, T, &Q);
  B.CreateLoad(Q); // open: `Q` may be changed
}

// case: a-handler-sees-any-store
void mayThrow();
void make(IRBuilder<> &B, Type *T, Value *R, Value *&Out) {
  Out = R;
  mayThrow();
  Out = B.CreateBitCast(R, T->getPointerTo());
}
void f(IRBuilder<> &B, Type *T, Value *R) {
  Value *P = nullptr;
  try { make(B, T, R, P); } catch (...) {}
  B.CreateLoad(P); // open:
}

// case: the-type-changes-after-the-store
struct Gen {
  Type *Current;
  Gen(Type *T) : Current(T) {}
  void make(IRBuilder<> &B, Value *R, Value *&Out) {
    Out = B.CreateBitCast(R, Current->getPointerTo());
    Current = R->getType();
  }
  void f(IRBuilder<> &B, Value *R) {
    Value *P;
    make(B, R, P);
    B.CreateLoad(P); // open:
  }
};

// case: what-a-function-stored-through-its-own-parameter
void unseen();
void f(IRBuilder<> &B, Type *T, Value *R, Value **Out, Value **Other, Value *&Ref) {
  B.CreateLoad(*Out); // open:
  *Out = B.CreateBitCast(R, T->getPointerTo());
  B.CreateLoad(*Out); // is: T
  *Other = R;
  B.CreateLoad(*Out); // open:
  Ref = B.CreateBitCast(R, T->getPointerTo());
  B.CreateLoad(Ref); // is: T
  unseen();
  B.CreateLoad(Ref); // open:
  *Out = B.CreateBitCast(R, T->getPointerTo());
  ++Out;
  B.CreateLoad(*Out); // open:
}

// case: pairs
std::pair<Value *, Value *> both(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  if (!R)
    return {nullptr, nullptr};
  return std::make_pair(B.CreateBitCast(R, T->getPointerTo()), B.CreateAlloca(U));
}
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  auto Whole = both(B, T, U, R);
  B.CreateLoad(Whole.first); // is: T
  B.CreateLoad(Whole.second); // is: U
  Whole.first = R;
  B.CreateLoad(Whole.first); // open:
  auto [Left, Right] = both(B, U, T, R);
  B.CreateLoad(Right); // is: T
  Value *P = R;
  std::tie(std::ignore, P) = both(B, T, U, R);
  B.CreateLoad(P); // is: U
}

// case: an-entry-is-not-its-value
void f(IRBuilder<> &B, Type *T, Value *R) {
  std::map<Value *, std::pair<Value *, int>> ByKey;
  ByKey.insert(std::pair<Value *, std::pair<Value *, int>>(B.CreateAlloca(T), {R, 1}));
  B.CreateLoad(ByKey[R].first); // open:
  std::map<Value *, std::pair<Value *, int>> Other;
  Other[R] = {B.CreateAlloca(T), 1};
  for (std::pair<Value *, std::pair<Value *, int>> Entry : Other)
    B.CreateLoad(Entry.first); // open:
  std::vector<std::pair<Value *, std::pair<Value *, int>>> Listed;
  Listed.emplace_back(R, std::make_pair(B.CreateAlloca(T), 1));
  B.CreateLoad(Listed[0].first); // open:
}

// case: arguments-by-reference
void f(IRBuilder<> &B, Module *M, Type *T, Type *U) {
  auto *Two = FunctionType::get(T, {T->getPointerTo(), U->getPointerTo()}, false);
  Function *F = Function::Create(Two, Function::ExternalLinkage, "two", M);
  auto It = F->arg_begin();
  Argument &First = *It++;
  Argument &Second = *It++;
  B.CreateLoad(&Second); // is: U
  for (Argument &Each : F->args())
    B.CreateLoad(&Each); // open:
  std::vector<Type *> Same(3, T->getPointerTo());
  Function *G = Function::Create(FunctionType::get(T, Same, false), Function::ExternalLinkage, "g", M);
  for (Argument &Each : G->args())
    B.CreateLoad(&Each); // is: T
}

// case: the-type-changes-around-a-call-that-may-store-nothing
void ensure(IRBuilder<> &B, Value *R, Type *T, Value *&Slot) {
  if (!Slot)
    Slot = B.CreateBitCast(R, T->getPointerTo());
}
void look(Value *&V) { V->dump(); }
void f(IRBuilder<> &B, Value *R, ArrayRef<Type *> Kinds, Type *U) {
  Value *Slot = nullptr;
  for (Type *T : Kinds) {
    ensure(B, R, T, Slot);
    B.CreateLoad(Slot); // open:
  }
  Value *P = B.CreateBitCast(R, U->getPointerTo());
  look(P);
  U = U->getScalarType();
  B.CreateLoad(P); // open:
}

// case: std-get
std::tuple<Value *, Value *> both(IRBuilder<> &B, Value *R) {
  return std::make_tuple(R, B.CreateBitCast(R, B.getInt64Ty()->getPointerTo()));
}
void f(IRBuilder<> &B, Value *R) {
  auto Two = both(B, R);
  B.CreateLoad(std::get<1>(Two)); // is: B.getInt64Ty()
  B.CreateLoad(std::get<0>(Two)); // open:
}

// case: a-library-function-in-between
void f(IRBuilder<> &B, Value *&P, Type *T, Value *R, size_t a, size_t b) {
  P = B.CreateBitCast(R, T->getPointerTo());
  size_t n = std::max(a, b);
  B.CreateLoad(P); // is: T
}

// case: a-part-that-is-written-through-get
void f(IRBuilder<> &B, Type *T, Value *R) {
  std::tuple<Value *, Value *> Two = std::make_tuple(R, B.CreateBitCast(R, T->getPointerTo()));
  std::get<1>(Two) = R;
  B.CreateLoad(std::get<1>(Two)); // open:
}

// case: a-maker-runs-a-constructor
using namespace std;
Type *Current;
struct Scope { Scope(Type *T) { Current = T; } };
void f(IRBuilder<> &B, Type *T, Value *R) {
  Value *P = B.CreateBitCast(R, Current->getPointerTo());
  auto Inner = make_unique<Scope>(T);
  B.CreateLoad(P); // travels: local
}

// case: beside-a-status
struct Status { int Code; };
Status bytes(IRBuilder<> &B, Value *R, Value **Out) {
  *Out = B.CreateBitCast(R, B.getInt8PtrTy());
  return {0};
}
void f(IRBuilder<> &B, Value *R) {
  Value *P;
  bytes(B, R, &P);
  B.CreateLoad(P); // is: B.getInt8Ty()
}

// case: a-result-that-may-be-missing
std::optional<Value *> maybe(IRBuilder<> &B, Value *Raw, int Index) {
  if (Index < 0)
    return std::nullopt;
  return B.CreateBitCast(Raw, B.getInt8PtrTy());
}
Expected<Value *> checked(IRBuilder<> &B, Value *Raw, int Index) {
  if (Index < 0)
    return createStringError(inconvertibleErrorCode(), "negative");
  return B.CreateBitCast(Raw, B.getInt64Ty()->getPointerTo());
}
void replace(Value *&Slot);
Error f(IRBuilder<> &B, Value *Raw, int Index) {
  auto First = maybe(B, Raw, Index);
  B.CreateLoad(First.value()); // is: B.getInt8Ty()
  auto Second = checked(B, Raw, Index);
  if (!Second)
    return Second.takeError();
  B.CreateLoad(*Second); // is: B.getInt64Ty()
  *Second = Raw;
  B.CreateLoad(*Second); // open:
  replace(*First);
  B.CreateLoad(*First); // open:
  return Error::success();
}

// case: an-optional-is-written-in-passing
Expected<Value *> either(IRBuilder<> &B, Value *Raw, Expected<int> Count) {
  if (B.GetInsertBlock())
    return B.CreateBitCast(Raw, B.getInt8PtrTy());
  return Count ? Expected<Value *>(Raw) : Count.takeError();
}
void f(IRBuilder<> &B, Value *Raw, Optional<Value *> Next, Expected<Value *> Given) {
  Optional<Value *> One = B.CreateBitCast(Raw, B.getInt8PtrTy()), Two = One;
  Value *Three = *One;
  Next.swap(One);
  B.CreateLoad(*One); // open:
  *Two.getPointer() = Raw;
  B.CreateLoad(*Two); // open:
  consumeError(std::move(Given).moveInto(Three));
  B.CreateLoad(Three); // open:
  B.CreateLoad(*either(B, Raw, 1)); // open:
}

// case: a-member-that-a-helper-fills
struct Gen {
  Value *Sum, *Count;
  void make(IRBuilder<> &B, Value *&Out) { Out = B.CreateAlloca(B.getDoubleTy()); }
  void twice(IRBuilder<> &B, Value *R, Value **Out) { *Out = R; f(B); *Out = B.CreateAlloca(B.getInt8Ty()); }
  void start(IRBuilder<> &B, Value *R) { make(B, Sum); twice(B, R, &Count); }
  void f(IRBuilder<> &B) {
    B.CreateLoad(Sum); // is: B.getDoubleTy()
    B.CreateLoad(Count); // open:
  }
};

// case: a-handler-for-other-calls
static void make(IRBuilder<> &B, Type *T, Value *&Out) { Out = B.CreateAlloca(T); }
void parse();
void use(IRBuilder<> &B, Type *T) {
  try { parse(); } catch (...) { return; }
  Value *P;
  make(B, T, P);
  B.CreateLoad(P); // is: T
}
