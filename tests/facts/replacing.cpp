// Calls that change a member without naming it, so that it cannot be read again.

// case: a-copy-of-a-holder-with-a-constructor
struct State { Type *Cur; };
struct Frame { Frame(); State S; };
Frame Now, Saved;
void restore() { Now = Saved; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  restore();
  B.CreateLoad(P); // travels: local
}

// case: another-member-changes
struct State { Type *Cur; int N; };
State L;
void go() { L.N++; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // is: S.Cur
}

// case: a-swap
struct State { Type *Cur; int N; };
State L, O;
void go() { std::swap(L, O); }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: an-assignment-after-else
struct State { Type *Cur; int N; };
State L, O;
void go() { if (L.N) L.N = 0; else L = O; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: an-assignment-to-an-element
struct State { Type *Cur; int N; };
State All[4], O; int N;
void go() { All[N - 1] = O; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: an-assignment-to-a-result
struct State { Type *Cur; int N; };
State &cur(); State O;
void go() { cur() = O; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: an-assignment-to-this
struct State { Type *Cur; State *Prev; void pop() { *this = *Prev; } };
State L;
void go() { L.pop(); }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: a-copy-through-global-pointers
struct State { Type *Cur; int N; };
State *Now, *Saved;
void go() { *Now = *Saved; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: a-copy-through-a-member
struct State { Type *Cur; int N; };
struct Gen { State *Now, *Saved; } G;
void go() { *G.Now = *G.Saved; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: a-copied-range
struct State { Type *Cur; int N; };
State L[2], O[2];
void go() { std::copy(O, O + 2, L); }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: a-reversed-range
struct State { Type *Cur; int N; };
State L[2];
void go() { std::reverse(L, L + 2); }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: a-tie
struct State { Type *Cur; int N; };
State L, O;
void go() { int N; std::tie(L, N) = std::make_pair(O, 1); }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: a-placement-new
struct State { Type *Cur; int N; };
State L, O;
void go() { new (&L) State(O); }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: an-insertion-that-moves-elements
struct State { Type *Cur; int N; };
std::vector<State> L; State O;
void go() { L.insert(L.begin(), O); }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: a-template-that-assigns
struct State { Type *Cur; int N; };
template <class T> void assign(T &A, const T &X) { A = X; } State L, O;
void go() { assign(L, O); }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: an-assignment-in-a-macro
struct State { Type *Cur; int N; };
#define RESTORE(A, X) A = X
State L, O;
void go() { RESTORE(L, O); }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  B.CreateLoad(P); // travels: local
}

// case: a-default-argument
struct State { Type *Cur; int N; };
State L; Type *T;
int go() { L.Cur = T; return 1; } void emit(int N = go());
void enter(State &S, Type *X) { S.Cur = X; }
void pick(Type *X) { T = X; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  emit();
  B.CreateLoad(P); // travels: local
}

// case: a-default-member-value
struct State { Type *Cur; int N; };
State L; Type *T;
int go() { L.Cur = T; return 1; } struct Reset { int N = go(); };
void enter(State &S, Type *X) { S.Cur = X; }
void pick(Type *X) { T = X; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  Reset X;
  B.CreateLoad(P); // travels: local
}

// case: a-function-with-an-attribute
struct State { Type *Cur; int N; };
State L; Type *T; [[deprecated("x")]] void emit() { L.Cur = T; }
void enter(State &S, Type *X) { S.Cur = X; }
void pick(Type *X) { T = X; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  emit();
  B.CreateLoad(P); // travels: local
}

// case: a-function-that-a-macro-names
struct State { Type *Cur; int N; };
State L; Type *T;
#define def(X) void X()
def(emit) { L.Cur = T; }
void enter(State &S, Type *X) { S.Cur = X; }
void pick(Type *X) { T = X; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  emit();
  B.CreateLoad(P); // travels: local
}

// case: a-lambda-in-braces
struct State { Type *Cur; int N; };
std::vector<std::function<void()>> H; State L;
void init(Type *T) { H = {[T] { L.Cur = T; }}; }
void enter(State &S, Type *X) { S.Cur = X; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  H[0]();
  B.CreateLoad(P); // travels: local
}

// case: the-address-of-a-specialisation
struct State { Type *Cur; int N; };
State L; Type *T;
template <int N> void restore() { L.Cur = T; } void (*H)() = restore<1>;
void enter(State &S, Type *X) { S.Cur = X; }
void pick(Type *X) { T = X; }
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  H();
  B.CreateLoad(P); // travels: local
}

// case: a-loop-that-calls-begin
struct State { Type *Cur; int N; };
State L, O;
struct Items { int *begin() { L = O; return nullptr; } int *end(); } It;
void f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  for (int X : It) (void)X;
  B.CreateLoad(P); // travels: local
}

// case: a-hook-that-a-library-calls
struct State { Type *Cur; int N; };
struct V : InstVisitor<V> { State *S; void visitLoadInst(LoadInst &) { S->Cur = nullptr; } };
Function *F; V Vis;
State *LP;
void go() { State &S = *LP; Vis.visit(*F); }
Value *f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  return B.CreateLoad(P); // travels: local
}

// case: a-copy-through-a-derived-container
struct State { Type *Cur; int N; };
struct Stack : std::vector<State *> {};
Stack St;
void go() { *St[0] = *St[1]; }
Value *f(IRBuilder<> &B, State &S, Value *R) {
  Value *P = B.CreateBitCast(R, S.Cur->getPointerTo());
  go();
  return B.CreateLoad(P); // travels: local
}

// case: an-element-is-replaced-behind-a-reference
struct Slot { Type *Kind; };
struct Gen { std::vector<Slot> Stack; };
void f(IRBuilder<> &B, Value *N, Gen *G, Slot Next) {
  Slot &Top = G->Stack.back();
  Value *P = B.CreateIntToPtr(N, Top.Kind->getPointerTo());
  G->Stack.back() = Next;
  B.CreateLoad(P); // travels: local
}

// case: an-element-is-replaced-through-a-view
void f(IRBuilder<> &B, Value *N, Type *First, Type *Next) {
  SmallVector<Type *, 4> Kinds(2, First);
  MutableArrayRef<Type *> View(Kinds);
  Value *P = B.CreateIntToPtr(N, Kinds[0]->getPointerTo());
  View[0] = Next;
  B.CreateLoad(P); // travels: local
}

// case: an-assignment-to-the-base-replaces-only-the-pointer
struct Node { Value *Slot; };
struct Typed : Node {
  Type *T;
  Typed(Type *T) : T(T) {}
  void bind(IRBuilder<> &B, Value *R) { Slot = B.CreateBitCast(R, T->getPointerTo()); }
  void f(IRBuilder<> &B) { B.CreateLoad(Slot); } // open: `Node::Slot`
};
void share(Node &To, const Node &From) { To = From; }

// case: an-assignment-to-the-base-replaces-only-the-type
struct Info { Type *T; };
struct Var : Info {
  Value *P = nullptr;
  void bind(IRBuilder<> &B, Value *R) { P = B.CreateBitCast(R, T->getPointerTo()); }
};
void retype(Info &To, const Info &From) { To = From; }
void f(IRBuilder<> &B, Var &V) { B.CreateLoad(V.P); } // open: `Var::P`

// case: a-helper-frees-the-object-as-one-of-its-base
struct Node { virtual ~Node() {} };
struct Scope : Node { Type *Result; };
void leave(Node *Done) { delete Done; }
void look(Node *Seen) { errs() << Seen; }
void f(IRBuilder<> &B, Value *R, Scope *S) {
  Value *P = B.CreateBitCast(R, S->Result->getPointerTo());
  look(S);
  B.CreateLoad(P); // is: S->Result
  leave(S);
  B.CreateLoad(P); // travels: local
}

// case: a-helper-makes-room-in-the-vector
struct Scope { Type *Result; };
struct Stack { std::vector<Scope> All; void grow() { All.reserve(100); } };
void f(IRBuilder<> &B, Value *R, Stack &S) {
  Scope &Top = S.All[0];
  Value *P = B.CreateBitCast(R, Top.Result->getPointerTo());
  S.grow();
  B.CreateLoad(P); // travels: local
}

// case: a-base-that-is-copied-into-a-new-object
struct Place { Value *Ptr = nullptr; };
struct Var : Place {
  Type *Ty;
  Var(const Place &Other, Type *T) : Place(Other), Ty(T) {}
  void bind(IRBuilder<> &B, Value *R) { Ptr = B.CreateBitCast(R, Ty->getPointerTo()); }
  void f(IRBuilder<> &B) {
    B.CreateLoad(Ptr); // open:
  }
};

// case: a-local-object-that-a-member-points-at
struct Info { Type *Ty; Info(Type *T) : Ty(T) {} };
struct Var {
  Info *About;
  Value *Ptr;
  Var(Info *I) : About(I) {}
  void bind(IRBuilder<> &B, Value *R) { Ptr = B.CreateBitCast(R, About->Ty->getPointerTo()); }
  void f(IRBuilder<> &B) {
    B.CreateLoad(Ptr); // open:
  }
};
void g(IRBuilder<> &B, Value *R) {
  Info Own(B.getInt32Ty());
  Var V(&Own);
  V.bind(B, R);
  Own = Info(B.getDoubleTy());
  V.f(B);
}

// case: a-base-that-is-copied-under-an-alias
struct Place { Value *Ptr = nullptr; };
struct Var : Place {
  using Base = Place;
  Type *Ty;
  Var(const Base &Other, Type *T) : Base(Other), Ty(T) {}
  void bind(IRBuilder<> &B, Value *R) { Ptr = B.CreateBitCast(R, Ty->getPointerTo()); }
  void f(IRBuilder<> &B) { B.CreateLoad(Ptr); } // open: `Place::Ptr`
};
