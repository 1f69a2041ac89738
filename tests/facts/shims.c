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
