// Within one function.

// case: origins
void f(IRBuilder<> &B, Value *R, Type *T, AllocaInst *Given, Module &M, StructType *Pair) {
  B.CreateLoad(Given); // is: Given->getAllocatedType()
  Value *Slot = B.CreateAlloca(T), *View = B.CreateBitCast(R, PointerType::getUnqual(Pair));
  B.CreateLoad(Slot); // is: T
  B.CreateLoad(B.CreateStructGEP(Pair, View, 1)); // is: Pair->getElementType(1)
  B.CreateLoad(B.CreateSelect(R, Slot, R)); // is: T
  B.CreateLoad(B.CreatePHI(T->getPointerTo(), 2)); // is: T
  B.CreateLoad(B.CreateGEP(nullptr, Slot, R)); // is: T
  B.CreateLoad(R); // open: has no callers
}

// case: chain
void f(IRBuilder<> &B, Value *I) {
  Type *Row = ArrayType::get(B.getInt16Ty(), 4);
  Value *Holder = B.CreateAlloca(Row->getPointerTo());
  Value *Rows = B.CreateLoad(Holder->getType()->getPointerElementType(), Holder);
  B.CreateLoad(Rows); // is: Row
  B.CreateLoad(B.CreateGEP(Rows, {B.getInt32(0), I})); // is: B.getInt16Ty()
}

// case: the-cast-and-not-its-operand
void f(IRBuilder<> &B, FunctionType *Callee, unsigned N, Value *V) {
  Value *Words = B.CreateAlloca(B.getInt64Ty());
  auto Wanted = N < 2 ? Callee->getParamType(N) : unknown(V);
  auto Argument = B.CreateBitCast(Words, PointerType::getUnqual(Wanted));
  B.CreateLoad(Argument); // is: Wanted
}

// case: branches
void f(IRBuilder<> &B, Value *R, Type *T, bool Wide) {
  Value *Same = B.CreateAlloca(T), *Mixed = B.CreateBitCast(R, T->getPointerTo());
  if (Wide) {
    Same = B.CreateBitCast(R, T->getPointerTo());
    Mixed = B.CreateBitCast(R, B.getInt8PtrTy());
  }
  B.CreateLoad(Same); // is: T
  B.CreateLoad(Mixed); // travels: local
}

// case: loop-changes-the-type
void f(IRBuilder<> &B, Value *R, Type *T, int N) {
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  while (N--) {
    B.CreateLoad(P); // travels: local
    T = ArrayType::get(T, 2);
  }
}

// case: function-made-on-the-spot
void f(IRBuilder<> &B, Module &M, Type *T) {
  auto *Signature = FunctionType::get(B.getVoidTy(), {B.getInt8Ty(), T->getPointerTo()}, false);
  Function *F = Function::Create(Signature, Function::ExternalLinkage, "f", M);
  B.CreateLoad(F->getArg(1)); // is: T
}

// case: macro
#define VIEW(Pointer, Item) B.CreateBitCast(Pointer, (Item)->getPointerTo())
#define RESET(Pointer) Pointer = B.CreateBitCast(Pointer, B.getInt8PtrTy())
void f(IRBuilder<> &B, Value *R, Type *T) {
  Value *P = VIEW(R, T);
  B.CreateLoad(P); // is: T
  RESET(P);
  B.CreateLoad(P); // is: B.getInt8Ty()
}

// case: macro-redefined
#define BITS 16
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getIntNTy(BITS)->getPointerTo());
#undef BITS
#define BITS 32
  B.CreateLoad(P); // is: B.getIntNTy(16)
}

// case: message-joined-from-macros
#ifdef COLOURS
#define RED "r"
#define PLAIN "p"
#else
#define RED ""
#define PLAIN ""
#endif
#define FAIL(Text) do { puts(RED PLAIN "failed: " Text); } while (0)
void f(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T);
  if (!P) FAIL("slot");
  B.CreateLoad(P); // is: T
}

// case: more-ifs-than-are-followed
void f(IRBuilder<> &B, Type *T, Value *R) {
  Value *Kept = B.CreateAlloca(T), *Changed = B.CreateAlloca(T);
#ifdef A1
  note(1);
#endif
#ifdef A2
  note(2);
#endif
#ifdef A3
  note(3);
#endif
#ifdef A4
  note(4);
#endif
#ifdef A5
  note(5);
#endif
#ifdef A6
  note(6);
#endif
#ifdef A7
  Changed = R;
#endif
  B.CreateLoad(Kept); // is: T
  B.CreateLoad(Changed); // open: `#if`s
}

// case: included-cases
void f(IRBuilder<> &B, Value *R, int Kind) {
  Value *P = B.CreateAlloca(B.getInt8Ty()), *Skipped = R;
  switch (Kind) {
  case 0:
    Skipped = B.CreateAlloca(B.getInt8Ty());
    B.CreateLoad(Skipped); // is: B.getInt8Ty()
#include "cases.inc"
    B.CreateLoad(Skipped); // open:
  }
  B.CreateLoad(P); // open:
}
// file: cases.inc
case 1: P = R; break;

// case: escapes
using Place = Value *&;
void replace(Place Old, Value *New);
void remap(MutableArrayRef<Value *> Operands);
void f(IRBuilder<> &B, Value *R, Type *T, std::vector<Value **> &Fixups) {
  Value *Aliased = B.CreateAlloca(T), *Viewed = B.CreateAlloca(T), *Stored = B.CreateAlloca(T);
  Value *Captured = B.CreateAlloca(T), *Retyped = B.CreateAlloca(T), *Passed = B.CreateAlloca(T);
  replace(Aliased, R);
  remap(Viewed);
  Fixups.push_back(&Stored);
  later([&] { Captured = R; });
  B.CreateStore(R, Passed);
  B.CreateLoad(Aliased); // open: may be changed
  B.CreateLoad(Viewed); // open: may be changed
  B.CreateLoad(Stored); // open: may be changed
  B.CreateLoad(Captured); // open: no callers
  B.CreateLoad(Passed); // is: T
  Retyped->mutateType(R->getType());
  B.CreateLoad(Retyped); // open: by hand
}

// case: erased-user
void f(IRBuilder<> &B, LoadInst *Old) {
  Value *P = Old->getPointerOperand();
  B.CreateLoad(P); // is: Old->getType()
  Old->eraseFromParent();
  B.CreateLoad(P); // travels: local
}

// case: view-of-a-changed-list
void f(IRBuilder<> &B, Value *R, SmallVector<Type *, 4> Types) {
  ArrayRef<Type *> All = Types;
  Value *P = B.CreateBitCast(R, All[0]->getPointerTo());
  Types[0] = B.getInt8Ty();
  B.CreateLoad(P); // travels: local
}

// case: tables
void f(IRBuilder<> &B, Value *R, Type *T, ArrayRef<Value *> Given) {
  Value *Slots[] = {R, B.CreateAlloca(T)};
  B.CreateLoad(Slots[1]); // is: T
  std::vector<Value *> Shifted{B.CreateAlloca(T)};
  Shifted.insert(Shifted.begin(), R);
  B.CreateLoad(Shifted[0]); // open:
  std::vector<Value *> Copied{Given.begin(), Given.end()};
  Copied.push_back(B.CreateAlloca(T));
  B.CreateLoad(Copied[2]); // open:
  std::map<int, Value *> Cache;
  Cache[0] = B.CreateAlloca(T);
  Cache.insert({1, nullptr}).first->second = R;
  B.CreateLoad(Cache[1]); // open:
  fill(Copied);
  Copied[1] = B.CreateAlloca(T);
  B.CreateLoad(Copied[1]); // is: T
  more();
  B.CreateLoad(Copied[1]); // open: shared with code
}

// case: indices-given-by-address-and-count
void f(IRBuilder<> &B, Value *R, ArrayType *Grid, std::vector<Value *> &Indices) {
  B.CreateLoad(B.CreateGEP(Grid, R, {Indices.data(), Indices.size()})); // open:
}

// case: lambda-outlives-the-type
std::function<void()> f(IRBuilder<> &B, Value *R, Type *T) {
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  [&] { B.CreateLoad(P); }(); // is: T
  return [&, P] { B.CreateLoad(P); }; // open:
}

// case: names-that-only-look-alike
void f(IRBuilder<> &B, Value *R, bool Short) {
  Value *P = B.CreateBitCast(R, StructType::getTypeByName(B.getContext(), "a b")->getPointerTo());
  if (Short)
    P = B.CreateBitCast(R, StructType::getTypeByName(B.getContext(), "ab")->getPointerTo());
  B.CreateLoad(P); // travels: local
}

// case: new-local-would-be-unused
void f(IRBuilder<> &B, Value *R, Type *T, bool Wide) {
  Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
  if (Wide)
    P = B.CreateBitCast(R, T->getPointerTo());
  use(P);
#ifdef TRACE
  B.CreateLoad(P); // open:
#endif
}

// case: type-of-a-null-pointer-is-not-evaluated
void f(IRBuilder<> &B, Module &M, Value *R) {
  GlobalVariable *G = M.getNamedGlobal("g");
  Value *P = G ? B.CreateStructGEP(G, 0) : nullptr;
  if (!P)
    P = B.CreateBitCast(R, B.getInt8PtrTy());
  B.CreateLoad(P); // open:
}

// case: byval
void f(IRBuilder<> &B, Argument *Formal, Value *R) {
  if (Formal->hasByValAttr())
    B.CreateLoad(B.CreateBitCast(R, Formal->getType())); // is: Formal->getParamByValType()
  if (Formal->hasByValAttr()) {
    Formal->removeAttr(Attribute::ByVal);
    B.CreateLoad(B.CreateBitCast(R, Formal->getType())); // open:
  }
  B.CreateLoad(B.CreateBitCast(R, Formal->getType())); // open:
}

// case: const-type
void f(IRBuilder<> &B, Value *R, const Type *Fixed, Type *const Given) {
  B.CreateLoad(B.CreateBitCast(R, Fixed->getPointerTo())); // open:
  B.CreateLoad(B.CreateBitCast(R, Given->getPointerTo())); // is: Given
}

// case: both-operands-have-effects
Value *emit(); Type *lower(int);
void f(IRBuilder<> &B, int Kind) {
  Value *P = B.CreateBitCast(emit(), lower(0)->getPointerTo());
  B.CreateLoad(P); // travels: local
  switch (Kind) {
  case 1:
    P = B.CreateBitCast(emit(), lower(1)->getPointerTo());
  }
  B.CreateLoad(P); // travels: local
}

// case: cast-only-if-needed
Value *other();
void f(IRBuilder<> &B, Type *T, bool Again) {
  PointerType *Wanted = T->getPointerTo();
  Value *P = other();
  if (P->getType() != Wanted)
    P = B.CreateBitCast(P, Wanted);
  B.CreateLoad(P); // is: T
  Value *Q = other();
  if (Again && Q->getType() != Wanted)
    Q = B.CreateBitCast(Q, Wanted);
  B.CreateLoad(Q); // open:
  Value *R = other();
  if (R->getType() == Wanted) {
    B.CreateLoad(R); // is: T
    R = other();
    B.CreateLoad(R); // open:
  }
}

// case: named-struct
void f(IRBuilder<> &B, Value *R, Type *T, bool Early) {
  StructType *Node = StructType::create(B.getContext(), "node");
  StructType *Late = StructType::create(B.getContext(), "late");
  Node->setBody({B.getInt8Ty(), T->getPointerTo()});
  if (Early)
    Late->setBody({T->getPointerTo()});
  Value *First = B.CreateLoad(B.CreateStructGEP(Node, R, 1));
  Value *Second = B.CreateLoad(B.CreateStructGEP(Late, R, 0));
  B.CreateLoad(First); // is: T
  B.CreateLoad(Second); // open:
}

// case: results
void f(IRBuilder<> &B, Module &M, Value *R, Type *T) {
  auto Allocate = M.getOrInsertFunction("allocate", T->getPointerTo(), B.getInt64Ty());
  B.CreateLoad(B.CreateCall(Allocate, {R})); // is: T
  Value *Slice = B.CreateLoad(StructType::get(B.getContext(), {B.getInt64Ty(), T->getPointerTo()}), R);
  B.CreateLoad(B.CreateExtractValue(Slice, 1)); // is: T
}

// case: loops-by-reference
void f(IRBuilder<> &B, Value *R, Type *T) {
  std::vector<Value *> Read = {B.CreateAlloca(T)}, Written = {B.CreateAlloca(T)};
  for (auto &Each : Read)
    B.CreateLoad(Each); // is: T
  for (auto &Each : Written)
    Each = R;
  B.CreateLoad(Written[0]); // open:
  std::map<int, Value *> Named;
  Named[1] = B.CreateAlloca(T);
  for (const auto &Entry : Named)
    B.CreateLoad(Entry.second); // is: T
}

// case: name-is-hidden-in-its-own-initializer
void f(IRBuilder<> &B, Value *R, Type *Item) {
  Value *P = B.CreateBitCast(R, Item->getPointerTo());
  {
    Value *Item = B.CreateLoad(P); // travels: local
  }
}

// case: a-member-gets-its-body-later
struct Gen {
  void init(LLVMContext &C, bool Wide) {
    Node = StructType::create(C, "node");
    Maybe = StructType::create(C, "maybe");
    Node->setBody({Type::getInt8Ty(C), Type::getInt64PtrTy(C)});
    if (Wide)
      Maybe->setBody({Type::getInt64PtrTy(C)});
    Moved = StructType::create(C, "moved");
    next();
    Moved->setBody({Type::getInt64PtrTy(C)});
  }
  void next() { Moved = Maybe; }
  void f(IRBuilder<> &B, Value *R) {
    B.CreateLoad(B.CreateLoad(B.CreateStructGEP(Node, R, 1))); // is: B.getInt64Ty()
    B.CreateLoad(B.CreateLoad(B.CreateStructGEP(Maybe, R, 0))); // open:
    B.CreateLoad(B.CreateLoad(B.CreateStructGEP(Moved, R, 0))); // open:
  }
  StructType *Node, *Maybe, *Moved;
};

// case: a-helper-that-asks-for-a-size
template <class Real> struct Gen {
  LLVMTypeRef real() { if (sizeof(Real) == 8) return LLVMDoubleType(); return LLVMFloatType(); }
  void init(LLVMValueRef Raw) { Heap = LLVMBuildBitCast(B, Raw, LLVMPointerType(real(), 0), ""); }
  void f() { LLVMBuildLoad(B, Heap, ""); } // is: this->real()
  LLVMBuilderRef B;
  LLVMValueRef Heap;
};

// case: a-subscript-adds-a-key
void f(IRBuilder<> &B, Value *R, Type *T, std::map<int, Value *> &Seen) {
  Value *P = B.CreateBitCast(R, ArrayType::get(T, Seen.size())->getPointerTo());
  B.CreateLoad(P); // is: ArrayType::get(T, Seen.size())
  if (Seen[0])
    return;
  B.CreateLoad(P); // travels: local
}

// case: a-const-reference-to-a-local
void f(IRBuilder<> &B, Value *R, Type *Outer, Type *Inner) {
  std::vector<Type *> Work = {Outer};
  const auto &Top = Work.back();
  Value *P = B.CreateBitCast(R, Top->getPointerTo());
  B.CreateLoad(P); // is: Top
  Work.back() = Inner;
  B.CreateLoad(P); // travels: local
}

// case: a-new-global-changes-a-search-by-name
void f(IRBuilder<> &B, Module *M, Value *R, Type *T, Type *U) {
  Value *P = B.CreateBitCast(R, (M->getNamedGlobal("e") ? T : U)->getPointerTo());
  new GlobalVariable(*M, T, false, GlobalValue::ExternalLinkage, nullptr, "e");
  B.CreateLoad(P); // travels: local
}
void g(LLVMBuilderRef b, LLVMModuleRef m, LLVMTypeRef t, LLVMTypeRef u, LLVMValueRef r) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMGetNamedGlobal(m, "e") ? t : u, 0), "");
  LLVMAddGlobal(m, t, "e");
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: the-body-of-a-namesake
struct Gen {
  void init(LLVMContext &C, StructType *Given, StructType *Node) {
    this->Node = Given;
    Node->setBody({Type::getInt8PtrTy(C)});
  }
  void f(IRBuilder<> &B, Value *R) {
    B.CreateLoad(B.CreateLoad(B.CreateStructGEP(Node, R, 0))); // open:
  }
  StructType *Node;
};

// case: a-struct-is-made-after-the-search
void f(IRBuilder<> &B, LLVMContext &C, Value *R, Type *T, Type *U) {
  Value *P = B.CreateBitCast(R, (StructType::getTypeByName(C, "env") ? T : U)->getPointerTo());
  StructType::create(C, "env");
  B.CreateLoad(P); // travels: local
}

// case: lambda-and-a-write-on-another-path
void repeat(std::function<void()> Body);
void f(IRBuilder<> &B, Type *T, Value *R, bool Fresh) {
  Value *P = nullptr, *Q = nullptr;
  if (Fresh) {
    P = Q = B.CreateBitCast(R, T->getPointerTo());
    repeat([&] {
      B.CreateLoad(P); // is: T
      B.CreateLoad(Q); // open: no callers
    });
  } else {
    P = R;
  }
  Q = R;
}

// case: instruction-put-in-its-block
void f(IRBuilder<> &B, Function *F, Type *T) {
  Instruction *Slot = new AllocaInst(T, 0);
  F->getEntryBlock().getInstList().push_front(Slot);
  B.CreateLoad(Slot); // is: T
}

// case: assigned-in-a-lambda
void atEntry(std::function<void()> Body);
Value *slot(IRBuilder<> &B, Type *T) {
  Value *Made;
  atEntry([&] { Made = B.CreateAlloca(T); });
  return Made;
}
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  B.CreateLoad(slot(B, T)); // is: T
  Value *P = nullptr, *Q = nullptr;
  auto Set = [&](Type *Item) {
    P = B.CreateBitCast(R, Item->getPointerTo());
    Q = B.CreateBitCast(R, U->getPointerTo());
  };
  Set(T);
  U = T;
  B.CreateLoad(P); // open: cannot be kept
  B.CreateLoad(Q); // open: cannot be kept
}

// case: a-number-has-no-parts
void f(IRBuilder<> &B, Type *T, Value *R, bool Boxed) {
  Type *Held = B.getInt32Ty();
  if (Boxed)
    Held = StructType::get(B.getInt64Ty(), T->getPointerTo());
  if (Boxed)
    B.CreateLoad(B.CreateLoad(B.CreateStructGEP(Held, R, 1))); // is: T
}

// case: a-library-call-that-fills-another-argument
void f(IRBuilder<> &B, Type *T, Value *R) {
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  StringRef Text;
  getConstantStringInfo(P, Text);
  B.CreateLoad(P); // is: T
}

// case: a-struct-that-is-built-by-value
void f(IRBuilder<> &B, Type *T, Value *R) {
  Value *Pair = UndefValue::get(StructType::get(B.getInt64Ty(), T->getPointerTo()));
  Pair = B.CreateInsertValue(Pair, R, 1);
  B.CreateLoad(B.CreateExtractValue(Pair, 1)); // is: T
}

// case: a-path-that-ends-the-program
void f(IRBuilder<> &B, Value *P) {
  if (P->getType() != B.getInt8PtrTy())
    report_fatal_error("not bytes");
  B.CreateLoad(P); // is: B.getInt8Ty()
}
struct Walker : UnseenBase {
  void g(IRBuilder<> &B, Value *P) {
    if (P->getType() != B.getInt8PtrTy())
      exit(P);
    B.CreateLoad(P); // open: no callers
  }
};

// case: a-namesake-of-abort
namespace rt {
struct Emitter {};
void abort(Emitter &E);
}
void f(IRBuilder<> &B, Value *P, rt::Emitter &E) {
  if (P->getType() != B.getInt8PtrTy())
    abort(E);
  B.CreateLoad(P); // open: no callers
}

// case: a-reference-to-a-result
Value *slot(IRBuilder<> &B, Type *T) { return B.CreateAlloca(T); }
Value *&shared();
void f(IRBuilder<> &B, Type *T) {
  const auto &Own = slot(B, T);
  const auto &Lent = shared();
  B.CreateLoad(Own); // is: T
  B.CreateLoad(Lent); // open: is a reference
}

// case: macros-that-differ-between-builds
#ifdef CHECKED
#define ENSURE(c) { if (!(c)) abort(); }
#define EACH(i, n) for (int i = 0; i < checked(n); ++i)
#else
#define ENSURE(c)
#define EACH(i, n) for (int i = 0; i < n; ++i)
#endif
void whole(IRBuilder<> &B, Value *P, int N) {
  ENSURE(N > 0)
  P = B.CreateBitCast(P, B.getInt8PtrTy());
  B.CreateLoad(P); // is: B.getInt8Ty()
}
void head(IRBuilder<> &B, Value *P, int N) {
  EACH(I, N) {
    P = B.CreateBitCast(P, B.getInt8PtrTy());
  }
  B.CreateLoad(P); // open: `P` is a parameter
}

// case: assignments-in-a-choice-that-nothing-uses
void f(IRBuilder<> &B, Type *T, Type *U, Value *R, bool Wide) {
  Value *P;
  Wide ? (P = B.CreateBitCast(R, T->getPointerTo())) : (P = B.CreateBitCast(R, U->getPointerTo()));
  B.CreateLoad(P); // open:
}

// case: an-attribute-that-may-be-gone
void lowerAttributes(Function *F);
void helper(IRBuilder<> &B, Value *R, Argument *Formal, Function *F) {
  if (!Formal->hasByValAttr()) return;
  lowerAttributes(F);
  B.CreateLoad(B.CreateBitCast(R, Formal->getType())); // open:
}
void copied(IRBuilder<> &B, Value *R, Argument *Formal, Function *F, Function *Model) {
  if (!Formal->hasStructRetAttr()) return;
  F->copyAttributesFrom(Model);
  B.CreateLoad(B.CreateBitCast(R, Formal->getType())); // open:
}

// case: a-library-method-that-writes-its-argument
void type(IRBuilder<> &B, const DataLayout &DL, Value *R, Type *T, APInt Offset) {
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  DL.getGEPIndicesForOffset(T, Offset);
  B.CreateLoad(P); // travels: local
}
void number(IRBuilder<> &B, Value *R, StructType *S, APInt Offset) {
  APInt Field = APInt(32, 0), Rest = APInt(32, 0);
  APInt::udivrem(Offset, APInt(32, 4), Field, Rest);
  Value *Index = ConstantInt::get(B.getContext(), Field);
  B.CreateLoad(B.CreateGEP(S, R, {B.getInt32(0), Index})); // is: GetElementPtrInst::getIndexedType(S, ArrayRef<Value *>({B.getInt32(0), Index}))
}
