// Writes and items that the tree of one C declaration does not show.

// case: a-keyword-of-the-other-language
struct arg { LLVMValueRef first, second, third; };
void plain(LLVMBuilderRef b, struct arg *a, LLVMValueRef raw) {
  LLVMValueRef p = LLVMBuildBitCast(b, raw, LLVMPointerType(LLVMInt8Type(), 0), "");
  a->first = a->second = a->third = p;
}
void by_name(struct arg *class, LLVMValueRef any) { class->first = any; }
void by_test(struct arg *a, LLVMValueRef any) { int class = kind(); if (class == 1) a->second = any; }
void f(LLVMBuilderRef b, struct arg *a) {
  LLVMBuildLoad(b, a->first, ""); // open:
  LLVMBuildLoad(b, a->second, ""); // open:
  LLVMBuildLoad(b, a->third, ""); // is: LLVMInt8Type()
}

// case: braces-after-typeof
struct arg { LLVMValueRef slot; int size; };
void plain(LLVMBuilderRef b, struct arg *a, LLVMValueRef raw) {
  a->slot = LLVMBuildBitCast(b, raw, LLVMPointerType(LLVMInt8Type(), 0), "");
}
void whole(struct arg *a, LLVMValueRef any) { *a = (typeof(*a)){any, 0}; }
void f(LLVMBuilderRef b, struct arg *a) {
  LLVMBuildLoad(b, a->slot, ""); // open:
}

// case: a-list-of-members-in-another-file
struct gen { LLVMValueRef sum; };
void narrow(LLVMBuilderRef b, struct gen *g, LLVMValueRef raw) {
  g->sum = LLVMBuildBitCast(b, raw, LLVMPointerType(LLVMInt8Type(), 0), "");
}
void listed(LLVMBuilderRef b, struct gen *g) {
#define SLOT(name, type) g->name = LLVMBuildAlloca(b, type, "");
#include "slots.def"
}
void f(LLVMBuilderRef b, struct gen *g) {
  LLVMBuildLoad(b, g->sum, ""); // open:
}
// file: slots.def
SLOT(sum, LLVMDoubleType())

// case: a-call-in-another-file
static LLVMTypeRef word;
void set(LLVMTypeRef t) { word = t; }
static void widen(void) { word = LLVMInt64Type(); }
static void step(void) {
#include "steps.inc"
}
void f(LLVMBuilderRef b, LLVMValueRef raw) {
  LLVMValueRef p = LLVMBuildBitCast(b, raw, LLVMPointerType(word, 0), "");
  step();
  LLVMBuildLoad(b, p, ""); // travels: local
}
// file: steps.inc
widen();

// case: items-in-another-file
void f(LLVMBuilderRef b, LLVMModuleRef m) {
  LLVMTypeRef taken[] = {
#define PARAMETER(type) LLVMPointerType(type, 0),
#include "parameters.def"
    LLVMPointerType(LLVMInt8Type(), 0)};
  LLVMValueRef made = LLVMAddFunction(m, "f", LLVMFunctionType(LLVMVoidType(), taken, 2, 0));
  LLVMBuildLoad(b, LLVMGetParam(made, 0), ""); // open:
}
// file: parameters.def
PARAMETER(LLVMInt64Type())

// case: a-file-that-a-macro-names
void f(LLVMBuilderRef b) {
  LLVMValueRef p = LLVMBuildAlloca(b, LLVMInt8Type(), "");
#include TARGET_STEPS
  LLVMBuildLoad(b, p, ""); // open:
}

// case: a-weak-default
__attribute__((weak)) LLVMValueRef slot(LLVMBuilderRef b) { return LLVMBuildAlloca(b, LLVMInt8Type(), ""); }
void f(LLVMBuilderRef b) {
  LLVMBuildLoad(b, slot(b), ""); // open:
}
// file: strong.c
LLVMValueRef slot(LLVMBuilderRef b) { return unseen(b); }

// case: a-helper-that-erases-a-handle
static void retire(LLVMValueRef old) { LLVMInstructionEraseFromParent(old); }
void f(LLVMBuilderRef b, LLVMValueRef old, LLVMValueRef raw) {
  LLVMValueRef p = LLVMBuildBitCast(b, raw, LLVMPointerType(LLVMTypeOf(old), 0), "");
  retire(old);
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: a-designator-from-a-macro
struct place { LLVMValueRef at; };
#define PLACE(a) (struct place){ .at = a }
void wide(LLVMBuilderRef b, struct place *p) { p->at = LLVMBuildAlloca(b, LLVMInt64Type(), ""); }
struct place other(LLVMValueRef any) { return PLACE(any); }
void f(LLVMBuilderRef b, struct place *p) {
  LLVMBuildLoad(b, p->at, ""); // open:
}

// case: a-struct-out-of-sight-is-replaced-behind-a-pointer-into-it
#include "generated.h"
void f(LLVMBuilderRef b, LLVMValueRef n, slot one, slot other) {
  slot stack[2] = {one, other};
  slot *top = &stack[0];
  LLVMValueRef p = LLVMBuildIntToPtr(b, n, LLVMPointerType(top->kind, 0), "");
  stack[0] = stack[1];
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: a-typedef-of-a-struct-with-attributes
typedef struct __attribute__((packed)) { LLVMValueRef first; } before;
typedef struct { LLVMValueRef second; } __attribute__((aligned(16))) after;
void declare(LLVMBuilderRef b, before *x, after *y) {
  x->first = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  y->second = LLVMBuildAlloca(b, LLVMInt16Type(), "");
}
void f(LLVMBuilderRef b, before *x, after *y) {
  LLVMBuildLoad(b, x->first, ""); // is: LLVMInt8Type()
  LLVMBuildLoad(b, y->second, ""); // is: LLVMInt16Type()
}
