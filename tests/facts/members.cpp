// Members, globals and their writers.

// case: writers
struct Frame { Value *Count, *Mixed; std::map<int, Value *> Words; Type *Word; PointerType *WordRef; };
void setUp(IRBuilder<> &B, Frame &F, Value *R) {
  F.Count = B.CreateAlloca(B.getInt64Ty());
  F.Mixed = B.CreateBitCast(R, B.getInt8PtrTy());
  F.Word = B.getInt32Ty();
  F.WordRef = F.Word->getPointerTo();
  F.Words[1] = B.CreateBitCast(R, F.WordRef);
}
void widen(IRBuilder<> &B, Frame &F) { F.Mixed = B.CreateAlloca(B.getInt16Ty()); }
void f(IRBuilder<> &B, Frame &F, Value *R) {
  B.CreateLoad(F.Count); // is: B.getInt64Ty()
  B.CreateLoad(B.CreateBitCast(R, F.WordRef)); // is: F.Word
  B.CreateLoad(F.Words[2]); // is: F.Word
  B.CreateLoad(F.Mixed); // open: `Frame::Mixed` is written with types that differ
}

// case: writers-that-are-easy-to-miss
struct Copied { Value *A; };
struct Bound { Value *P; int Depth; };
struct Braced { Value *Q; int Depth; };
struct Found { Value *S; int Depth; };
struct Holder { Braced In; Holder(Value *R) : In{R, 1} {} };
Found *find();
void seen(IRBuilder<> &B, Bound &X, Braced &Y, Found &Z) {
  X.P = B.CreateAlloca(B.getInt8Ty());
  Y.Q = B.CreateAlloca(B.getInt8Ty());
  Z.S = B.CreateAlloca(B.getInt8Ty());
}
void snapshot(IRBuilder<> &B, std::vector<Copied> &All, Value *R) {
  Copied One;
  One.A = R;
  All.push_back(One);
  One.A = B.CreateAlloca(B.getInt8Ty());
}
void rebind(Bound &X, Value *R) { auto &[Pointer, Depth] = X; Pointer = R; }
void refill(Value *R) { *find() = {R, 1}; }
void f(IRBuilder<> &B, Copied &W, Bound &X, Braced &Y, Found &Z) {
  B.CreateLoad(W.A); // open:
  B.CreateLoad(X.P); // open: structured binding
  B.CreateLoad(Y.Q); // open:
  B.CreateLoad(Z.S); // open:
}

// case: changed-on-the-way
struct Gen : InstVisitor<Gen> {
  Type *Current;
  struct Guard { Gen &G; Type *Old; ~Guard() { G.Current = Old; } };
  void visitLoadInst(LoadInst &L) { Current = L.getType(); }
  void untouched(IRBuilder<> &B, Value *R) {
    Value *P = B.CreateBitCast(R, Current->getPointerTo());
    B.CreateLoad(P); // is: Current
  }
  void visited(IRBuilder<> &B, Value *R, Function &F) {
    Value *P = B.CreateBitCast(R, Current->getPointerTo());
    visit(F);
    B.CreateLoad(P); // travels: local
  }
  void left(IRBuilder<> &B, Value *R) {
    Value *P;
    for (;;) {
      Guard Restore{*this, Current};
      P = B.CreateBitCast(R, Current->getPointerTo());
      break;
    }
    B.CreateLoad(P); // travels: local
  }
};

// case: number-starts-as-zero
static unsigned Extra;
void grow() { Extra = 8; }
void f(IRBuilder<> &B, Value *R, Type *T) {
  Value *P = B.CreateBitCast(R, ArrayType::get(T, Extra)->getPointerTo());
  grow();
  B.CreateLoad(P); // travels: local
}

// case: clang
using namespace clang;
using namespace CodeGen;
void f(CodeGenFunction &CGF, llvm::Value *R, Address A, LValue L, QualType Q) {
  IRBuilder<> &B = builder();
  B.CreateLoad(B.CreateBitCast(R, CGF.VoidPtrTy)); // is: CGF.Int8Ty
  B.CreateLoad(CGF.EmitCastToVoidPtr(R)); // is: CGF.Int8Ty
  B.CreateLoad(A.getPointer()); // is: A.getElementType()
  B.CreateLoad(L.getPointer(CGF)); // is: L.getAddress(CGF).getElementType()
  llvm::Type *Reference = CGF.ConvertType(CGF.getContext().getPointerType(Q));
  B.CreateLoad(B.CreateBitCast(R, Reference)); // is: CGF.ConvertTypeForMem(Q)
  B.CreateLoad(B.CreateBitCast(R, CGF.ConvertType(Q))); // open:
}

// case: braces-through-an-alias
struct Slot { Value *At; int Id; };
typedef std::vector<Slot> Slots;
Slots All;
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void add(Value *R) { All.push_back({R, 1}); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `add`

// case: braces-through-a-pointer
struct Slot { Value *At; int Id; };
Slot *All;
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void set(Value *R, int N) { All[N + 1]={R, 1}; }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `set`

// case: braces-through-a-reference
struct Slot { Value *At; int Id; };
Slot *All;
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void set(Value *R) { auto &First = All[0]; First = {R, 1}; }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `set`

// case: braces-of-a-derived-class
struct Slot { Value *At; int Id; };
struct Named : Slot { int Name; };
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Named make(Value *R) { return {{R, 1}, 2}; }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: braces-beside-a-defaulted-copy
struct Slot { Value *At; int Id; Slot(const Slot &) = default; };
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Slot make(Value *R) { return {R, 1}; }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `make`

// case: braces-left-out
struct Slot { Value *At; int Id; };
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void fill(Value *R) { Slot Two[] = {R, 1, R, 2}; use(Two); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-static-member-through-an-object
struct Gen { static Value *Top; };
void bytes(IRBuilder<> &B, Value *R) { Gen::Top = B.CreateBitCast(R, B.getInt8PtrTy()); }
void any(Gen &G, Value *R) { G.Top = R; }
void f(IRBuilder<> &B) { B.CreateLoad(Gen::Top); } // open: `any`

// case: a-writer-with-brackets-in-its-result
struct Gen { Type *Cur; std::function<void()> enter(Type *T); void f(IRBuilder<> &B, Value *R); };
std::function<void()> Gen::enter(Type *T) { Cur = T; return nullptr; }
void Gen::f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, Cur->getPointerTo());
  enter(R->getType());
  B.CreateLoad(P); // travels: local
}

// case: a-reference-behind-an-alias
using Handle = Value *&;
struct Gen { Value *Top; Handle top() { return Top; } };
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.Top = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Gen &G) { B.CreateLoad(G.Top); } // open: may be changed by `return Top;`

// case: a-sibling-of-another-object
struct Link { Value *At; Type *Kind; Link *Next; };
void set(IRBuilder<> &B, Link *L, Type *T, Value *R) {
  L->Kind = T;
  L = L->Next;
  L->At = B.CreateBitCast(R, L->Kind->getPointerTo());
}
void f(IRBuilder<> &B, Link &L) { B.CreateLoad(L.At); } // open: no name elsewhere

// case: a-writer-through-a-dependent-base
struct Slot { Value *At; int Id; };
template <class Base> struct D : Base { void set(Value *R) { Base::At = R; } };
void g(D<Slot> &X, Value *R) { X.set(R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: `g`

// case: an-entry-written-through-an-iterator
struct Gen { DenseMap<int,Value*> T; };
void g(Gen &G, Value *R) { auto It = G.T.find(1); It->getSecond() = R; }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T[0] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G, int I) { return B.CreateLoad(G.T[I]); } // open: `Gen::T` may be changed

// case: an-entry-set-through-an-iterator
struct Gen { StringMap<Value*> T; };
void g(Gen &G, Value *R) { auto It = G.T.find("a"); It->setValue(R); }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T["a"] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G) { return B.CreateLoad(G.T["a"]); } // open: `Gen::T` may be changed

// case: an-entry-written-in-a-loop
struct Gen { DenseMap<int, Value*> T; };
void g(Gen &G, Value *R) { for (auto &E : G.T) E.getSecond() = R; }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T[0] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G, int I) { return B.CreateLoad(G.T[I]); } // open: `Gen::T` may be changed

// case: a-writable-view-as-an-argument
struct Gen { Value *T[4]; };
void init(MutableArrayRef<Value*> R, Value *V) { for (auto &E : R) E = V; }
void w(Gen &G, Value *V) { init(MutableArrayRef<Value*>(G.T, 4), V); }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T[0] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G, int I) { return B.CreateLoad(G.T[I]); } // open: may be changed by

// case: a-writable-view-in-a-local
struct Gen { std::vector<Value *> T; };
void w(Gen &G, Value *V) { auto R = MutableArrayRef<Value*>(G.T); R[1] = V; }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T[0] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G, int I) { return B.CreateLoad(G.T[I]); } // open: may be changed by

// case: a-table-behind-a-smart-pointer
struct Gen { std::unique_ptr<Value *[]> T; };
void fillArgs(Value **Out, Value *V) { Out[1] = V; }
void w(Gen &G, Value *V) { fillArgs(G.T.get(), V); }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T[0] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G, int I) { return B.CreateLoad(G.T[I]); } // open: may be changed by

// case: an-address-appended-to-a-container
struct Slot { Value *At; int Id; };
void w(Slot &S, Value *V) { SmallVector<Value**,2> Fix; Fix.append(1, &S.At); *Fix[0] = V; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: may be changed by

// case: an-address-in-a-pair
struct Gen { Value *T[4]; };
void w(Gen &G, Value *V) { auto R = std::pair<Value**,int>(&G.T[1], 1); *R.first = V; }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T[0] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G, int I) { return B.CreateLoad(G.T[I]); } // open: may be changed by

// case: a-result-of-a-nested-reference-type
struct Gen { using Vec = std::vector<Value *>; using reference = Vec::reference; Vec T; reference operator[](int I) { return T[I]; } };
void w(Gen &G, Value *V) { G[1] = V; }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T[0] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G, int I) { return B.CreateLoad(G.T[I]); } // open: may be changed by

// case: a-local-of-a-nested-reference-type
struct Gen { std::vector<Value *> T; };
void w(Gen &G, Value *V) { std::vector<Value *>::reference R = G.T[1]; R = V; }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T[0] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G, int I) { return B.CreateLoad(G.T[I]); } // open: may be changed by

// case: the-iterator-that-erase-gives
struct Gen { std::vector<Value *> T; };
void w(Gen &G, Value *V) { auto It = G.T.erase(G.T.begin()); *It = V; }
void bytes(IRBuilder<> &B, Gen &G, Value *R) { G.T[0] = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Gen &G, int I) { return B.CreateLoad(G.T[I]); } // open: may be changed by

// case: a-table-that-is-searched
std::map<std::string, Value *> Vars;
void declare(IRBuilder<> &B, const std::string &N) {
  if (!Vars.count(N) && !Vars.contains(N)) Vars[N] = B.CreateAlloca(B.getInt64Ty());
}
void f(IRBuilder<> &B, const std::string &N) { B.CreateLoad(Vars.at(N)); } // is: B.getInt64Ty()

// case: a-writer-whose-name-is-pasted
#define JOIN_NOW(A, B) A##B
#define JOIN(A, B) JOIN_NOW(A, B)
#define HEAD Fir
#define SET_1(V) Second = V
Value *First, *Second, *Slot9;
void bytes(IRBuilder<> &B) { First = Second = Slot9 = B.CreateAlloca(B.getInt8Ty()); }
void one() { JOIN(HEAD, st) = unseen(); }
void two() { JOIN(SET_, 1)(unseen()); }
void f(IRBuilder<> &B) {
  B.CreateLoad(First); // open: `unseen`
  B.CreateLoad(Second); // open: `unseen`
  B.CreateLoad(Slot9); // is: B.getInt8Ty()
}

// case: braces-given-to-a-library-template
struct Slot { Value *P; };
Slot one(IRBuilder<> &B) { Slot S; S.P = B.CreateAlloca(B.getInt32Ty()); return S; }
std::vector<Slot> many(IRBuilder<> &B, Value *R) { return std::vector<Slot>(4, {R}); }
void f(IRBuilder<> &B, Slot S) { B.CreateLoad(S.P); } // open: braces

// case: a-class-with-a-virtual-method-takes-no-braces
struct Gen {
  Value *Bytes;
  virtual void start(IRBuilder<> &B, Value *R) { Bytes = B.CreateBitCast(R, B.getInt8PtrTy()); }
};
void f(IRBuilder<> &B, Gen &G, Value *R) {
  unseen({R}, G);
  B.CreateLoad(G.Bytes); // is: B.getInt8Ty()
}

// case: braces-that-make-something-else
struct Gen {
  Value *Bytes{nullptr};
  bool IsDone{false};
};
void start(IRBuilder<> &B, Gen &G, Value *R) {
  static const struct { const char *Name; int Id; } Known[] = {{"a", 1}, {"b", 2}};
  G.Bytes = B.CreateBitCast(R, B.getInt8PtrTy());
  B.CreateGEP(R, (Value *[]){R, R});
}
void f(IRBuilder<> &B, Gen &G) {
  B.CreateLoad(G.Bytes); // is: B.getInt8Ty()
}

// case: braces-in-a-member-or-an-unnamed-struct
struct One { Value *P; };
struct Two { Value *P; };
struct Three { Value *P; };
Value *unseen();
struct Holder { One Held{unseen()}; };
void start(IRBuilder<> &B, One &A, Two &C, Three &D, Value *R) {
  struct { Two Held[1]; } Both = {R};
  keep((Three[]){{R}});
  A.P = C.P = D.P = B.CreateBitCast(R, B.getInt8PtrTy());
}
void f(IRBuilder<> &B, One &A, Two &C, Three &D) {
  B.CreateLoad(A.P); // open:
  B.CreateLoad(C.P); // open:
  B.CreateLoad(D.P); // open:
}

// case: braces-in-a-method-of-the-holder
struct Symbol { Value *Slot; bool IsConst; };
struct Gen {
  Symbol Last;
  Value *word(IRBuilder<> &B) { return B.CreateAlloca(B.getInt64Ty()); }
  void declare(IRBuilder<> &B) { Last = {word(B), true}; }
  void f(IRBuilder<> &B) {
    B.CreateLoad(Last.Slot); // is: B.getInt64Ty()
  }
};

// case: zero-for-null
struct Gen {
  Value *Bytes;
  Gen() : Bytes(0) {}
  void reset() { Bytes = 0; }
  Value *find(bool Has) {
    if (!Has)
      return 0;
    return Bytes;
  }
  void f(IRBuilder<> &B, Value *R) {
    Value *P = 0;
    if (R)
      P = Bytes = B.CreateBitCast(R, B.getInt8PtrTy());
    B.CreateLoad(P); // is: B.getInt8Ty()
    B.CreateLoad(find(R)); // is: B.getInt8Ty()
  }
};

// case: a-template-parameter-of-the-same-name
struct Gen { Value *F, *args; Gen(); };
template <typename F> struct Visitor { F Run; };
template <class... T> void forward(T &...args) { unseen(args...); }
void start(IRBuilder<> &B, Gen &G, Value *R) { G.F = G.args = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Gen &G) {
  B.CreateLoad(G.F); // is: B.getInt8Ty()
  B.CreateLoad(G.args); // is: B.getInt8Ty()
}

// case: a-write-after-a-pack-of-the-same-name
struct Gen {
  Value *Args;
  void bytes(IRBuilder<> &B, Value *R) { Args = B.CreateBitCast(R, B.getInt8PtrTy()); }
  void any(Value *R) {
    auto Trace = [](auto... Args) { unseen(Args...); };
    Args = R;
  }
  void f(IRBuilder<> &B) {
    B.CreateLoad(Args); // open: no callers
  }
};

// case: a-global-as-a-template-argument
static Value *Top;
template <Value *&Where> void bind(Value *R) { Where = R; }
void f(IRBuilder<> &B, Value *R) {
  Top = B.CreateBitCast(R, B.getInt8PtrTy());
  bind<Top>(R);
  B.CreateLoad(Top); // open: may be changed
}

// case: a-member-of-an-unnamed-struct
struct Entry { Value *Slot; };
struct Gen {
  struct { Value *Counter, *Other; Entry *First; } Globals;
  struct { Value *Counter; } Locals;
};
void set(IRBuilder<> &B, Gen &G, Value *R) {
  G.Globals.Counter = B.CreateBitCast(R, B.getInt8PtrTy());
  G.Globals.First->Slot = B.CreateBitCast(R, B.getInt8PtrTy());
  G.Locals.Counter = B.CreateBitCast(R, B.getInt8PtrTy());
}
void replace(Gen &G, Value *R) { G.Locals = {R}; }
void f(IRBuilder<> &B, Gen &G) {
  B.CreateLoad(G.Globals.First->Slot); // is: B.getInt8Ty()
  B.CreateLoad(G.Locals.Counter); // open:
}

// case: a-member-named-like-its-class
struct Gen {
  llvm::Value *Value;
  llvm::Value *other();
  void set(IRBuilder<> &B, llvm::Value *R) { Value = B.CreateBitCast(R, B.getInt8PtrTy()); }
  void f(IRBuilder<> &B) { B.CreateLoad(Value); } // is: B.getInt8Ty()
};
Value *Gen::other() { return nullptr; }

// case: braces-for-a-list-of-something-else
template <class T> struct List { void append(const T &Item); };
struct Field { int Offset; };
struct Frame { Value *Slot; };
struct Cell { Value *Slot; };
void set(IRBuilder<> &B, Frame &F, Cell &C, Value *R, List<Field> &Fields, List<Cell> &Cells) {
  F.Slot = C.Slot = B.CreateBitCast(R, B.getInt8PtrTy());
  Fields.append({4});
  Cells.append({R});
}
void f(IRBuilder<> &B, Frame &F, Cell &C) {
  B.CreateLoad(F.Slot); // is: B.getInt8Ty()
  B.CreateLoad(C.Slot); // open:
}

// case: a-builder-behind-an-unknown-handle
struct Gen { Handle<IRBuilder<>> Builder; Value *Slot; };
void set(IRBuilder<> &B, Gen &G, Value *R) { G.Slot = B.CreateBitCast(R, B.getInt8PtrTy()); }
void store(Gen &G, Value *V) { G.Builder->CreateStore(V, G.Slot); }
void f(IRBuilder<> &B, Gen &G) { B.CreateLoad(G.Slot); } // is: B.getInt8Ty()

// case: own-headers-in-a-folder-named-llvm
#include "llvm/frame.h"
void set(IRBuilder<> &B, Frame &F, Value *R) { F.Slot = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Frame &F) { B.CreateLoad(F.Slot); } // is: B.getInt8Ty()
// file: llvm/frame.h
struct Frame { llvm::Value *Slot; };

// case: an-element-that-a-guard-replaces
struct Gen {
  std::map<int, Value *> Vars;
  void declare(IRBuilder<> &B, int Id) { Vars[Id] = B.CreateAlloca(B.getInt8Ty()); }
  void shadow(int Id, Value *Wide) { SaveAndRestore<Value *> Shadow(Vars[Id], Wide); }
  void f(IRBuilder<> &B, int Id) { B.CreateLoad(Vars[Id]); } // open:
};

// case: names-that-a-macro-declares
#ifdef WIDE
#define WORD_TYPE Type *T = B.getInt64Ty();
#else
#define WORD_TYPE Type *T = B.getInt32Ty();
#endif
struct Gen {
  Value *Arg;
  Type *T;
  void declare(IRBuilder<> &B) { Arg = B.CreateAlloca(B.getInt8Ty()); }
  void looped(IRBuilder<> &B, std::vector<Value *> All) {
    FOR_EACH(Value *Arg, All) {
      B.CreateLoad(Arg); // open:
    }
  }
  void skipped(IRBuilder<> &B, Value *P, std::vector<int> All) {
    FOR_EACH(int Each, All) { P = B.CreateBitCast(P, B.getInt8PtrTy()); }
    B.CreateLoad(P); // open:
  }
  void hidden(IRBuilder<> &B, Value *R) {
    Value *P = B.CreateBitCast(R, T->getPointerTo());
    WORD_TYPE
    B.CreateLoad(P); // open:
    B.CreateLoad(Arg); // is: B.getInt8Ty()
  }
  void timed(IRBuilder<> &B, Value *R) {
    Value *P = B.CreateBitCast(R, B.getInt8PtrTy());
    START_TIMER
    P = R;
    B.CreateLoad(P); // open:
  }
};

// case: objects-that-end-unnamed
struct Scope { Type *Result; };
struct Gen {
  Type *Current;
  std::vector<std::unique_ptr<Scope>> Scopes;
  struct Guard {
    Guard(Gen &G) : G(G), Old(G.Current) {}
    ~Guard() { G.Current = Old; }
    Gen &G;
    Type *Old;
  };
  void popped(IRBuilder<> &B, Value *R) {
    Scope *S = Scopes.back().get();
    Value *P = B.CreateBitCast(R, S->Result->getPointerTo());
    Scopes.pop_back();
    B.CreateLoad(P); // travels: local
  }
  void guarded(IRBuilder<> &B, Value *R, bool Test) {
    Value *P = nullptr;
    if (Guard Saved{*this}; Test)
      P = B.CreateBitCast(R, Current->getPointerTo());
    B.CreateLoad(P); // travels: local
  }
};

// case: braces-for-what-a-template-derives
struct Cell { Value *Slot; };
struct Item { Value *Slot; };
template <class T> struct Table { void add(std::remove_pointer_t<T> Each); };
template <class T> struct Outer { struct Inner { void add(T Each); }; Inner Top; };
void set(IRBuilder<> &B, Cell &C, Item &I, Value *R, Table<Cell *> &Cells, Outer<Item> &Items) {
  C.Slot = I.Slot = B.CreateBitCast(R, B.getInt8PtrTy());
  Cells.add({R});
  Items.Top.add({R});
}
void f(IRBuilder<> &B, Cell &C, Item &I) {
  B.CreateLoad(C.Slot); // open:
  B.CreateLoad(I.Slot); // open:
}

// case: a-getter-that-a-using-makes-private
struct Base {
  Type *Word;
  Type *word() const { return Word; }
  Value *view(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, word()->getPointerTo()); }
};
struct Narrow : Base { private: using Base::Word; using Base::word; };
void f(Narrow &N, IRBuilder<> &B, Value *R) { B.CreateLoad(N.view(B, R)); } // open:

// case: a-helper-that-has-a-default-for-an-unset-type
struct Var {
  Value *P = nullptr;
  Type *Hint = nullptr;
  Type *kind(IRBuilder<> &B) const { return Hint ? Hint : B.getInt8Ty(); }
  void bind(IRBuilder<> &B, Value *R) { P = B.CreateBitCast(R, kind(B)->getPointerTo()); }
  void infer(IRBuilder<> &B) { Hint = B.getInt32Ty(); }
};
void f(IRBuilder<> &B, Var &V) { B.CreateLoad(V.P); } // open: `Var::P`

// case: a-flag-that-main-sets-after-the-store
bool Wide;
Value *Slot;
void bind(IRBuilder<> &B, Value *R) {
  Slot = B.CreateBitCast(R, (Wide ? B.getInt64Ty() : B.getInt32Ty())->getPointerTo());
}
void f(IRBuilder<> &B) { B.CreateLoad(Slot); } // open: `Slot`
extern IRBuilder<> TheBuilder;
int main() {
  bind(TheBuilder, TheBuilder.CreateAlloca(TheBuilder.getInt8Ty()));
  Wide = true;
  f(TheBuilder);
}

// case: a-flag-that-main-sets-before-the-store
bool Wide;
Value *Slot;
void bind(IRBuilder<> &B, Value *R) {
  Slot = B.CreateBitCast(R, (Wide ? B.getInt64Ty() : B.getInt32Ty())->getPointerTo());
}
void f(IRBuilder<> &B) { B.CreateLoad(Slot); } // is: Wide ? B.getInt64Ty() : B.getInt32Ty()
extern IRBuilder<> TheBuilder;
int main() {
  Wide = true;
  bind(TheBuilder, TheBuilder.CreateAlloca(TheBuilder.getInt8Ty()));
  f(TheBuilder);
}

// case: a-constructor-that-copies-the-pointer-and-sets-another-type
struct Var {
  Value *P = nullptr;
  Type *T = nullptr;
  Var(const Var &Other, Type *New) { *this = Other; T = New; }
  void bind(IRBuilder<> &B, Value *R) { P = B.CreateBitCast(R, T->getPointerTo()); }
};
void f(IRBuilder<> &B, Var &V) { B.CreateLoad(V.P); } // open: `Var::P`

// case: a-handle-may-move-to-another-object
struct Frame { Value *Slot; Frame *Up; };
struct Cursor {
  Frame *At;
  Frame *operator->() const { return At; }
  void leave() { At = At->Up; }
};
void outer(IRBuilder<> &B, Frame &F) { F.Slot = B.CreateAlloca(B.getInt8Ty()); }
void f(IRBuilder<> &B, Cursor &Top, Value *R) {
  Top->Slot = B.CreateBitCast(R, B.getInt32Ty()->getPointerTo());
  Top.leave();
  B.CreateLoad(Top->Slot); // open: `Frame::Slot`
}

// case: a-constructor-that-a-container-runs
static Value *Current;
struct Saved {
  Saved(IRBuilder<> *B) {
    B->CreateLoad(Current); // open: differ
  }
};
void f(IRBuilder<> &B, std::vector<Saved> &All, Value *R) {
  Current = B.CreateBitCast(R, B.getDoubleTy()->getPointerTo());
  All.emplace_back(&B);
  Current = B.CreateBitCast(R, B.getInt8PtrTy());
}

// case: an-optional-that-is-read-before-it-is-set
struct Gen {
  std::optional<unsigned> Bits;
  Value *Slot;
  Gen(IRBuilder<> &B, Value *R, unsigned N) {
    Slot = B.CreateBitCast(R, B.getIntNTy(Bits.value_or(32))->getPointerTo());
    Bits = N;
  }
  void f(IRBuilder<> &B) {
    B.CreateLoad(Slot); // open:
  }
};

// case: braces-that-are-too-short-to-reach-a-member
struct Frame { Value *First; int Depth; Value *Last; };
void set(IRBuilder<> &B, Frame &F, Value *R) {
  F.First = F.Last = B.CreateBitCast(R, B.getInt8PtrTy());
  unseen(F, {R, {1}});
}
void f(IRBuilder<> &B, Frame &F) {
  B.CreateLoad(F.First); // open: such as by nested braces (main.cpp:6)
  B.CreateLoad(F.Last); // is: B.getInt8Ty()
}

// case: braces-that-may-be-longer-than-they-look
struct Inner { int A, B; Value *Slot; };
struct Named { int A, B; Value *Slot; };
struct Listed { int A, B; Value *Slot; };
struct Shifted { int A, B; Value *Slot; };
void inner(IRBuilder<> &B, Inner &I, Value *R) { I.Slot = B.CreateAlloca(B.getInt8Ty()); unseen(I, {{1, 2, R}}); }
void named(IRBuilder<> &B, Value *R) { Named N = {Slot : R}; N.Slot = B.CreateAlloca(B.getInt8Ty()); }
void listed(IRBuilder<> &B, Listed &L, Value *R) { L.Slot = B.CreateAlloca(B.getInt8Ty()); unseen(L, {TWO_ZEROS, R}); }
void shifted(IRBuilder<> &B, Value *R) { Shifted S = {TWO_ZEROS, R}; S.Slot = B.CreateAlloca(B.getInt8Ty()); }
void f(IRBuilder<> &B, Inner &I) { B.CreateLoad(I.Slot); } // open: nested braces
void g(IRBuilder<> &B, Named &N) { B.CreateLoad(N.Slot); } // open: nested braces
void h(IRBuilder<> &B, Listed &L) { B.CreateLoad(L.Slot); } // open: nested braces
void i(IRBuilder<> &B, Shifted &S) { B.CreateLoad(S.Slot); } // open: nested braces

// case: constant-indices-tell-a-tables-elements-apart
enum { Counter, Flags };
struct Cpu {
  Value *Fixed[2] = {};
  std::vector<Value *> Shifting;
  void start(IRBuilder<> &B, Value *R) {
    Fixed[Counter] = B.CreateBitCast(R, B.getInt64Ty()->getPointerTo());
    Fixed[Flags] = B.CreateBitCast(R, B.getInt8PtrTy());
    Shifting[Counter] = Fixed[Counter];
    Shifting[Flags] = Fixed[Flags];
    Shifting.erase(Shifting.begin());
  }
  void f(IRBuilder<> &B, int N) {
    for (Value *Each : {Fixed[0], Fixed[1]}) Each->setName("register");
    B.CreateLoad(Fixed[Flags]); // is: B.getInt8Ty()
    B.CreateLoad(Fixed[N]); // open: types that differ
    B.CreateLoad(Shifting[Counter]); // open: types that differ
  }
};

// case: a-table-that-is-filled-with-nulls
struct Frame {
  std::vector<Value *> Slots;
  void start(IRBuilder<> &B, int N) { Slots.assign(N, nullptr); Slots[0] = B.CreateAlloca(B.getInt8Ty()); }
  void f(IRBuilder<> &B, int N) {
    B.CreateLoad(Slots[N]); // is: B.getInt8Ty()
  }
};

// case: a-private-type-by-its-getter
class Types {
  StructType *Object, *Other, *Hidden;
public:
  StructType *object() const { return Object; }
  virtual StructType *other() const { return Other; }
  StructType *hidden() const { return Hidden; }
  PointerType *objectPtr() const { return Object->getPointerTo(); }
  PointerType *otherPtr() const { return Other->getPointerTo(); }
  PointerType *hiddenPtr() const { return Hidden->getPointerTo(); }
};
struct MoreTypes : Types { StructType *hidden() const; };
void f(IRBuilder<> &B, const Types &T, MoreTypes *More, Value *R) {
  B.CreateLoad(B.CreateBitCast(R, T.objectPtr())); // is: T.object()
  B.CreateLoad(B.CreateBitCast(R, T.otherPtr())); // open:
  B.CreateLoad(B.CreateBitCast(R, More->hiddenPtr())); // open:
}

// case: braces-that-copy-a-table
struct Frame {
  std::vector<Value *> Slots;
  Frame(std::vector<Value *> First) : Slots{First} {}
  void narrow(IRBuilder<> &B) { Slots[1] = B.CreateAlloca(B.getInt8Ty()); }
  void f(IRBuilder<> &B) {
    B.CreateLoad(Slots[1]); // open:
  }
};

// case: a-getter-that-is-not-as-plain-as-it-looks
#define MOCKABLE virtual
class Types {
  StructType *Object, *Other;
public:
  MOCKABLE StructType *object() const { return Object; }
  StructType *other() const { return Other; }
  PointerType *objectPtr() const { return Object->getPointerTo(); }
  PointerType *otherPtr() const { return Other->getPointerTo(); }
};
struct Shy : Types { private: using Types::other; };
void f(IRBuilder<> &B, Shy &T, Value *R) {
  B.CreateLoad(B.CreateBitCast(R, T.objectPtr())); // open:
  B.CreateLoad(B.CreateBitCast(R, T.otherPtr())); // open:
}

// case: an-assignment-that-is-assigned-to
Value *Top;
void start(IRBuilder<> &B, Value *R) { (Top = B.CreateAlloca(B.getInt8Ty())) = R; }
void f(IRBuilder<> &B) {
  B.CreateLoad(Top); // open:
}
