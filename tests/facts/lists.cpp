// case: views-of-a-whole-array
void f(IRBuilder<> &B, StructType *S, Value *R) {
  Value *At[] = {B.getInt32(0), B.getInt32(1)};
  B.CreateLoad(B.CreateGEP(S, R, makeArrayRef(At))); // is: S->getElementType(1)
  B.CreateLoad(B.CreateGEP(S, R, makeArrayRef(At, 2))); // is: S->getElementType(1)
  B.CreateLoad(B.CreateGEP(S, R, ArrayRef<Value *>(At, At + 2))); // is: S->getElementType(1)
  B.CreateLoad(B.CreateGEP(S, R, ArrayRef<Value *>(At, At + 1))); // is: GetElementPtrInst::getIndexedType(S, ArrayRef<Value *>(At, At + 1))
}

// case: a-list-that-a-helper-takes
Function *define(Module *M, Type *Result, ArrayRef<Type *> Takes) {
  return Function::Create(FunctionType::get(Result, Takes, false), Function::ExternalLinkage, "f", M);
}
Value *step(IRBuilder<> &B, Type *T, Value *P, const std::vector<Value *> &At) {
  return B.CreateGEP(T, P, At);
}
void f(IRBuilder<> &B, Module *M, StructType *S, Type *T, Value *R) {
  Function *F = define(M, T, {T->getPointerTo(), S->getPointerTo()});
  B.CreateLoad(F->getArg(1)); // is: S
  B.CreateLoad(step(B, S, R, {B.getInt32(0), B.getInt32(2)})); // is: S->getElementType(2)
}

// case: a-list-that-changes-during-the-call
Value *first(const std::vector<Value *> &Slots, std::function<void()> Before) {
  Before();
  return Slots[0];
}
Value *swapped(std::vector<Value *> Slots) {
  std::swap(Slots[0], Slots[1]);
  return Slots[0];
}
void f(IRBuilder<> &B, Type *T, Value *R) {
  std::vector<Value *> Slots = {B.CreateBitCast(R, T->getPointerTo()), R};
  Value *Other = swapped(Slots);
  B.CreateLoad(Other); // open:
  Value *First = first(Slots, [&] { Slots[0] = R; });
  B.CreateLoad(First); // open: `Slots`
}

// case: lists-from-all-callers
void read(IRBuilder<> &B, ArrayRef<Value *> Slots, int I) {
  B.CreateLoad(Slots[0]); // is: B.getInt8Ty()
  B.CreateLoad(Slots[I]); // open:
}
void f(IRBuilder<> &B, Value *R, int I) {
  read(B, {B.CreateBitCast(R, B.getInt8PtrTy()), R}, I);
}

// case: containers-that-start-blank
void f(IRBuilder<> &B, Type *T, Value *R, int N) {
  std::vector<Value *> Counted(N), Nulls(N, nullptr), Filled(N, R), Grown, Padded;
  auto Made = std::vector<Value *>();
  Grown.resize(N);
  Padded.resize(N, R);
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  Counted[0] = P;
  Nulls[0] = P;
  Filled[0] = P;
  Grown[0] = P;
  Padded[0] = P;
  Made.push_back(P);
  B.CreateLoad(Made[N - 1]); // is: T
  B.CreateLoad(Counted[N - 1]); // is: T
  B.CreateLoad(Nulls[N - 1]); // is: T
  B.CreateLoad(Grown[N - 1]); // is: T
  B.CreateLoad(Filled[N - 1]); // open:
  B.CreateLoad(Padded[N - 1]); // open:
}

// case: a-list-that-is-used-again
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  std::vector<Type *> Fields = {T};
  Fields.clear();
  Fields.push_back(U);
  Fields.push_back(T);
  B.CreateLoad(B.CreateStructGEP(StructType::get(B.getContext(), Fields), R, 0)); // is: U
}

// case: braces-around-a-range
void f(IRBuilder<> &B, Type **Fields, Value *R) {
  StructType *S = StructType::get(B.getContext(), {Fields, 2});
  B.CreateLoad(B.CreateStructGEP(S, R, 0)); // is: S->getElementType(0)
  B.CreateLoad(B.CreateLoad(B.CreateStructGEP(S, R, 0))); // open:
}

// case: a-count-by-sizeof
// file: count.c
#define COUNT(a) (sizeof(a) / sizeof((a)[0]))
void f(LLVMBuilderRef b, LLVMTypeRef t, LLVMValueRef i, LLVMValueRef given[2]) {
  LLVMValueRef rows = LLVMBuildAlloca(b, LLVMArrayType(LLVMArrayType(t, 2), 4), "");
  LLVMValueRef at[] = {i, i, i};
  LLVMBuildLoad(b, LLVMBuildGEP(b, rows, at, COUNT(at), ""), ""); // is: t
  LLVMBuildLoad(b, LLVMBuildGEP(b, rows, given, COUNT(given), ""), ""); // open:
}

// case: a-local-list-that-is-passed
void copied(IRBuilder<> &B, std::vector<Value *> Slots) { B.CreateLoad(Slots[0]); } // is: B.getInt8Ty()
void lent(IRBuilder<> &B, const std::vector<Value *> &Slots, Value *&Out, Value *R) {
  Out = R;
  B.CreateLoad(Slots[0]); // open: `Aliased`
}
void fill(MutableArrayRef<Value *> Slots);
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
  std::vector<Value *> Plain = {P}, Aliased = {P}, Filled = {P};
  copied(B, Plain);
  B.CreateLoad(Plain[0]); // is: B.getInt8Ty()
  lent(B, Aliased, Aliased[0], R);
  fill(Filled);
  B.CreateLoad(Filled[0]); // open:
}

// case: library-calls-that-fill-a-reference
void f(IRBuilder<> &B, Value *R, Type *T, ShuffleVectorInst *Shuffle) {
  StructType *S = StructType::get(B.getContext(), {T->getPointerTo(), B.getInt8PtrTy()});
  SmallVector<int> Mask = {0, 0, 0};
  int Index = 0;
  Shuffle->getShuffleMask(Mask);
  Shuffle->isExtractSubvectorMask(Index);
  B.CreateLoad(B.CreateLoad(B.CreateStructGEP(S, R, Mask[0]))); // open:
  B.CreateLoad(B.CreateLoad(B.CreateStructGEP(S, R, Index))); // open:
}

// case: parameters-that-can-write-a-list
struct Operands { Operands(std::vector<Value *> &All); };
void widen(Operands Slots);
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
  std::vector<Value *> Wrapped = {P}, Viewed = {P};
  auto replace = [R](MutableArrayRef<Value *> Slots) { Slots[0] = R; };
  widen(Wrapped);
  replace(Viewed);
  B.CreateLoad(Wrapped[0]); // open:
  B.CreateLoad(Viewed[0]); // open:
}

// case: the-list-behind-a-view-changes
void given(IRBuilder<> &B, ArrayRef<Type *> Seen, std::vector<Type *> &Out, Value *R) {
  Value *P = B.CreateBitCast(R, Seen[0]->getPointerTo());
  B.CreateLoad(P); // is: Seen[0]
  Out[0] = B.getInt8Ty();
  B.CreateLoad(P); // travels: local
}
struct Gen {
  void f(IRBuilder<> &B, Value *R, Type *T, Type *U) {
    std::vector<Type *> Own = {T};
    Current = Own;
    Value *P = B.CreateBitCast(R, Current[0]->getPointerTo());
    Own[0] = U;
    B.CreateLoad(P); // travels: local
  }
  ArrayRef<Type *> Current;
};

// case: lists-that-are-copied-and-returned
std::vector<Value *> both(IRBuilder<> &B, Type *T, Type *U) {
  std::vector<Value *> Made;
  Made.push_back(B.CreateAlloca(T));
  Made.push_back(B.CreateAlloca(U));
  return Made;
}
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  auto Got = both(B, T, U);
  std::vector<Value *> Copy = Got;
  Got[1] = R;
  B.CreateLoad(Copy[1]); // is: U
  B.CreateLoad(Got[0]); // is: T
  B.CreateLoad(Got[1]); // open:
}

// case: a-table-behind-an-accessor
struct Block { std::map<int, Value *> Locals, Others; };
struct Gen {
  std::vector<Block *> Blocks;
  std::map<int, Value *> &locals() { return Blocks.back()->Locals; }
  std::map<int, Value *> &others() { return Blocks.back()->Others; }
};
void f(IRBuilder<> &B, Gen &G, Type *T, Value *R) {
  G.locals()[0] = B.CreateAlloca(T);
  G.others()[0] = B.CreateAlloca(T);
  auto &Alias = G.others();
  Alias[1] = R;
  Value *Local = G.locals()[1], *Other = G.others()[1];
  B.CreateLoad(Local); // is: cast<AllocaInst>(Local)->getAllocatedType()
  B.CreateLoad(Other); // open:
}

// case: a-table-of-allocas-and-globals
std::map<int, Value *> Named;
struct Entry { Value *Address; bool IsConstant; };
std::map<int, Entry> Entries;
void declare(IRBuilder<> &B, Module &M, Type *T) {
  auto Saved = Named;
  Named[0] = B.CreateAlloca(T);
  Named.insert(std::pair<int, Value *>(1, M.getNamedGlobal("g")));
  Named = Saved;
  Entries.insert({0, {B.CreateAlloca(T), true}});
}
void f(IRBuilder<> &B) {
  Value *V = Named[1], *W = Entries[0].Address;
  B.CreateLoad(V); // is: isa<AllocaInst>(V) ? cast<AllocaInst>(V)->getAllocatedType() : cast<GlobalValue>(V)->getValueType()
  B.CreateLoad(W); // is: cast<AllocaInst>(W)->getAllocatedType()
}

// case: callers-that-pass-different-lists
Value *first(IRBuilder<> &B, ArrayRef<Value *> Slots) {
  return B.CreateLoad(Slots[0]); // open: a list gets no type parameter
}
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  first(B, {B.CreateBitCast(R, T->getPointerTo())});
  first(B, {B.CreateBitCast(R, U->getPointerTo())});
}

// case: library-functions-that-only-read
void f(IRBuilder<> &B, Module *M, Type *T, Value *R) {
  Function *F = Function::Create(FunctionType::get(T, {T->getPointerTo()}, false), Function::ExternalLinkage, "f", M);
  for (auto It = llvm::inst_begin(F); It != llvm::inst_end(F); ++It) {}
  B.CreateLoad(F->getArg(0)); // is: T
  std::vector<Value *> Slots;
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  Slots.push_back(P);
  if (std::find(Slots.begin(), Slots.end(), P) != Slots.end() || is_contained(Slots, P))
    B.CreateLoad(Slots.back()); // is: T
}

// case: found-and-written
void f(IRBuilder<> &B, Type *T, Value *R) {
  std::vector<Value *> Slots;
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  Slots.push_back(P);
  *std::find(Slots.begin(), Slots.end(), P) = R;
  B.CreateLoad(Slots.back()); // open:
}

// case: only-the-flag-of-an-insertion-is-read
struct S { std::unordered_map<int, Value *> Known; };
void add(IRBuilder<> &B, S *s, int K, Value *R) {
  Value *P = B.CreateBitCast(R, B.getInt64Ty()->getPointerTo());
  const auto Added = s->Known.emplace(K, P);
  assert(Added.second);
}
void f(IRBuilder<> &B, S *s) {
  auto It = s->Known.find(1);
  B.CreateLoad(It->second); // is: B.getInt64Ty()
}

// case: elements-that-are-written-through-a-library-function
using namespace std;
void f(IRBuilder<> &B, Type *T, Value *R) {
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  tuple<Value *, Value *> Two = make_tuple(P, P);
  get<0>(Two) = R;
  B.CreateLoad(std::get<0>(Two)); // open:
  array<Value *, 2> Fixed = {P, P};
  std::get<1>(Fixed) = R;
  B.CreateLoad(Fixed[1]); // open:
  vector<Value *> Listed = {P};
  *std::min(Listed.begin(), Listed.end()) = R;
  B.CreateLoad(Listed[0]); // open:
  vector<pair<int, Value *>> Pairs;
  Pairs.emplace_back(1, P).second = R;
  B.CreateLoad(Pairs[0].second); // open:
}
void g(IRBuilder<> &B, Type *T, Value *R, Function *F) {
  ValueToValueMapTy Copies;
  Copies[R] = B.CreateBitCast(R, T->getPointerTo());
  CloneFunction(F, Copies);
  B.CreateLoad(Copies[F]); // open:
}

// case: known-start
Function *define(Module &M, FunctionType *T) { return Function::Create(T, {}, "f", &M); }
void f(IRBuilder<> &B, Module &M, Type *T, Type *U, int N) {
  std::vector<Type *> Types{B.getInt8PtrTy()};
  Types.reserve(8);
  Types.push_back(T->getPointerTo());
  if (N)
    Types.push_back(U->getPointerTo());
  Types.push_back(B.getInt8PtrTy());
  Types.insert(Types.end(), N, U->getPointerTo());
  Function *F = define(M, FunctionType::get(B.getVoidTy(), Types, false));
  B.CreateLoad(F->getArg(0)); // is: B.getInt8Ty()
  B.CreateLoad(F->getArg(1)); // is: T
  B.CreateLoad(F->getArg(2)); // open: cannot be kept
}

// case: start-that-may-move
void f(IRBuilder<> &B, Value *R, Type *T, int N) {
  std::vector<Value *> Shifted, Looped, Joined, Tail;
  Shifted.push_back(B.CreateBitCast(R, T->getPointerTo()));
  Shifted.insert(Shifted.begin(), R);
  B.CreateLoad(Shifted[0]); // open: no callers
  do
    Looped.push_back(R);
  while (N--);
  Looped.push_back(B.CreateBitCast(R, T->getPointerTo()));
  B.CreateLoad(Looped[1]); // open: no callers
  Tail.push_back(B.CreateBitCast(R, T->getPointerTo()));
  Joined.insert(Joined.end(), Tail.begin(), Tail.end());
  B.CreateLoad(Joined[0]); // is: T
  Joined.insert(Joined.end(), Looped.begin(), Looped.end());
  B.CreateLoad(Joined[N]); // open: no callers
}

// case: arguments-by-offset
void f(IRBuilder<> &B, Module &M, Type *T, Type *U, int N) {
  auto *F = cast<Function>(
      M.getOrInsertFunction("f", B.getVoidTy(), B.getInt8PtrTy(), T->getPointerTo(), U->getPointerTo())
          .getCallee());
  auto *Second = F->arg_begin() + 1;
  auto *Third = Second + 1;
  B.CreateLoad(Second); // is: T
  B.CreateLoad(Third); // is: U
  while (N--)
    Second = Second + 1;
  B.CreateLoad(Second); // open:
}

// case: any-argument
Function *define(Module &M, ArrayRef<Type *> Taken) {
  return Function::Create(FunctionType::get(Taken[0], Taken, false), {}, "f", &M);
}
void f(IRBuilder<> &B, Module &M, Type *T, int At) {
  Function *Same = define(M, {T->getPointerTo(), B.getInt32Ty(), T->getPointerTo()});
  B.CreateLoad(Same->getArg(At)); // is: T
  B.CreateLoad(Same->arg_begin() + At); // is: T
  for (auto It = Same->arg_begin(); It != Same->arg_end(); ++It)
    B.CreateLoad(It); // is: T
  Function *Mixed = define(M, {T->getPointerTo(), B.getInt8PtrTy()});
  B.CreateLoad(Mixed->getArg(At)); // open:
  for (auto It = Mixed->arg_begin(); It != Mixed->arg_end(); ++It)
    B.CreateLoad(It); // open:
}

// case: arguments-after-a-pack
template <class... Types> void f(IRBuilder<> &B, Module &M, Type *T, Types... First) {
  auto Callee = M.getOrInsertFunction("f", B.getVoidTy(), First..., T->getPointerTo());
  B.CreateLoad(cast<Function>(Callee.getCallee())->getArg(1)); // open:
}

// case: array-of-constants
void f(IRBuilder<> &B, Module &M, Type *T, ArrayRef<Constant *> Items, Value *At) {
  auto *Table = ConstantArray::get(ArrayType::get(T, 4), Items);
  Value *G = new GlobalVariable(M, Table->getType(), true, {}, Table);
  B.CreateLoad(B.CreateGEP(G, {B.getInt32(0), At})); // is: T
}

// case: an-entry-that-is-found-earlier
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  std::map<int, Value *> Slots;
  Slots[0] = B.CreateBitCast(R, T->getPointerTo());
  auto It = Slots.find(0);
  B.CreateLoad(It->second); // is: T
  T = U;
  B.CreateLoad(It->second); // open: cannot be kept
  Slots[0] = R;
  B.CreateLoad(It->second); // open: may be changed before `It->second` is read
}

// case: elements-that-are-set-by-reference
struct Gen {
  IRBuilder<> &B;
  Value *Regs[4];
  std::map<int, Value *> Cache, Mixed, Lent;
  Gen(IRBuilder<> &B) : B(B) {
    memset(Regs, 0, sizeof Regs);
    for (auto &Reg : Regs)
      Reg = B.CreateAlloca(B.getInt64Ty());
    for (auto &Entry : Cache)
      Entry.second = nullptr;
  }
  void f(int Id, Value *R) {
    B.CreateLoad(Regs[Id]); // is: B.getInt64Ty()
    Value *&Slot = Cache[Id];
    if (!Slot)
      Slot = B.CreateBitCast(R, B.getInt8PtrTy());
    B.CreateLoad(Slot); // is: B.getInt8Ty()
    Mixed[0] = Lent[0] = B.CreateBitCast(R, B.getInt8PtrTy());
    Value *&Other = Mixed[Id], *&Given = Lent[Id];
    Other = R;
    refill(Given);
    B.CreateLoad(Mixed[0]); // open: no callers
    B.CreateLoad(Lent[0]); // open: may be changed
  }
};

// case: an-iterator-in-older-spellings
struct Gen {
  std::map<int, Value *> Slots, Patched;
  void f(IRBuilder<> &B, Value *R) {
    Slots[0] = Patched[0] = B.CreateBitCast(R, B.getInt8PtrTy());
    auto It = Slots.find(0);
    if (It != std::end(Slots))
      B.CreateLoad((*It).second); // is: B.getInt8Ty()
    auto Other = std::begin(Patched);
    (*Other).second = R;
    B.CreateLoad(Patched[0]); // open: may be changed
  }
};

// case: a-helper-named-fill
void fill(Value **Slots, int Count, int Kind);
void f(IRBuilder<> &B, Type *T) {
  Value *Filled[1] = {B.CreateAlloca(T)}, *Cleared[1] = {B.CreateAlloca(T)};
  fill(Filled, 1, 0);
  B.CreateLoad(Filled[0]); // open: shared with code that may fill it
  if (T->isVoidTy())
    std::fill_n(Cleared, 1, nullptr);
  B.CreateLoad(Cleared[0]); // is: T
}

// case: iterators-that-only-read
struct Scope {
  std::map<std::string, Value *> Named;
  std::vector<Value *> Ordered;
  void declare(IRBuilder<> &B, Value *R) {
    Named["a"] = B.CreateBitCast(R, B.getInt8PtrTy());
    Ordered.push_back(B.CreateBitCast(R, B.getInt16Ty()->getPointerTo()));
  }
  void read(IRBuilder<> &B) {
    for (auto It = Named.begin(); It != Named.end(); ++It)
      B.CreateLoad(It->second); // is: B.getInt8Ty()
    std::map<std::string, Value *>::iterator Found;
    if ((Found = Named.find("a")) != Named.end())
      B.CreateLoad(Found->second); // is: B.getInt8Ty()
    for (auto &[Name, Slot] : Named)
      B.CreateLoad(Slot); // is: B.getInt8Ty()
    for (auto It = Ordered.rbegin(); It != Ordered.rend(); It++)
      B.CreateLoad(*It); // is: B.getInt16Ty()
  }
};

// case: iterators-that-write
struct Scope {
  std::map<int, Value *> ByStep, ByCopy, ByBinding, Other;
  std::map<Value *, Value *> ByKey;
  std::vector<Value *> Ordered;
  void declare(IRBuilder<> &B, Value *R) {
    Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
    ByStep[0] = P; ByCopy[0] = P; ByBinding[0] = P; Other[0] = P; ByKey[R] = P;
    Ordered.push_back(P);
  }
  void write(Value *R) {
    auto Stepped = ByStep.begin();
    (++Stepped)->second = R;
    std::map<int, Value *>::iterator Copied;
    (Copied = ByCopy.find(0))->second = R;
    for (auto &[Key, Slot] : ByBinding) Slot = R;
    for (auto It = Ordered.begin(); It != Ordered.end(); ++It) *It = R;
  }
  void read(IRBuilder<> &B, std::map<int, Value *> &Given, bool C) {
    B.CreateLoad(ByStep[0]); // open: may be changed by
    B.CreateLoad(ByCopy[0]); // open: may be changed by
    B.CreateLoad(ByBinding[0]); // open: may be changed by
    B.CreateLoad(Ordered[0]); // open: may be changed by
    auto It = Other.begin();
    if (C) It = Given.begin();
    B.CreateLoad(It->second); // open: `It->second`
    for (auto &[Key, Slot] : ByKey)
      B.CreateLoad(Key); // open: `Key`
  }
};

// case: an-argument-by-subscript
void f(IRBuilder<> &B, Module *M) {
  auto *Type = FunctionType::get(B.getVoidTy(), {B.getInt64Ty(), B.getInt8PtrTy()}, false);
  Function *F = Function::Create(Type, Function::ExternalLinkage, "f", M);
  B.CreateLoad(&F->arg_begin()[1]); // is: B.getInt8Ty()
}

// case: ways-into-a-table-that-are-not-described
struct Scope {
  std::map<int, Value *> Backwards;
  other::flat_map<int, Value *> Foreign, Untouched;
  std::vector<Value *> Erased, Reversed;
  void declare(IRBuilder<> &B, Value *R) {
    Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
    Backwards[0] = P; Foreign[0] = P; Untouched[0] = P;
    Erased.push_back(P); Reversed.push_back(P);
  }
  void write(Value *R) {
    Backwards.rbegin()->second = R;
    Foreign.at(0) = R;
    std::vector<Value *>::iterator Next;
    Next = Erased.erase(Erased.begin());
    *Next = R;
    *Reversed.rend().base() = R;
  }
  void read(IRBuilder<> &B) {
    B.CreateLoad(Backwards[0]); // open: is a parameter
    B.CreateLoad(Erased[0]); // open: may be changed by
    B.CreateLoad(Reversed[0]); // open: may be changed by
    Value *P = Foreign[0], *Q = Untouched.count(0) ? Untouched[0] : nullptr;
    B.CreateLoad(P); // open: is a parameter
    B.CreateLoad(Q); // is: B.getInt8Ty()
  }
};

// case: a-reference-to-a-new-element
void f(IRBuilder<> &B, Value *R) {
  std::vector<Value *> All;
  Value *&Last = All.emplace_back();
  All[0] = B.CreateBitCast(R, B.getInt8PtrTy());
  Last = R;
  B.CreateLoad(All[0]); // open: is shared with code that may fill it
}

// case: only-a-number-is-a-single-index
void f(IRBuilder<> &B, Value *R, Type *T, bool Deep, std::array<unsigned, 2> Path) {
  Value *Grid = B.CreateLoad(ArrayType::get(ArrayType::get(T->getPointerTo(), 2), 2), R);
  Value *P = Deep ? B.CreateExtractValue(Grid, Path) : B.CreateBitCast(R, B.getInt8PtrTy());
  B.CreateLoad(P); // open: CreateExtractValue
}

// case: a-name-is-no-list
void f(IRBuilder<> &B, LLVMContext &C, Type *T, Value *R, bool Plain) {
  StringRef Name;
  StructType *S = StructType::create(C, Name);
  S->setBody({T->getPointerTo()});
  if (Plain)
    S = StructType::get(B.getInt8PtrTy(), T);
  B.CreateLoad(B.CreateLoad(S->getElementType(0), R)); // open:
}

// case: the-length-of-a-string-in-braces
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  Type *Row[] = {T->getPointerTo(), T->getPointerTo(), U->getPointerTo()};
  char Tag[] = {"a"};
  B.CreateLoad(B.CreateBitCast(R, Row[sizeof(Tag) / sizeof(Tag[0])])); // open:
}

// case: a-macro-among-variadic-fields
void f(IRBuilder<> &B, Value *R) {
  StructType *Object = StructType::create("object", OBJECT_HEADER, B.getDoubleTy());
  B.CreateLoad(B.CreateStructGEP(Object, R, 1)); // is: Object->getElementType(1)
  B.CreateLoad(B.CreateLoad(B.CreateStructGEP(StructType::create("link", OBJECT_HEADER, B.getInt8PtrTy()), R, 1))); // open:
}

// case: a-range-of-unwrapped-indices
void f(IRBuilder<> &B, Value *R, ArrayType *Grid, LLVMValueRef *Indices, unsigned Count) {
  SmallVector<Value *, 4> Path{unwrap(Indices), unwrap(Indices) + Count};
  B.CreateLoad(B.CreateGEP(Grid, R, Path)); // is: GetElementPtrInst::getIndexedType(Grid, Path)
}

// case: writes-that-look-like-reads
struct Fixup { Value *&Slot; Value *New; };
struct Built { Built(Value *&Slot, int Depth); };
struct Wrapped { std::reference_wrapper<Value *> Slot; Value *New; };
struct Gen {
  IRBuilder<> &B;
  std::vector<Value *> Stepped, Logged, Constructed, Nested, Held, Piped, Found, Optional, Fallible;
  ValueMap<Value *, Value *> Proxied;
  std::pair<Value *, bool> Pairs[4];
  std::vector<Fixup> Log;
  std::vector<Built> Made;
  std::map<int, Fixup> ByDepth;
  std::vector<std::vector<Value *>::iterator> Places;
  std::optional<std::reference_wrapper<Value *>> maybe() { return Optional[0]; }
  Expected<Value *&> tried() { return Fallible[0]; }
  void declare(Value *Key) {
    Value *Word = B.CreateAlloca(B.getInt32Ty());
    Stepped[0] = Word, Logged[0] = Word, Constructed[0] = Word, Nested[0] = Word, Held[0] = Word;
    Piped[0] = Word, Found[0] = Word, Optional[0] = Word, Fallible[0] = Word, Proxied[Key] = Word;
    Pairs[1] = {Word, true};
  }
  void change(std::pair<int, Value *> Other) {
    auto It = Stepped.begin();
    *It = Other.second;
    Log.push_back({Logged[0], Other.second});
    Made.push_back({Constructed[0], 1});
    ByDepth.insert({1, {Nested[0], Other.second}});
    Wrapped Undo{Held[0], Other.second};
    for (Value *&Each : Piped | std::views::reverse) Each = Other.second;
    Places.assign(2, Found.begin());
    for (auto Entry : Proxied) Entry.second = Other.second;
    Pairs->first = Other.second;
  }
  void use(Value *Key, int I) {
    B.CreateLoad(Stepped[0]); // open: Stepped
    B.CreateLoad(Logged[0]); // open: Logged
    B.CreateLoad(Constructed[0]); // open: Constructed
    B.CreateLoad(Nested[0]); // open: Nested
    B.CreateLoad(Held[0]); // open: Held
    B.CreateLoad(Piped[0]); // open: Piped
    B.CreateLoad(Found[0]); // open: Found
    B.CreateLoad(Optional[0]); // open: Optional
    B.CreateLoad(Fallible[0]); // open: Fallible
    B.CreateLoad(Proxied[Key]); // open: `Other`
    B.CreateLoad(Pairs[I].first); // open: Pairs
  }
};

// case: an-accessor-for-one-element
struct Gen {
  IRBuilder<> &B;
  std::map<int, Value *> Words, Mixed;
  Value *&word(int N) { return Words[N]; }
  Value *&mixed(int N) { return Mixed[N]; }
  auto gc_alloc(Type *T);
  void declare(int N) {
    word(N) = B.CreateAlloca(B.getInt32Ty());
    Mixed[N] = B.CreateAlloca(B.getInt32Ty());
    mixed(N) = gc_alloc(B.getDoubleTy());
  }
  void use(int N) {
    B.CreateLoad(Words[N]); // is: B.getInt32Ty()
    B.CreateLoad(Words.at(N)); // is: B.getInt32Ty()
    B.CreateLoad(Mixed[N]); // open: `Gen::gc_alloc`
  }
};

// case: a-table-of-an-unknown-library
struct Var { Var(); Var(AllocaInst *Slot); operator Value *() const; };
struct Gen { other::table<int, Value *> Plain; other::table<int, Var> Converting; };
void declare(IRBuilder<> &B, Gen &G) {
  G.Plain[1] = B.CreateAlloca(B.getInt32Ty());
  G.Converting[1] = B.CreateAlloca(B.getInt32Ty());
}
void f(IRBuilder<> &B, Gen &G) {
  Value *Converted = G.Converting[1];
  B.CreateLoad(G.Plain[1]); // is: B.getInt32Ty()
  B.CreateLoad(Converted); // open: nothing tells
}
