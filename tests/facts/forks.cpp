// A path that opaque pointers may change tells nothing about a pointee.

// case: types-that-are-compared
void held(IRBuilder<> &B, Type *T, Type *U) {
  Value *P = B.CreateAlloca(T);
  Type *Have, *Want = U->getPointerTo();
  Have = P->getType();
  if (Have != Want)
    P = B.CreateBitCast(P, Want);
  B.CreateLoad(P); // open: the type depends on `Have != Want`
}
void chosen(IRBuilder<> &B, Type *T, Type *U) {
  Value *A = B.CreateAlloca(T);
  Type *Have, *Want = U->getPointerTo();
  Have = A->getType();
  B.CreateLoad(Have == Want ? A : B.CreateBitCast(A, Want)); // open: depends on `Have == Want`
}
void skipped(IRBuilder<> &B, Type *T, Type *U, Type *Have, Type *Want) {
  Value *P = B.CreateAlloca(T);
  do {
    if (Have == Want)
      break;
    P = B.CreateBitCast(P, U->getPointerTo());
  } while (false);
  B.CreateLoad(P); // open: depends on `Have == Want`
}

// case: a-comparison-behind-a-flag
bool differs(Value *V, Type *Want) {
  if (V->getType() == Want)
    return false;
  return true;
}
void asked(IRBuilder<> &B, Type *T, Type *U) {
  Value *P = B.CreateAlloca(T);
  if (differs(P, U->getPointerTo()))
    P = B.CreateBitCast(P, U->getPointerTo());
  B.CreateLoad(P); // open: depends on `differs(
}
void braced(IRBuilder<> &B, Type *T, Type *U, Type *Want) {
  Value *P = B.CreateAlloca(T);
  bool Same{P->getType() == Want};
  if (Same)
    P = B.CreateBitCast(P, U->getPointerTo());
  B.CreateLoad(P); // open: which opaque pointers may change
}
void collected(IRBuilder<> &B, Type *T, Type *U, Type *Want) {
  Value *P = B.CreateAlloca(T);
  bool Differs = false;
  Differs |= P->getType() != Want;
  if (Differs)
    P = B.CreateBitCast(P, U->getPointerTo());
  B.CreateLoad(P); // open: which opaque pointers may change
}
void kept(IRBuilder<> &B, Type *T, Type *U) {
  Value *P = B.CreateAlloca(T);
  bool Convert = false;
  if (P->getType() != U->getPointerTo())
    Convert = true;
  if (Convert)
    P = B.CreateBitCast(P, U->getPointerTo());
  B.CreateLoad(P); // open: which opaque pointers may change
}

// case: values-that-a-cast-told-apart
void f(IRBuilder<> &B, Type *T, Type *U) {
  Value *P = B.CreateAlloca(T), *View = B.CreateBitCast(P, U->getPointerTo());
  if (View != P)
    P = View;
  B.CreateLoad(P); // open: depends on `View != P`
}

// case: comparisons-that-keep-their-answer
void f(IRBuilder<> &B, Type *T, Type *U, Type *Have, int N) {
  Value *P = B.CreateAlloca(T);
  if (Have == U)
    return;
  if (T == B.getFloatTy() || T == B.getInt8Ty() || N == 2 || U != nullptr)
    P = B.CreateBitCast(P, U->getPointerTo());
  B.CreateLoad(P); // travels: local
}

// case: questions-about-a-value
#include <set>
void tested(IRBuilder<> &B, Value *A, Type *T, Type *U) {
  Value *P = B.CreateBitCast(A, T->getPointerTo());
  if (isa<PHINode>(A))
    P = B.CreateBitCast(A, U->getPointerTo());
  B.CreateLoad(P); // open: depends on `isa<PHINode>(A)`
}
void downcast(IRBuilder<> &B, Value *A, Type *T, Type *U) {
  Value *P = B.CreateBitCast(A, T->getPointerTo());
  auto *Slot = dyn_cast<AllocaInst>(A);
  if (Slot)
    P = B.CreateBitCast(A, U->getPointerTo());
  B.CreateLoad(P); // open: depends on `Slot`
}
void declared(IRBuilder<> &B, Value *A, Type *T, Type *U) {
  Value *P = B.CreateBitCast(A, T->getPointerTo());
  if (auto *G = dyn_cast<GlobalVariable>(A))
    P = B.CreateBitCast(G, U->getPointerTo());
  B.CreateLoad(P); // open: which opaque pointers may change
}
void looked_up(IRBuilder<> &B, Value *A, Type *T, Type *U, std::set<Type *> &Seen) {
  Value *P = B.CreateBitCast(A, T->getPointerTo());
  if (Seen.count(A->getType()))
    P = B.CreateBitCast(A, U->getPointerTo());
  B.CreateLoad(P); // open: depends on `Seen.count(
}
void searched(IRBuilder<> &B, Value *A, Type *T, Type *U, std::set<Type *> &Seen) {
  Value *P = B.CreateBitCast(A, T->getPointerTo()), *Q = P, *S = P;
  if (Seen.insert(A->getType()).second)
    P = B.CreateBitCast(A, U->getPointerTo());
  if (std::find(Seen.begin(), Seen.end(), A->getType()) != Seen.end())
    Q = B.CreateBitCast(A, U->getPointerTo());
  if (any_of(Seen, [&](Type *Each) { return Each == A->getType(); }))
    S = B.CreateBitCast(A, U->getPointerTo());
  B.CreateLoad(P); // open: depends on `Seen.insert(
  B.CreateLoad(Q); // open: depends on `std::find(
  B.CreateLoad(S); // open: depends on `any_of(
}
void unchanged(IRBuilder<> &B, Value *A, Type *T, Type *U, std::set<int> &Seen, int N) {
  Value *P = B.CreateBitCast(A, T->getPointerTo());
  if (isa<StructType>(T) || Seen.count(N))
    P = B.CreateBitCast(A, U->getPointerTo());
  B.CreateLoad(P); // travels: local
}

// case: a-comparison-of-a-saved-type
void f(IRBuilder<> &B, Value *P, Value *Q, Value *R, Type *T) {
  PointerType *Has = dyn_cast<PointerType>(P->getType());
  if (Has != T->getPointerTo())
    P = B.CreatePointerCast(P, T->getPointerTo());
  B.CreateLoad(P); // is: T
  Type *Had = Q->getType();
  Q = R;
  if (Had == T->getPointerTo())
    B.CreateLoad(Q); // open:
}

// case: a-saved-type-whose-downcast-fails
void f(IRBuilder<> &B, Value *P, Value *R, Type *T) {
  auto *Lanes = dyn_cast<VectorType>(P->getType());
  if (Lanes != nullptr)
    P = B.CreateBitCast(R, T->getPointerTo());
  B.CreateLoad(P); // open:
}

// case: a-cast-that-only-old-releases-make
Value *view(IRBuilder<> &B, Value *P, Type *T) {
#if LLVM_VERSION_MAJOR >= 15
  return P;
#else
  return B.CreateBitCast(P, T->getPointerTo());
#endif
}
#if LLVM_VERSION_MAJOR >= 15
#define VIEW(P, T) P
#else
#define VIEW(P, T) B.CreatePointerCast(P, T->getPointerTo())
#endif
#define BYTES(P) VIEW(P, B.getInt8Ty())
void f(IRBuilder<> &B, Type *T) {
  Value *Narrow = B.CreateAlloca(T), *&Alias = Narrow;
#if LLVM_VERSION_MAJOR < 15
  Alias = B.CreateBitCast(Alias, B.getInt8PtrTy());
#endif
  B.CreateLoad(Narrow); // open: a version guard here
}
void g(IRBuilder<> &B, Type *T) {
  Value *Wide = B.CreateAlloca(T);
  B.CreateLoad(Wide); // is: T
  B.CreateLoad(view(B, Wide, B.getInt8Ty())); // open: a version guard here
  B.CreateLoad(BYTES(Wide)); // open: a version guard here
}

// case: a-guarded-cast-that-changes-nothing-for-the-last-typed-releases
void f(IRBuilder<> &B, Value *R, Type *T) {
  Value *Old = B.CreateAlloca(T), *Both;
#if LLVM_VERSION_MAJOR < 9
  Old = B.CreateBitCast(Old, B.getInt8PtrTy());
#endif
#if LLVM_VERSION_MAJOR < 15
  Both = B.CreateGEP(Old, R);
#else
  Both = B.CreateGEP(T, Old, R);
#endif
  B.CreateLoad(Old); // is: T
  B.CreateLoad(Both); // is: T
}

// case: code-that-only-new-releases-run
struct Gen { Value *Slot; };
Value *bytes(IRBuilder<> &B, Value *P) { return B.CreateAlloca(B.getInt8Ty()); }
void start(IRBuilder<> &B, Gen &G) {
  G.Slot = B.CreateAlloca(B.getInt64Ty());
#if LLVM_VERSION_MAJOR >= 15
  G.Slot = bytes(B, G.Slot);
#endif
}
Value *view(IRBuilder<> &B, Value *P) {
#if LLVM_VERSION_MAJOR >= 15
  return P;
#endif
  return B.CreateBitCast(P, B.getInt8PtrTy());
}
void moved(IRBuilder<> &B, Type *T) {
  Value *Moved = B.CreateAlloca(T);
#if LLVM_VERSION_MAJOR >= 15
  Moved = B.CreateGEP(B.getInt8Ty(), Moved, B.getInt32(0));
#endif
  B.CreateLoad(Moved); // open: a version guard here
}
void f(IRBuilder<> &B, Gen &G, Type *T) {
  Value *Wide = B.CreateAlloca(T), *Wrapped;
#if LLVM_VERSION_MAJOR < 15
  Wrapped = Wide;
#else
  Wrapped = bytes(B, Wide);
#endif
  Value *Next = B.CreateGEP(
#if LLVM_VERSION_MAJOR >= 15
      T,
#endif
      Wide, B.getInt32(1));
  B.CreateLoad(Next); // is: T
  B.CreateLoad(view(B, Wide)); // open: a version guard here
  B.CreateLoad(Wrapped); // open: a version guard here
  B.CreateLoad(G.Slot); // open: a version guard here
}

// case: a-new-branch-that-declares-the-type-which-it-adds
void f(IRBuilder<> &B, Value *At, Type *T) {
  Value *P = B.CreateAlloca(T), *Next;
#if LLVM_VERSION_MAJOR < 14
  Next = B.CreateGEP(P, At);
#else
  Type *Item = T;
  Next = B.CreateGEP(Item, P, At);
#endif
  B.CreateLoad(Next); // is: Item
}

// case: a-new-branch-that-hides-a-pointer
void f(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T);
  {
#if LLVM_VERSION_MAJOR < 15
    B.CreateRetVoid();
#else
    Value *P = B.CreateAlloca(B.getInt8Ty());
    B.CreateRetVoid();
#endif
    B.CreateLoad(P); // open: a version guard here
  }
}

// case: a-flag-that-a-version-guard-sets
#if LLVM_VERSION_MAJOR >= 15
constexpr bool Opaque = true;
#else
constexpr bool Opaque = false;
#endif
bool needsCasts() {
#if LLVM_VERSION_MAJOR >= 15
  return false;
#else
  return true;
#endif
}
Value *as(IRBuilder<> &B, Value *P, bool Wide) {
#if LLVM_VERSION_MAJOR < 15
  Wide = false;
#endif
  if (Wide) return B.CreateBitCast(P, B.getInt64Ty()->getPointerTo());
  return B.CreateBitCast(P, B.getInt32Ty()->getPointerTo());
}
void f(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T), *Q = P;
  if (!Opaque) P = B.CreateBitCast(P, B.getInt8PtrTy());
  if (needsCasts()) Q = B.CreateBitCast(Q, B.getInt8PtrTy());
  B.CreateLoad(P); // open: which opaque pointers may change
  B.CreateLoad(Q); // open: which opaque pointers may change
  B.CreateLoad(as(B, P, true)); // open: a version guard here
}

// case: a-statement-macro-that-only-old-releases-run
#define AS_BYTES(P) P = B.CreateBitCast(P, B.getInt8PtrTy())
#if LLVM_VERSION_MAJOR < 15
#define NARROW(P) AS_BYTES(P)
#define TYPED_ONLY(X) X
#else
#define NARROW(P)
#define TYPED_ONLY(X)
#endif
void inBody(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T);
  NARROW(P);
  B.CreateLoad(P); // open: a version guard here
}
void underGuard(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T);
#if LLVM_VERSION_MAJOR < 15
  AS_BYTES(P);
#endif
  B.CreateLoad(P); // open: a version guard here
}

// case: a-macro-whose-argument-only-old-releases-run
#if LLVM_VERSION_MAJOR < 15
#define TYPED_ONLY(X) X
#else
#define TYPED_ONLY(X)
#endif
void f(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T);
  TYPED_ONLY(P = B.CreateBitCast(P, B.getInt8PtrTy()));
  B.CreateLoad(P); // open: a version guard here
}
#define NARROW(P) P = B.CreateBitCast(P, B.getInt8PtrTy())
void behindAnother(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T);
  TYPED_ONLY(NARROW(P));
  B.CreateLoad(P); // open: a version guard here
}
void checks(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T);
  TYPED_ONLY(P->dump());
  B.CreateLoad(P); // is: T
}

// case: a-test-or-a-jump-that-only-new-releases-have
void tests(IRBuilder<> &B, Type *T, bool Skips) {
  Value *P = B.CreateAlloca(T);
#if LLVM_VERSION_MAJOR >= 15
  if (!Skips)
#endif
    P = B.CreateBitCast(P, B.getInt8PtrTy());
  B.CreateLoad(P); // open: a version guard here
}
void jumps(IRBuilder<> &B, Type *T, bool Skips) {
  Value *P = B.CreateAlloca(T);
#if LLVM_VERSION_MAJOR >= 15
  if (Skips) goto load;
#endif
  P = B.CreateBitCast(P, B.getInt8PtrTy());
load:
  B.CreateLoad(P); // open: a version guard here
}
void staysInside(IRBuilder<> &B, Type *T, bool Dumps) {
  Value *P = B.CreateAlloca(T);
#if LLVM_VERSION_MAJOR >= 15
  if (Dumps) T->dump();
#endif
  B.CreateLoad(P); // is: T
}

// case: old-and-new-code-under-two-guards
#if LLVM_VERSION_MAJOR < 15
Value *view(IRBuilder<> &B, Value *P) { return B.CreateBitCast(P, B.getInt8PtrTy()); }
#endif
#if LLVM_VERSION_MAJOR >= 15
Value *view(IRBuilder<> &B, Value *P) { return P; }
#endif
void f(IRBuilder<> &B, Type *T) { B.CreateLoad(view(B, B.CreateAlloca(T))); } // open: a version guard here

// case: a-type-that-only-new-releases-replace
Type *pointerTo(Type *T) {
#if LLVM_VERSION_MAJOR >= 15
  T = Type::getInt8Ty(T->getContext());
#endif
  return T->getPointerTo();
}
void f(IRBuilder<> &B, Value *R, Type *T) { B.CreateLoad(B.CreateBitCast(R, pointerTo(T))); } // open: a version guard here

// case: a-macro-that-differs-between-builds-is-named-so
#ifdef WIDE
#define SLOT() B.CreateAlloca(B.getInt64Ty())
#else
#define SLOT() unseen(B)
#endif
void f(IRBuilder<> &B) { B.CreateLoad(SLOT()); } // open: a macro that differs between builds

// case: other-code-that-only-old-releases-run
// file: flags.h
#if LLVM_VERSION_MAJOR >= 15
#define OPAQUE 1
#else
#define OPAQUE 0
#endif
// file: gen.cpp
#include "flags.h"
Value *bytes(IRBuilder<> &B, Value *P);
struct Gen { Value *Slot; };
void start(IRBuilder<> &B, Gen &G) { G.Slot = B.CreateAlloca(B.getInt64Ty()); }
void narrow(IRBuilder<> &B, Gen &G, Value *&Out) {
#if !OPAQUE
  G.Slot = bytes(B, G.Slot);
  Out = bytes(B, Out);
#endif
}
void member(IRBuilder<> &B, Gen &G) { B.CreateLoad(G.Slot); } // open: a version guard here
void output(IRBuilder<> &B, Gen &G, Type *T) {
  Value *P = B.CreateAlloca(T);
  narrow(B, G, P);
  B.CreateLoad(P); // open: may be changed by `narrow(B, G, P)`
}
void stride(IRBuilder<> &B, Value *R, Value *I) {
#if OPAQUE
  Value *P = B.CreateGEP(B.getInt8Ty(), R, B.CreateShl(I, 2));
#else
  Value *P = B.CreateGEP(B.getInt32Ty(), R, I);
#endif
  B.CreateLoad(P); // open: a version guard here
}
void flag(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T);
  if (!OPAQUE) P = B.CreateBitCast(P, B.getInt8PtrTy());
  B.CreateLoad(P); // open: which opaque pointers may change
}

// case: a-test-of-the-release-at-run-time
constexpr bool IsTyped = LLVM_VERSION_MAJOR < 15;
void f(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T), *Q = P;
  B.CreateLoad(IsTyped ? B.CreateBitCast(P, B.getInt8PtrTy()) : P); // open: `IsTyped`
  if (B.getContext().supportsTypedPointers()) Q = B.CreateBitCast(Q, B.getInt8PtrTy());
  B.CreateLoad(Q); // open: supportsTypedPointers
}

// case: the-address-of-a-load-or-a-store
void f(IRBuilder<> &B, Instruction *I) {
  Value *Address;
  if (auto *Load = dyn_cast<LoadInst>(I))
    Address = Load->getPointerOperand();
  else if (auto *Store = dyn_cast<StoreInst>(I))
    Address = Store->getPointerOperand();
  else
    return;
  B.CreateLoad(Address); // travels: local
}

// case: a-guard-assigns-inside-a-macros-argument
#define ONCE(...) do { __VA_ARGS__; } while (0)
Type *pointerTo(Type *T) {
#if LLVM_VERSION_MAJOR >= 15
  ONCE(T = Type::getInt8Ty(T->getContext()));
#endif
  return T->getPointerTo();
}
void f(IRBuilder<> &B, Value *R, Type *T) {
  B.CreateLoad(B.CreateBitCast(R, pointerTo(T))); // open: a version guard here
}

// case: a-cast-of-a-load-becomes-the-load
void f(IRBuilder<> &B, Value *V, Type *Boxed, Type *Plain) {
  Value *P;
  if (isa<LoadInst>(V))
    P = B.CreateBitCast(V, Boxed->getPointerTo());
  else
    P = B.CreateBitCast(V, Plain->getPointerTo());
  B.CreateLoad(P); // open: which opaque pointers may change
}

// case: a-getter-of-the-project-is-named-like-an-instructions
struct Access {
  Value *Raw;
  Value *getPointerOperand(IRBuilder<> &B, Type *T) { return B.CreateBitCast(Raw, T->getPointerTo()); }
};
void f(IRBuilder<> &B, Access &A, Value *V) {
  Value *P;
  if (V->getType() == B.getInt8PtrTy())
    P = A.getPointerOperand(B, B.getInt8Ty());
  else
    P = A.getPointerOperand(B, B.getInt32Ty());
  B.CreateLoad(P); // open: which opaque pointers may change
}
