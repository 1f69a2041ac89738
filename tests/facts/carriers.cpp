// Ways to make an aggregate in a function that does not name its class.

// case: an-alias-of-a-function-pointer
struct Slot { Value *At; };
typedef Value *(*Sink)(Slot);
Sink Put;
void add(Value *R) { Put({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-function-pointer
struct Slot { Value *At; };
Value *(*Put)(Slot);
void add(Value *R) { Put({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-member-that-points-at-a-function
struct Slot { Value *At; };
struct Hooks { Value *(*Put)(Slot); };
void add(Hooks *H, Value *R) { H->Put({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-table-of-function-pointers
struct Slot { Value *At; };
Value *(*const Puts[2])(Slot) = {};
void add(Value *R) { Puts[1]({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-name-in-parentheses
struct Slot { Value *At; };
Value *(put)(Slot S);
void add(Value *R) { put({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-second-declarator
struct Slot { Value *At; };
std::vector<Slot> Old = {}, New;
void add(Value *R) { New.push_back({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `add`

// case: a-second-alias
struct Slot { Value *At; };
typedef Slot First, Second;
Second make(Value *R) { return {R}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `make`

// case: an-attribute-before-the-name
struct Slot { Value *At; };
__attribute__((noinline)) Value *put(Slot S);
void add(Value *R) { put({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-macro-before-the-name
struct Slot { Value *At; };
#define EXPORT(T) T
EXPORT(Value *) put(Slot S);
void add(Value *R) { put({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: template-arguments-around-the-name
struct Slot { Value *At; };
std::optional<int> put(Slot S, std::optional<int> N);
void add(Value *R) { put({R}, 1); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: an-object-declared-with-the-class
struct Slot { Value *At; } First, Second;
void add(Value *R) { decltype(Second) S = {R}; First = S; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: 

// case: an-alias-declared-with-the-holder
struct Slot { Value *At; };
typedef struct frame_s { Slot S; } Frame;
Frame make(Value *R) { return {{R}}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-call-operator
struct Slot { Value *At; };
struct Sink { Sink(); void operator()(Slot S); };
Sink Put;
void add(Value *R) { Put({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-subscript-operator
struct Slot { Value *At; };
struct Table { Table(); int operator[](const Slot &S); };
Table All;
void add(Value *R) { All[{R}]; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-constructor
struct Slot { Value *At; };
struct Box { Box(Slot S); };
void put(Box);
void add(Value *R) { put({{R}}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-member-made-by-a-constructor
struct Slot { Value *At; };
struct Box { Box(Slot S); };
struct Gen { Box Top; Gen(Value *R) : Top({R}) {} };
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-function-under-a-deduced-name
struct Slot { Value *At; };
void put(Slot S);
auto Put = put;
void add(Value *R) { Put({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: an-object-under-a-deduced-name
struct Slot { Value *At; };
std::vector<Slot> All;
auto &Same = All;
void add(Value *R) { Same.push_back({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: 

// case: a-deduced-result
struct Slot { Value *At; };
std::vector<Slot> All;
auto &all() { return All; }
void add(Value *R) { all().push_back({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: 

// case: a-function-given-to-a-template
struct Slot { Value *At; };
void put(Slot S);
template <class F> void call(F Put, Value *R) { Put({R}); }
void add(Value *R) { call(put, R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-container-given-to-a-template
struct Slot { Value *At; };
std::vector<Slot> All;
template <class V> void push(V &To, Value *R) { To.push_back({R}); }
void add(Value *R) { push(All, R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: the-class-given-to-a-template
struct Slot { Value *At; };
template <class T> T make(Value *R) { return {R}; }
Slot add(Value *R) { return make<Slot>(R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: the-class-given-to-a-class-template
struct Slot { Value *At; };
template <class T> struct Pool { T Last; void add(Value *R) { Last = {R}; } };
Pool<Slot> All;
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-function-pointer-that-gets-no-braces
struct Slot { Value *At; };
typedef void (*Sink)(Slot);
Sink Put;
void add(Slot &S) { Put(S); }
void other(Value *R) { unknown({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // is: B.getInt8Ty()

// case: a-template-that-is-given-other-things
struct Slot { Value *At; };
template <class F> void call(F Put, Value *R) { Put({R}); }
void take(ArrayRef<Value *>);
void other(Value *R) { call(take, R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // is: B.getInt8Ty()

// case: a-template-that-is-given-the-class-and-builds-other-things
struct Slot { Value *At; };
template <class T> void emit(IRBuilder<> &B, T &Any, Function *F, Value *R) { B.CreateCall(F, {R}); }
void other(IRBuilder<> &B, Slot &S, Function *F, Value *R) { emit(B, S, F, R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // is: B.getInt8Ty()

// case: a-container-in-a-template-that-another-calls
struct Slot { Value *At; };
template <class T> void push(std::vector<T> &To, Value *R) { To.push_back({R}); }
template <class T> void twice(T &To, Value *R) { push(To, R); push(To, R); }
void add(std::vector<Slot> &All, Value *R) { twice(All, R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-method-of-a-class-template
struct Slot { Value *At; };
template <class T> struct Pool { void put(T Item); void add(Value *R); };
template <class T> void Pool<T>::add(Value *R) { put({R}); }
Pool<Slot> All;
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-function-that-a-macro-declares
struct Slot { Value *At; };
#define SINK(name) void name(Slot S)
SINK(put);
void add(Value *R) { put({R}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-template-beside-the-class
struct Slot { Value *At; };
template <class V> void push(V &To, Value *R) { To.push_back({R}); }
void other(Slot &S, std::vector<ArrayRef<Value *>> &Lists, Value *R) { push(Lists, R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // is: B.getInt8Ty()

// case: a-list-in-a-template-that-is-too-short
struct Slot { int Id; Value *At; };
template <class T> void number(T *To, int N) { *To = {N}; }
void other(Slot &S) { number(&S, 1); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // is: B.getInt8Ty()

// case: a-pack-in-a-template
struct Slot { int Id; Value *At; };
template <class T, class... A> void fill(T *To, A... Parts) { *To = {Parts...}; }
void other(Slot &S, Value *R) { fill(&S, 1, R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: braces-in-a-macro
struct Slot { Value *At; int Id; };
#define SLOT(R) Slot{R, 1}
Slot mk(Value *R) { return SLOT(R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `mk`

// case: a-temporary-whose-method-is-called
struct Slot { Value *At; int Id;
void use(); };
void mk(Value *R) {
  Slot{R}.use();
}
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `mk`

// case: a-lambda-among-the-items
struct Slot { Value *At; int Id; };
void mk(Value *R, Slot &O) { Slot X{[&] { return R; }(), 1}; O = X; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `R` is a parameter

// case: an-inserted-element
struct Slot { Value *At; int Id; };
std::vector<Slot> All;
void mk(Value *R) { All.insert(All.begin(), {R, 1}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: an-optional
struct Slot { Value *At; int Id; };
std::optional<Slot> O;
void mk(Value *R) { O = {R, 1}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-member-array
struct Slot { Value *At; int Id; };
struct Gen { Slot S[2]; Gen(Value *R) : S{{R, 1}, {R, 2}} {} };
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: an-alias-of-an-array
struct Slot { Value *At; int Id; };
typedef Slot Two[2];
void mk(Value *R, Slot &O) { Two X = {{R, 1}, {R, 2}}; O = X[0]; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: braces-left-out-of-an-earlier-member
struct Loc { Value *X, *Y; };
struct Slot { Loc L; Value *At; };
Slot mk(Value *R) { return {nullptr, nullptr, R}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: an-anonymous-earlier-member
struct Slot { struct { Value *Base; }; Value *At; };
Slot mk(Value *R) { return {nullptr, R}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-pack-among-the-items
struct Slot { int Id; Value *At; };
template <class... A> Slot mk(A... X) { return {X...}; } Slot g(Value *R) { return mk(1, R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-member-that-looks-like-a-constructor
struct Slot { Value *At; std::function<Slot(int)> Next; };
Slot mk(Value *R) { return {R, nullptr}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: `mk`

// case: a-constructor-of-some-builds
struct Slot { Value *At; int Id;
#ifdef OLD
Slot(Value *A, int I) { }
#endif
};
Slot mk(Value *R) { return {R, 1}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-class-derived-from-a-container
struct Slot { Value *At; int Id; };
struct Slots : std::vector<Slot> { Slots(); }; Slots All;
void add(Value *R) { All.push_back({R, 1}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-local-holder
struct Slot { Value *At; int Id; };
void mk(Value *R, Slot &O) { struct L { Slot S; int N; }; L X = {{R, 1}, 2}; O = X.S; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: nested braces

// case: a-binding-through-a-pointer
struct Slot { Value *At; int Id; };
Slot *cur(); Slot *Top;
struct G { Slot *T; };
void mk(G &X, Value *R) { auto &[P, I] = *X.T; P = R; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: structured binding

// case: a-binding-in-a-template
struct Slot { Value *At; int Id; };
template <class T> void set(T &S, Value *R) { auto &[P, I] = S; P = R; } void mk(Slot &S, Value *R) { set(S, R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.At); } // open: structured binding

// case: a-pointer-to-an-alias-of-a-container
struct Slot { Value *At; int Id; };
using Slots = std::vector<Slot>;
struct Gen { Slots *Cur; };
void add(Gen &G, Value *R) { G.Cur->push_back({R, 1}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: `add`

// case: a-pointer-to-a-derived-container
struct Slot { Value *At; int Id; };
struct Frame : std::vector<Slot> { Frame *Parent; };
Frame *Cur;
void add(Value *R) { Cur->push_back({R, 1}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: nested braces

// case: a-nested-alias
struct Slot { Value *At; int Id; };
using Slots = std::vector<Slot>;
Slots::value_type mk(Value *R);
void put(Slots::const_reference);
void g(Value *R) { put({R, 1}); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: nested braces

// case: an-element-assigned-in-a-macro
struct Slot { Value *At; int Id; };
Slot *Stack; int N;
#define PUSH(r) Stack[N++] = {r, 1}
void add(Value *R) { PUSH(R); }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: `add`

// case: a-standard-array-with-two-pairs-of-braces
struct Slot { int Id; int Size; Value *At; };
Slot mk(Value *R, int I) { std::array<Slot, 2> A = {{{0, 4, R}, {1, 4, R}}}; return A[I]; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: nested braces

// case: a-new-array
struct Slot { int Id; int N; Value *At; };
Slot *mk(Value *R) { return new Slot[2]{{1, 1, R}, {2, 2, R}}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: `mk`

// case: the-entries-of-a-map
struct Slot { int Id; int N; Value *At; };
std::map<Slot *, int> Z;
StringMap<Slot> M;
void mk(Value *R) { M = {{"a", {1, 2, R}}}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: nested braces

// case: a-binding-over-a-range-of-the-project
struct Slot { Value *At; int Id; };
struct Frame : std::vector<Slot> {};
void w(Frame &F, Value *V) { for (auto &[P, I] : F) P = V; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: structured binding

// case: a-binding-over-this
struct Slot { Value *At; int Id; };
struct Stack : SmallVector<Slot, 4> { void w(Value *V) { for (auto &[P, I] : *this) P = V; } };
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: structured binding

// case: a-defaulted-move-with-a-condition
struct Slot { Slot(const Slot &) = default; Slot(Slot &&) noexcept(true) = default; Value *At; int Id; };
Slot w(Value *V) { return {V,1}; }
void bytes(IRBuilder<> &B, Slot &S, Value *R) { S.At = B.CreateBitCast(R, B.getInt8PtrTy()); }
Value *f(IRBuilder<> &B, Slot &S) { return B.CreateLoad(S.At); } // open: `w`

// case: braces-of-a-loop-and-of-a-base
struct Slots { Value *Count; };
struct Pass { Pass(int, int); };
struct Lower : Pass {
  Slots Own;
  Lower(Slots Given, int N) : Pass{N, N}, Own(Given) {}
  void f(IRBuilder<> &B, Value *R, int N) {
    for (int Each : {N, N + 1}) Own.Count = B.CreateBitCast(R, B.getInt8PtrTy());
  }
  void g(IRBuilder<> &B) {
    B.CreateLoad(Own.Count); // is: B.getInt8Ty()
  }
};
