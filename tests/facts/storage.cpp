// Who else holds what a type is read from, or fills a table.

// case: an-entry-of-a-map
#include <map>
struct Gen {
  std::map<int, Type *> Pending;
  void erased(IRBuilder<> &B, Value *R) {
    auto It = Pending.find(1);
    Value *P = B.CreateBitCast(R, It->second->getPointerTo());
    Pending.erase(It);
    B.CreateLoad(P); // travels: local
  }
  void assigned(IRBuilder<> &B, Value *R, Type *U) {
    auto It = Pending.find(1);
    Value *P = B.CreateBitCast(R, Pending.at(1)->getPointerTo());
    It->second = U;
    B.CreateLoad(P); // travels: local
  }
};

// case: an-owner-that-changes
#include <memory>
#include <vector>
struct Scope { Type *Ty; };
void grown(IRBuilder<> &B, Value *R, std::vector<Scope> &Stack, Scope *Top, Scope New) {
  Value *P = B.CreateBitCast(R, Top->Ty->getPointerTo());
  B.CreateLoad(P); // is: Top->Ty
  Stack.push_back(New);
  B.CreateLoad(P); // travels: local
}
void replaced(IRBuilder<> &B, Value *R, std::unique_ptr<Scope> Own, Scope *Raw) {
  Value *P = B.CreateBitCast(R, Raw->Ty->getPointerTo());
  Own = nullptr;
  B.CreateLoad(P); // travels: local
}

// case: an-operand-that-is-assigned
void f(IRBuilder<> &B, Value *R, Instruction *I) {
  Value *P = B.CreateBitCast(R, I->getOperand(0)->getType()->getPointerTo());
  I->getOperandUse(0) = R;
  B.CreateLoad(P); // travels: local
}

// case: a-helper-that-sounds-like-an-allocator
void collect_free_vars(Value **Out);
void f(IRBuilder<> &B, Value *R, int K) {
  Value *Filled[2];
  Filled[1] = B.CreateBitCast(R, B.getInt8PtrTy());
  collect_free_vars(Filled);
  B.CreateLoad(Filled[K]); // open: `Filled` is shared with code that may fill it
}

// case: two-items-for-a-set
#include <set>
void f(IRBuilder<> &B, Value *R) {
  std::set<Value *> Both;
  Both.insert({B.CreateAlloca(B.getInt64Ty()), B.CreateBitCast(R, B.getInt8PtrTy())});
  for (Value *P : Both)
    B.CreateLoad(P); // open:
}

// case: an-aggregate-made-with-parentheses
#include <vector>
struct Slot { Value *At; int Id; };
struct Cell { Value *At; int Id; };
struct Local { Value *At; int Id; };
struct Aliased { Value *At; int Id; };
using Other = Aliased;
std::vector<Slot> All;
std::vector<Cell> Copies;
void bytes(IRBuilder<> &B, Slot &S, Cell &C, Value *R) {
  Local L(R, 1);
  Aliased A = Other(R, 1);
  L.At = A.At = B.CreateBitCast(R, B.getInt8PtrTy());
  Copies.emplace_back(C);
  S.At = B.CreateBitCast(R, B.getInt8PtrTy());
  C.At = B.CreateBitCast(R, B.getInt8PtrTy());
  All.emplace_back(R, 1);
}
void f(IRBuilder<> &B, Slot &S, Cell &C, Local &L, Aliased &A) {
  B.CreateLoad(L.At); // open: `Local::At`
  B.CreateLoad(A.At); // open: `Aliased::At`
  B.CreateLoad(S.At); // open: `Slot::At`
  B.CreateLoad(C.At); // is: B.getInt8Ty()
}

// case: calls-that-end-or-change-an-instruction
void inlined(IRBuilder<> &B, CallInst *C, Value *R, InlineFunctionInfo &Info) {
  Value *P = B.CreateBitCast(R, C->getType()->getPointerTo());
  InlineFunction(*C, Info);
  B.CreateLoad(P); // travels: local
}
void stripped(IRBuilder<> &B, Function &F, Argument &A) {
  if (!A.hasByValAttr())
    return;
  F.setAttributes({});
  B.CreateLoad(&A); // open:
}

// case: a-type-that-a-static-local-keeps
StructType *node(LLVMContext &C) {
  static StructType *Made = nullptr;
  if (!Made) Made = StructType::create(C, {Type::getInt8PtrTy(C), Type::getInt64Ty(C)}, "node");
  return Made;
}
Type *first(Type *T) { static Type *Kept = T->getPointerTo(); return Kept; }
void f(IRBuilder<> &B, Value *R, Type *T) {
  Value *Name = B.CreateLoad(B.CreateStructGEP(node(B.getContext()), R, 0));
  B.CreateLoad(Name); // is: B.getInt8Ty()
  B.CreateLoad(B.CreateBitCast(R, first(T))); // open: call
}

// case: a-static-local-that-another-build-sets
Type *word(LLVMContext &C) {
  static Type *Made = Type::getInt8PtrTy(C);
#ifdef WIDE
  Type *Old = Made;
  Made = Type::getInt64PtrTy(C);
  return Old;
#endif
  return Made;
}
void f(IRBuilder<> &B, Value *R) { B.CreateLoad(B.CreateBitCast(R, word(B.getContext()))); } // open: call

// case: a-static-local-of-this-function
void f(IRBuilder<> &B, Value *R, Type *T) {
  static Type *Kept = T->getPointerTo();
  B.CreateLoad(B.CreateBitCast(R, Kept)); // open: call
}

// case: a-global-that-a-function-declares-is-no-local
Value *Top;
void other(IRBuilder<> &B, Value *N) { Top = B.CreateIntToPtr(N, B.getDoubleTy()->getPointerTo()); }
void f(IRBuilder<> &B, Value *N) {
  extern Value *Top;
  Top = B.CreateIntToPtr(N, B.getInt64Ty()->getPointerTo());
  other(B, N);
  B.CreateLoad(Top); // open: `Top`
}

// case: a-method-writes-a-global-that-only-it-declares
Value *Top;
void set(IRBuilder<> &B, Value *N) { Top = B.CreateIntToPtr(N, B.getDoubleTy()->getPointerTo()); }
void f(IRBuilder<> &B) {
  B.CreateLoad(Top); // open: `Top`
}
// file: other.cpp
#include "llvm/IR/IRBuilder.h"
using namespace llvm;
struct Gen {
  void reset(IRBuilder<> &B, Value *N) {
    extern Value *Top;
    Top = B.CreateIntToPtr(N, B.getInt64Ty()->getPointerTo());
  }
};

// case: a-thread-local-keeps-its-first-value
void f(IRBuilder<> &B, Value *R, Type *T) {
  thread_local Value *P = B.CreateBitCast(R, T->getPointerTo());
  B.CreateLoad(P); // open: `P` may outlast a call
}

// case: a-global-that-using-brings-in-may-change
namespace runtime { Type *Current; }
void f(IRBuilder<> &B, Value *R, Type *Next) {
  using runtime::Current;
  Value *P = B.CreateBitCast(R, Current->getPointerTo());
  Current = Next;
  B.CreateLoad(P); // travels: local
}

// case: an-anonymous-union-hides-a-local
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateAlloca(B.getInt8Ty());
  {
    union { Value *P; Value *Q; };
    Q = R;
    B.CreateLoad(P); // open: `P`
  }
}

// case: a-map-that-is-made-with-buckets
struct Scope {
  std::unordered_map<int, Value *, Hasher> Slots;
  Scope() : Slots(16, Hasher()) {}
  void add(IRBuilder<> &B, int Key, Value *R) { Slots[Key] = B.CreateBitCast(R, B.getInt8PtrTy()); }
};
void f(IRBuilder<> &B, Scope &S) {
  B.CreateLoad(S.Slots.at(1)); // is: B.getInt8Ty()
}

// case: the-key-of-an-ordered-map
void f(IRBuilder<> &B, Value *Key, Value *R) {
  MapVector<Value *, Value *> Copies;
  Copies[Key] = B.CreateBitCast(R, B.getInt8PtrTy());
  for (std::pair<Value *, Value *> Each : Copies)
    B.CreateLoad(Each.first); // open:
}

// case: an-index-into-a-small-vector
void f(IRBuilder<> &B, Type *T, Type *U, Value *R) {
  SmallVector<Value *, 2> Both = {B.CreateBitCast(R, T->getPointerTo()), B.CreateBitCast(R, U->getPointerTo())};
  B.CreateLoad(Both[1]); // is: U
}

// case: a-handle-may-follow-its-value-to-another-class
#include <map>
struct Gen { std::map<int, WeakTrackingVH> Globals; AssertingVH<Value> Slot; TrackingVH<Constant> Count; };
void declare(IRBuilder<> &B, Module &M, Gen &G, Type *T) {
  G.Globals[0] = new GlobalVariable(M, T, false, GlobalValue::ExternalLinkage, nullptr);
  G.Count = new GlobalVariable(M, B.getInt64Ty(), false, GlobalValue::ExternalLinkage, nullptr);
  G.Slot = B.CreateAlloca(T);
}
void f(IRBuilder<> &B, Gen &G) {
  Value *Global = G.Globals[0], *Slot = G.Slot, *Count = G.Count;
  B.CreateLoad(Global); // open: `Gen::Globals`
  B.CreateLoad(Slot); // open: `Gen::Slot`
  B.CreateLoad(Count); // is: B.getInt64Ty()
}
