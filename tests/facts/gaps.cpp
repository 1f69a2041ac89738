// Valid code that the grammar cannot read. A helper with a syntax error would have no summary.

// case: types-and-members-as-operands
struct Frame { struct { int Depth; } Inner; int &depth(); };
Value *slot(IRBuilder<> &B, Frame *F, void (Frame::*Hook)(), std::vector<int> Extra = {}) {
  bool IsValue = typeid(Value *) == typeid(Frame *);
  Value **Spare = new Value *[offsetof(Frame, Inner.Depth)];
  auto &Inner(F->Inner);
  (F->*Hook)();
  return B.CreateBitCast(Spare[0], B.getInt8PtrTy());
}
void f(IRBuilder<> &B, Frame *F) {
  B.CreateLoad(slot(B, F, nullptr)); // is: B.getInt8Ty()
}

// case: a-range-of-cases
Type *pointerFor(IRBuilder<> &B, int Kind) {
  switch (Kind) {
  case 1 ... 3: return B.getInt8PtrTy();
  case 4: return B.getInt16Ty()->getPointerTo();
  }
  abort();
}
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(B.CreateBitCast(R, pointerFor(B, 4))); // is: B.getInt16Ty()
  B.CreateLoad(B.CreateBitCast(R, pointerFor(B, 2))); // open: has no name outside it
  B.CreateLoad(B.CreateBitCast(R, pointerFor(B, 1 + 3))); // open: has no name outside it
}

// case: tokens-in-a-macro
#define REQUIRE(x) do { if (!(x)) [[unlikely]] { abort(); } } while (0)
#ifdef VERBOSE
#define IF_TRACED if (true)
#else
#define IF_TRACED if (false)
#endif
Value *slot(IRBuilder<> &B, Value *R, double Scale) {
  REQUIRE(Scale < 1.5e-3);
  IF_TRACED { R->dump(); }
  return B.CreateBitCast(R, B.getInt8PtrTy());
}
void f(IRBuilder<> &B, Value *R) {
  Value *P = slot(B, R, 0);
  B.CreateLoad(P); // is: B.getInt8Ty()
  IF_TRACED P = B.CreateAlloca(B.getInt64Ty());
  B.CreateLoad(P); // travels: local
}

// case: an-attribute-that-only-some-builds-have
#ifdef __GNUC__
#define MAYBE_UNUSED() __attribute__((unused))
#else
#define MAYBE_UNUSED()
#endif
Value *slot(IRBuilder<> &B, Value *R) {
  int Depth MAYBE_UNUSED();
  return B.CreateBitCast(R, B.getInt8PtrTy());
}
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(slot(B, R)); // is: B.getInt8Ty()
}

// case: gnu-and-variadic-macros
#define EACH(item, list) for (__typeof__(list) rest = list; rest ? (item = rest->Head, true) : false; rest = rest->Tail)
#define LARGER(a, b) ({ typeof((a) + 0) left = (a); left > (b) ? left : (b); })
#define NOTE(format, ...) printf(format __VA_OPT__(,) __VA_ARGS__)
struct List { Value *Head; List *Tail; };
Value *slot(IRBuilder<> &B, Value *R, List *All) {
  Value *Item;
  EACH(Item, All) NOTE("%d", LARGER(1, 2));
  NOTE("done");
  return B.CreateBitCast(R, B.getInt8PtrTy());
}
void f(IRBuilder<> &B, Value *R, List *All) {
  Value *P = slot(B, R, All);
  B.CreateLoad(P); // is: B.getInt8Ty()
  EACH(P, All) B.CreateLoad(P); // open: `Head`
}

// case: includes-between-two-macros-before-a-function
PUSH_WARNINGS
#include "llvm/IR/Module.h"
POP_WARNINGS

inline void f(IRBuilder<> &B, Type *T) {
  Value *P = B.CreateAlloca(T);
  B.CreateLoad(P); // is: T
}
