// What only looks the same, and what is the same though it looks different.

// case: two-spellings-of-a-parameter
#include "gen.h"
void fetch(IRBuilder<> &B, Value *P, unsigned int) { B.CreateLoad(P); } // travels: parameter
void wide(IRBuilder<> &B, Value *R) { fetch(B, B.CreateBitCast(R, i64(B)->getPointerTo()), 1); }
// file: gen.h
#include "llvm/IR/IRBuilder.h"
using namespace llvm;
inline Type *i64(IRBuilder<> &B) { return B.getInt64Ty(); }
void fetch(IRBuilder<> &B, Value *P, uint32_t Flags);
// file: narrow.cpp
#include "gen.h"
void narrow(IRBuilder<> &B, Value *R) { fetch(B, B.CreateBitCast(R, B.getInt8PtrTy()), 1); }

// case: a-constant-of-each-file
static const unsigned Bits = 8;
enum { Lanes = 2 };
void one(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // travels: parameter
void two(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // travels: parameter
void here(IRBuilder<> &B, Value *R) {
  one(B, B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo()));
  two(B, B.CreateBitCast(R, B.getIntNTy(Lanes)->getPointerTo()));
}
// file: other.cpp
static const unsigned Bits = 64;
enum { Lanes = 4 };
void one(IRBuilder<> &B, Value *P);
void two(IRBuilder<> &B, Value *P);
void there(IRBuilder<> &B, Value *R) {
  one(B, B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo()));
  two(B, B.CreateBitCast(R, B.getIntNTy(Lanes)->getPointerTo()));
}

// case: a-shared-constant
#include "gen.h"
void fetch(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // is: B.getIntNTy(Bits)
void here(IRBuilder<> &B, Value *R) {
  fetch(B, B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo()));
}
// file: gen.h
enum { Bits = 8 };
void fetch(IRBuilder<> &B, Value *P);
// file: other.cpp
#include "gen.h"
void there(IRBuilder<> &B, Value *R) {
  fetch(B, B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo()));
}

// case: a-constant-of-each-class
struct Small {
  static const unsigned Bits = 32;
  virtual Value *slot(IRBuilder<> &B, Value *R) {
    return B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo());
  }
  void get(IRBuilder<> &B, Value *R) { B.CreateLoad(slot(B, R)); } // open: no name outside
};
struct Large : Small {
  static const unsigned Bits = 64;
  Value *slot(IRBuilder<> &B, Value *R) override {
    return B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo());
  }
};

// case: members-of-a-derived-class
struct Node {
  Type *Own, *Shared;
  void one(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // travels: parameter
  void two(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // travels: parameter
  void three(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // is: Shared
};
struct Leaf : Node {
  Type *Own, *Extra;
  void emit(IRBuilder<> &B, Value *R) {
    one(B, B.CreateBitCast(R, Own->getPointerTo()));
    two(B, B.CreateBitCast(R, Extra->getPointerTo()));
    three(B, B.CreateBitCast(R, Shared->getPointerTo()));
  }
};

// case: converted-arguments
struct Wrapped { Wrapped(Type *); };
void list(IRBuilder<> &B, ArrayRef<Type *> T, Value *P) { B.CreateLoad(P); } // travels: parameter
void flag(IRBuilder<> &B, bool T, Value *P) { B.CreateLoad(P); } // travels: parameter
void boxed(IRBuilder<> &B, Wrapped T, Value *P) { B.CreateLoad(P); } // travels: parameter
void base(IRBuilder<> &B, Type *T, Value *P) { B.CreateLoad(P); } // is: T
void f(IRBuilder<> &B, StructType *S, Value *R) {
  list(B, S, B.CreateBitCast(R, S->getPointerTo()));
  flag(B, S, B.CreateBitCast(R, S->getPointerTo()));
  boxed(B, S, B.CreateBitCast(R, S->getPointerTo()));
  base(B, S, B.CreateBitCast(R, S->getPointerTo()));
}

// case: specialisations
template <class T> Value *view(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt8PtrTy()); }
template <> Value *view<long>(IRBuilder<> &B, Value *R) { return R; }
template <class T> struct Traits {
  static Value *of(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt8PtrTy()); }
};
template <> struct Traits<long> { static Value *of(IRBuilder<> &B, Value *R) { return R; } };
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(view<long>(B, R)); // open:
  B.CreateLoad(Traits<long>::of(B, R)); // open: result of `Traits::of`
}

// case: overriders-by-another-way
struct Left { virtual Value *at(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt8PtrTy()); } };
struct Right { virtual Value *at(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt8PtrTy()); } };
struct Both : Left, Right { Value *at(IRBuilder<> &B, Value *R) override { return R; } };
struct Plain {
  virtual Value *in(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt8PtrTy()); }
  virtual void get(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open: through a template
};
template <class Base> struct Mixin : Base {
  Value *in(IRBuilder<> &B, Value *R) override { return R; }
  void get(IRBuilder<> &B, Value *P) override {}
};
void f(IRBuilder<> &B, Left &L, Plain &P, Value *R, Type *T) {
  B.CreateLoad(L.at(B, R)); // open: result of `Left::at`
  B.CreateLoad(P.in(B, R)); // open: result of `Plain::in`
  P.get(B, B.CreateBitCast(R, T->getPointerTo()));
}

// case: a-definition-for-each-build
Value *slot(IRBuilder<> &B, Value *R);
#ifdef BYTES
Value *slot(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt8PtrTy()); }
#endif
void f(IRBuilder<> &B, Value *R) { B.CreateLoad(slot(B, R)); } // open:
// file: words.cpp
#ifndef BYTES
Value *slot(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, B.getInt32Ty()->getPointerTo()); }
#endif

// case: an-overload-beside-a-default-argument
void get(IRBuilder<> &B, Type *T, Value *P);
void get(IRBuilder<> &B, Value *P, bool Quiet = false) { B.CreateLoad(P); } // open: an overload
void f(IRBuilder<> &B, Value *R, Type *T) { get(B, B.CreateBitCast(R, T->getPointerTo())); }

// case: an-overload-of-the-library
void wrap(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // open: `any`
void bytes(IRBuilder<> &B, Value *R) { ::wrap(B, B.CreateBitCast(R, B.getInt8PtrTy())); }
void any(IRBuilder<> &B, Value *R) { wrap(B, R); }

// case: an-operand-of-a-derived-class
struct Decl { Type *type(LLVMContext &C) const { return Type::getInt8Ty(C); } };
struct Array : Decl { Type *type(LLVMContext &C) const { return Type::getInt64Ty(C); } };
Type *lower(LLVMContext &C, const Decl *) { return Type::getInt8Ty(C); }
Type *lower(LLVMContext &C, const Array *) { return Type::getInt64Ty(C); }
Value *overloaded(IRBuilder<> &B, Value *R, const Decl *D) {
  return B.CreateBitCast(R, lower(B.getContext(), D)->getPointerTo());
}
Value *either(IRBuilder<> &B, Value *R, Type *T, Type *U) {
  return B.CreateBitCast(R, ArrayType::get(T, T == U)->getPointerTo());
}
void f(IRBuilder<> &B, Value *R, const Array *A, StructType *S) {
  B.CreateLoad(overloaded(B, R, A)); // is: B.getInt8Ty()
  B.CreateLoad(either(B, R, B.getInt8Ty(), S)); // open:
  Value *P;
  {
    const Decl *D = A;
    P = B.CreateBitCast(R, D->type(B.getContext())->getPointerTo());
  }
  B.CreateLoad(P); // travels: local
}

// case: a-static-overload-in-the-callers-file
#include "h.h"
Value *ld(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } // open: `g`
void bytes(IRBuilder<> &B, Value *R) { ld(B, B.CreateBitCast(R, B.getInt8PtrTy())); }
// file: h.h
Value *ld(IRBuilder<> &B, Value *P);
// file: u.cpp
#include "h.h"
static Value *ld(IRBuilder<> &B, Function *F, unsigned I) { return ld(B, F->getArg(I)); }
Value *g(IRBuilder<> &B, Function *F) { return ld(B, F, 0); }

// case: a-namespace-that-a-macro-opens
#include "h.h"
namespace cg { Value *ld(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } } // open: `g`
using namespace cg;
void bytes(IRBuilder<> &B, Value *R) { ld(B, B.CreateBitCast(R, B.getInt8PtrTy())); }
// file: h.h
#define BEGIN_NS namespace cg {
#define END_NS }
BEGIN_NS
Value *ld(IRBuilder<> &B, Value *P);
END_NS
// file: u.cpp
#include "h.h"
namespace cg { Value *g(IRBuilder<> &B, Function *F) { return ld(B, F->getArg(0)); } }

// case: two-objects-of-one-name
struct Frame { Value *Slot; };
void set(Frame &F, Value *V) { F.Slot = V; }
void f(IRBuilder<> &B, Frame *F, Frame *Other, Type *T, Value *R) {
  { Frame *F = Other; F->Slot = B.CreateBitCast(R, T->getPointerTo()); }
  B.CreateLoad(F->Slot); // open:
}
void g(IRBuilder<> &B, std::vector<Frame> &All, Type *T, Value *R) {
  Frame &F = All[0];
  F.Slot = B.CreateBitCast(R, T->getPointerTo());
  for (Frame &F : All)
    B.CreateLoad(F.Slot); // open:
}

// case: a-namespace-that-a-macro-opens
#include "base.h"
GEN_NAMESPACE_BEGIN
struct Loops : Emitter {
  void f(Type *T) {
    Value *P = slot(T);
    builder->CreateLoad(P); // is: T
  }
};
GEN_NAMESPACE_END
// file: base.h
#include "llvm/IR/IRBuilder.h"
#define GEN_NAMESPACE_BEGIN namespace gen { \
  namespace ir {
#define GEN_NAMESPACE_END } }
namespace gen { namespace ir {
struct Emitter {
  llvm::IRBuilder<> *builder;
  llvm::Value *slot(llvm::Type *T) { return builder->CreateAlloca(T); }
};
} }

// case: mentions-that-write-nothing
enum class Part { Top, Other };
struct Frame { Value *Top; Function *Body; };
struct Layout { long Top; };
std::map<Part, std::string> Names = {{Part::Top, "top"}};
void make(IRBuilder<> &B, Frame &F, Value *R) { F.Top = B.CreateBitCast(R, B.getInt64Ty()->getPointerTo()); }
Value *at(IRBuilder<> &B) { return constant(B, offsetof(Layout, Top) + 1, Part::Top); }
void f(IRBuilder<> &B, Frame &F) {
  B.CreateLoad(F.Top); // is: B.getInt64Ty()
}

// case: an-enumerator-on-the-way-to-a-member
struct Node { enum class Kind { Leaf }; Value *Slot; Node *child(Kind K); };
void wide(IRBuilder<> &B, Node *N, Value *R) { N->Slot = B.CreateBitCast(R, B.getInt64Ty()->getPointerTo()); }
void other(Node *N, Value *R) { N->child(Node::Kind::Leaf)->Slot = R; }
void f(IRBuilder<> &B, Node *N) {
  B.CreateLoad(N->Slot); // open:
}

// case: a-namespace-that-is-named-like-an-enum
struct Option { enum Types { Some }; };
namespace Types { Type *Word; }
void widen(Type *T) { Types::Word = T; }
void f(IRBuilder<> &B, Value *R, Type *T) {
  Value *P = B.CreateBitCast(R, Types::Word->getPointerTo());
  widen(T);
  B.CreateLoad(P); // travels: local
}

// case: an-argument-that-would-be-deduced-otherwise
struct Decl { Type *Declared; };
struct Var : Decl { Type *Stored; };
Type *lower(Decl *D) { return D->Declared; }
Type *lower(Var *V) { return V->Stored; }
template <class Node> Type *lowerAny(Node *N) { return lower(N); }
template <class T> Type *typeOf(LLVMContext &C, T) { return Type::getIntNTy(C, 8 * sizeof(T)); }
Value *slot(IRBuilder<> &B, Decl *D, Value *R) { return B.CreateBitCast(R, lowerAny(D)->getPointerTo()); }
Value *word(IRBuilder<> &B, int64_t N, Value *R) { return B.CreateBitCast(R, typeOf(B.getContext(), N)->getPointerTo()); }
template <class T> Value *any(IRBuilder<> &B, T N, Value *R) { return B.CreateBitCast(R, typeOf(B.getContext(), N)->getPointerTo()); }
void f(IRBuilder<> &B, Var *V, Value *R) {
  B.CreateLoad(slot(B, V, R)); // open:
  B.CreateLoad(word(B, 0, R)); // open:
  B.CreateLoad(any<int64_t>(B, 0, R)); // open:
}

// case: a-member-of-two-bases
struct Reader {
  Type *Item;
  Value *slot(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, Item->getPointerTo()); }
};
struct Writer { Type *Item; };
struct Copier : Reader, Writer {};
struct Scanner : Reader {};
void f(IRBuilder<> &B, Copier &Both, Scanner &One, Value *R) {
  B.CreateLoad(Both.slot(B, R)); // open:
  B.CreateLoad(One.slot(B, R)); // is: One.Item
}

// case: a-static-function-is-declared-in-another-part-of-a-unity-build
#include "declares.cpp"
#include "defines.cpp"
// file: declares.cpp
static void read(IRBuilder<> &B, Value *P);
// file: defines.cpp
static void read(IRBuilder<> &B, Value *P) {
  B.CreateLoad(P); // open: may be declared in a source file
}
void f(IRBuilder<> &B, Value *Raw) {
  read(B, B.CreateBitCast(Raw, B.getInt8PtrTy()));
  read(B, B.CreateBitCast(Raw, B.getInt64Ty()->getPointerTo()));
}

// case: a-global-in-a-namespace-is-named-after-a-type
#include "types.h"
Value *emitCell(IRBuilder<> &B);
void f(IRBuilder<> &B, Value *Raw, Shape S) {
  B.CreateLoad(B.CreateBitCast(emitCell(B), types::Cell->getPointerTo())); // is: types::Cell
  B.CreateLoad(B.CreateBitCast(emitCell(B), types::Handle->getPointerTo())); // is: types::Handle
  Value *P = B.CreateBitCast(Raw, types::Handle->getPointerTo());
  if (S == types::Handle)
    emitCell(B);
  B.CreateLoad(P); // is: types::Handle
}
Value *emitCell(IRBuilder<> &B) { return B.CreateCall(runtime(B)); }
// file: types.h
namespace types { extern llvm::Type *Cell, *Handle; }
struct Shape { bool operator==(llvm::Type *Other) const; };
// file: heap.cpp
struct Cell { Cell(int); Cell &operator=(const Cell &) = delete; };
struct Pair : Cell { Pair() : Cell(2) {} };
void retain(Handle, int);
// file: types.cpp
#include "types.h"
namespace types { Type *Cell, *Handle; }
void setUp(LLVMContext &C) { types::Cell = StructType::create(C); types::Handle = StructType::create(C); }

// case: a-namespace-that-is-in-use-hides-no-global
#include "types.h"
void f(IRBuilder<> &B, Value *Raw) {
  Value *P = B.CreateBitCast(Raw, types::Cell->getPointerTo());
  widen();
  B.CreateLoad(P); // travels: local
}
// file: types.h
namespace types { extern llvm::Type *Cell; }
void widen();
// file: widen.h
void replace(llvm::Type *&Slot);
void widen() { replace(Cell); }
// file: types.cpp
#include "types.h"
using namespace types;
#include "widen.h"

// case: an-enumerator-is-named-after-a-method
enum class Op { load, store };
struct Gen {
  IRBuilder<> B;
  void note(Op Done);
  void load(Value *P) {
    note(Op::load);
    B.CreateLoad(P); // is: B.getInt8Ty()
  }
  void run(Value *Raw) { load(B.CreateBitCast(Raw, B.getInt8PtrTy())); }
};

// case: an-initialiser-is-inside-the-namespace-of-its-variable
namespace frame { extern Value *Slot, **Roots[]; }
Value **frame::Roots[] = {&Slot};
void make(IRBuilder<> &B, Value *Raw) { frame::Slot = B.CreateBitCast(Raw, B.getInt8PtrTy()); }
void f(IRBuilder<> &B) {
  B.CreateLoad(frame::Slot); // open: may be changed
}

// case: globals-of-one-name
struct Narrow { static Type *PtrTy; };
struct Wide { static Type *PtrTy; };
static Type *Cached;
namespace { Value *Current; }
void setUp(IRBuilder<> &B, Value *Raw) {
  Narrow::PtrTy = B.getInt8PtrTy();
  Wide::PtrTy = B.getInt64Ty()->getPointerTo();
  Cached = B.getInt8PtrTy();
  Current = B.CreateBitCast(Raw, B.getInt8PtrTy());
}
void f(IRBuilder<> &B, Value *Raw, Wide Any) {
  B.CreateLoad(B.CreateBitCast(Raw, Narrow::PtrTy)); // is: B.getInt8Ty()
  B.CreateLoad(B.CreateBitCast(Raw, Any.PtrTy)); // is: B.getInt64Ty()
  B.CreateLoad(B.CreateBitCast(Raw, Cached)); // is: B.getInt8Ty()
  B.CreateLoad(Current); // is: B.getInt8Ty()
}
// file: other.cpp
static Type *Cached;
namespace { Value *Current; }
void setUpOther(IRBuilder<> &B, Value *Raw) {
  Cached = B.getInt64Ty()->getPointerTo();
  Current = B.CreateBitCast(Raw, Cached);
}

// case: the-parts-of-a-unity-build-share-a-static
#include "first.cpp"
#include "second.cpp"
// file: first.cpp
static Type *Cached;
void narrow(IRBuilder<> &B) { Cached = B.getInt8PtrTy(); }
// file: second.cpp
void widen(IRBuilder<> &B) { Cached = B.getInt64Ty()->getPointerTo(); }
void f(IRBuilder<> &B, Value *Raw) {
  B.CreateLoad(B.CreateBitCast(Raw, Cached)); // open:
}

// case: a-global-is-static-in-one-build-only
#ifdef TESTING
Value *Slot;
#else
static Value *Slot;
#endif
void make(IRBuilder<> &B, Value *Raw) { Slot = B.CreateBitCast(Raw, B.getInt8PtrTy()); }
void f(IRBuilder<> &B) {
  B.CreateLoad(Slot); // open:
}
// file: test.cpp
extern Value *Slot;
void fake(IRBuilder<> &B, Value *Raw) { Slot = B.CreateBitCast(Raw, B.getInt64Ty()->getPointerTo()); }

// case: a-namespace-has-two-spellings
#define PROJECT gen
namespace PROJECT {
Value *Slot;
void make(IRBuilder<> &B, Value *Raw) { Slot = B.CreateBitCast(Raw, B.getInt8PtrTy()); }
void f(IRBuilder<> &B) {
  B.CreateLoad(Slot); // open:
}
}
// file: other.cpp
namespace gen {
extern Value *Slot;
void widen(IRBuilder<> &B, Value *Raw) { Slot = B.CreateBitCast(Raw, B.getInt64Ty()->getPointerTo()); }
}

// case: a-template-parameter-that-is-named-like-a-constant
static const unsigned Bits = 64;
template <unsigned Bits> Value *asInt(IRBuilder<> &B, Value *R) {
  return B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo());
}
void f(IRBuilder<> &B, Value *R) { B.CreateLoad(asInt<8>(B, R)); } // open:

// case: a-member-that-hides-an-enumerator
enum Kind { Int, Real };
Value *as(IRBuilder<> &B, Value *R, Kind K) {
  switch (K) {
  case Int: return B.CreateBitCast(R, B.getInt64Ty()->getPointerTo());
  default: return B.CreateBitCast(R, B.getDoubleTy()->getPointerTo());
  }
}
struct Gen {
  Kind Int = Real;
  void f(IRBuilder<> &B, Value *R) { B.CreateLoad(as(B, R, Int)); } // open:
};

// case: a-function-in-an-unnamed-namespace
Value *get(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } // is: B.getInt8Ty()
void f(IRBuilder<> &B, Value *R) { get(B, B.CreateBitCast(R, B.getInt8PtrTy())); }
// file: other.cpp
namespace {
Value *get(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } // is: B.getInt32Ty()
}
void g(IRBuilder<> &B, Value *R) { get(B, B.CreateBitCast(R, B.getInt32Ty()->getPointerTo())); }

// case: c-linkage-reaches-out-of-an-unnamed-namespace
namespace {
extern "C" Value *get(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } // travels: parameter
extern "C" {
Value *put(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } // travels: parameter
}
}
void f(IRBuilder<> &B, Value *R) {
  get(B, B.CreateBitCast(R, B.getInt8PtrTy()));
  put(B, B.CreateBitCast(R, B.getInt8PtrTy()));
}
// file: other.cpp
extern "C" Value *get(IRBuilder<> &B, Value *P);
extern "C" Value *put(IRBuilder<> &B, Value *P);
void g(IRBuilder<> &B, Value *R) {
  get(B, B.CreateBitCast(R, B.getInt32Ty()->getPointerTo()));
  put(B, B.CreateBitCast(R, B.getInt32Ty()->getPointerTo()));
}

// case: an-overload-in-another-file
#include "slots.h"
Value *slot(const Var *) { return B->CreateAlloca(B->getInt8Ty()); }
Value *reg(int32_t) { return B->CreateAlloca(B->getInt8Ty()); }
namespace { Value *top() { return B->CreateAlloca(B->getInt8Ty()); } }
void f(Var *V, int64_t Wide) {
  B->CreateLoad(slot(V)); // open:
  B->CreateLoad(reg(Wide)); // open:
  B->CreateLoad(::top()); // open:
}
// file: slots.h
struct Var {};
extern llvm::IRBuilder<> *B;
llvm::Value *slot(const Var *), *slot(Var *);
llvm::Value *reg(int32_t), *reg(int64_t);
llvm::Value *top();
// file: other.cpp
#include "slots.h"
extern Value *Any;
Value *slot(Var *) { return Any; }
Value *reg(int64_t) { return Any; }
Value *top() { return Any; }

// case: a-qualified-call-past-an-unnamed-namespace
#include "peek.h"
void peek(IRBuilder<> &B, Value *P) {
  B.CreateLoad(P); // open:
}
void f(IRBuilder<> &B, Value *R) { peek(B, B.CreateBitCast(R, B.getInt8PtrTy())); }
// file: peek.h
void peek(llvm::IRBuilder<> &B, llvm::Value *P);
// file: other.cpp
#include "peek.h"
namespace { void peek(IRBuilder<> &B, Value *P) { ::peek(B, P); } void g(IRBuilder<> &B, Value *Any) { peek(B, Any); } }

// case: a-sibling-through-a-virtual-base
struct Node { virtual Value *slot(IRBuilder<> &B) { return B.CreateAlloca(B.getInt8Ty()); } };
struct Named : virtual Node {};
struct Shared : virtual Node { Value *Any; Value *slot(IRBuilder<> &) override { return Any; } };
struct Global : Named, Shared { void set(Value *V) { Any = V; } };
void f(IRBuilder<> &B, Named *N) {
  B.CreateLoad(N->slot(B)); // open:
}

// case: an-overload-that-the-project-adds-to-the-library
struct Slot { Type *Ty; };
namespace llvm { inline Type *unwrap(Slot *S) { return S->Ty; } }
void retype(Slot *S, Type *New) { S->Ty = New; }
void f(IRBuilder<> &B, Value *R, Slot *S) {
  Value *P = B.CreateBitCast(R, llvm::unwrap(S)->getPointerTo());
  retype(S, B.getInt8Ty());
  B.CreateLoad(P); // travels: local
}

// case: a-forks-global-in-a-header-that-is-not-read
#include "llvm/Transforms/Shadow.h"
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getIntNTy(llvm::CurrentBits)->getPointerTo());
  llvm::advance();
  B.CreateLoad(P); // travels: local
}

// case: a-cast-that-is-added-beside-the-librarys-has-no-effect
struct Box;
namespace llvm { template <class To> To cast(Box Given); }
void f(IRBuilder<> &B, Value *R, Type *T) {
  Value *P = B.CreateBitCast(R, cast<ArrayType>(T)->getPointerTo());
  B.CreateLoad(P); // is: cast<ArrayType>(T)
}
