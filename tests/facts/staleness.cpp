// What was true where a loop, a search or a call began need not be true at the load.

// case: a-store-in-the-loop
void f(IRBuilder<> &B, Type *T, Value *R) {
  std::vector<Value *> Copied = {B.CreateAlloca(T), B.CreateAlloca(T)}, Viewed = Copied;
  for (Value *P : Copied) {
    B.CreateLoad(P); // open: may be changed while the loop
    Copied[1] = R;
  }
  for (auto &P : makeArrayRef(Viewed)) {
    Viewed[0] = R;
    B.CreateLoad(P); // open: may be changed while the loop
  }
}

// case: a-lambda-that-runs-later
void f(IRBuilder<> &B, Type *T, Value *R) {
  std::map<int, Value *> Slots;
  Slots[0] = B.CreateAlloca(T);
  auto It = Slots.find(0);
  Value *P = B.CreateAlloca(T);
  auto Load = [It, &B, &Same = P] {
    B.CreateLoad(It->second); // open: may be changed
    B.CreateLoad(Same); // open: is a reference
  };
  Slots[0] = P = R;
  Load();
}

// case: an-arm-that-changes-its-condition
struct Gen {
  IRBuilder<> &B;
  Value *R;
  bool IsFirst;
  Value *head() { IsFirst = false; return B.CreateBitCast(R, B.getInt8PtrTy()); }
  Value *item() { return B.CreateBitCast(R, B.getDoubleTy()->getPointerTo()); }
  void f() {
    Value *P = IsFirst ? head() : item();
    B.CreateLoad(P); // open:
  }
};

// case: a-type-that-objects-share
Type *Current;
struct Var {
  Value *Slot, *Link;
  Var *Parent;
  Type *Own;
  void declare(IRBuilder<> &B, Value *R, Type *T) {
    Current = T;
    Slot = B.CreateBitCast(R, Current->getPointerTo());
  }
  void link(IRBuilder<> &B, Value *R, Type *T) {
    Own = T;
    Link = B.CreateBitCast(R, Parent->Own->getPointerTo());
  }
  void f(IRBuilder<> &B) {
    B.CreateLoad(Slot); // open: no name elsewhere
    B.CreateLoad(Link); // open: no name elsewhere
  }
};

// case: a-getter-of-another-objects-type
struct Scope {
  Scope *const Up;
  Type *Ty;
  Value *P;
  Type *outerType() const { return Up->Ty; }
  void retype(Type *T) { Ty = T; P = nullptr; }
  void bind(IRBuilder<> &B, Value *R) { P = B.CreateBitCast(R, outerType()->getPointerTo()); }
  void f(IRBuilder<> &B) {
    B.CreateLoad(P); // open: no name elsewhere
  }
};

// case: stated-facts
Value *unseenSlot(Type *T);
Value *nextSlot(Type *T, Type **Next);
struct Scope { std::map<int, Value *> Vars; Type *Ty; Scope *Parent; };
struct Gen {
  Type *Current;
  void set(Type *T) { Current = T; }
  Value *emitSlot(Type *T) { Current = T->getScalarType(); return unseen(T); }
  void f(IRBuilder<> &B, Scope *S) {
    Value *P = emitSlot(Current);
    B.CreateLoad(P); // travels: local
    auto It = S->Vars.find(0);
    B.CreateLoad(It->second); // is: S->Ty
    S = S->Parent;
    B.CreateLoad(It->second); // open:
    for (auto Copy : S->Vars) {
      S->Ty = Current;
      B.CreateLoad(Copy.second); // open:
    }
  }
  void g(IRBuilder<> &B, std::vector<Type *> &Types, Instruction *I) {
    Value *P = unseenSlot(Types[0]);
    B.CreateLoad(P); // travels: local
    P = unseenSlot(I->getOperand(0)->getType());
    B.CreateLoad(P); // travels: local
    Type *T = B.getInt8Ty();
    P = unseenSlot(T);
    B.CreateLoad(P); // is: T
    P = nextSlot(T, &T);
    B.CreateLoad(P); // is: B.getInt8Ty()
  }
};
// file: ptrfix.toml
[pointees]
'emitSlot()' = '{1}'
'unseenSlot()' = '{1}'
'nextSlot()' = '{1}'
'Scope::Vars[]' = '{self}.Ty'

// case: a-type-member-that-is-used-twice
struct Gen {
  Type *Scratch, *Current;
  Value *Count, *Slot;
  Gen(IRBuilder<> &B) : Current(B.getInt32Ty()) {}
  void start(IRBuilder<> &B, Value *R) {
    Scratch = B.getInt32Ty();
    Count = B.CreateBitCast(R, Scratch->getPointerTo());
    Scratch = B.getInt8Ty();
  }
  void declare(IRBuilder<> &B, Value *R, Type *T) {
    Type *Saved = Current;
    Current = T;
    Slot = B.CreateBitCast(R, Current->getPointerTo());
    Current = Saved;
  }
  void read(IRBuilder<> &B) {
    B.CreateLoad(Count); // is: B.getInt32Ty()
    B.CreateLoad(Slot); // open: is written with a type that has no name
  }
};

// case: keys-that-differ-only-in-a-literal
struct Entry { Value *At; };
std::map<std::string, Entry> Known;
void f(IRBuilder<> &B, Value *R) {
  Known["count"].At = B.CreateBitCast(R, B.getInt32Ty()->getPointerTo());
  Known["flag"].At = B.CreateBitCast(R, B.getInt8PtrTy());
  B.CreateLoad(Known["count"].At); // open: is written with types that differ
}

// case: a-key-that-moves-between-two-writes
struct Entry { Value *At; };
Entry Known[8];
int Used;
void fill(IRBuilder<> &B, Value *R) {
  Known[Used].At = B.CreateBitCast(R, B.getInt32Ty()->getPointerTo());
  Used++;
  Known[Used].At = B.CreateBitCast(R, B.getInt8PtrTy());
}
void f(IRBuilder<> &B, int N) {
  B.CreateLoad(Known[N].At); // open: is written with types that differ
}

// case: an-optional-that-is-written-in-place
void f(IRBuilder<> &B, Value *R, std::optional<Type *> One, std::optional<Type *> Two) {
  Value *P = B.CreateBitCast(R, One.value()->getPointerTo());
  Value *Q = B.CreateBitCast(R, Two.value()->getPointerTo());
  *One = B.getInt8Ty();
  Two.value() = B.getInt8Ty();
  B.CreateLoad(P); // travels: local
  B.CreateLoad(Q); // travels: local
}

// case: a-reference-that-is-bound-anew
struct Var { Type *Kind; Value *At; };
std::vector<Var> Vars;
void retype(IRBuilder<> &B, Value *R, Type *T) {
  for (Var &V : Vars) V.Kind = T;
  Var &V = Vars.back();
  V.At = B.CreateBitCast(R, V.Kind->getPointerTo());
}
void f(IRBuilder<> &B, Var &V) {
  B.CreateLoad(V.At); // open: is written with a type that has no name
}

// case: a-reference-that-reads-as-a-product
struct Gen { Type *Item; };
void f(IRBuilder<> &B, Value *R, Gen *G, Type *U) {
  Type *&Held(G->Item);
  Value *P = B.CreateBitCast(R, Held->getPointerTo());
  G->Item = U;
  B.CreateLoad(P); // travels: local
}

// case: a-guard-whose-class-is-in-capitals
struct RESTORE {
  Type *&Slot, *Old;
  RESTORE(Type *&Slot, Type *New) : Slot(Slot), Old(Slot) { Slot = New; }
  ~RESTORE() { Slot = Old; }
};
void f(IRBuilder<> &B, Value *R, Type *Current, Type *U) {
  Value *P;
  { RESTORE Guard(Current, U); P = B.CreateBitCast(R, Current->getPointerTo()); }
  B.CreateLoad(P); // travels: local
}

// case: names-that-do-not-reach-the-load
class Gen {
  typedef IntegerType Integer;
  Type *const Word = nullptr;
public:
  static Value *narrow(IRBuilder<> &B, Value *R) {
    return B.CreateBitCast(R, Gen::Integer::get(B.getContext(), 3)->getPointerTo());
  }
  auto later(IRBuilder<> &B, Value *R) {
    Value *P = B.CreateBitCast(R, Word->getPointerTo());
    return [=](IRBuilder<> &X) { return X.CreateLoad(P); }; // travels: local
  }
  Value *Made;
  Gen(IRBuilder<> &B, Value *P, Type *T) : Made(P = B.CreateBitCast(P, T->getPointerTo())) {
    T = nullptr;
    B.CreateLoad(P); // open: cannot be kept for later
  }
};
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(Gen::narrow(B, R)); // open:
}

// case: a-caller-that-only-names-the-classes
#include "slots.h"
Value *fetch(IRBuilder<> &B, Value *P) {
  return B.CreateLoad(P); // open: this call of `fetch` cannot pass a type
}
void f(IRBuilder<> &B, Type *T) { fetch(B, B.CreateAlloca(T)); fetch(B, B.CreateIntToPtr(B.getInt64(0), B.getInt8PtrTy())); }
// file: slots.h
namespace llvm { class Value; class Type; class GlobalVariable; class IRBuilderBase; }
llvm::Value *fetch(llvm::IRBuilder<> &B, llvm::Value *P);
inline void g(llvm::IRBuilder<> &B, llvm::GlobalVariable *G) { fetch(B, (llvm::Value *)G); }

// case: the-object-with-the-type-is-replaced-or-freed
struct Info { Type *Result; };
struct Node { Type *Kind; };
struct Target { Type *Word; };
struct Gen {
  IRBuilder<> &B;
  Info *Current;
  Node *Decl;
  Target *Machine;
  Value *Result, *Slot, *Counter;
  void begin(Value *R) {
    Result = B.CreateBitCast(R, Current->Result->getPointerTo());
    Slot = B.CreateBitCast(R, Decl->Kind->getPointerTo());
    Counter = B.CreateBitCast(R, Machine->Word->getPointerTo());
  }
  void enter(Type *T) { *Current = Info{T}; }
  void forget() { delete Decl; }
  void end() {
    B.CreateLoad(Result); // open: has no name elsewhere
    B.CreateLoad(Slot); // open: has no name elsewhere
    B.CreateLoad(Counter); // is: Machine->Word
  }
  Gen(IRBuilder<> &B, Info *I, Node *N, Target *T) : B(B), Current(I), Decl(N), Machine(T) {}
};

// case: a-virtual-call-in-a-constructor
struct Target {
  IRBuilder<> &B;
  Value *State;
  virtual Type *word() { return B.getInt32Ty(); }
  Target(IRBuilder<> &B, Value *R) : B(B) { State = B.CreateBitCast(R, word()->getPointerTo()); }
  void flags() {
    B.CreateLoad(State); // open: has no name elsewhere
  }
};
struct Wide : Target { Type *word() override { return B.getInt64Ty(); } };

// case: the-string-behind-a-view-changes
void f(IRBuilder<> &B, LLVMContext &C, Value *R, std::string Buffer) {
  StringRef Name = Buffer;
  Value *P = B.CreateBitCast(R, StructType::getTypeByName(C, Name)->getPointerTo());
  Buffer += ".vtable";
  B.CreateLoad(P); // travels: local
}

// case: the-string-behind-an-assigned-view-changes
void f(IRBuilder<> &B, LLVMContext &C, Value *R, std::string Buffer) {
  std::string_view Name = "plain";
  if (R) Name = Buffer;
  Value *P = B.CreateBitCast(R, StructType::getTypeByName(C, Name)->getPointerTo());
  Buffer += ".vtable";
  B.CreateLoad(P); // travels: local
}

// case: a-helper-erases-the-instruction-that-names-the-type
void discard(Instruction *I) { I->eraseFromParent(); }
void replace(Instruction *I) { discard(I); }
void name(Instruction *I) { I->setName("old"); }
void f(IRBuilder<> &B, LoadInst *Old, Value *R) {
  Value *P = B.CreateBitCast(R, Old->getType()->getPointerTo());
  name(Old);
  B.CreateLoad(P); // is: Old->getType()
  replace(Old);
  B.CreateLoad(P); // travels: local
}

// case: a-test-of-an-object-reads-its-members
struct Width { bool IsWide; explicit operator bool() const { return IsWide; } };
void f(IRBuilder<> &B, Width W, Value *R) {
  Value *P = B.CreateBitCast(R, (W ? B.getInt64Ty() : B.getInt8Ty())->getPointerTo());
  Value *Q = W ? B.CreateAlloca(B.getInt64Ty()) : B.CreateBitCast(R, B.getInt8PtrTy());
  W.IsWide = true;
  B.CreateLoad(P); // travels: local
  B.CreateLoad(Q); // travels: local
}

// case: a-key-is-compared-by-its-members
struct Key { int Id; bool operator<(const Key &Other) const { return Id < Other.Id; } };
void f(IRBuilder<> &B, const std::map<Key, Type *> &Types, Key K, Value *R) {
  Value *P = B.CreateBitCast(R, Types.at(K)->getPointerTo());
  K.Id++;
  B.CreateLoad(P); // travels: local
}

// case: a-helper-changes-the-text-of-a-name
struct Lexer {
  std::string Word;
  char Buffer[8];
  void next() { Word = "b"; Buffer[0] = 'b'; }
};
void f(IRBuilder<> &B, StringMap<Type *> Types, Lexer &L, Value *R) {
  StringRef Name = L.Word;
  Value *P = B.CreateBitCast(R, Types.lookup(Name)->getPointerTo());
  Value *Q = B.CreateBitCast(R, Types.lookup(L.Buffer)->getPointerTo());
  L.next();
  B.CreateLoad(P); // travels: local
  B.CreateLoad(Q); // travels: local
}

// case: a-const-reference-is-no-constant
struct Options { unsigned Bits; };
struct Gen {
  const unsigned &Bits;
  void f(IRBuilder<> &B, Options &O, Value *R) {
    Value *P = B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo());
    O.Bits = 64;
    B.CreateLoad(P); // travels: local
  }
};

// case: a-number-that-the-library-parses
Value *view(IRBuilder<> &B, StringRef Name, Value *R) {
  unsigned Bits = 32;
  Name.getAsInteger(10, Bits);
  return B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo());
}
void f(IRBuilder<> &B, StringRef Name, Value *R) {
  B.CreateLoad(view(B, Name, R)); // open:
}

// case: an-operand-that-is-set-through-its-slot
void f(IRBuilder<> &B, CallInst *Call, Use &Slot, Value *Wide, Value *R) {
  Value *P = B.CreateBitCast(R, Call->getArgOperand(1)->getType()->getPointerTo());
  Slot = Wide;
  B.CreateLoad(P); // travels: local
  Value *Q = B.CreateBitCast(R, Call->getFunction()->getReturnType()->getPointerTo());
  Call->moveBefore(B.GetInsertBlock()->getTerminator());
  B.CreateLoad(Q); // travels: local
}

// case: a-value-that-ends-with-its-owner
void f(IRBuilder<> &B, std::unique_ptr<Module> Library, Function *F, PHINode *Merge, StoreInst *Last, Value *R) {
  Value *P = B.CreateIntToPtr(R, F->getReturnType()->getPointerTo());
  Library.reset();
  B.CreateLoad(P); // travels: local
  Value *Q = B.CreateIntToPtr(R, Merge->getType()->getPointerTo());
  Merge->getParent()->removePredecessor(B.GetInsertBlock());
  B.CreateLoad(Q); // travels: local
  Value *At = Last->getPointerOperand();
  B.GetInsertBlock()->getInstList().pop_back();
  B.CreateLoad(At); // travels: local
}

// case: a-virtual-call-on-an-object-that-is-freed
struct Kind { virtual ~Kind() {} virtual Type *lower(LLVMContext &C) const = 0; };
struct Int : Kind { Type *lower(LLVMContext &C) const override { return Type::getInt32Ty(C); } };
struct Real : Kind { Type *lower(LLVMContext &C) const override { return Type::getDoubleTy(C); } };
void release(Kind *K) { delete K; }
void f(IRBuilder<> &B, LLVMContext &C, Kind *K, Value *R) {
  Value *P = B.CreateBitCast(R, K->lower(C)->getPointerTo());
  B.CreateLoad(P); // is: K->lower(C)
  release(K);
  B.CreateLoad(P); // travels: local
  { Real Short; K = &Short; P = B.CreateBitCast(R, K->lower(C)->getPointerTo()); }
  B.CreateLoad(P); // travels: local
}

// case: a-type-member-that-a-lambda-sets
struct Gen { Type *Ty = nullptr; Value *Ptr = nullptr; };
void bind(IRBuilder<> &B, Gen &G, Type *T, Value *R) {
  auto set = [&](Type *New) { G.Ty = New; };
  set(T);
  G.Ptr = B.CreateBitCast(R, G.Ty->getPointerTo());
  set(B.getInt8Ty());
}
void f(IRBuilder<> &B, Gen &G) { B.CreateLoad(G.Ptr); } // open: `Gen::Ptr`

// case: a-lookup-that-throws-between-two-writes
#include <map>
struct Gen { Type *Ty = nullptr; Value *Paired = nullptr, *Twice = nullptr; };
void pair(IRBuilder<> &B, Gen &G, Type *T, std::map<int, Value *> &Vars) {
  G.Ty = T;
  G.Paired = B.CreateBitCast(Vars.at(0), G.Ty->getPointerTo());
}
void twice(IRBuilder<> &B, Gen &G, Value *R, std::map<int, Value *> &Vars) {
  G.Twice = B.CreateBitCast(R, B.getInt32Ty()->getPointerTo());
  G.Twice = B.CreateBitCast(Vars.at(0), B.getDoubleTy()->getPointerTo());
}
void f(IRBuilder<> &B, Gen &G) {
  B.CreateLoad(G.Paired); // open: `Gen::Paired`
  B.CreateLoad(G.Twice); // open: `Gen::Twice`
}

// case: a-store-through-a-reference-whose-path-has-moved-on
#include <map>
struct Scope {
  Scope(Type *T, Scope *Outer) : Ty(T), Parent(Outer) {}
  Type *Ty;
  Scope *Parent;
  std::map<int, Value *> Own, Captured;
};
void bind(IRBuilder<> &B, Scope *S, Value *R) {
  Value *&Here = S->Own[0], *&Slot = S->Captured[0];
  Here = B.CreateBitCast(R, S->Ty->getPointerTo());
  S = S->Parent;
  Slot = B.CreateBitCast(R, S->Ty->getPointerTo());
}
void f(IRBuilder<> &B, Scope *S) {
  B.CreateLoad(S->Own[0]); // is: S->Ty
  B.CreateLoad(S->Captured[0]); // open: `Scope::Captured`
}

// case: an-object-that-is-copied-under-another-name-between-two-writes
#include <vector>
struct Slot { Slot() {} Value *Ptr = nullptr; };
void bind(IRBuilder<> &B, Slot &Current, std::vector<Slot> &Saved, Value *R) {
  Slot *S = &Current;
  S->Ptr = B.CreateBitCast(R, B.getInt32Ty()->getPointerTo());
  Saved.push_back(Current);
  S->Ptr = B.CreateBitCast(R, B.getDoubleTy()->getPointerTo());
}
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.Ptr); } // open: `Slot::Ptr`
