// Pointers that cross between C and C++.

// case: a-type-that-a-shim-was-given-comes-back-as-its-handle
#include "shim.h"
void f(LLVMBuilderRef b, LLVMTypeRef t) {
  LLVMBuildLoad(b, slot(b, t), ""); // is: t
}
// file: shim.h
LLVMValueRef slot(LLVMBuilderRef b, LLVMTypeRef t);
// file: shim.cpp
extern "C" LLVMValueRef slot(LLVMBuilderRef b, LLVMTypeRef t) { return wrap(unwrap(b)->CreateAlloca(unwrap(t))); }

// case: c-takes-no-code-of-cpp
#include "shim.h"
void f(LLVMBuilderRef b, LLVMContextRef c, LLVMTypeRef t, LLVMValueRef raw, int n) {
  LLVMBuildLoad(b, words(b, raw), ""); // open:
  LLVMBuildLoad(b, row(b, raw, t), ""); // open:
  LLVMBuildLoad(b, named_cast(b, raw, t, n), ""); // open:
  LLVMBuildLoad(b, called_cast(b, raw, t, n), ""); // open:
  LLVMBuildLoad(b, empty(b, raw, c), ""); // open:
  LLVMBuildLoad(b, plain(b, raw, t, n), ""); // is: LLVMArrayType(t, n)
}
// file: shim.h
LLVMValueRef words(LLVMBuilderRef b, LLVMValueRef v);
LLVMValueRef row(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t);
LLVMValueRef named_cast(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n);
LLVMValueRef called_cast(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n);
LLVMValueRef empty(LLVMBuilderRef b, LLVMValueRef v, LLVMContextRef c);
LLVMValueRef plain(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n);
// file: shim.cpp
extern "C" {
LLVMValueRef words(LLVMBuilderRef b, LLVMValueRef v) {
  return wrap(unwrap(b)->CreateBitCast(unwrap(v), unwrap(b)->getInt32Ty()->getPointerTo()));
}
LLVMValueRef row(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t) {
  return wrap(unwrap(b)->CreateBitCast(unwrap(v), ArrayType::get(unwrap(t), 4)->getPointerTo()));
}
LLVMValueRef named_cast(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n) {
  return LLVMBuildBitCast(b, v, LLVMPointerType(LLVMArrayType(t, static_cast<unsigned>(n)), 0), "");
}
LLVMValueRef called_cast(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n) {
  return LLVMBuildBitCast(b, v, LLVMPointerType(LLVMArrayType(t, unsigned(n)), 0), "");
}
LLVMValueRef empty(LLVMBuilderRef b, LLVMValueRef v, LLVMContextRef c) {
  return LLVMBuildBitCast(b, v, LLVMPointerType(LLVMStructTypeInContext(c, nullptr, 0, false), 0), "");
}
LLVMValueRef plain(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n) {
  return LLVMBuildBitCast(b, v, LLVMPointerType(LLVMArrayType(t, n), 0), "");
}
}

// case: a-header-that-c-may-include-takes-no-code-of-cpp
#include "shim.h"
// file: shim.h
#include "llvm-c/Core.h"
LLVMValueRef row(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n);
static inline void f(LLVMBuilderRef b, LLVMValueRef raw, LLVMTypeRef t, int n) {
  LLVMBuildLoad(b, row(b, raw, t, n), ""); // open:
}
// file: shim.cpp
extern "C" LLVMValueRef row(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n) {
  return LLVMBuildBitCast(b, v, LLVMPointerType(LLVMArrayType(t, static_cast<unsigned>(n)), 0), "");
}

// case: cpp-that-has-only-the-c-api-takes-no-conversion
// file: user.cc
#include "llvm-c/Core.h"
#include "shim.h"
void f(LLVMBuilderRef b, LLVMValueRef raw) {
  LLVMBuildLoad(b, words(b, raw), ""); // open:
}
// file: shim.h
LLVMValueRef words(LLVMBuilderRef b, LLVMValueRef v);
// file: shim.cpp
LLVMValueRef words(LLVMBuilderRef b, LLVMValueRef v) {
  return wrap(unwrap(b)->CreateBitCast(unwrap(v), unwrap(b)->getInt32Ty()->getPointerTo()));
}

// case: cpp-takes-no-array-literal-of-c
#include "pair.h"
LLVMValueRef pair(LLVMBuilderRef b, LLVMValueRef v, LLVMContextRef c, LLVMTypeRef t) {
  return LLVMBuildBitCast(b, v, LLVMPointerType(LLVMStructTypeInContext(c, (LLVMTypeRef[]){t, t}, 2, 0), 0), "");
}
// file: pair.h
LLVMValueRef pair(LLVMBuilderRef b, LLVMValueRef v, LLVMContextRef c, LLVMTypeRef t);
// file: user.cpp
extern "C" {
#include "pair.h"
}
void f(LLVMBuilderRef b, LLVMValueRef raw, LLVMContextRef c, LLVMTypeRef t) {
  LLVMBuildLoad(b, pair(b, raw, c, t), ""); // open:
}

// case: c-takes-no-word-that-it-has-not-included
#include "shim.h"
void f(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n) {
  LLVMBuildLoad(b, packed(b, v), "if.false"); // open:
  LLVMBuildLoad(b, empty(b, v), ""); // open:
  LLVMBuildLoad(b, braced(b, v), ""); // open:
  LLVMBuildLoad(b, negated(b, v, t, n), ""); // open:
  LLVMBuildLoad(b, large(b, v, t), ""); // open:
  LLVMBuildLoad(b, plain(b, v), ""); // is: LLVMStructType(0, 0, 0)
}
// file: shim.h
LLVMValueRef packed(LLVMBuilderRef b, LLVMValueRef v);
LLVMValueRef empty(LLVMBuilderRef b, LLVMValueRef v);
LLVMValueRef braced(LLVMBuilderRef b, LLVMValueRef v);
LLVMValueRef negated(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n);
LLVMValueRef large(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t);
LLVMValueRef plain(LLVMBuilderRef b, LLVMValueRef v);
// file: shim.cpp
#define AS(type) LLVMBuildBitCast(b, v, LLVMPointerType(type, 0), "")
extern "C" {
LLVMValueRef packed(LLVMBuilderRef b, LLVMValueRef v) { return AS(LLVMStructType(0, 0, false)); }
LLVMValueRef empty(LLVMBuilderRef b, LLVMValueRef v) { return AS(LLVMStructType(NULL, 0, 0)); }
LLVMValueRef braced(LLVMBuilderRef b, LLVMValueRef v) { return AS(LLVMStructType({}, 0, 0)); }
LLVMValueRef negated(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t, int n) { return AS(LLVMArrayType(t, not n)); }
LLVMValueRef large(LLVMBuilderRef b, LLVMValueRef v, LLVMTypeRef t) { return AS(LLVMArrayType(t, 65'536)); }
LLVMValueRef plain(LLVMBuilderRef b, LLVMValueRef v) { return AS(LLVMStructType(0, 0, 0)); }
}

// case: c-takes-no-tag-without-its-keyword
#include "shim.h"
void f(LLVMBuilderRef b, LLVMValueRef v, void *state) {
  LLVMBuildLoad(b, by_tag(b, v, state), ""); // open:
  LLVMBuildLoad(b, with_keyword(b, v, state), ""); // is: ((struct codegen *)state)->word
}
// file: shim.h
struct codegen { LLVMTypeRef word; };
LLVMValueRef by_tag(LLVMBuilderRef b, LLVMValueRef v, void *state);
LLVMValueRef with_keyword(LLVMBuilderRef b, LLVMValueRef v, void *state);
// file: shim.cpp
extern "C" {
#include "shim.h"
}
LLVMValueRef by_tag(LLVMBuilderRef b, LLVMValueRef v, void *state) {
  return LLVMBuildBitCast(b, v, LLVMPointerType(((codegen *)state)->word, 0), "");
}
LLVMValueRef with_keyword(LLVMBuilderRef b, LLVMValueRef v, void *state) {
  return LLVMBuildBitCast(b, v, LLVMPointerType(((struct codegen *)state)->word, 0), "");
}

// case: a-cast-between-the-apis-converts-no-type
// file: shim.cpp
#include "llvm-c/Core.h"
void f(IRBuilder<> &B, LLVMBuilderRef b, Type *T, LLVMTypeRef t) {
  Value *Slot = B.CreateAlloca(T);
  LLVMValueRef slot = LLVMBuildAlloca(b, t, "");
  void *erased = slot;
  LLVMBuildLoad(b, (LLVMValueRef)Slot, ""); // open:
  B.CreateLoad(reinterpret_cast<Value *>(slot)); // open:
  B.CreateLoad(static_cast<Value *>(erased)); // open:
}

// case: a-default-argument-that-only-cpp-sees
#include "shim.h"
void read(LLVMBuilderRef b, LLVMValueRef p, const char *name) {
  LLVMBuildLoad(b, p, name); // open:
}
void words(LLVMBuilderRef b, LLVMValueRef v) {
  read(b, LLVMBuildBitCast(b, v, LLVMPointerType(LLVMInt32Type(), 0), ""), "word");
}
// file: shim.h
#ifdef __cplusplus
extern "C" void read(LLVMBuilderRef b, LLVMValueRef p, const char *name = "");
void read(LLVMBuilderRef b, unsigned slot);
#else
void read(LLVMBuilderRef b, LLVMValueRef p, const char *name);
#endif
// file: user.cpp
#include "shim.h"
void bytes(LLVMBuilderRef b, LLVMValueRef v) {
  read(b, LLVMBuildBitCast(b, v, LLVMPointerType(LLVMInt8Type(), 0), ""));
}

// case: a-prototype-with-other-types-links-all-the-same
struct gen { LLVMBuilderRef b; };
LLVMValueRef fetch(struct gen *g, LLVMValueRef p) {
  return LLVMBuildLoad(g->b, p, ""); // open: C's linkage
}
void f(struct gen *g, LLVMContextRef c) { fetch(g, LLVMBuildAlloca(g->b, LLVMInt32TypeInContext(c), "")); }
// file: user.cpp
#include "llvm-c/Core.h"
LLVM_C_EXTERN_C_BEGIN
LLVMValueRef fetch(void *g, LLVMValueRef p);
LLVM_C_EXTERN_C_END
void h(void *g, LLVMBuilderRef b, LLVMTypeRef t) { fetch(g, LLVMBuildAlloca(b, t, "")); }

// case: a-function-of-c-may-not-link-from-cpp
#include "slot.h"
static int wide;
LLVMValueRef slot;
LLVMTypeRef word(void) { if (wide) return LLVMInt64Type(); return LLVMInt8Type(); }
void make(LLVMBuilderRef b, LLVMValueRef raw) { slot = LLVMBuildBitCast(b, raw, LLVMPointerType(word(), 0), ""); }
// file: slot.h
#include "llvm-c/Core.h"
LLVMTypeRef word(void);
extern LLVMValueRef slot;
// file: user.cpp
#include "slot.h"
void f(LLVMBuilderRef b) {
  LLVMBuildLoad(b, slot, ""); // open:
}

// case: a-shim-that-writes-through-unwrap
void Retarget(LLVMBuilderRef b, LLVMValueRef *p);
void f(LLVMBuilderRef b, LLVMValueRef raw) {
  LLVMValueRef p = LLVMBuildBitCast(b, raw, LLVMPointerType(LLVMInt32Type(), 0), "");
  Retarget(b, &p);
  LLVMBuildLoad(b, p, ""); // open:
}
// file: shim.cpp
extern "C" void Retarget(LLVMBuilderRef B, LLVMValueRef *P) {
  *unwrap(P) = unwrap(B)->CreateAlloca(unwrap(B)->getInt8Ty());
}
