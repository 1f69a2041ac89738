// Helpers' results, and parameters.

// case: helper-in-another-file
#include "slots.h"
void f(IRBuilder<> &B, Type *T) {
  B.CreateLoad(slotFor(B, T)); // is: T
  B.CreateLoad(unseen(B, T)); // open: nothing is known about the result of `unseen`
}
// file: slots.h
Value *slotFor(IRBuilder<> &B, Type *Item);
Value *unseen(IRBuilder<> &B, Type *Item);
// file: slots.cpp
#include "slots.h"
Value *slotFor(IRBuilder<> &B, Type *Item) { return B.CreateAlloca(Item); }

// case: recursion
Value *walk(IRBuilder<> &B, Value *P, int N) { return N ? walk(B, P, N - 1) : P; }
void f(IRBuilder<> &B, Type *T, Value *R) {
  B.CreateLoad(walk(B, B.CreateBitCast(R, T->getPointerTo()), 2)); // open: recursive
}

// case: recursion-that-gives-one-kind
struct Scope {
  Scope *Outer;
  std::map<int, Value *> Slots;
  Scope(Scope *Outer) : Outer(Outer) {}
  Value *find(int Id) { return Slots.count(Id) ? Slots[Id] : Outer->find(Id); }
};
Value *bytes(IRBuilder<> &B, Value *R, int N) {
  return N ? bytes(B, R, N - 1) : B.CreateBitCast(R, B.getInt8PtrTy());
}
Value *either(IRBuilder<> &B, Value *R, int N) {
  return N ? either(B, B.CreateAlloca(B.getInt64Ty()), N - 1) : R;
}
void f(IRBuilder<> &B, Scope &S, Type *T, Value *R) {
  S.Slots[0] = B.CreateAlloca(T);
  Value *Found = S.find(1);
  B.CreateLoad(Found); // is: cast<AllocaInst>(Found)->getAllocatedType()
  B.CreateLoad(bytes(B, R, 3)); // is: B.getInt8Ty()
  B.CreateLoad(either(B, B.CreateBitCast(R, B.getInt8PtrTy()), 3)); // open: recursive
}

// case: stated
Value *unseen(IRBuilder<> &B, Type *Item);
void f(IRBuilder<> &B, Type *T) {
  B.CreateLoad(unseen(B, T)); // is: T
}
// file: ptrfix.toml
[pointees]
'unseen()' = '{2}'

// case: callers
static Value *view(IRBuilder<> &B, Value *R, Type *T) { return B.CreateBitCast(R, T->getPointerTo()); }
void agreed(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // is: B.getInt8Ty()
void passed(IRBuilder<> &B, Value *P, Type *Item) { B.CreateLoad(P); } // is: Item
void mixed(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // travels: parameter
void blind(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open: `R` is a parameter of `f`
void f(IRBuilder<> &B, Value *R, Type *T) {
  Value *Byte = view(B, R, B.getInt8Ty()), *Other = view(B, R, T);
  agreed(B, Byte);
  passed(B, Other, T);
  mixed(B, Byte);
  mixed(B, Other);
  blind(B, Byte);
  blind(B, R);
}

// case: public
void shared(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open: is public
void f(IRBuilder<> &B) { shared(B, B.CreateAlloca(B.getInt8Ty())); }
// file: ptrfix.toml
public = ['shared']

// case: callers-that-are-easy-to-miss
namespace inner { void used(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } } // open:
void declared(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open:
void dots(IRBuilder<> &B, Value *P, ...) { B.CreateLoad(P); } // open:
void forwarded(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open:
void parsed(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open:
void listed(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open:
struct Table {
  static void entry(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open: address taken
  void enrol() { add(entry); }
};
template <class... All> void traced(All &&...Rest) { forwarded(std::forward<All>(Rest)...); }
void seen(IRBuilder<> &B) {
  Value *P = B.CreateAlloca(B.getInt8Ty());
  inner::used(B, P), declared(B, P), dots(B, P), forwarded(B, P), parsed(B, P), listed(B, P);
  Table::entry(B, P);
}
void hidden(IRBuilder<> &B, Value *R) {
  using inner::used;
  extern void declared(IRBuilder<> &B, Value *P);
  used(B, R), declared(B, R), dots(B, R, 1, 2), traced(B, R);
}
void generated(IRBuilder<> &B, Value *R) {
#define OPERATION(Name) listed(B, R);
#include "operations.def"
}
// file: operations.def
OPERATION(add)
// file: grammar.y
%%
name: WORD { parsed(Builder, $1); };

// case: overrides
struct Reader { virtual void read(IRBuilder<> &B, Value *P) = 0; virtual void both(IRBuilder<> &B, Value *P) = 0; };
struct Place { virtual void both(IRBuilder<> &B, Value *P) = 0; };
struct Leaf : Reader, Place {
  void read(IRBuilder<> &B, Value *P) override { B.CreateLoad(P); } // is: B.getInt8Ty()
  void both(IRBuilder<> &B, Value *P) override { B.CreateLoad(P); } // open:
};
void f(IRBuilder<> &B, Reader &One, Place &Other, Value *R) {
  Value *P = B.CreateAlloca(B.getInt8Ty());
  One.read(B, P), One.both(B, P), Other.both(B, R);
}

// case: template-parameter-stays-inside
template <unsigned N> Value *view(IRBuilder<> &B, Value *R) {
  return B.CreateBitCast(R, B.getIntNTy(N)->getPointerTo());
}
template <unsigned N> void f(IRBuilder<> &B, Value *R) { B.CreateLoad(view<2 * N>(B, R)); } // open:

// case: braces-would-pick-another-overload
Value *view(IRBuilder<> &B, Value *R, ArrayRef<Type *> Fields) {
  return B.CreateBitCast(R, StructType::get(B.getContext(), Fields)->getPointerTo());
}
void f(IRBuilder<> &B, Value *R, Type *T) { B.CreateLoad(view(B, R, {T})); } // open:

// case: signature-cannot-change
#include "gen.h"
extern IRBuilder<> B;
void Gen::load(Value *P) { B.CreateLoad(P); } // open: `llvm::Type` is not declared there
__attribute__((nonnull(1))) void counted(Value *P) { B.CreateLoad(P); } // open: attribute
void f(Gen &G, Value *R) {
  Value *One = B.CreateBitCast(R, B.getInt8PtrTy()), *Other = B.CreateAlloca(B.getInt32Ty());
  G.load(One), G.load(Other), counted(One), counted(Other);
}
// file: gen.h
namespace llvm { class Value; }
struct Gen { struct Type { int Kind; }; void load(llvm::Value *P); };

// case: field-helper
Value *field(IRBuilder<> &B, Value *Base, int At) {
  std::vector<Value *> Indices = {B.getInt32(0), ConstantInt::get(B.getContext(), APInt(32, At))};
  return B.CreateGEP(Base, Indices);
}
void f(IRBuilder<> &B, StructType *Pair) {
  Value *Slot = B.CreateAlloca(Pair);
  CHECK_NOTNULL(Slot);
  B.CreateLoad(field(B, Slot, 1)); // is: Pair->getElementType(1)
}

// case: base-out-of-sight
struct Pass : FunctionPass {
  void count(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // is: B.getInt8Ty()
  void visitSlot(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open: base class
  void note(IRBuilder<> &B, Value *P) override { B.CreateLoad(P); } // open: base class
  void f(IRBuilder<> &B) {
    Value *P = B.CreateAlloca(B.getInt8Ty());
    count(B, P), visitSlot(B, P), note(B, P);
  }
};

// case: helper-casts-only-if-needed
Value *other();
Value *as(IRBuilder<> &B, Value *V, Type *To) {
  if (V->getType() == To)
    return V;
  return B.CreateBitCast(V, To);
}
void f(IRBuilder<> &B, Type *T) { B.CreateLoad(as(B, other(), T->getPointerTo())); } // is: T

// case: conversion-that-only-computes
struct Gen {
  IRBuilder<> &B;
  Type *Word;
  Type *convert(int Kind) {
    switch (Kind) { case 0: return B.getInt8Ty(); default: return Word; }
  }
  Type *noted(int Kind) { puts("converted"); return Kind ? Word : StructType::create("s"); }
  Value *view(Value *R, int Kind) { return B.CreateIntToPtr(R, convert(Kind)->getPointerTo()); }
  Value *loud(Value *R, int Kind) { return B.CreateIntToPtr(R, noted(Kind)->getPointerTo()); }
  void f(Value *R) {
    Value *P = view(R, 1);
    B.CreateLoad(P); // is: convert(1)
    Word = B.getInt16Ty();
    B.CreateLoad(P); // travels: local
    B.CreateLoad(loud(R, 1)); // open:
  }
};

// case: type-outlives-its-value
void mayErase();
Type *typeOf(Value *V) { return V->getType(); }
void f(IRBuilder<> &B, Value *R, GlobalVariable *G) {
  B.CreateLoad(B.CreateBitCast(R, typeOf(G))); // is: G->getValueType()
  Type *Saved = G->getType();
  mayErase();
  B.CreateLoad(B.CreateBitCast(R, Saved)); // travels: local
}

// case: helper-switches-on-its-argument
enum Kind { Byte, Word, Wide };
Value *returned(IRBuilder<> &B, Value *R, Kind K) {
  switch (K) {
  case Byte: return B.CreateBitCast(R, B.getInt8PtrTy());
  case Word: note();
  case Wide: return B.CreateBitCast(R, B.getInt64Ty()->getPointerTo());
  }
  return nullptr;
}
Value *assigned(IRBuilder<> &B, Value *R, unsigned K) {
  Value *P = nullptr;
  switch (static_cast<Kind>(K)) {
  case Byte: P = B.CreateBitCast(R, B.getInt8PtrTy()); break;
  case Word: P = R; break;
  }
  return P;
}
void f(IRBuilder<> &B, Value *R, Kind Any) {
  B.CreateLoad(returned(B, R, Byte)); // is: B.getInt8Ty()
  B.CreateLoad(returned(B, R, Word)); // is: B.getInt64Ty()
  B.CreateLoad(returned(B, R, Any)); // open:
  B.CreateLoad(assigned(B, R, Byte)); // is: B.getInt8Ty()
  B.CreateLoad(assigned(B, R, Word)); // open:
}

// case: overloads
struct Kind { Kind(Type *Made); Kind(int Bits); };
Value *slot(IRBuilder<> &B, Type *T) { return B.CreateAlloca(T); }
Value *slot(IRBuilder<> &B, Kind K) { return unseen(K); }
Value *at(IRBuilder<> &B, Type *T, int N) { return B.CreateAlloca(T); }
Value *at(IRBuilder<> &B, Type *T, Value *N) { return unseen(N); }
Value *tie(IRBuilder<> &B, Type *T, unsigned N) { return B.CreateAlloca(T); }
Value *tie(IRBuilder<> &B, IntegerType *T, Value *N) { return unseen(N); }
struct Maker {
  Value *make(IRBuilder<> &B, Type *T) { return B.CreateAlloca(T); }
  Value *make(IRBuilder<> &B, Kind K) const { return unseen(K); }
};
void f(IRBuilder<> &B, Type *T, IntegerType *I, Kind K, Maker &M, const Maker &Fixed) {
  B.CreateLoad(slot(B, T)); // is: T
  B.CreateLoad(slot(B, K)); // open: `unseen`
  B.CreateLoad(at(B, T, 0)); // is: T
  B.CreateLoad(tie(B, I, 0)); // open: `unseen`
  B.CreateLoad(M.make(B, T)); // is: T
  B.CreateLoad(Fixed.make(B, T)); // open: `unseen`
}

// case: constant-arguments
struct Flag { Flag(bool); explicit operator bool() const; };
Value *slot(IRBuilder<> &B, Type *T, bool Foreign = false) {
  if (Foreign)
    return unseen();
  return B.CreateAlloca(T);
}
Value *either(IRBuilder<> &B, Type *T, Value *Given = nullptr) { return !Given ? B.CreateAlloca(T) : unseen(); }
Value *flipped(IRBuilder<> &B, Type *T, bool Foreign) {
  Foreign = !Foreign;
  return Foreign ? unseen() : B.CreateAlloca(T);
}
Value *wrapped(IRBuilder<> &B, Type *T, Flag Foreign) { return Foreign ? unseen() : B.CreateAlloca(T); }
void f(IRBuilder<> &B, Type *T, bool Choice) {
  B.CreateLoad(slot(B, T)); // is: T
  B.CreateLoad(slot(B, T, false)); // is: T
  B.CreateLoad(slot(B, T, true)); // open: `unseen`
  B.CreateLoad(slot(B, T, Choice)); // open: `unseen`
  B.CreateLoad(either(B, T)); // is: T
  B.CreateLoad(flipped(B, T, false)); // open: `unseen`
  B.CreateLoad(wrapped(B, T, false)); // open: `unseen`
}

// case: helper-that-only-throws
Value *reject() { throw 1; }
void f(IRBuilder<> &B, Type *T, bool Fits) {
  B.CreateLoad(Fits ? B.CreateAlloca(T) : reject()); // is: T
}

// case: helpers-that-only-compute
int Count;
Type *lower(LLVMContext &C, int Depth) {
  Type *Made = Type::getInt8Ty(C);
  if (Depth < 0) {
    complain(Depth);
    abort();
  }
  std::vector<Type *> Fields;
  for (int I = 0; I < Depth; ++I)
    Fields.push_back(lower(C, I));
  if (Depth)
    Made = StructType::get(C, Fields);
  return Made;
}
Type *counted(LLVMContext &C) { return Type::getIntNTy(C, ++Count); }
Type *remembering(LLVMContext &C) { static int Bits; Bits += 8; return Type::getIntNTy(C, Bits); }
Type *stepping(LLVMContext &C, int &Bits) { Bits += 8; return Type::getIntNTy(C, Bits); }
Value *view(IRBuilder<> &B, LLVMContext &C, Value *R, int N) { return B.CreateBitCast(R, lower(C, N)->getPointerTo()); }
Value *once(IRBuilder<> &B, LLVMContext &C, Value *R) { return B.CreateBitCast(R, counted(C)->getPointerTo()); }
Value *kept(IRBuilder<> &B, LLVMContext &C, Value *R) { return B.CreateBitCast(R, remembering(C)->getPointerTo()); }
Value *moved(IRBuilder<> &B, LLVMContext &C, Value *R, int &N) { return B.CreateBitCast(R, stepping(C, N)->getPointerTo()); }
void take(IRBuilder<> &B, Value *P) { if (P) B.CreateLoad(P); } // open:
void f(IRBuilder<> &B, LLVMContext &C, Value *R, int N) {
  B.CreateLoad(B.CreateBitCast(R, lower(C, N)->getPointerTo())); // travels: local
  B.CreateLoad(view(B, C, R, N)); // is: lower(C, N)
  B.CreateLoad(once(B, C, R)); // open: `counted(C)` cannot be repeated
  B.CreateLoad(kept(B, C, R)); // open: `remembering(C)` cannot be repeated
  B.CreateLoad(moved(B, C, R, N)); // open: `stepping(C, N)` cannot be repeated
}
void g(IRBuilder<> &B, LLVMContext &C, Value *R, int N) {
  take(B, N < 0 ? nullptr : view(B, C, R, N));
}

// case: effects-behind-helpers
struct Gen {
  Gen(LLVMContext &C) { Out = new IRBuilder<>(C); }
  ~Gen() { delete Out; }
  IRBuilder<> *out() const { return Out; }
  Type *lower() { return Type::getIntNTy(Out->getContext(), ++Bits); }
  Type *restart() { Out = other(); return lower(); }
  IRBuilder<> *Out;
  int Bits;
  struct Cell { union { int Whole; float Real; }; };
};
PointerType *refer(Type *T) { return T->getPointerTo(); }
void f(Gen &G, Value *R, bool Wanted) {
  G.out()->CreateLoad(G.out()->CreateBitCast(R, refer(G.lower()))); // travels: local
  G.out()->CreateLoad(G.out()->CreateBitCast(R, refer(G.restart()))); // open:
}

// case: static-locals-of-helpers
LLVMContext &context() { static LLVMContext Only; return Only; }
int &width() { static int Bits = 8; return Bits; }
Type *unit(bool Wide) { if (Wide) return Type::getInt16Ty(context()); return Type::getInt8Ty(context()); }
Type *word() { return Type::getIntNTy(context(), width()); }
Value *asUnit(IRBuilder<> &B, Value *R, bool Wide) { return B.CreateBitCast(R, unit(Wide)->getPointerTo()); }
Value *asWord(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, word()->getPointerTo()); }
void f(IRBuilder<> &B, Value *R, bool Wide) {
  B.CreateLoad(asUnit(B, R, Wide)); // is: unit(Wide)
  Value *Word = asWord(B, R);
  width() = 16;
  B.CreateLoad(Word); // open:
}

// case: stated-with-a-namespace
namespace own { Value *cell(Type *Item); }
namespace other { Value *cell(Type *Item); }
void f(IRBuilder<> &B, Type *T) {
  B.CreateLoad(own::cell(T)); // is: T
  B.CreateLoad(other::cell(T)); // open: `cell`
}
void g(IRBuilder<> &B, Type *T) {
  B.CreateLoad(undeclared(T)); // open: no declaration shows that it takes a copy
}
// file: ptrfix.toml
[pointees]
'own::cell()' = '{1}'
'undeclared()' = '{1}'

// case: an-override-that-a-macro-defines
struct Node { virtual Value *addr(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt8PtrTy()); } };
struct Var : Node { Value *addr(IRBuilder<> &B, Value *R) override; };
#define ADDR(C) Value *C::addr(IRBuilder<> &B, Value *R)
ADDR(Var) { return B.CreateAlloca(B.getInt32Ty()); }
Value *f(IRBuilder<> &B, Node *N, Value *R) { return B.CreateLoad(N->addr(B, R)); } // open: the result of `addr`

// case: an-override-through-a-template-argument
struct Node : RTTIExtends<Node, RTTIRoot> { static char ID; virtual Value *addr(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt8PtrTy()); } };
struct Var : RTTIExtends<Var, Node> { static char ID; Value *addr(IRBuilder<> &B, Value *R) override { return B.CreateAlloca(B.getInt32Ty()); } };
Value *f(IRBuilder<> &B, Node *N, Value *R) { return B.CreateLoad(N->addr(B, R)); } // open: the result of `Node::addr`

// case: an-override-in-a-class-that-a-macro-opens
struct Node { virtual Value *addr(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt8PtrTy()); } };
#define NODE(C) struct C : Node
NODE(Var) { Value *addr(IRBuilder<> &B, Value *R) override { return B.CreateAlloca(B.getInt32Ty()); } };
Value *f(IRBuilder<> &B, Node *N, Value *R) { return B.CreateLoad(N->addr(B, R)); } // open: the result of `addr`

// case: a-call-through-a-method-that-a-macro-declares
#define DECL(n) virtual void n(IRBuilder<> &B, Value *P) = 0;
struct Vis { DECL(on) };
struct Gen : Vis { void on(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } }; // open: `g`
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.on(B, B.CreateBitCast(R, B.getInt8PtrTy())); }
void g(IRBuilder<> &B, Vis &V, Function *F) { V.on(B, F->getArg(0)); }

// case: a-call-that-looks-like-a-parameter
struct Result { Result(Value *V); };
IRBuilder<> &Builder;
Value *read(Value *P) { return Builder.CreateLoad(P); } // open: `g`
void f() { read(Builder.CreateAlloca(Builder.getInt8Ty())); }
void g(Value *Addr) { Result V(read(Addr)); }

// case: a-callee-in-parentheses
struct Gen {
  IRBuilder<> B;
  void read(Value *P) { B.CreateLoad(P); } // open: address taken
  void write(Value *P) { B.CreateLoad(P); } // open: address taken
  void f() { read(B.CreateAlloca(B.getInt8Ty())); write(B.CreateAlloca(B.getInt8Ty())); }
  void g(Value *R) { (read)(R); (this->write)(R); }
};

// case: a-qualified-call-beside-a-static-namesake
namespace gen { void read(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } } // open: `unseen`
void f(IRBuilder<> &B) { gen::read(B, B.CreateAlloca(B.getInt8Ty())); }
// file: other.cpp
namespace gen { void read(IRBuilder<> &B, Value *P); }
static void read(IRBuilder<> &B, Value *P) {}
void g(IRBuilder<> &B) { gen::read(B, unseen()); }

// case: a-static-namesake-of-some-builds
void read(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open: `unseen`
void f(IRBuilder<> &B) { read(B, B.CreateAlloca(B.getInt8Ty())); }
// file: other.cpp
#ifdef STANDALONE
static void read(IRBuilder<> &B, Value *P) {}
#else
void read(IRBuilder<> &B, Value *P);
#endif
void g(IRBuilder<> &B) { read(B, unseen()); }

// case: checks-that-end-the-program
Type *checked(LLVMContext &C, int Bits) {
  CHECK(Bits > 0) << describe(Bits);
  if (Bits == 8) return Type::getInt8Ty(C);
  if (Bits == 16) return Type::getInt16Ty(C);
  LOG(FATAL) << "no type of " << Bits;
}
Type *noisy(LLVMContext &C, int Bits) {
  LOG(INFO) << Bits;
  if (Bits == 8) return Type::getInt8Ty(C);
  return Type::getInt16Ty(C);
}
Type *acting(LLVMContext &C, int Bits) {
  CHECK(record(Bits));
  if (Bits == 8) return Type::getInt8Ty(C);
  return Type::getInt16Ty(C);
}
Value *a(IRBuilder<> &B, LLVMContext &C, Value *R, int N) { return B.CreateBitCast(R, checked(C, N)->getPointerTo()); }
Value *b(IRBuilder<> &B, LLVMContext &C, Value *R, int N) { return B.CreateBitCast(R, noisy(C, N)->getPointerTo()); }
Value *c(IRBuilder<> &B, LLVMContext &C, Value *R, int N) { return B.CreateBitCast(R, acting(C, N)->getPointerTo()); }
void f(IRBuilder<> &B, LLVMContext &C, Value *R, int N) {
  B.CreateLoad(a(B, C, R, N)); // is: checked(C, N)
  B.CreateLoad(b(B, C, R, N)); // open:
  B.CreateLoad(c(B, C, R, N)); // open:
}

// case: library-calls-that-take-a-copy
void f(IRBuilder<> &B, DIBuilder &Debug, Type *T, Value *R) {
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  Debug.insertDeclare(P, nullptr, nullptr, nullptr, B.GetInsertBlock());
  new PtrToIntInst(P, B.getInt64Ty());
  SelectInst::Create(R, P, P);
  printf("%p", P);
  auto Both = std::make_tuple(P, R);
  B.CreateLoad(P); // is: T
}

// case: a-pointer-that-a-c-helper-looks-up
// file: lookup.c
static LLVMValueRef counter(LLVMModuleRef m, LLVMTypeRef t, const char *name) {
  LLVMValueRef found = LLVMGetNamedGlobal(m, name);
  return found ? found : LLVMAddGlobal(m, t, name);
}
void f(LLVMBuilderRef b, LLVMModuleRef m, LLVMTypeRef t) {
  LLVMBuildLoad(b, counter(m, t, "hits"), ""); // travels: local
}

// case: a-helper-that-only-computes-or-gives-up
[[noreturn]] void fatal(const char *Why);
void warn(const char *Why);
Type *lower(LLVMContext &C, int Kind, Type *Item) {
  switch (Kind) {
  case KIND_FLAG: return Item->isIntegerTy(1) ? Type::getInt8Ty(C) : Item;
  case KIND_WORD: return Type::getInt64Ty(C);
  }
  fatal("no such kind");
}
Type *noisy(LLVMContext &C, int Kind, Type *Item) {
  if (!Kind)
    warn("no such kind");
  return Kind ? Type::getInt64Ty(C) : lower(C, Kind, Item);
}
Type *pointer(LLVMContext &C, int Kind, Type *Item) { return lower(C, Kind, Item)->getPointerTo(); }
Type *loud(LLVMContext &C, int Kind, Type *Item) { return noisy(C, Kind, Item)->getPointerTo(); }
void f(IRBuilder<> &B, LLVMContext &C, Value *R, int Kind, Type *Item) {
  B.CreateLoad(B.CreateBitCast(R, pointer(C, Kind, Item))); // is: lower(C, Kind, Item)
  B.CreateLoad(B.CreateBitCast(R, loud(C, Kind, Item))); // is: Kind ? Type::getInt64Ty(C) : lower(C, Kind, Item)
}

// case: an-index-from-a-helper-that-builds-a-number
Constant *word(LLVMContext &C, int N) { return ConstantInt::get(C, APInt(32, N)); }
void f(IRBuilder<> &B, LLVMContext &C, Value *R, int At, StructType *S) {
  B.CreateLoad(B.CreateGEP(S, R, {word(C, 0), word(C, At + 1)})); // is: S->getElementType(At + 1)
}

// case: only-an-attribute-says-noreturn
Type *Current;
void setNoReturn(Function *F, bool noreturn);
void enter(Function *F, Type *T) { Current = T; setNoReturn(F, true); }
void f(IRBuilder<> &B, Value *R, Function *F, Type *T) {
  Value *P = B.CreateBitCast(R, Current->getPointerTo());
  enter(F, T);
  B.CreateLoad(P); // travels: local
}

// case: a-comparator-is-the-projects-code
Type *Current;
void f(IRBuilder<> &B, Value *R, Type *T) {
  auto Less = [&](int A, int C) { Current = T; return A < C; };
  Value *P = B.CreateBitCast(R, Current->getPointerTo());
  int Most = std::max(1, 2, Less);
  B.CreateLoad(P); // travels: local
}

// case: helper-that-compares-enumerations
enum class Kind { Byte, Word };
enum Width { WIDTH_SHORT, WIDTH_LONG };
enum Counted { Once, Twice };
struct Name {};
bool operator==(Name, Name);
bool operator==(Counted, Counted);
Type *ofKind(IRBuilder<> &B, Kind K, Width W) {
  return K == Kind::Byte && W == WIDTH_SHORT ? B.getInt8Ty() : B.getInt32Ty();
}
Type *ofCount(IRBuilder<> &B, Counted C) { return C == Once ? B.getInt8Ty() : B.getInt32Ty(); }
void f(IRBuilder<> &B, Value *R, Kind K, Width W, Counted C) {
  Value *P = B.CreateBitCast(R, ofKind(B, K, W)->getPointerTo());
  B.CreateLoad(P); // is: ofKind(B, K, W)
  Value *Q = B.CreateBitCast(R, ofCount(B, C)->getPointerTo());
  B.CreateLoad(Q); // travels: local
}

// case: an-operator-that-is-a-word
Value *either(IRBuilder<> &B, Value *R, Type *T, bool Wide) {
  return B.CreateBitCast(R, ArrayType::get(T, not Wide)->getPointerTo());
}
void f(IRBuilder<> &B, Value *R, Type *T, bool W) {
  B.CreateLoad(either(B, R, T, W)); // is: ArrayType::get(T, not W)
}

// case: a-variable-that-the-helper-gets-by-its-address
Value *popped(IRBuilder<> &B, std::vector<Type *> *Stack, Value *P) {
  Stack->pop_back();
  return B.CreateLoad(P); // travels: local
}
Value *reset(IRBuilder<> &B, Type **Slot, Value *P) {
  *Slot = B.getInt8Ty();
  return B.CreateLoad(P); // travels: local
}
Value *first(IRBuilder<> &B, Type **Row, Value *P) {
  Row[0] = B.getInt8Ty();
  return B.CreateLoad(P); // travels: local
}
Value *kept(IRBuilder<> &B, Type **Slot, Value *P) {
  return B.CreateLoad(P); // is: *Slot
}
void f(IRBuilder<> &B, std::vector<Type *> Stack, Type *T, Type *U, Value *R) {
  Type *Row[] = {pick(), pick()};
  Value *P = B.CreateBitCast(R, Stack.back()->getPointerTo());
  popped(B, &Stack, P);
  P = B.CreateBitCast(R, T->getPointerTo());
  reset(B, &T, P);
  P = B.CreateBitCast(R, Row[0]->getPointerTo());
  first(B, Row, P);
  kept(B, &U, B.CreateBitCast(R, U->getPointerTo()));
}

// case: an-argument-that-arrives-as-another-class
struct Node { Type *Own; Type *type() const { return Own; } };
struct Ref : Node { Type *Target; Type *type() const { return Target; } };
struct Scope { Type *Ty; Scope(Type *T) : Ty(T) {} Scope(Scope *Outer) : Ty(Outer->Ty->getPointerTo()) {} };
Value *by_base(IRBuilder<> &B, Node *N, Value *P) {
  return B.CreateLoad(P); // travels: parameter
}
Value *by_owner(IRBuilder<> &B, std::shared_ptr<Node> N, Value *P) {
  return B.CreateLoad(P); // travels: parameter
}
Value *by_conversion(IRBuilder<> &B, Scope S, Value *P) {
  return B.CreateLoad(P); // travels: parameter
}
Value *by_copy(IRBuilder<> &B, Node N, Value *P) {
  return B.CreateLoad(P); // travels: parameter
}
void f(IRBuilder<> &B, Ref &A, std::shared_ptr<Ref> Owned, Scope *Outer, Node *Row, Value *R) {
  by_base(B, &A, B.CreateBitCast(R, A.type()->getPointerTo()));
  by_owner(B, Owned, B.CreateBitCast(R, Owned->Target->getPointerTo()));
  by_conversion(B, Outer, B.CreateBitCast(R, Outer->Ty->getPointerTo()));
  by_copy(B, *Row, B.CreateBitCast(R, Row[1].Own->getPointerTo()));
}

// case: an-overload-for-the-owner-of-a-subclass
struct Node { Type *Own; };
struct Ref : Node { Type *Target; };
Type *lower(const std::shared_ptr<Node> &N) { return N->Own; }
Type *lower(const std::shared_ptr<Ref> &N) { return N->Target; }
Value *view(IRBuilder<> &B, std::shared_ptr<Node> N, Value *R) { return B.CreateBitCast(R, lower(N)->getPointerTo()); }
void f(IRBuilder<> &B, std::shared_ptr<Ref> N, Value *R) {
  B.CreateLoad(view(B, N, R)); // open:
}

// case: a-caller-in-a-fragment-with-a-name-of-the-library
Value *get(IRBuilder<> &B, Value *P) {
  return B.CreateLoad(P); // open: parameter
}
Value *a(IRBuilder<> &B, Value *R) { return get(B, B.CreateBitCast(R, B.getInt8PtrTy())); }
#include "more.def"
// file: more.def
Value *b(IRBuilder<> &B, Value *R) { return get(B, R); }

// case: a-function-that-is-a-macro-in-other-builds
#ifndef NDEBUG
void trace(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open: shares its name with a macro
void traceByte(IRBuilder<> &B, Value *R) { trace(B, B.CreateBitCast(R, B.getInt8PtrTy())); }
#else
#define trace(B, P) ((void)0)
#endif
void f(IRBuilder<> &B, Value *R, Type *T) { trace(B, B.CreateBitCast(R, T->getPointerTo())); }

// case: a-global-that-is-a-macro-in-other-builds
#ifdef ONE_THREAD
Value *Top;
void start(IRBuilder<> &B, Value *R) { Top = B.CreateBitCast(R, B.getInt8PtrTy()); }
void read(IRBuilder<> &B) { B.CreateLoad(Top); } // open:
#else
#define Top (state()->top)
#endif
void f(IRBuilder<> &B, Value *R, Type *T) { Top = B.CreateBitCast(R, T->getPointerTo()); }

// case: a-lambda-that-differs-between-builds
void f(IRBuilder<> &B, Value *R, Type *T) {
#ifdef EAGER
  auto get = [&](Value *P) { return B.CreateLoad(P); }; // open: may be another lambda in other builds
#else
  auto get = [&](Value *P) { return P; };
#endif
  get(B.CreateBitCast(R, B.getInt8PtrTy()));
  get(B.CreateBitCast(R, T->getPointerTo()));
}

// case: a-variadic-overload
Value *get(IRBuilder<> &B, Type *T, ...);
Value *get(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } // open: has an overload
void f(IRBuilder<> &B, Value *R, Type *T) {
  Value *Byte = B.CreateBitCast(R, B.getInt8PtrTy()), *Word = B.CreateBitCast(R, T->getPointerTo());
  get(B, Byte), get(B, Word);
}

// case: a-field-is-not-taken-out-of-a-struct-that-is-built-for-it
static Value *second(IRBuilder<> &B, Value *R, Type *First, Type *Second) {
  StructType *Pair = StructType::get(First, Second);
  return B.CreateStructGEP(Pair, B.CreateBitCast(R, Pair->getPointerTo()), 1);
}
void f(IRBuilder<> &B, Value *R, Type *Tag, Type *Item) {
  B.CreateLoad(second(B, R, Tag, Item)); // is: Item
}

// case: a-variadic-wrapper
template <class... Extra> Value *get(IRBuilder<> &B, Value *P, Extra... More) {
  return B.CreateLoad(P); // travels: parameter
}
void f(IRBuilder<> &B, Value *R, Type *T) {
  get(B, B.CreateBitCast(R, B.getInt8PtrTy()), 1, 2);
  get(B, B.CreateBitCast(R, T->getPointerTo()));
}

// case: an-index-of-another-integer-type
Value *field(IRBuilder<> &B, StructType *S, Value *O, unsigned N) { return B.CreateStructGEP(S, O, N); }
Value *half(IRBuilder<> &B, StructType *S, Value *O, unsigned N) { return B.CreateStructGEP(S, O, N / 2); }
Value *low(IRBuilder<> &B, StructType *S, Value *O, uint8_t N) { return B.CreateStructGEP(S, O, N); }
void f(IRBuilder<> &B, StructType *S, Value *O, int I) {
  B.CreateLoad(field(B, S, O, I)); // is: S->getElementType(I)
  B.CreateLoad(half(B, S, O, I)); // open:
  B.CreateLoad(low(B, S, O, I)); // open:
}

// case: a-type-that-is-assigned-on-every-path
Value *at(IRBuilder<> &B, Value *R, Type *T) {
  if (!R) return {};
  return B.CreateIntToPtr(R, T->getPointerTo());
}
Value *get(IRBuilder<> &B, Value *P) {
  return B.CreateLoad(P); // travels: parameter
}
void f(IRBuilder<> &B, Value *R, bool Wide) {
  Type *T;
  if (Wide) T = B.getInt64Ty(); else T = B.getInt8Ty();
  Value *P = at(B, R, T);
  get(B, P);
  get(B, at(B, R, B.getDoubleTy()));
}

// case: a-string-in-a-global
Constant *text(Module &M, StringRef S) {
  Constant *Bytes = ConstantDataArray::getString(M.getContext(), S);
  auto *G = new GlobalVariable(M, Bytes->getType(), true, GlobalValue::PrivateLinkage, Bytes);
  Constant *Zero = ConstantInt::get(Type::getInt32Ty(M.getContext()), 0);
  Constant *Path[] = {Zero, Zero};
  return ConstantExpr::getInBoundsGetElementPtr(Bytes->getType(), G, Path);
}
void f(IRBuilder<> &B, Module &M) {
  B.CreateLoad(text(M, "a")); // is: B.getInt8Ty()
}

// case: a-key-that-is-cut-short
std::map<uint64_t, Type *> Kinds;
Type **Top;
Value *byKey(IRBuilder<> &B, Value *R, uint32_t Key) { return B.CreateBitCast(R, Kinds.at(Key)->getPointerTo()); }
Value *below(IRBuilder<> &B, Value *R, int Offset) { return B.CreateBitCast(R, Top[Offset]->getPointerTo()); }
void f(IRBuilder<> &B, Value *R, uint64_t Hash, unsigned Depth) {
  B.CreateLoad(byKey(B, R, Hash)); // open:
  B.CreateLoad(below(B, R, -Depth)); // open:
}

// case: a-parameter-after-a-pack
template <class... Given> struct Call {
  static Value *emit(IRBuilder<> &B, Given... First, Value *Out) {
    B.CreateLoad(Out); // open: after a pack
    return Out;
  }
};
void f(IRBuilder<> &B, Value *R) {
  Value *Byte = B.CreateBitCast(R, B.getInt8PtrTy());
  B.CreateLoad(Call<Value *, Value *>::emit(B, R, Byte, R)); // open:
}

// case: a-helper-with-one-caller-still-goes-by-its-index
struct Cpu {
  IRBuilder<> &B;
  StructType *Layout;
  Value *State;
  Cpu(IRBuilder<> &B) : B(B) {
    Layout = StructType::create("state", B.getInt32Ty(), B.getInt64Ty());
    State = B.CreateAlloca(Layout);
  }
  Value *read(unsigned Field) {
    return B.CreateLoad(B.CreateStructGEP(Layout, State, Field)); // is: Layout->getElementType(Field)
  }
};
void f(Cpu &C) { C.read(0); }
