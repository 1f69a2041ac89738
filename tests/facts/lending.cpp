// What a call or a construction may do to the things that it is given.

// case: a-list-of-copies
void emit(const std::initializer_list<Value *> &Arguments);
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
  emit({R, P});
  B.CreateLoad(P); // is: B.getInt8Ty()
}

// case: constructors
struct Copy { Copy(IRBuilder<> &B, Value *P); Copy(Value *P) : Copy(*Last, P) {} };
struct Alias { Alias(IRBuilder<> &B, Value *&P); Alias(IRBuilder<> &B); };
struct Heir : Alias { using Alias::Alias; Heir(Value *P, Value *Q); Heir(int &N); };
struct Any { template <class T> Any(T &&P); };
void copied(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
  Copy First(B, P), Second{P};
  use(new Copy(B, P), Copy(P));
  B.CreateLoad(P); // is: B.getInt8Ty()
}
void aliased(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
  Alias Kept(B, P);
  B.CreateLoad(P); // open: may be changed
}
void inherited(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
  new Heir(B, P);
  B.CreateLoad(P); // open: may be changed
}
void forwarded(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
  use(Any(P));
  B.CreateLoad(P); // open: may be changed
}

// case: a-member-given-to-another-constructor
struct Slot { Slot(IRBuilder<> &B) : At(B.CreateAlloca(B.getInt8Ty())) {} Value *At; };
struct Ref { Ref(Value *P, int Depth); Ref(Slot &S) : Ref(S.At, 0) {} };
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // is: B.getInt8Ty()

// case: an-object-that-is-lent
struct Log { int Lines; };
struct Gen {
  Gen();
  Type *Word;
  void keep(IRBuilder<> &B, Log &L, Value *R) {
    Value *P = B.CreateBitCast(R, Word->getPointerTo());
    count(L);
    B.CreateLoad(P); // is: Word
  }
  void lose(IRBuilder<> &B, Gen &Other, Value *R) {
    Value *P = B.CreateBitCast(R, Word->getPointerTo());
    reset(Other);
    B.CreateLoad(P); // travels: local
  }
  static void count(Log &L) { ++L.Lines; }
  static void reset(Gen &G) { G = Gen(); }
};

// case: callees-that-are-read
Type *Word;
int Count;
struct Guard { ~Guard() { Word = nullptr; } };
void tally() { ++Count; }
void quiet(IRBuilder<> &B) { B.CreateRetVoid(); tally(); }
void guarded() { Guard G; }
void loud(IRBuilder<> &B) { tally(); guarded(); }
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, Word->getPointerTo());
  quiet(B);
  B.CreateLoad(P); // is: Word
  loud(B);
  B.CreateLoad(P); // travels: local
}

// case: a-reference-named-like-the-function
void emit(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // is: B.getInt8Ty()
void other(int &emit);
void f(IRBuilder<> &B) { emit(B, B.CreateAlloca(B.getInt8Ty())); }

// case: braces-make-a-writable-view-of-one-local
void set(MutableArrayRef<Value *> Slots, Value *V) { Slots[0] = V; }
void f(IRBuilder<> &B, Value *Other) {
  Value *P = B.CreateAlloca(B.getInt8Ty());
  set({P}, Other);
  B.CreateLoad(P); // open: `P` may be changed
}

// case: an-alias-or-a-constructor-hides-a-reference
using Lent = Value *&;
struct Handle { Value *&Held; Handle(Value *&V) : Held(V) {} };
void set(Handle);
void pick(Value *&);
Value *Current;
Handle current() { return Current; }
void start(IRBuilder<> &B, Value *Raw) { Current = B.CreateBitCast(Raw, B.getInt8PtrTy()); }
void returned(IRBuilder<> &B) {
  B.CreateLoad(Current); // open: `Current` may be changed
}
void local(IRBuilder<> &B, Value *Raw) {
  Value *Passed = B.CreateBitCast(Raw, B.getInt8PtrTy());
  Value *Kept = Passed, *Cast = Passed, *Given = Passed;
  set(Passed);
  Handle Keeper = Kept;
  Keeper.Held = Raw;
  pick((Lent)Cast);
  auto Replace = [Raw](Lent V) { V = Raw; };
  Replace(Given);
  B.CreateLoad(Passed); // open: `Passed`
  B.CreateLoad(Kept); // open: `Kept`
  B.CreateLoad(Cast); // open: `Cast`
  B.CreateLoad(Given); // open: `Given`
}

// case: a-library-makes-the-object-that-keeps-a-reference
struct Handle { Handle(); Handle(Value *&V); };
struct Heir : Handle { using Handle::Handle; };
template <class T> struct Out { Out(T &V); };
struct Copy { Copy(Value *V); };
void inherit(Heir);
void generic(Out<Value *>);
void f(IRBuilder<> &B, Value *Raw, std::vector<Handle> &Handles, std::vector<Copy> &Copies) {
  Value *P = B.CreateBitCast(Raw, B.getInt8PtrTy());
  Value *Owned = P, *Placed = P, *Pushed = P, *Assigned = P, *Inherited = P, *Generic = P;
  auto Guard = std::make_unique<SaveAndRestore<Value *>>(Owned, Raw);
  std::optional<SaveAndRestore<Value *>> Maybe;
  Maybe.emplace(Placed, Raw);
  Handles.push_back(Pushed);
  Handle Later;
  Later = Assigned;
  inherit(Inherited);
  generic(Generic);
  Copies.emplace_back(P);
  B.CreateLoad(Owned); // open: `Owned`
  B.CreateLoad(Placed); // open: `Placed`
  B.CreateLoad(Pushed); // open: `Pushed`
  B.CreateLoad(Assigned); // open: `Assigned`
  B.CreateLoad(Inherited); // open: `Inherited`
  B.CreateLoad(Generic); // open: `Generic`
  B.CreateLoad(P); // is: B.getInt8Ty()
}

// case: a-const-elsewhere-does-not-make-a-reference-read-only
typedef unsigned constant_index;
struct Slot { Type *&Ty; Slot(Type *&T) : Ty(T) {} };
void in_an_argument(IRBuilder<> &B, Value *Raw) {
  std::map<std::string, Value *> Named;
  Named["a"] = B.CreateBitCast(Raw, B.getInt8PtrTy());
  for (std::pair<const std::string, Value *> &Entry : Named)
    Entry.second = Raw;
  B.CreateLoad(Named["a"]); // open: `Raw` is a parameter
}
void in_a_name(IRBuilder<> &B, Value *Raw, unsigned Bits) {
  constant_index &Alias = Bits;
  Value *P = B.CreateBitCast(Raw, B.getIntNTy(Bits)->getPointerTo());
  ++Alias;
  B.CreateLoad(P); // travels: local
}
void on_a_wrapper(IRBuilder<> &B, Value *Raw, Type *T, Type *U) {
  const Slot &Wrapper = T;
  Value *P = B.CreateBitCast(Raw, T->getPointerTo());
  Wrapper.Ty = U;
  B.CreateLoad(P); // travels: local
}
void on_the_referent(IRBuilder<> &B, Value *Raw, Type *T, void (*Note)(Type *)) {
  auto const &Seen = T;
  Value *P = B.CreateBitCast(Raw, T->getPointerTo());
  Note(Seen);
  B.CreateLoad(P); // is: T
}

// case: a-builder-that-is-a-template-argument
struct Types { Type *BytePtr; Types(LLVMContext &C) : BytePtr(Type::getInt8PtrTy(C)) {} };
template <class Maker> Value *merge(Maker &B, Types &T) { return B.CreatePHI(T.BytePtr, 2); }
void f(IRBuilder<> &B, Types &T, Value *R) {
  B.CreateLoad(B.CreateBitCast(R, T.BytePtr)); // is: B.getInt8Ty()
}

// case: a-helper-that-is-named-like-a-standard-class
using namespace std;
void set(Value *&Slot);
void f(IRBuilder<> &B, LLVMContext &C, Value *R, string Buffer) {
  Value *P = B.CreateAlloca(B.getInt8Ty());
  set(P);
  B.CreateLoad(P); // open: `P` may be changed
  string_view Name = "plain";
  if (R) Name = Buffer;
  Value *Q = B.CreateBitCast(R, StructType::getTypeByName(C, Name)->getPointerTo());
  Buffer += ".vtable";
  B.CreateLoad(Q); // travels: local
}

// case: an-alias-hides-the-reference-that-an-object-keeps
using Lent = Value *&;
struct Link { Lent Slot; int Depth; };
struct Fixup : Link {};
struct Built { Built(Lent Slot, int Depth); };
void f(IRBuilder<> &B, std::vector<Built> &All) {
  Value *Member = B.CreateAlloca(B.getInt8Ty()), *Taken = Member;
  Fixup Later{Member, 1};
  All.push_back({Taken, 1});
  apply(Later, All);
  B.CreateLoad(Member); // open: `Member` may be changed
  B.CreateLoad(Taken); // open: `Taken` may be changed
}
