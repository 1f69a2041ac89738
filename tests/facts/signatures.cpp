// What keeps a function from getting a type parameter.

// case: an-overload-for-a-class-out-of-sight
struct Gen {
  IRBuilder<> &B;
  Value *read(Value *P);
  Value *read(const Symbol *S);
};
Value *Gen::read(Value *P) {
  return B.CreateLoad(P); // open: may be of another overload
}
void f(Gen &G, Value *R, Type *T, Type *U) {
  G.read(G.B.CreateIntToPtr(R, T->getPointerTo()));
  G.read(G.B.CreateIntToPtr(R, U->getPointerTo()));
}

// case: one-class-out-of-sight-in-both-declarations
struct Gen {
  IRBuilder<> &B;
  Value *read(const Symbol *S, Value *P);
};
Value *Gen::read(const Symbol *S, Value *P) {
  return B.CreateLoad(P); // travels: parameter
}
void f(Gen &G, Value *R, Type *T, Type *U) {
  G.read(nullptr, G.B.CreateIntToPtr(R, T->getPointerTo()));
  G.read(nullptr, G.B.CreateIntToPtr(R, U->getPointerTo()));
}

// case: an-overload-with-a-pack
static Value *read(IRBuilder<> &B, Value *P, int Line) {
  return B.CreateLoad(P); // open: may be of another overload
}
template <class... Rest> Value *read(IRBuilder<> &B, Value *P, Rest... Others) { return P; }
void f(IRBuilder<> &B, Value *R, Type *T, Type *U) {
  read(B, B.CreateIntToPtr(R, T->getPointerTo()), 1);
  read(B, B.CreateIntToPtr(R, U->getPointerTo()), 2);
}

// case: other-parameters-in-another-build
#ifdef TRACING
static Value *read(IRBuilder<> &B, int Line, Value *P) {
  return B.CreateLoad(P); // open: takes other parameters in other builds
}
#else
static Value *read(IRBuilder<> &B, Value *P) { return P; }
#endif
void f(IRBuilder<> &B, Value *R, Type *T, Type *U) {
  read(B, 1, B.CreateIntToPtr(R, T->getPointerTo()));
  read(B, 2, B.CreateIntToPtr(R, U->getPointerTo()));
}

// case: an-overrider-that-an-included-file-declares
struct Gen { virtual Value *read(IRBuilder<> &B, Value *P); };
struct Checked : Gen {
#include "methods.inc"
};
Value *Gen::read(IRBuilder<> &B, Value *P) {
  return B.CreateLoad(P); // open: is declared in its class in a way that is not followed
}
Value *Checked::read(IRBuilder<> &B, Value *P) { return P; }
void f(Gen &G, IRBuilder<> &B, Value *R, Type *T, Type *U) {
  G.read(B, B.CreateIntToPtr(R, T->getPointerTo()));
  G.read(B, B.CreateIntToPtr(R, U->getPointerTo()));
}
// file: methods.inc
llvm::Value *read(llvm::IRBuilder<> &B, llvm::Value *P);

// case: an-attribute-macro-on-its-own-line
#define NON_NULL(...) __attribute__((nonnull(__VA_ARGS__)))
NON_NULL(2, 3)
static void read(IRBuilder<> &B, Value *P, const char *Name) {
  B.CreateLoad(P, Name); // open: attribute
}
void f(IRBuilder<> &B, Value *R, Type *T, Type *U) {
  read(B, B.CreateBitCast(R, T->getPointerTo()), "t");
  read(B, B.CreateBitCast(R, U->getPointerTo()), "u");
}

// case: a-default-argument-behind-a-macro
#include "read.h"
void read(IRBuilder<> &B, Value *P, const char *Name) {
  B.CreateLoad(P, Name); // open:
}
void f(IRBuilder<> &B, Value *R) {
  read(B, B.CreateBitCast(R, B.getInt8PtrTy()));
  read(B, B.CreateBitCast(R, B.getInt32Ty()->getPointerTo()), "word");
}
// file: read.h
#define OR_ELSE(value) = value
void read(llvm::IRBuilder<> &B, llvm::Value *P, const char *Name OR_ELSE(""));

// case: a-default-argument-behind-a-macro-beside-an-overload
#include "read.h"
void read(IRBuilder<> &B, Value *P, const char *Name) {
  B.CreateLoad(P, Name); // open:
}
void Reader::fetch(IRBuilder<> &B, Value *P, const char *Name) {
  B.CreateLoad(P, Name); // open:
}
void f(IRBuilder<> &B, Value *R, Reader &Own) {
  read(B, B.CreateBitCast(R, B.getInt8PtrTy()));
  read(B, B.CreateBitCast(R, B.getInt32Ty()->getPointerTo()), "word");
  Own.fetch(B, B.CreateBitCast(R, B.getInt8PtrTy()));
  Own.fetch(B, B.CreateBitCast(R, B.getInt32Ty()->getPointerTo()), "word");
}
// file: read.h
#define OR_ELSE(value) = value
void read(llvm::IRBuilder<> &B, llvm::Value *P, const char *Name OR_ELSE(""));
void read(llvm::IRBuilder<> &B, unsigned Slot);
struct Reader {
  void fetch(llvm::IRBuilder<> &B, llvm::Value *P, const char *Name OR_ELSE(""));
  void fetch(llvm::IRBuilder<> &B, unsigned Slot);
};

// case: an-iterator-that-strides
void f(IRBuilder<> &B, Module *M, Type *T, Type *U, int N) {
  Type *Takes[] = {T->getPointerTo(), U->getPointerTo(), T->getPointerTo(), U->getPointerTo()};
  Function *F = Function::Create(FunctionType::get(T, Takes, false), Function::ExternalLinkage, "f", M);
  auto It = F->arg_begin();
  std::advance(It, 1);
  B.CreateLoad(It); // is: U
  It += 1;
  B.CreateLoad(It); // is: T
  std::advance(It, -1);
  B.CreateLoad(It); // open:
  auto Any = F->arg_begin();
  Any += N;
  B.CreateLoad(Any); // open:
  auto Twice = F->arg_begin();
  ++(Twice += 1);
  B.CreateLoad(Twice); // open:
}

// case: a-callee-that-is-put-together
void f(IRBuilder<> &B, Value *P, Type *T) {
  auto Callee = FunctionCallee(FunctionType::get(T->getPointerTo(), false), P);
  B.CreateLoad(B.CreateCall(Callee)); // is: T
}

// case: a-friend-under-its-qualified-name
namespace gen { Value *read(IRBuilder<> &B, Value *P); }
namespace ir { class Slot { friend Value *gen::read(IRBuilder<> &, Value *); }; }
Value *gen::read(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } // open: as a friend
void f(IRBuilder<> &B, Value *R, Type *T, Type *U) {
  gen::read(B, B.CreateIntToPtr(R, T->getPointerTo()));
  gen::read(B, B.CreateIntToPtr(R, U->getPointerTo()));
}

// case: a-static-method-that-is-named-through-an-object
struct Gen { static Value *read(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } }; // open: its address
void f(Gen &G, IRBuilder<> &B, Value *R, Type *T, Type *U) {
  auto *Reader = G.read;
  G.read(B, B.CreateIntToPtr(R, T->getPointerTo()));
  G.read(B, B.CreateIntToPtr(R, U->getPointerTo()));
}

// case: an-argument-that-starts-under-a-directive
Value *read(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } // open: a directive stands
void f(IRBuilder<> &B, Value *R, Type *T, Type *U) {
  read(B, B.CreateIntToPtr(R, T->getPointerTo()));
  read(B, B.CreateIntToPtr(R, U->getPointerTo()));
  Value *X = B.CreateIntToPtr(R, T->getPointerTo());
  read(B,
#ifdef HARDEN
       !R ? X :
#endif
       X);
}

// case: a-pointer-type-in-another-space
void f(IRBuilder<> &B, Type *T, Value *R) {
  B.CreateLoad(B.CreateBitCast(R, PointerType::getWithSamePointeeType(T->getPointerTo(), 1))); // is: T
}

// case: the-exception-of-a-landing-pad
void f(IRBuilder<> &B) {
  Value *Pad = B.CreateLandingPad(StructType::get(B.getInt8PtrTy(), B.getInt32Ty()), 0);
  B.CreateLoad(B.CreateExtractValue(Pad, 0)); // is: B.getInt8Ty()
}

// case: a-body-without-braces
void f(IRBuilder<> &B, Value *R) {
  StructType *Box = StructType::create(B.getContext(), "box");
  Box->setBody(B.getInt32Ty(), B.getDoubleTy()->getPointerTo());
  Value *Field = B.CreateStructGEP(B.CreateBitCast(R, Box->getPointerTo()), 1);
  B.CreateLoad(B.CreateLoad(Field)); // is: B.getDoubleTy()
}

// case: the-result-of-a-callee-that-is-cast
void f(IRBuilder<> &B, Module &M) {
  auto *Next = cast<Function>(M.getOrInsertFunction("next", B.getInt32Ty()->getPointerTo()).getCallee());
  B.CreateLoad(B.CreateCall(Next)); // is: B.getInt32Ty()
}

// case: a-macro-that-counts-parameters-stands-anywhere
#define FORMATS(text, first) __attribute__((format(printf, text, first)))
#define WITH(list) __attribute__(list)
struct Gen {
  IRBuilder<> &B;
public:
  FORMATS(3, 4)
  Value *after_label(Value *P, const char *Text, ...) { return B.CreateLoad(P); } // open: attribute
  [[nodiscard, gnu::format(printf, 3, 4)]] Value *listed(Value *P, const char *Text, ...) { return B.CreateLoad(P); } // open: attribute
  Value *wrapped(Value *P, const char *Text, ...) WITH((format(printf, 3, 4)));
  Value *aligned(Value *P, Align A = Align(4), int N = std::max(1, 2)) { return B.CreateLoad(P); } // travels: parameter
};
Value *Gen::wrapped(Value *P, const char *Text, ...) { return B.CreateLoad(P); } // open: attribute
static Value *FORMATS(3, 4) after_star(IRBuilder<> &B, Value *P, const char *Text, ...) {
  return B.CreateLoad(P); // open: attribute
}
void use(Gen &G, IRBuilder<> &B, Type *T, Type *U) {
  Value *One = B.CreateAlloca(T), *Two = B.CreateGEP(U, One, B.getInt32(1));
  G.after_label(One, ""), G.after_label(Two, "");
  G.listed(One, ""), G.listed(Two, "");
  G.wrapped(One, ""), G.wrapped(Two, "");
  G.aligned(One), G.aligned(Two);
  after_star(B, One, ""), after_star(B, Two, "");
}

// case: a-standard-class-has-none-of-the-project-methods
struct Gen {
  IRBuilder<> &B;
  Value *load(Value *P) { return B.CreateLoad(P); } // is: B.getInt8Ty()
  Value *store(Value *P) { return B.CreateLoad(P); } // open: `Other`
};
void use(Gen &G, std::atomic<int> &Count, std::decay_t<Gen> &Same, Value *Other) {
  G.load(G.B.CreateAlloca(G.B.getInt8Ty()));
  G.store(G.B.CreateAlloca(G.B.getInt8Ty()));
  Count.load(std::memory_order_relaxed);
  Same.store(Other);
}

// case: a-type-from-another-builder-is-another-type
static Value *mirror(IRBuilder<> &Device, Type *HostTy, Value *P) { return Device.CreateLoad(P); } // travels: parameter
void use(IRBuilder<> &Host, IRBuilder<> &Device, Value *Raw) {
  mirror(Device, Host.getInt32Ty(), Device.CreateBitCast(Raw, Device.getInt32Ty()->getPointerTo()));
  mirror(Device, Host.getInt64Ty(), Device.CreateBitCast(Raw, Device.getInt64Ty()->getPointerTo()));
}
