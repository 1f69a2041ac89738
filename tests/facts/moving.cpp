// A type's expression is moved to another function, where it may not compile or mean the same.

// case: a-member-that-only-the-override-has
struct Emitter { virtual Value *slot(IRBuilder<> &B) = 0; };
struct Local : Emitter {
  Type *Ty;
  Value *slot(IRBuilder<> &B) override { return B.CreateIntToPtr(B.getInt64(8), Ty->getPointerTo()); }
};
void f(IRBuilder<> &B, Emitter *E) { B.CreateLoad(E->slot(B)); } // open: `Ty` cannot be repeated

// case: a-member-that-a-derived-class-hides
struct Base { Type *Ty; Value *slot(IRBuilder<> &B) { return B.CreateIntToPtr(B.getInt64(8), Ty->getPointerTo()); } };
struct Hiding : Base { Type *Ty; };
struct Plain : Base {};
void f(IRBuilder<> &B, Hiding *H) { B.CreateLoad(H->slot(B)); } // open: `Ty` cannot be repeated
void g(IRBuilder<> &B, Plain *P) { B.CreateLoad(P->slot(B)); } // is: P->Ty

// case: a-method-that-a-derived-class-hides
struct Base {
  Type *Ty;
  Type *word() { return Ty; }
  Value *slot(IRBuilder<> &B) { return B.CreateIntToPtr(B.getInt64(8), word()->getPointerTo()); }
};
struct Hiding : Base { Type *word() { return nullptr; } };
void f(IRBuilder<> &B, Hiding *H) { B.CreateLoad(H->slot(B)); } // is: H->Ty

// case: a-qualified-member
struct Base { Type *Ty; };
struct Gen : Base { Value *slot(IRBuilder<> &B) { return B.CreateIntToPtr(B.getInt64(8), Base::Ty->getPointerTo()); } };
void f(IRBuilder<> &B, Gen *G) { B.CreateLoad(G->slot(B)); } // is: G->Base::Ty

// case: a-private-member-with-a-public-namesake
class Gen {
public:
  Gen(Type *Ty) : Ty(Ty) {}
  Value *slot(IRBuilder<> &B) { return B.CreateIntToPtr(B.getInt64(8), Ty->getPointerTo()); }
private:
  Type *Ty;
};
void f(IRBuilder<> &B, Gen *G) { B.CreateLoad(G->slot(B)); } // open: no name outside

// case: a-member-of-a-private-base
struct Base { Type *Ty; };
class Gen : Base {
public:
  Value *slot(IRBuilder<> &B) { return B.CreateIntToPtr(B.getInt64(8), Ty->getPointerTo()); }
};
void f(IRBuilder<> &B, Gen *G) { B.CreateLoad(G->slot(B)); } // open: no name outside

// case: a-private-overload
class Gen {
public:
  Type *word(int Bits) { return nullptr; }
  Value *slot(IRBuilder<> &B) { return B.CreateIntToPtr(B.getInt64(8), word()->getPointerTo()); }
private:
  Type *word() { return Ty; }
  Type *Ty;
};
void f(IRBuilder<> &B, Gen *G) { B.CreateLoad(G->slot(B)); } // open: no name outside

// case: a-method-of-a-const-parameter
struct Gen { Type *Ty; Type *word() { return Ty; } };
void read(IRBuilder<> &B, const Gen &G, Value *P) { B.CreateLoad(P); } // is: G.Ty
void f(IRBuilder<> &B, Gen &G) { read(B, G, B.CreateIntToPtr(B.getInt64(8), G.word()->getPointerTo())); }

// case: a-const-method-of-a-const-parameter
struct Gen { Type *Ty; Type *word() const { return Ty; } };
void read(IRBuilder<> &B, const Gen &G, Value *P) { B.CreateLoad(P); } // is: G.word()
void f(IRBuilder<> &B, Gen &G) { read(B, G, B.CreateIntToPtr(B.getInt64(8), G.word()->getPointerTo())); }

// case: a-method-of-a-const-this
struct Gen {
  Type *word() { return Ty; }
  void read(IRBuilder<> &B, Value *P) const { B.CreateLoad(P); } // is: Ty
  void f(IRBuilder<> &B) { read(B, B.CreateIntToPtr(B.getInt64(8), word()->getPointerTo())); }
private:
  Type *Ty;
};

// case: a-const-method-of-a-const-this
struct Gen {
  Type *word() const { return Ty; }
  void read(IRBuilder<> &B, Value *P) const { B.CreateLoad(P); } // is: word()
  void f(IRBuilder<> &B) { read(B, B.CreateIntToPtr(B.getInt64(8), word()->getPointerTo())); }
private:
  Type *Ty;
};

// case: a-class-that-is-incomplete-there
struct Types;
void read(IRBuilder<> &B, Types *T, Value *P) { B.CreateLoad(P); } // travels: parameter
// file: use.cpp
struct Types { Type *Word; };
void read(IRBuilder<> &B, Types *T, Value *P);
void f(IRBuilder<> &B, Types *T) { read(B, T, B.CreateIntToPtr(B.getInt64(8), T->Word->getPointerTo())); }

// case: a-class-that-is-defined-further-down
struct Types;
void read(IRBuilder<> &B, Types *T, Value *P) { B.CreateLoad(P); } // travels: parameter
struct Types { Type *Word; };
void f(IRBuilder<> &B, Types *T) { read(B, T, B.CreateIntToPtr(B.getInt64(8), T->Word->getPointerTo())); }

// case: a-global-of-some-builds
#ifdef WIDE
Type *Wide;
#endif
void read(IRBuilder<> &B, Value *P) { B.CreateLoad(P); } // travels: parameter
#ifdef WIDE
void f(IRBuilder<> &B) { read(B, B.CreateIntToPtr(B.getInt64(8), Wide->getPointerTo())); }
#endif

// case: a-member-of-some-builds
struct Types {
#ifdef WIDE
  Type *Wide;
#endif
};
void read(IRBuilder<> &B, Types *T, Value *P) { B.CreateLoad(P); } // travels: parameter
#ifdef WIDE
void f(IRBuilder<> &B, Types *T) { read(B, T, B.CreateIntToPtr(B.getInt64(8), T->Wide->getPointerTo())); }
#endif

// case: a-static-member-of-another-instance
template <int N> struct Gen {
  static Type *Ty;
  Value *slot(IRBuilder<> &B) { return B.CreateIntToPtr(B.getInt64(8), Ty->getPointerTo()); }
  void f(IRBuilder<> &B, Gen<N + 1> *Next) { B.CreateLoad(Next->slot(B)); } // open: no name outside
};

// case: a-check-in-the-helper
struct Var { Type *Ty; };
Value *slot(IRBuilder<> &B, Var *V) {
  if (!V) throw 1;
  return B.CreateIntToPtr(B.getInt64(8), V->Ty->getPointerTo());
}
void f(IRBuilder<> &B, Var *V) { B.CreateLoad(slot(B, V)); } // open: no name outside

// case: an-object-made-from-the-pointer
struct Boxed { Boxed(Value *P); operator Value *() const; };
void f(IRBuilder<> &B) {
  Boxed P = B.CreateAlloca(B.getInt8Ty());
  B.CreateLoad(P); // open: converted to `Boxed`
}

// case: a-static-lambda
void f(IRBuilder<> &B, Type *T) {
  static auto slot = [=](IRBuilder<> &In) { return In.CreateIntToPtr(In.getInt64(8), T->getPointerTo()); };
  B.CreateLoad(slot(B)); // open: result of `slot`
}

// case: a-default-argument-with-an-effect
Type *Word;
int widen() { Word = nullptr; return 0; }
void read(IRBuilder<> &B, Value *P, int N = widen()) { B.CreateLoad(P); } // travels: parameter
void f(IRBuilder<> &B) { Value *P = B.CreateIntToPtr(B.getInt64(8), Word->getPointerTo()); read(B, P); }

// case: a-class-of-some-builds-that-the-function-uses
#ifdef USE_JIT
struct Types { Type *Word; PointerType *WordRef; };
struct Gen { Types *T; };
void init(Types *T, Type *W) { T->Word = W; T->WordRef = T->Word->getPointerTo(); }
#endif
void f(IRBuilder<> &B, Gen *G, Value *R) {
  B.CreateLoad(B.CreateBitCast(R, G->T->WordRef)); // is: G->T->Word
}

// case: what-a-name-needs-comes-later
Value *byNamespace(IRBuilder<> &B, Value *R);
Value *byDefault(IRBuilder<> &B, Value *R);
Value *byEnumerator(IRBuilder<> &B, Value *R);
namespace rt { Type *word(LLVMContext &C); }
Type *sized(LLVMContext &C, int Bits);
int twice(int Lanes) { return 2 * Lanes; }
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(byNamespace(B, R)); // is: rt::word(B.getContext())
  B.CreateLoad(byDefault(B, R)); // open:
  B.CreateLoad(byEnumerator(B, R)); // open:
}
using namespace rt;
enum { Lanes = 4 };
Type *rt::word(LLVMContext &C) { if (sizeof(long) == 8) return Type::getInt64Ty(C); return Type::getInt8Ty(C); }
Type *sized(LLVMContext &C, int Bits = 64) { if (Bits == 64) return Type::getInt64Ty(C); return Type::getInt8Ty(C); }
Value *byNamespace(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, word(B.getContext())->getPointerTo()); }
Value *byDefault(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, sized(B.getContext())->getPointerTo()); }
Value *byEnumerator(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, ArrayType::get(B.getInt8Ty(), Lanes)->getPointerTo()); }

// case: a-call-that-changes-another-argument
struct Gen {
  IRBuilder<> &B;
  Value *Sum;
  unsigned Bits;
  AllocaInst *next() { Sum = B.getInt32(Bits); return B.CreateAlloca(B.getIntNTy(Bits++)); }
  AllocaInst *fresh() { return B.CreateAlloca(B.getIntNTy(Bits++)); }
  void f() {
    B.CreateStore(Sum, B.CreateLoad(next())); // open:
    B.CreateStore(Sum, B.CreateLoad(fresh())); // travels: local
  }
};

// case: a-base-that-is-inherited-privately
struct Base { static Type *word(LLVMContext &C) { return Type::getInt64Ty(C); } };
struct Middle : private Base {
  Value *as(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, Base::word(B.getContext())->getPointerTo()); }
  void own(IRBuilder<> &B, Value *R) {
    B.CreateLoad(as(B, R)); // is: Base::word(B.getContext())
  }
};
struct Last : Middle {
  void f(IRBuilder<> &B, Value *R) {
    B.CreateLoad(as(B, R)); // is: B.getInt64Ty()
  }
};

// case: a-context-from-a-getter-out-of-sight
struct State { LLVMContext &context(); unsigned next(); };
Value *words(State &S, IRBuilder<> &B, Value *R) {
  return B.CreateBitCast(R, ArrayType::get(Type::getInt32Ty(S.context()), 4)->getPointerTo());
}
Value *some(State &S, IRBuilder<> &B, Value *R) {
  return B.CreateBitCast(R, ArrayType::get(Type::getInt32Ty(S.context()), S.next())->getPointerTo());
}
void f(State &S, IRBuilder<> &B, Value *R) {
  B.CreateLoad(words(S, B, R)); // is: ArrayType::get(B.getInt32Ty(), 4)
  B.CreateLoad(some(S, B, R)); // open: cannot be repeated
}

// case: a-comparison-of-an-argument-with-itself
enum class Kind { Int, Float };
Value *view(IRBuilder<> &B, Kind K, Value *R) {
  return B.CreateBitCast(R, B.getIntNTy(K == Kind::Float ? 64 : 32)->getPointerTo());
}
void f(IRBuilder<> &B, Kind K, Value *R) {
  B.CreateLoad(view(B, K, R)); // is: B.getIntNTy((K == Kind::Float) ? 64 : 32)
  B.CreateLoad(view(B, Kind::Float, R)); // open:
}

// case: a-builder-that-is-asked-for-its-place
Value *result(Function *F, Value *R) {
  IRBuilder<> Entry(&F->getEntryBlock());
  return Entry.CreateBitCast(R, Entry.GetInsertBlock()->getParent()->getReturnType()->getPointerTo());
}
void f(IRBuilder<> &B, Function *Outlined, Value *R) {
  B.CreateLoad(result(Outlined, R)); // open:
}

// case: a-struct-that-the-helper-completes
StructType *complete(StructType *S, Type *T) {
  if (S->isOpaque())
    S->setBody({T, T});
  return S;
}
void f(IRBuilder<> &B, StructType *S, Type *T, Value *R) {
  B.CreateLoad(B.CreateStructGEP(complete(S, T), R, 1)); // travels: local
}

// case: integers-of-several-keywords
Value *bytes(IRBuilder<> &B, unsigned char N, Value *R) { return B.CreateBitCast(R, B.getIntNTy(N)->getPointerTo()); }
Value *bits(IRBuilder<> &B, unsigned int N, Value *R) { return B.CreateBitCast(R, B.getIntNTy(N)->getPointerTo()); }
void f(IRBuilder<> &B, char Small, unsigned Same, Value *R) {
  B.CreateLoad(bytes(B, Small, R)); // open:
  B.CreateLoad(bits(B, Same, R)); // is: B.getIntNTy(Same)
}

// case: a-condition-that-declares-the-result
Type *lower(int);
void f(IRBuilder<> &B, Value *R) {
  while (Value *V = B.CreateLoad(B.CreateBitCast(R, lower(1)->getPointerTo()))) // open: cannot be repeated
    R = V;
}

// case: a-call-in-a-fold
Type *lower(int);
template <class... A> void f(IRBuilder<> &B, Value *R, A... Kinds) {
  (B.CreateLoad(B.CreateBitCast(R, lower(Kinds)->getPointerTo())), ...); // open: cannot be repeated
}

// case: an-inline-helper-that-one-source-defines
// file: gen.h
struct Gen { Gen(llvm::Type *T) : Ty(T) {} llvm::Type *type() const; llvm::Value *Ptr = nullptr; private: llvm::Type *const Ty; };
// file: bind.cpp
#include "gen.h"
inline Type *Gen::type() const { return Ty; }
void bind(IRBuilder<> &B, Gen &G, Value *R) { G.Ptr = B.CreateBitCast(R, G.type()->getPointerTo()); }
void near(IRBuilder<> &B, Gen &G) { B.CreateLoad(G.Ptr); } // is: G.type()
// file: far.cpp
#include "gen.h"
void far(IRBuilder<> &B, Gen &G) { B.CreateLoad(G.Ptr); } // open:

// case: a-class-whose-header-only-the-helper-has
// file: slots.h
Value *operandSlot(IRBuilder<> &B, Value *R, Value *V);
// file: slots.cpp
#include "llvm/IR/IntrinsicInst.h"
#include "slots.h"
Value *operandSlot(IRBuilder<> &B, Value *R, Value *V) { return B.CreateBitCast(R, cast<IntrinsicInst>(V)->getType()->getPointerTo()); }
// file: with.cpp
#include "llvm/IR/IntrinsicInst.h"
#include "slots.h"
void with(IRBuilder<> &B, Value *R, Value *V) { B.CreateLoad(operandSlot(B, R, V)); } // is: cast<IntrinsicInst>(V)->getType()
// file: without.cpp
#include "slots.h"
void without(IRBuilder<> &B, Value *R, Value *V) { B.CreateLoad(operandSlot(B, R, V)); } // open: has no name outside it

// case: a-local-at-the-top-that-other-builds-would-not-use
Type *lower(int);
void f(IRBuilder<> &B, Value *R, int Kind) {
  switch (Kind) {
#ifdef VECTORS
  case 1:
    R = B.CreateBitCast(R, lower(Kind)->getPointerTo());
    B.CreateLoad(R); // open: cannot be repeated
#endif
  }
}

// case: a-reference-to-a-type
Type &lower(int);
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, lower(1).getPointerTo());
  B.CreateLoad(P); // open: cannot be repeated
}

// case: a-name-that-a-block-declares
namespace types { extern Type *Word; }
void used(IRBuilder<> &B, Value *R, Value *P) {
  { using namespace types; P = B.CreateBitCast(R, Word->getPointerTo()); }
  B.CreateLoad(P); // travels: local
}
void declared(IRBuilder<> &B, Value *R, Value *P) {
  { extern Type *Byte; P = B.CreateBitCast(R, Byte->getPointerTo()); }
  B.CreateLoad(P); // travels: local
}

// case: an-operand-that-the-call-changes
struct Gen {
  int Depth;
  AllocaInst *slot(IRBuilder<> &B, Type *(*Lower)()) { ++Depth; return B.CreateAlloca(Lower()); }
  int f(IRBuilder<> &B, Type *(*Lower)()) { return Depth + B.CreateLoad(slot(B, Lower))->getNumUses(); } // open:
};

// case: a-class-that-a-file-only-declares
// file: slots.h
namespace llvm { class InlineAsm; }
Value *resultSlot(IRBuilder<> &B, Value *R, InlineAsm *Asm);
// file: slots.cpp
#include "llvm/IR/InlineAsm.h"
#include "slots.h"
Value *resultSlot(IRBuilder<> &B, Value *R, InlineAsm *Asm) { return B.CreateBitCast(R, Asm->getFunctionType()->getPointerTo()); }
void with(IRBuilder<> &B, Value *R, InlineAsm *Asm) { B.CreateLoad(resultSlot(B, R, Asm)); } // is: Asm->getFunctionType()
// file: without.cpp
#include "slots.h"
void without(IRBuilder<> &B, Value *R, InlineAsm *Asm) { B.CreateLoad(resultSlot(B, R, Asm)); } // open:
