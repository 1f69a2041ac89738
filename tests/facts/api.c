// The C API.

// case: goto-fail
int f(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef t) {
  LLVMValueRef p;
  if (!(p = LLVMBuildBitCast(b, r, LLVMPointerType(t, 0), "")))
    goto fail;
  if (!LLVMBuildLoad(b, p, "")) // is: t
    goto fail;
  return 1;
fail:
  return 0;
}

// case: cached-types
#include "gen.h"
void set_up(Gen *g) {
  g->types.word = LLVMInt32TypeInContext(g->context);
  g->types.word_ptr = LLVMPointerType(g->types.word, 0);
}
void f(Gen *g, LLVMValueRef r) {
  LLVMBuildLoad(g->b, LLVMBuildBitCast(g->b, r, g->types.word_ptr, ""), ""); // is: g->types.word
}
// file: gen.h
typedef struct { LLVMTypeRef word, word_ptr; } Types;
typedef struct Gen Gen;
typedef struct Gen { LLVMContextRef context; LLVMBuilderRef b; Types types; } Gen;

// case: memory-that-goes-away
struct scope { LLVMTypeRef type; };
struct gen { struct scope now, saved; };
static void restore(struct gen *g) { g->now = g->saved; }
void freed(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef *fields) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMStructType(fields, 2, 0), 0), "");
  free(fields);
  LLVMBuildLoad(b, p, ""); // travels: local
}
void copied(LLVMBuilderRef b, LLVMValueRef r, struct scope *s, struct scope *other) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(s->type, 0), "");
  LLVMBuildLoad(b, p, ""); // is: s->type
  memcpy(s, other, sizeof *s);
  LLVMBuildLoad(b, p, ""); // travels: local
}
void replaced(LLVMBuilderRef b, LLVMValueRef r, struct gen *g, struct scope *s) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(s->type, 0), "");
  restore(g);
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: writers-that-are-easy-to-miss
struct variable { LLVMValueRef slot; };
struct entry { struct variable v; };
union either { LLVMValueRef address, value; };
void make(LLVMBuilderRef b, struct variable *v) { v->slot = LLVMBuildAlloca(b, LLVMInt8Type(), ""); }
void bind(struct entry *e, LLVMValueRef r) { *e = (struct entry){.v.slot = r}; }
void f(LLVMBuilderRef b, struct variable *v, union either *u, LLVMValueRef r) {
  LLVMBuildLoad(b, v->slot, ""); // open:
  u->address = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  u->value = r;
  LLVMBuildLoad(b, u->address, ""); // open:
}

// case: tables-on-the-heap
LLVMValueRef *filled_alloc(void);
void f(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef t, int i) {
  LLVMValueRef *fresh = malloc(64), *filled = filled_alloc(), *shared, *cursor;
  cursor = shared = malloc(64);
  *cursor = r;
  fresh[0] = LLVMBuildAlloca(b, t, "");
  filled[0] = LLVMBuildAlloca(b, t, "");
  shared[1] = LLVMBuildAlloca(b, t, "");
  LLVMBuildLoad(b, fresh[i], ""); // is: t
  LLVMBuildLoad(b, filled[i], ""); // open:
  LLVMBuildLoad(b, shared[i], ""); // open:
}

// case: unity-build
static void load(LLVMBuilderRef b, LLVMValueRef p) { LLVMBuildLoad(b, p, ""); } // open: `r`
void f(LLVMBuilderRef b) { load(b, LLVMBuildAlloca(b, LLVMInt8Type(), "")); }
#include "more.c"
// file: more.c
void g(LLVMBuilderRef b, LLVMValueRef r) { load(b, r); }

// case: unity-build-whose-parts-do-not-see-each-other
static void load(LLVMBuilderRef b, LLVMValueRef p) { LLVMBuildLoad(b, p, ""); } // open: `r`
void f(LLVMBuilderRef b) { load(b, LLVMBuildAlloca(b, LLVMInt8Type(), "")); }
// file: more.c
static void load(LLVMBuilderRef b, LLVMValueRef p);
void g(LLVMBuilderRef b, LLVMValueRef r) { load(b, r); }
// file: all.c
#include "main.c"
#include "more.c"

// case: unity-build-whose-callers-agree
static void load(LLVMBuilderRef b, LLVMValueRef p) { LLVMBuildLoad(b, p, ""); } // is: LLVMInt8Type()
#include "more.c"
// file: more.c
void g(LLVMBuilderRef b) { load(b, LLVMBuildAlloca(b, LLVMInt8Type(), "")); }
// file: apart.c
static void load(LLVMBuilderRef b, LLVMValueRef p) {}
void h(LLVMBuilderRef b, LLVMValueRef r) { load(b, r); }

// case: a-caller-without-a-prototype
void fetch(LLVMBuilderRef b, LLVMValueRef p) { LLVMBuildLoad(b, p, ""); } // open: `any`
void wide(LLVMBuilderRef b) { fetch(b, LLVMBuildAlloca(b, LLVMInt64Type(), "")); }
// file: other.c
void fetch();
void any(LLVMBuilderRef b, LLVMValueRef p) { fetch(b, p); }

// case: a-global-declared-inside-a-function
LLVMValueRef G;
void bytes(LLVMBuilderRef B, LLVMValueRef R) { G = LLVMBuildBitCast(B, R, LLVMPointerType(LLVMInt8Type(), 0), ""); }
LLVMValueRef f(LLVMBuilderRef B) { return LLVMBuildLoad(B, G, ""); } // open: u.c:2
// file: u.c
void g(LLVMValueRef F) { extern LLVMValueRef G; G = LLVMGetParam(F, 0); }

// case: a-prototype-with-another-parameter-type
enum K { A };
LLVMValueRef ld(LLVMBuilderRef B, LLVMValueRef P, enum K k) { return LLVMBuildLoad(B, P, ""); } // open: `g`
void bytes(LLVMBuilderRef B, LLVMValueRef R) { ld(B, LLVMBuildBitCast(B, R, LLVMPointerType(LLVMInt8Type(), 0), ""), 0); }
// file: u.c
extern LLVMValueRef ld(LLVMBuilderRef B, LLVMValueRef P, unsigned k);
void g(LLVMBuilderRef B, LLVMValueRef F) { ld(B, LLVMGetParam(F, 0), 0); }

// case: a-copy-of-an-unnamed-holder
struct State { LLVMTypeRef Cur; int N; };
struct Ctx { int n; struct { struct State S; } In; } *C, *D;
void go(void) { C->In = D->In; }
LLVMValueRef f(LLVMBuilderRef B, struct State *S, LLVMValueRef R) {
  LLVMValueRef P = LLVMBuildBitCast(B, R, LLVMPointerType(S->Cur, 0), "");
  go();
  return LLVMBuildLoad(B, P, ""); // travels: local
}

// case: a-struct-that-two-files-define
struct Slot { LLVMValueRef At; int Id; };
void bytes(LLVMBuilderRef B, struct Slot *S, LLVMValueRef R) { S->At = LLVMBuildBitCast(B, R, LLVMPointerType(LLVMInt8Type(), 0), ""); }
LLVMValueRef f(LLVMBuilderRef B, struct Slot *S) { return LLVMBuildLoad(B, S->At, ""); } // open: `g`
// file: u.c
struct Slot { LLVMValueRef At; int Id; };
LLVMValueRef f(LLVMBuilderRef B, struct Slot *S);
LLVMValueRef g(LLVMBuilderRef B, LLVMValueRef V) { struct Slot S = {V,1}; return f(B,&S); }

// case: a-member-given-as-an-out-parameter
struct Slot { LLVMValueRef At; };
void w(struct Slot *S, LLVMExecutionEngineRef E) { LLVMFindFunction(E, "x", &S->At); }
void bytes(LLVMBuilderRef B, struct Slot *S, LLVMValueRef R) { S->At = LLVMBuildBitCast(B, R, LLVMPointerType(LLVMInt8Type(), 0), ""); }
LLVMValueRef f(LLVMBuilderRef B, struct Slot *S) { return LLVMBuildLoad(B, S->At, ""); } // open: may be changed by

// case: an-out-parameter-and-a-mixed-member
typedef struct { LLVMValueRef storage; } var_t;
static int slot_for(LLVMBuilderRef b, LLVMTypeRef type, LLVMValueRef raw, LLVMValueRef *out) {
  if (!(*out = LLVMBuildBitCast(b, raw, LLVMPointerType(type, 0), "")))
    return 0;
  return 1;
}
void local(LLVMBuilderRef b, var_t *v, LLVMTypeRef type) { v->storage = LLVMBuildAlloca(b, type, ""); }
void global(LLVMModuleRef m, var_t *v, LLVMTypeRef type) { v->storage = LLVMAddGlobal(m, type, "g"); }
void f(LLVMBuilderRef b, var_t *v, LLVMTypeRef type, LLVMValueRef raw) {
  LLVMValueRef slot, p = v->storage;
  if (!slot_for(b, type, raw, &slot))
    return;
  LLVMBuildLoad(b, slot, ""); // is: type
  LLVMBuildLoad(b, p, ""); // is: LLVMIsAAllocaInst(p) ? LLVMGetAllocatedType(p) : LLVMGlobalGetValueType(p)
}

// case: a-choice-by-a-size
void f(LLVMBuilderRef B, LLVMValueRef R, LLVMTypeRef Wide, LLVMTypeRef Narrow, unsigned Size) {
  LLVMTypeRef Kind = Size == sizeof(long) ? LLVMPointerType(Wide, 0) : LLVMPointerType(Narrow, 0);
  LLVMBuildLoad(B, LLVMBuildBitCast(B, R, Kind, ""), ""); // is: (Size == sizeof(long)) ? Wide : Narrow
}

// case: globals-that-are-declared-together
static LLVMValueRef first, second;
void start(LLVMBuilderRef b, LLVMTypeRef t) { first = second = LLVMBuildAlloca(b, t, ""); }
void f(LLVMBuilderRef b) {
  LLVMBuildLoad(b, second, ""); // is: LLVMGetAllocatedType(second)
}

// case: the-address-of-a-type
static LLVMValueRef pair(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef k, LLVMTypeRef v) {
  LLVMTypeRef fields[2] = {k, v};
  return LLVMBuildBitCast(b, r, LLVMPointerType(LLVMStructType(&fields[0], 2, 0), 0), "");
}
static LLVMValueRef single(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef only) {
  return LLVMBuildBitCast(b, r, LLVMPointerType(LLVMStructType(&only, 1, 0), 0), "");
}
void f(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef k, LLVMTypeRef v) {
  LLVMBuildLoad(b, pair(b, r, k, v), ""); // open:
  LLVMBuildLoad(b, single(b, r, LLVMInt8Type()), ""); // open:
}

// case: a-buffer-that-a-getter-fills
void f(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef record, LLVMTypeRef *fields) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(fields[0], 0), "");
  LLVMGetStructElementTypes(record, fields);
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: loop-macros-out-of-sight
struct var { LLVMValueRef raw; };
void braced(LLVMBuilderRef b, LLVMValueRef r, struct var *v, struct vars *all) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
  SLIST_FOREACH(v, all, link) {
    LLVMBuildLoad(b, p, ""); // travels: local
    p = LLVMBuildBitCast(b, v->raw, LLVMPointerType(LLVMInt32Type(), 0), "");
  }
}
void skipped(LLVMBuilderRef b, LLVMValueRef p, struct var *v, struct vars *all) {
  foreach(v, all) {
    p = LLVMBuildBitCast(b, v->raw, LLVMPointerType(LLVMInt32Type(), 0), "");
  }
  LLVMBuildLoad(b, p, ""); // open: `p` is a parameter
}
void bare(LLVMBuilderRef b, LLVMValueRef p, struct var *v, struct vars *all) {
  LL_FOREACH(all, v)
    p = LLVMBuildBitCast(b, v->raw, LLVMPointerType(LLVMInt32Type(), 0), "");
  LLVMBuildLoad(b, p, ""); // open:
}
void on_one_line(LLVMBuilderRef b, LLVMValueRef p, struct var *v, struct vars *all) {
  HASH_ITER(all, v) use(p = LLVMBuildAlloca(b, LLVMInt32Type(), ""));
  LLVMBuildLoad(b, p, ""); // open:
}
void left(LLVMBuilderRef b, LLVMValueRef r, struct var *v, struct gen *g, int n) {
  while (n--) {
    LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
    list_for_each(v, &g->all) {
      if (v->raw) {
        p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt32Type(), 0), "");
        break;
      }
    }
    LLVMBuildLoad(b, p, ""); // travels: local
  }
}
static LLVMTypeRef current;
static struct vars *chosen(LLVMTypeRef t) { current = t; return 0; }
void called(LLVMBuilderRef b, LLVMValueRef r, LLVMTypeRef t, struct var *v) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(current, 0), "");
  SLIST_FOREACH(v, chosen(t), link) {
    LLVMBuildLoad(b, p, ""); // travels: local
  }
}
void stepped(LLVMBuilderRef b, LLVMValueRef r, struct vars *all) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
  each_value(p, all) {
    LLVMBuildLoad(b, p, ""); // open:
  }
}
void handled(LLVMBuilderRef b, LLVMValueRef r) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
  ON_ERROR();
  {
    p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt32Type(), 0), "");
  }
  LLVMBuildLoad(b, p, ""); // travels: local
}
void swapped(LLVMBuilderRef b, LLVMValueRef r, LLVMValueRef q) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
  swap(p, q);
  LLVMBuildLoad(b, p, ""); // open: `swap(p, q)`
}

// case: globals-without-a-declaration-in-sight
DECLARE(LLVMTypeRef, current);
DECLARE(unsigned, BITS);
static enum { NARROW, WIDE } width;
void f(LLVMBuilderRef b, LLVMValueRef r) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(current, 0), "");
  LLVMValueRef q = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMIntType(width == WIDE ? 64 : 32), 0), "");
  LLVMValueRef s = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMIntType(BITS), 0), "");
  current = LLVMInt8Type();
  width = WIDE;
  BITS = 16;
  LLVMBuildLoad(b, p, ""); // travels: local
  LLVMBuildLoad(b, q, ""); // travels: local
  LLVMBuildLoad(b, s, ""); // travels: local
}

// case: numbers-that-are-rounded
void f(LLVMBuilderRef b, LLVMValueRef r, unsigned n) {
  unsigned room = n * 1.5;
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMIntType(room * 2), 0), "");
  room = 0;
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: other-names-for-free
struct slot { LLVMTypeRef type; };
void f(LLVMBuilderRef b, LLVMValueRef r, struct slot *s) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(s->type, 0), "");
  pfree(s);
  LLVMBuildLoad(b, p, ""); // travels: local
}

// case: members-written-in-c
#include "gen.h"
void f(LLVMBuilderRef b, struct gen *g) {
  LLVMBuildLoad(b, g->kept, ""); // is: LLVMInt8Type()
  LLVMBuildLoad(b, g->lent, ""); // open:
  LLVMBuildLoad(b, g->spaced, ""); // open:
  LLVMBuildLoad(b, g->enclosed, ""); // open:
  LLVMBuildLoad(b, g->swapped, ""); // open:
}
void second(LLVMBuilderRef b, struct late *l) {
  LLVMBuildLoad(b, l->value, ""); // open:
}
// file: gen.h
struct gen { LLVMValueRef kept, lent, spaced, enclosed, swapped; };
struct late { LLVMValueRef value; };
// file: set.c
#include "gen.h"
void set(LLVMBuilderRef b, struct gen *g, struct late *l, LLVMValueRef r) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
  l->value = g->kept = g->lent = g->spaced = g->enclosed = g->swapped = p;
}
void use(struct gen *g) { show(g->kept); }
void lend(struct gen *g) { fill(&g->lent); }
void space(struct gen *g, LLVMValueRef r) { g -> spaced = r; }
void enclose(struct gen *g, LLVMValueRef r) { (g->enclosed) = r; }
void exchange(struct gen *g, LLVMValueRef r) { SWAP(r, g->swapped); }
void declare(LLVMValueRef r) { struct late *first, other = {r}; keep(&other); }

// case: braces-after-typeof
#define RESET(p, v) (*(p) = (__typeof__(*(p))){v})
struct slot { LLVMValueRef value; };
void set(LLVMBuilderRef b, struct slot *s, LLVMValueRef r) {
  s->value = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
}
void reset(struct slot *s, LLVMValueRef r) { RESET(s, r); }
void f(LLVMBuilderRef b, struct slot *s) {
  LLVMBuildLoad(b, s->value, ""); // open:
}

// case: lists-written-on-the-spot
#ifndef COUNT
#define COUNT(a) (sizeof(a) / sizeof((a)[0]))
#endif
void f(LLVMBuilderRef b, LLVMModuleRef m, LLVMTypeRef t, LLVMValueRef i) {
  LLVMValueRef fn = LLVMAddFunction(m, "f", LLVMFunctionType(t, (LLVMTypeRef[]){t, LLVMPointerType(t, 0)}, 2, 0));
  LLVMBuildLoad(b, LLVMGetParam(fn, 1), ""); // is: t
  LLVMTypeRef pair = LLVMStructType((LLVMTypeRef[]){LLVMInt8Type(), LLVMArrayType(t, 4)}, 2, 0);
  LLVMValueRef slot = LLVMBuildAlloca(b, pair, ""), zero = LLVMConstInt(t, 0, 0);
  LLVMBuildLoad(b, LLVMBuildGEP(b, slot, (LLVMValueRef[]){zero, zero}, 2, ""), ""); // is: LLVMInt8Type()
  LLVMValueRef path[] = {zero, LLVMConstInt(t, 1, 0), i};
  LLVMBuildLoad(b, LLVMBuildGEP2(b, pair, slot, path, COUNT(path), ""), ""); // is: t
}

// case: a-namesake-in-a-file-that-cannot-see-the-class
#include "frame.h"
void set(LLVMBuilderRef b, struct frame *f, LLVMValueRef r) {
  f->hidden = f->shown = f->late = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
}
void f(LLVMBuilderRef b, struct frame *f) {
  LLVMBuildLoad(b, f->hidden, ""); // is: LLVMInt8Type()
  LLVMBuildLoad(b, f->shown, ""); // open:
  LLVMBuildLoad(b, f->late, ""); // open:
}
// file: frame.h
struct frame { LLVMValueRef hidden, shown, late; };
// file: all.h
#include "frame.h"
// file: late.h
static void set_late(LLVMValueRef r) { current()->late = r; }
// file: apart.c
#include <other.h>
void apart(LLVMValueRef r) { other()->hidden = r; }
// file: near.c
#include "sub/all.h"
#include "late.h"
void near(LLVMValueRef r) { current()->shown = r; }

// case: a-header-that-the-build-forces
#include "frame.h"
void set(LLVMBuilderRef b, struct frame *f, LLVMValueRef r) {
  f->slot = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
}
void f(LLVMBuilderRef b, struct frame *f) {
  LLVMBuildLoad(b, f->slot, ""); // open:
}
// file: frame.h
struct frame { LLVMValueRef slot; };
// file: common.h
#include "frame.h"
// file: other.c
void other(LLVMValueRef r) { current()->slot = r; }

// case: a-caller-through-an-alias
void load(LLVMBuilderRef b, LLVMValueRef p) {
  LLVMBuildLoad(b, p, ""); // open: may be called by an alias
}
void fetch(LLVMBuilderRef b, LLVMValueRef p) __attribute__((alias("load")));
void bytes(LLVMBuilderRef b) { load(b, LLVMBuildAlloca(b, LLVMInt8Type(), "")); }
void words(LLVMBuilderRef b) { fetch(b, LLVMBuildAlloca(b, LLVMInt32Type(), "")); }

// case: a-function-named-throw
void f(LLVMBuilderRef b, LLVMValueRef p, int bad) {
  if (bad)
    throw(bad);
  else
    p = LLVMBuildBitCast(b, p, LLVMPointerType(LLVMInt8Type(), 0), "");
  LLVMBuildLoad(b, p, ""); // open:
}

// case: a-global-in-capitals-that-another-file-sets
DECLARE(WORD);
void widen(void);
void f(LLVMBuilderRef b, LLVMValueRef r) {
  LLVMValueRef p = LLVMBuildBitCast(b, r, LLVMPointerType(WORD, 0), "");
  widen();
  LLVMBuildLoad(b, p, ""); // travels: local
}
// file: types.c
void widen(void) { WORD = LLVMInt64Type(); }

// case: a-macro-that-may-give-several-items
void f(LLVMBuilderRef b, LLVMTypeRef t) {
  LLVMTypeRef fields[] = {HEADER_FIELDS, t};
  LLVMValueRef p = LLVMBuildAlloca(b, LLVMStructType(fields, 3, 0), "");
  LLVMBuildLoad(b, LLVMBuildStructGEP(b, p, 1, ""), ""); // is: LLVMStructGetTypeAtIndex(LLVMStructType(fields, 3, 0), 1)
}

// case: writes-in-c-that-the-text-hides
#include "gen.h"
void set(LLVMBuilderRef b, struct gen *g, struct late *l, LLVMValueRef r) {
  l->value = g->a = g->b = g->c = g->d = g->e = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
}
void f(LLVMBuilderRef b, struct gen *g, struct late *l) {
  LLVMBuildLoad(b, g->a, ""); // open:
  LLVMBuildLoad(b, g->b, ""); // open:
  LLVMBuildLoad(b, g->c, ""); // open:
  LLVMBuildLoad(b, g->d, ""); // open:
  LLVMBuildLoad(b, g->e, ""); // open:
  LLVMBuildLoad(b, l->value, ""); // open:
}
// file: gen.h
struct gen { LLVMValueRef a, b, c, d, e; };
struct late { LLVMValueRef value; };
// file: other.c
#include "gen.h"
#define STORE(value, to) ((to) = (value))
#define OUT &
void one(LLVMValueRef r) { LLVMValueRef *s = &find((struct key){1})->a; *s = r; }
void two(struct gen *g, LLVMValueRef r) { STORE(pick((LLVMValueRef[]){r}), g->b); }
void three(struct gen *g, LLVMValueRef r) { g->c \
  = r; }
void four(struct gen *g) { emit(OUT g->d); }
void five(struct gen *g, LLVMValueRef r) { Py_SETREF(g->e, r); }
void six(struct late *l, LLVMValueRef r) { struct late *p = l, made __attribute__((unused)) = {r}; *p = made; }

// case: a-header-that-a-template-includes
#include "frame.h"
void set(LLVMBuilderRef b, struct frame *f, LLVMValueRef r) {
  f->slot = LLVMBuildBitCast(b, r, LLVMPointerType(LLVMInt8Type(), 0), "");
}
void f(LLVMBuilderRef b, struct frame *f) {
  LLVMBuildLoad(b, f->slot, ""); // open:
}
// file: frame.h
struct frame { LLVMValueRef slot; };
// file: api.h.in
#include "frame.h"
// file: other.c
#include "api.h"
void other(LLVMValueRef r) { current()->slot = r; }

// case: a-member-that-a-loop-macro-steps
struct gen { LLVMValueRef slot; };
void set(LLVMBuilderRef b, struct gen *g) { g->slot = LLVMBuildAlloca(b, LLVMInt8Type(), ""); }
void walk(struct gen *g, struct list *all) { each_value(g->slot, all) { use(g); } }
void f(LLVMBuilderRef b, struct gen *g) { LLVMBuildLoad(b, g->slot, ""); } // open:

// case: a-downcast-to-a-global
void f(LLVMBuilderRef b, LLVMValueRef any) {
  LLVMValueRef global = LLVMIsAGlobalVariable(any);
  if (global) LLVMBuildLoad(b, global, ""); // is: LLVMGlobalGetValueType(global)
}

// case: a-pointer-into-a-stack-shares-its-elements
struct machine { LLVMValueRef *top; };
static void to_real(LLVMBuilderRef b, struct machine *m) {
  m->top[0] = LLVMBuildAlloca(b, LLVMDoubleType(), "");
}
void f(LLVMBuilderRef b, struct machine *m, LLVMValueRef *given) {
  LLVMValueRef *top = m->top;
  top[0] = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  to_real(b, m);
  LLVMBuildLoad(b, top[0], ""); // open: `top` is shared
  given[0] = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  to_real(b, m);
  LLVMBuildLoad(b, given[0], ""); // open: `given` is shared
}

// case: a-pointer-to-a-local-array-shares-its-elements
void f(LLVMBuilderRef b) {
  LLVMValueRef slots[2], *first;
  first = slots;
  first[0] = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  slots[0] = LLVMBuildAlloca(b, LLVMDoubleType(), "");
  LLVMBuildLoad(b, first[0], ""); // open: `first` is shared
}

// case: the-members-of-a-local-union-overlap
void f(LLVMBuilderRef b) {
  union { LLVMValueRef byte, real; } slot;
  slot.byte = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  slot.real = LLVMBuildAlloca(b, LLVMDoubleType(), "");
  LLVMBuildLoad(b, slot.byte, ""); // open: `byte`
}

// case: an-old-style-parameter-is-no-global
void read(b, p, is_new)
  LLVMBuilderRef b;
  LLVMValueRef p;
{
  if (is_new) p = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  LLVMBuildLoad(b, p, ""); // open: `p` may be a parameter
}

// case: a-struct-is-replaced-behind-a-pointer-into-it
typedef struct { LLVMTypeRef kind; } slot;
typedef struct { slot sum; LLVMValueRef registers[2]; } frame;
void by_element(LLVMBuilderRef b, LLVMValueRef n, slot one, slot other) {
  slot stack[2] = {one, other};
  slot *top = &stack[0];
  LLVMValueRef p = LLVMBuildIntToPtr(b, n, LLVMPointerType(top->kind, 0), "");
  stack[0] = stack[1];
  LLVMBuildLoad(b, p, ""); // travels: local
}
void by_member(LLVMBuilderRef b, LLVMValueRef n, frame *now, frame *saved) {
  frame own = *now;
  slot *sum = &own.sum;
  LLVMValueRef p = LLVMBuildIntToPtr(b, n, LLVMPointerType(sum->kind, 0), "");
  own = *saved;
  LLVMBuildLoad(b, p, ""); // travels: local
}
void by_array(LLVMBuilderRef b, frame *saved) {
  frame own;
  LLVMValueRef *registers = own.registers;
  registers[0] = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  own = *saved;
  LLVMBuildLoad(b, registers[0], ""); // open: `registers` is shared
}

// case: an-array-gets-another-name
void by_result(LLVMBuilderRef b) {
  LLVMValueRef slots[2], *same = memset(slots, 0, sizeof slots);
  slots[0] = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  same[0] = LLVMBuildAlloca(b, LLVMDoubleType(), "");
  LLVMBuildLoad(b, slots[0], ""); // open: `slots` is shared
}
void by_statement(LLVMBuilderRef b) {
  LLVMValueRef slots[2], *same = ({ slots; });
  slots[0] = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  same[0] = LLVMBuildAlloca(b, LLVMDoubleType(), "");
  LLVMBuildLoad(b, slots[0], ""); // open: `slots` is shared
}
void as_index(LLVMBuilderRef b) {
  LLVMValueRef slots[2];
  slots[0] = LLVMBuildAlloca(b, LLVMInt8Type(), "");
  0[slots] = LLVMBuildAlloca(b, LLVMDoubleType(), "");
  LLVMBuildLoad(b, slots[0], ""); // open: `slots` is shared
}

// case: an-unseen-macro-may-stand-for-static
void f(LLVMBuilderRef b, LLVMValueRef n, LLVMTypeRef kind) {
  JIT_STATIC LLVMValueRef cached = 0;
  if (!cached) cached = LLVMBuildIntToPtr(b, n, LLVMPointerType(kind, 0), "");
  LLVMBuildLoad(b, cached, ""); // open: `cached` may outlast a call
}

// case: a-container-of-anything-leads-only-to-values
typedef struct { void *item; } box;
typedef struct { int line; } position;
static void put(box *to, void *item) { to->item = item; }
void fill(LLVMBuilderRef b, box *values, box *positions, position *at) {
  put(values, LLVMBuildAlloca(b, LLVMInt8Type(), ""));
  put(positions, at);
}
void f(LLVMBuilderRef b, box *values) {
  LLVMBuildLoad(b, (LLVMValueRef)values->item, ""); // open: `at` is no value or type of LLVM's
}

// case: a-statement-expression-hides-no-list
typedef struct { LLVMValueRef at; } slot;
void set(LLVMBuilderRef b, slot *s) { s->at = LLVMBuildAlloca(b, LLVMInt8Type(), ""); }
void fill(LLVMBuilderRef b, slot *s) {
  do {} while (0);
  ({ if (s) { slot made = {LLVMConstNull(LLVMPointerType(LLVMDoubleType(), 0))}; *s = made; } });
}
void f(LLVMBuilderRef b, slot *s) {
  LLVMBuildLoad(b, s->at, ""); // open: `slot::at` is written with types that differ
}

// case: a-list-that-a-helper-only-reads
struct gen { LLVMTypeRef word; LLVMTypeRef word_ptr; LLVMModuleRef module; };
void init(struct gen *g) { g->word = LLVMInt64Type(); g->word_ptr = LLVMPointerType(LLVMInt64Type(), 0); }
static LLVMTypeRef signature(LLVMTypeRef *takes, unsigned n) { return LLVMFunctionType(LLVMVoidType(), takes, n, 0); }
static LLVMValueRef define(struct gen *g, LLVMTypeRef *takes, unsigned n) {
  return LLVMAddFunction(g->module, "f", signature(takes, n));
}
static void emit(LLVMBuilderRef b, LLVMValueRef f, LLVMValueRef given[], unsigned n) { LLVMBuildCall(b, f, given, n, ""); }
void f(LLVMBuilderRef b, struct gen *g, LLVMTypeRef t, LLVMValueRef raw) {
  LLVMTypeRef takes[] = {g->word, LLVMPointerType(t, 0)}, one = LLVMPointerType(t, 0);
  LLVMValueRef made = define(g, takes, 2), other = define(g, &one, 1);
  LLVMBuildLoad(b, LLVMGetParam(made, 1), ""); // is: t
  LLVMBuildLoad(b, LLVMGetParam(other, 0), ""); // is: t
  define(g, &g->word_ptr, 1);
  LLVMValueRef slot = LLVMBuildBitCast(b, raw, g->word_ptr, ""), both[] = {raw, slot};
  emit(b, other, &slot, 1);
  emit(b, made, both, 2);
  LLVMBuildLoad(b, slot, ""); // is: LLVMInt64Type()
  LLVMBuildLoad(b, both[1], ""); // is: LLVMInt64Type()
}

// case: a-list-that-a-helper-keeps-or-writes
static LLVMValueRef *kept;
static void keep(LLVMValueRef *given) { kept = given; }
static void hand_on(LLVMValueRef *given) { keep(given + 1); }
static void second(LLVMValueRef *given, LLVMValueRef v) { given[1] = v; }
static LLVMValueRef first(LLVMValueRef *given, LLVMValueRef *out, LLVMValueRef v) { *out = v; return given[0]; }
void f(LLVMBuilderRef b, LLVMTypeRef t, LLVMValueRef raw) {
  LLVMValueRef slot = LLVMBuildAlloca(b, t, ""), x[] = {raw, slot}, y[] = {raw, slot}, z[] = {slot};
  hand_on(x);
  *kept = raw;
  LLVMBuildLoad(b, x[1], ""); // open: shared
  second(y, raw);
  LLVMBuildLoad(b, y[1], ""); // open: shared
  LLVMBuildLoad(b, first(z, z, raw), ""); // open:
}

// case: a-helper-that-is-named-like-an-allocator-or-a-copy
static LLVMValueRef *kept;
static void emit_alloc(void *node, LLVMValueRef *out) { *out = node; }
static void ref(LLVMValueRef *given) { kept = given; }
void f(LLVMBuilderRef b, LLVMTypeRef t, LLVMValueRef raw) {
  LLVMValueRef x[1], y[1], z[1];
  x[0] = LLVMBuildMalloc(b, t, "");
  emit_alloc(raw, x);
  LLVMBuildLoad(b, x[0], ""); // open: shared
  z[0] = LLVMBuildMalloc(b, t, "");
  unseen_alloc(raw, z);
  LLVMBuildLoad(b, z[0], ""); // open: shared
  ref(y);
  y[0] = LLVMBuildMalloc(b, t, "");
  *kept = raw;
  LLVMBuildLoad(b, y[0], ""); // open: shared
}

// case: a-list-that-becomes-constant
static void fetch(LLVMBuilderRef b, const LLVMTypeRef *fields, LLVMValueRef p) {
  LLVMBuildLoad(b, p, ""); // travels: parameter
}
void f(LLVMBuilderRef b, LLVMTypeRef *fields) {
  fetch(b, fields, LLVMBuildMalloc(b, LLVMStructType(fields, 2, 0), ""));
}

// case: an-argument-that-its-parameter-narrows
enum { HIGH = 2, LARGE = 260 };
static LLVMValueRef half(LLVMBuilderRef b, LLVMTypeRef s, LLVMValueRef p, _Bool high) {
  return LLVMBuildStructGEP2(b, s, p, high, "");
}
static LLVMValueRef bytes(LLVMBuilderRef b, uint8_t n) { return LLVMBuildMalloc(b, LLVMArrayType(LLVMInt8Type(), n), ""); }
void f(LLVMBuilderRef b, LLVMTypeRef s, LLVMValueRef p) {
  LLVMBuildLoad(b, half(b, s, p, HIGH), ""); // open:
  LLVMBuildLoad(b, bytes(b, LARGE), ""); // open:
}

// case: the-size-of-a-struct-that-is-opaque-elsewhere
#include "frame.h"
void f(LLVMBuilderRef b) {
  LLVMBuildLoad(b, new_frame(b), ""); // open:
  LLVMBuildLoad(b, new_pair(b), ""); // is: LLVMArrayType(LLVMInt8Type(), sizeof(struct pair))
}
// file: frame.h
struct frame;
struct pair { int a, b; };
LLVMValueRef new_frame(LLVMBuilderRef b);
LLVMValueRef new_pair(LLVMBuilderRef b);
// file: frame.c
#include "frame.h"
struct frame { long registers[8]; };
LLVMValueRef new_frame(LLVMBuilderRef b) { return LLVMBuildMalloc(b, LLVMArrayType(LLVMInt8Type(), sizeof(struct frame)), ""); }
LLVMValueRef new_pair(LLVMBuilderRef b) { return LLVMBuildMalloc(b, LLVMArrayType(LLVMInt8Type(), sizeof(struct pair)), ""); }

// case: a-type-that-has-no-fields-agrees-with-any-struct
void f(LLVMBuilderRef b, LLVMTypeRef word, int boxed) {
  LLVMTypeRef fields[] = {word, word};
  LLVMTypeRef type = boxed ? LLVMStructType(fields, 2, 0) : LLVMPointerType(word, 0);
  LLVMValueRef slot = LLVMBuildAlloca(b, type, "");
  if (boxed)
    LLVMBuildLoad(b, LLVMBuildStructGEP(b, slot, 1, ""), ""); // is: word
}

// case: a-type-that-only-new-releases-pass
static LLVMValueRef load(LLVMBuilderRef b, LLVMTypeRef t, LLVMValueRef p) {
#if LLVM_VERSION_MAJOR >= 15
  return LLVMBuildLoad2(b, t, p, "");
#else
  return LLVMBuildLoad(b, p, "");
#endif
}
static LLVMValueRef next(LLVMBuilderRef b, LLVMTypeRef t, LLVMValueRef p, LLVMValueRef at) {
#if LLVM_VERSION_MAJOR >= 15
  return LLVMBuildGEP2(b, t, p, &at, 1, "");
#else
  return LLVMBuildGEP(b, p, &at, 1, "");
#endif
}
void f(LLVMBuilderRef b, LLVMTypeRef word, LLVMValueRef at) {
  LLVMValueRef slot = LLVMBuildAlloca(b, LLVMPointerType(word, 0), "");
  LLVMBuildLoad(b, load(b, LLVMPointerType(LLVMInt8Type(), 0), slot), ""); // open: a version guard here
  LLVMBuildLoad(b, next(b, word, LLVMBuildAlloca(b, word, ""), at), ""); // is: word
}

// case: a-list-that-only-old-releases-change
static void narrow(LLVMBuilderRef b, LLVMValueRef *all) {
#if LLVM_VERSION_MAJOR < 15
  all[0] = LLVMBuildBitCast(b, all[0], LLVMPointerType(LLVMInt8Type(), 0), "");
#endif
}
void f(LLVMBuilderRef b, LLVMTypeRef word) {
  LLVMValueRef all[] = {LLVMBuildAlloca(b, word, "")};
  narrow(b, all);
  LLVMBuildLoad(b, all[0], ""); // open:
}

// case: a-context-that-is-no-longer-the-builders
struct gen { LLVMContextRef context; LLVMBuilderRef builder; };
void next_unit(struct gen *g) { g->context = LLVMContextCreate(); }
static void peek(struct gen *g, LLVMValueRef p) {
  LLVMBuilderRef b = g->builder;
  next_unit(g);
  LLVMBuildLoad(b, p, ""); // is: LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(p)))
}
void f(struct gen *g, LLVMContextRef c, LLVMValueRef raw) {
  peek(g, LLVMBuildBitCast(g->builder, raw, LLVMPointerType(LLVMInt8TypeInContext(c), 0), ""));
}

// case: a-context-that-some-builds-lack
struct gen {
  LLVMBuilderRef builder;
#ifdef OWN_CONTEXT
  LLVMContextRef context;
#endif
};
void f(struct gen *g) {
  LLVMValueRef p = LLVMBuildGlobalStringPtr(g->builder, "a", "");
  LLVMBuildLoad(g->builder, p, ""); // is: LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(p)))
}

// case: a-private-context
// file: peek.cpp
#include "llvm-c/Core.h"
class Gen { LLVMContextRef Context; public: LLVMBuilderRef Builder; };
void f(Gen *G) {
  LLVMValueRef P = LLVMBuildGlobalStringPtr(G->Builder, "a", "");
  LLVMBuildLoad(G->Builder, P, ""); // is: LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(P)))
}
