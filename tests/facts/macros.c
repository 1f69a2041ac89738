// Macros that differ between builds, or that are out of sight.

// case: an-accessor-that-is-assigned
struct frame { LLVMValueRef regs[8]; };
#ifdef CHECKED
#define REG(f, i) ((f)->regs[(i) & 7])
#else
#define REG(f, i) ((f)->regs[i])
#endif
void start(LLVMBuilderRef b, struct frame *f) { f->regs[0] = LLVMBuildMalloc(b, LLVMInt32Type(), ""); }
void widen(LLVMBuilderRef b, struct frame *f) { REG(f, 0) = LLVMBuildMalloc(b, LLVMInt64Type(), ""); }
void get(LLVMBuilderRef b, struct frame *f) {
  LLVMBuildLoad(b, f->regs[0], ""); // open: may be changed by
}

// case: a-jump
#ifdef STRICT
#define GIVE_UP goto done
#else
#define GIVE_UP
#endif
void seen(LLVMBuilderRef b, int ok) {
  LLVMValueRef p = LLVMBuildMalloc(b, LLVMInt8Type(), "");
  if (!ok) GIVE_UP;
  p = LLVMBuildMalloc(b, LLVMInt16Type(), "");
done:
  LLVMBuildLoad(b, p, ""); // travels: local
}
void unseen(LLVMBuilderRef b, int ok) {
  LLVMValueRef p = LLVMBuildMalloc(b, LLVMInt8Type(), "");
  CHECK_OR_LEAVE(ok);
  p = LLVMBuildMalloc(b, LLVMInt16Type(), "");
done:
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: a-jump-in-mixed-case
void unseen(LLVMBuilderRef b, int ok) {
  LLVMValueRef p = LLVMBuildMalloc(b, LLVMInt8Type(), "");
  Jit_LEAVE_UNLESS(ok);
  p = LLVMBuildMalloc(b, LLVMInt16Type(), "");
done:
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: another-name
#ifdef WIDE
#define CURRENT p
#define WORD wide
#else
#define CURRENT q
#define WORD narrow
#endif
#ifndef FETCH
#define FETCH fetch
#endif
static void fetch(LLVMBuilderRef b, LLVMValueRef p) {
  LLVMBuildLoad(b, p, ""); // open: is named in code that cannot be analysed
}
static LLVMValueRef word(LLVMBuilderRef b, LLVMTypeRef wide, LLVMTypeRef narrow) {
  return LLVMBuildMalloc(b, WORD, "");
}
void f(LLVMBuilderRef b, LLVMValueRef any, LLVMTypeRef t) {
  LLVMValueRef p = LLVMBuildMalloc(b, t, ""), q = p;
  CURRENT = any;
  LLVMBuildLoad(b, p, ""); // open: may be set by a macro
  LLVMBuildLoad(b, word(b, t, t), ""); // open: `WORD` cannot be repeated
}
void g(LLVMBuilderRef b, LLVMValueRef any) {
  FETCH(b, any);
  fetch(b, LLVMBuildMalloc(b, LLVMInt8Type(), ""));
}

// case: a-function-that-a-macro-defines
static LLVMValueRef slot;
#ifdef FAST
#define SETTER(name, type) void name(LLVMBuilderRef b) { slot = LLVMBuildMalloc(b, type, ""); }
#else
#define SETTER(name, type)
#endif
SETTER(narrow, LLVMInt8Type())
void start(LLVMBuilderRef b) { slot = LLVMBuildMalloc(b, LLVMInt32Type(), ""); }
void f(LLVMBuilderRef b) {
  LLVMBuildLoad(b, slot, ""); // open: code that cannot be analysed
}

// case: a-storage-class
#ifdef THREADS
#define CACHED static __thread
#else
#define CACHED static
#endif
void f(LLVMBuilderRef b, LLVMTypeRef t) {
  CACHED LLVMValueRef p = NULL;
  if (!p) p = LLVMBuildMalloc(b, t, "");
  LLVMBuildLoad(b, p, ""); // open: call
}

// case: a-storage-class-inside-another-macro
#define STORAGE static
#ifdef COUNTED
#define WIDEN { STORAGE int count; count++; t = u; }
#else
#define WIDEN { t = u; }
#endif
void f(LLVMBuilderRef b, LLVMTypeRef t, LLVMTypeRef u) {
  LLVMValueRef p = LLVMBuildMalloc(b, t, "");
  WIDEN;
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: several-items
#ifdef PADDED
#define HEADER(t) t, t
#else
#define HEADER(t) t
#endif
void f(LLVMBuilderRef b, LLVMTypeRef t, LLVMTypeRef u) {
  LLVMTypeRef fields[] = {HEADER(t), u};
  LLVMTypeRef both = LLVMStructType(fields, sizeof fields / sizeof fields[0], 0);
  LLVMValueRef p = LLVMBuildStructGEP2(b, both, LLVMBuildMalloc(b, both, ""), 1, "");
  LLVMBuildLoad(b, p, ""); // is: LLVMStructGetTypeAtIndex(both, 1)
}

// case: a-loop-variable-that-shadows
#ifdef FEW
#define EACH_REG(i) for (int i = 0; i < 8; i++)
#else
#define EACH_REG(i) for (int i = 0; i < 16; i++)
#endif
void f(LLVMBuilderRef b, LLVMTypeRef *types, int i) {
  LLVMValueRef p = LLVMBuildMalloc(b, types[i], "");
  EACH_REG(i) { LLVMBuildLoad(b, p, ""); } // open: `types[i]` cannot be repeated
}

// case: a-call-after-a-macro-without-a-semicolon
static void fetch(LLVMBuilderRef b, LLVMValueRef p) {
  LLVMBuildLoad(b, p, ""); // travels: parameter
}
void f(LLVMBuilderRef b) {
  LLVMValueRef narrow = LLVMBuildMalloc(b, LLVMInt8Type(), "");
  fetch(b, LLVMBuildMalloc(b, LLVMInt32Type(), ""));
  BEGIN_UNCHECKED
  fetch(b, narrow);
}

// case: an-attribute-that-counts-parameters
#ifdef __GNUC__
#define LIKE_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif
void fetch(LLVMBuilderRef b, LLVMValueRef p, const char *format, ...) LIKE_PRINTF(3, 4);
void fetch(LLVMBuilderRef b, LLVMValueRef p, const char *format, ...) {
  LLVMBuildLoad(b, p, format); // open: has an attribute that counts its parameters
}
void f(LLVMBuilderRef b) {
  fetch(b, LLVMBuildMalloc(b, LLVMInt32Type(), ""), "a");
  fetch(b, LLVMBuildMalloc(b, LLVMInt8Type(), ""), "b");
}

// case: parameters-that-only-some-builds-declare
#ifdef __STDC__
#define PARAMS(list) list
#else
#define PARAMS(list) ()
#endif
void fetch PARAMS((LLVMBuilderRef b, LLVMValueRef p));
void fetch(LLVMBuilderRef b, LLVMValueRef p) {
  LLVMBuildLoad(b, p, ""); // open: is named with a macro in place of its parentheses
}
void f(LLVMBuilderRef b) {
  fetch(b, LLVMBuildMalloc(b, LLVMInt32Type(), ""));
  fetch(b, LLVMBuildMalloc(b, LLVMInt8Type(), ""));
}

// case: parameters-in-a-macro-that-is-out-of-sight
void fetch __P((LLVMBuilderRef b, LLVMValueRef p));
void fetch(LLVMBuilderRef b, LLVMValueRef p) {
  LLVMBuildLoad(b, p, ""); // open: is named with a macro in place of its parentheses
}
void f(LLVMBuilderRef b) {
  fetch(b, LLVMBuildMalloc(b, LLVMInt32Type(), ""));
  fetch(b, LLVMBuildMalloc(b, LLVMInt8Type(), ""));
}

// case: a-return-whose-operand-follows-the-macro
#ifdef TRACE
#define LEAVE trace(); return
#else
#define LEAVE return
#endif
static LLVMValueRef make(LLVMBuilderRef b, int is_narrow) {
  LLVMValueRef narrow = LLVMBuildMalloc(b, LLVMInt8Type(), "");
  if (is_narrow) { LEAVE (narrow); }
  return LLVMBuildMalloc(b, LLVMInt32Type(), "");
}
void f(LLVMBuilderRef b, int is_narrow) {
  LLVMBuildLoad(b, make(b, is_narrow), ""); // open: `make` cannot be analysed
}

// case: another-name-for-setjmp
#ifdef FAST
#define SAVE _setjmp
#else
#define SAVE setjmp
#endif
void f(LLVMBuilderRef b, jmp_buf state) {
  volatile LLVMValueRef p = LLVMBuildMalloc(b, LLVMInt8Type(), "");
  SAVE(state);
  LLVMBuildLoad(b, p, ""); // open: the type that goes with `p` cannot be kept for later
  p = LLVMBuildMalloc(b, LLVMInt32Type(), "");
  recover(state);
}

// case: a-namesake-of-a-macro-with-parameters
#ifdef SHORT_NAMES
#define log(text) ({ report(text); return 0; })
#endif
#define CHECK_SET(x) if (!(x)) fail(log.stream)
static LLVMTypeRef word_pointer(void *state) {
  CHECK_SET(state);
  return LLVMPointerType(LLVMInt32Type(), 0);
}
void f(LLVMBuilderRef b, LLVMValueRef raw) {
  LLVMBuildLoad(b, LLVMBuildBitCast(b, raw, word_pointer(b), ""), ""); // is: LLVMInt32Type()
}

// case: a-comparison-that-does-not-parse
void f(LLVMBuilderRef b, int kind) {
  LLVMValueRef p = LLVMBuildMalloc(b, LLVMInt8Type(), "");
  LLVMBuildLoad(b, p, ""); // is: LLVMInt8Type()
  if (kind == @ 1) note();
}

// case: members-that-take-more-items-than-they-show
#define HEAD LLVMValueRef tag
#define COUNT(name) LLVMValueRef name;
typedef LLVMValueRef Pair[2];
struct Headed { HEAD; LLVMValueRef slot, rest; };
struct Counted { COUNT(uses) LLVMValueRef slot, rest; };
struct Paired { Pair both; LLVMValueRef slot, rest; };
void make(LLVMBuilderRef b, LLVMValueRef r) {
  struct Headed h = {LLVMBuildAlloca(b, LLVMInt8Type(), ""), r};
  struct Counted c = {LLVMBuildAlloca(b, LLVMInt8Type(), ""), r};
  struct Paired p = {NULL, LLVMBuildAlloca(b, LLVMInt8Type(), ""), r};
}
void f(LLVMBuilderRef b, struct Headed *h) { LLVMBuildLoad(b, h->slot, ""); } // open: nested braces
void g(LLVMBuilderRef b, struct Counted *c) { LLVMBuildLoad(b, c->slot, ""); } // open: nested braces
void h(LLVMBuilderRef b, struct Paired *p) { LLVMBuildLoad(b, p->slot, ""); } // open: nested braces

// case: braces-that-differ-between-builds-or-are-included
struct Traced { int line; LLVMValueRef slot; };
struct Listed { int line; LLVMValueRef slot; };
#ifdef TRACE
#define INIT(v) {__LINE__, v}
#else
#define INIT(v) {0, v}
#endif
void traced(LLVMBuilderRef b, LLVMValueRef r) {
  struct Traced t = INIT(r);
  t.slot = LLVMBuildAlloca(b, LLVMInt8Type(), "");
}
void listed(LLVMBuilderRef b, LLVMValueRef r) {
  struct Listed all[] = {
#include "all.def"
  };
  all[0].slot = LLVMBuildAlloca(b, LLVMInt8Type(), "");
}
void f(LLVMBuilderRef b, struct Traced *t) { LLVMBuildLoad(b, t->slot, ""); } // open: nested braces
void g(LLVMBuilderRef b, struct Listed *l) { LLVMBuildLoad(b, l->slot, ""); } // open: nested braces
// file: all.def
{1, r}, {2, r},

// case: a-caller-whose-macro-comes-from-its-includer
#include "read.h"
LLVMValueRef fetch(LLVMBuilderRef b, LLVMValueRef p) { return LLVMBuildLoad(b, p, ""); } // open: cannot be analysed
void f(LLVMBuilderRef b) { READ(LLVMBuildAlloca(b, LLVMInt8Type(), "")); }
// file: read.h
LLVMValueRef fetch(LLVMBuilderRef b, LLVMValueRef p);
#define READ(p) fetch(b, p)
// file: more.h
static void g(LLVMBuilderRef b, LLVMValueRef r) { READ(r); }

// case: a-caller-in-a-list-whose-macro-is-defined-around-it
LLVMValueRef fetch(LLVMBuilderRef b, LLVMValueRef p) { return LLVMBuildLoad(b, p, ""); } // open: cannot be analysed
void f(LLVMBuilderRef b) { fetch(b, LLVMBuildAlloca(b, LLVMInt8Type(), "")); }
#define OP(name) void name(LLVMBuilderRef b, LLVMValueRef r) { fetch(b, r); }
#include "ops.h"
#undef OP
// file: ops.h
OP(add)

// case: a-long-chain-of-a-macro-that-differs-between-builds
#ifdef PORTABLE
#define PICK(c, a, b) ((c) ? (a) : (b))
#else
#define PICK(c, a, b) __builtin_choose_expr(c, a, b)
#endif
#define CLASS(n) PICK(n < 1, 0, PICK(n < 2, 1, PICK(n < 3, 2, PICK(n < 4, 3, PICK(n < 5, 4, PICK(n < 6, 5, \
  PICK(n < 7, 6, PICK(n < 8, 7, PICK(n < 9, 8, PICK(n < 10, 9, PICK(n < 11, 10, PICK(n < 12, 11, \
  PICK(n < 13, 12, PICK(n < 14, 13, PICK(n < 15, 14, PICK(n < 16, 15, 16))))))))))))))))
void f(LLVMBuilderRef b, LLVMTypeRef t) {
  int size = CLASS(sizeof(int));
  LLVMValueRef p = LLVMBuildMalloc(b, t, "");
  LLVMBuildLoad(b, p, ""); // is: t
}

// case: a-local-of-the-old-releases-that-is-named-like-a-member
struct Shader { LLVMValueRef output; };
void start(LLVMBuilderRef b, struct Shader *s) { s->output = LLVMBuildMalloc(b, LLVMInt8Type(), ""); }
void old(LLVMBuilderRef b, LLVMValueRef output) {
#if LLVM_VERSION_MAJOR < 15
  output = LLVMBuildBitCast(b, output, LLVMInt16Type(), "");
#endif
}
void f(LLVMBuilderRef b, struct Shader *s) { LLVMBuildLoad(b, s->output, ""); } // is: LLVMInt8Type()

// case: a-format-attribute-behind-two-macros
#ifdef __GNUC__
#define FORMATS(text, first) __attribute__((format(printf, text, first)))
#else
#define FORMATS(text, first)
#endif
#define FORMATS_THIRD FORMATS(3, 4)
void get(LLVMBuilderRef b, LLVMValueRef p, const char *name, ...) FORMATS_THIRD;
void put(LLVMBuilderRef b, LLVMValueRef p, const char *name, ...)FORMATS(3, 4);
void get(LLVMBuilderRef b, LLVMValueRef p, const char *name, ...) {
  LLVMBuildLoad(b, p, ""); // open: an attribute that counts
}
void put(LLVMBuilderRef b, LLVMValueRef p, const char *name, ...) {
  LLVMBuildLoad(b, p, ""); // open: an attribute that counts
}
void f(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef t, LLVMTypeRef u) {
  LLVMValueRef one = LLVMBuildBitCast(b, r, LLVMPointerType(t, 0), "");
  LLVMValueRef other = LLVMBuildBitCast(b, r, LLVMPointerType(u, 0), "");
  get(b, one, "%d", 1), get(b, other, "%d", 2), put(b, one, "%d", 1), put(b, other, "%d", 2);
}
