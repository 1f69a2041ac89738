// case: a-tag-in-capitals
struct JIT { LLVMBuilderRef b; LLVMValueRef top; };
struct JIT jit;
void start(void) { jit.top = LLVMBuildAlloca(jit.b, LLVMInt32Type(), ""); }
void f(void) {
  LLVMBuildLoad(jit.b, jit.top, ""); // is: LLVMInt32Type()
}

// case: a-table-named-like-its-struct
static struct slots { LLVMValueRef at; } slots[4];
void start(LLVMBuilderRef b, int n) { slots[n].at = LLVMBuildAlloca(b, LLVMInt32Type(), ""); }
void f(LLVMBuilderRef b) {
  LLVMBuildLoad(b, slots[0].at, ""); // is: LLVMInt32Type()
}

// case: an-unnamed-struct
static struct { LLVMBuilderRef b; LLVMValueRef top; } state;
void start(void) { state.top = LLVMBuildAlloca(state.b, LLVMInt32Type(), ""); }
void f(void) {
  LLVMBuildLoad(state.b, state.top, ""); // is: LLVMInt32Type()
}

// case: an-unnamed-struct-that-is-replaced
static struct { LLVMBuilderRef b; LLVMValueRef top; } state;
void start(void) { state.top = LLVMBuildAlloca(state.b, LLVMInt32Type(), ""); }
void other(LLVMValueRef any) { state = (typeof(state)){state.b, any}; }
void f(void) {
  LLVMBuildLoad(state.b, state.top, ""); // open:
}

// case: an-unnamed-struct-that-is-replaced-in-c++
// file: state.cpp
#include "llvm-c/Core.h"
static struct { LLVMBuilderRef b; LLVMValueRef top; } state;
void start() { state.top = LLVMBuildAlloca(state.b, LLVMInt32Type(), ""); }
void other(LLVMValueRef any) { state = {state.b, any}; }
void f() {
  LLVMBuildLoad(state.b, state.top, ""); // open:
}

// case: a-variable-named-like-its-struct-is-filled-by-braces
static struct place { LLVMValueRef at; } place;
void wide(LLVMBuilderRef b) { place.at = LLVMBuildAlloca(b, LLVMInt64Type(), ""); }
void other(LLVMValueRef any) { place = (struct place){any}; }
void f(LLVMBuilderRef b) {
  LLVMBuildLoad(b, place.at, ""); // open:
}

// case: an-unnamed-struct-that-another-file-declares-too
struct { LLVMValueRef at; } shared;
void wide(LLVMBuilderRef b) { shared.at = LLVMBuildAlloca(b, LLVMInt64Type(), ""); }
void f(LLVMBuilderRef b) {
  LLVMBuildLoad(b, shared.at, ""); // open:
}
// file: other.c
extern struct { LLVMValueRef at; } shared;
void other(LLVMValueRef any) { shared.at = any; }

// case: a-union-beside-the-member
struct jit { LLVMValueRef top; union { LLVMValueRef at, any; }; union { long whole; double real; } constant; };
void start(LLVMBuilderRef b, struct jit *j, LLVMValueRef r) {
  j->top = j->at = LLVMBuildAlloca(b, LLVMInt32Type(), "");
  j->any = r;
}
void f(LLVMBuilderRef b, struct jit *j) {
  LLVMBuildLoad(b, j->top, ""); // is: LLVMInt32Type()
  LLVMBuildLoad(b, j->at, ""); // open:
}

// case: a-union-in-some-builds
struct slot {
#ifndef NDEBUG
  struct {
#else
  union {
#endif
    LLVMValueRef at, any;
  };
};
void start(LLVMBuilderRef b, struct slot *s, LLVMValueRef r) { s->at = LLVMBuildAlloca(b, LLVMInt8Type(), ""); s->any = r; }
void f(LLVMBuilderRef b, struct slot *s) {
  LLVMBuildLoad(b, s->at, ""); // open:
}

// case: a-context-beside-the-pointer-may-be-unset
typedef struct { LLVMContextRef scratch; LLVMValueRef top; } unit;
void verify_in(LLVMContextRef);
static void pull(LLVMBuilderRef b, LLVMValueRef p) { LLVMBuildLoad(b, p, ""); } // open: cannot pass a type
void use(unit *u, LLVMBuilderRef b) {
  if (u->scratch) verify_in(u->scratch);
  pull(b, u->top);
  pull(b, LLVMBuildAlloca(b, LLVMInt32Type(), ""));
}
// file: ptrfix.toml
[pointees]
'unit::top' = 'LLVMInt8TypeInContext({c_context})'

// case: a-constant-type-that-is-passed-already
static LLVMValueRef get(LLVMBuilderRef b, LLVMTypeRef kind, LLVMValueRef p) {
  return LLVMBuildLoad(b, p, ""); // is: kind
}
static LLVMValueRef pull(LLVMBuilderRef b, LLVMTypeRef other, LLVMValueRef p) {
  return LLVMBuildLoad(b, p, ""); // travels: parameter
}
void use(LLVMBuilderRef b, LLVMValueRef raw) {
  LLVMValueRef byte = LLVMBuildBitCast(b, raw, LLVMPointerType(LLVMInt8Type(), 0), "");
  LLVMValueRef word = LLVMBuildBitCast(b, raw, LLVMPointerType(LLVMInt32Type(), 0), "");
  get(b, LLVMInt8Type(), byte);
  get(b, LLVMInt32Type(), word);
  pull(b, LLVMInt8Type(), byte);
  pull(b, LLVMInt8Type(), word);
}
