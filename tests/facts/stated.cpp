// case: an-override-has-the-fact-of-its-base-by-position
struct Node { virtual Value *go(IRBuilder<> &B, Value *P, Type *T, Value *Q) = 0; };
struct Swapped : Node {
  Value *go(IRBuilder<> &B, Value *Dst, Type *Ty, Value *P) override {
    B.CreateLoad(Dst); // is: Ty
    return B.CreateLoad(P); // open: no callers
  }
};
// file: ptrfix.toml
[pointees]
'Node::go(P)' = '{3}'

// case: a-fact-about-an-override-speaks-of-no-other
struct Node { virtual Value *go(IRBuilder<> &B, Value *P, Type *T) { return B.CreateLoad(P); } }; // open: no callers
struct Left : Node { Value *go(IRBuilder<> &B, Value *P, Type *T) override { return B.CreateLoad(P); } }; // is: T
struct Right : Node { Value *go(IRBuilder<> &B, Value *P, Type *T) override { return B.CreateLoad(P); } }; // open: no callers
// file: ptrfix.toml
[pointees]
'Left::go(P)' = '{3}'

// case: a-private-member
struct Info { Type *Open; private: Type *Shut; };
class Frame {
  Type *Kind;
  Type *kind();
public:
  Info *About;
  Value *get(), *ask(), *open(), *shut();
  void own(IRBuilder<> &B) { B.CreateLoad(get()); } // is: Kind
};
void f(IRBuilder<> &B, Frame &F) { B.CreateLoad(F.get()); } // open:
void g(IRBuilder<> &B, Frame &F) { B.CreateLoad(F.ask()); } // open:
void h(IRBuilder<> &B, Frame &F) { B.CreateLoad(F.open()); } // is: F.About->Open
void i(IRBuilder<> &B, Frame &F) { B.CreateLoad(F.shut()); } // open:
// file: ptrfix.toml
[pointees]
'Frame::get()' = '{self}.Kind'
'Frame::ask()' = '{self}.kind()'
'Frame::open()' = '{self}.About->Open'
'Frame::shut()' = '{self}.About->Shut'

// case: a-name-means-what-it-does-beside-the-subject
namespace cg {
extern Value *Top, *Next;
extern Type *WordTy;
Type *linkTy();
void inside(IRBuilder<> &B) { B.CreateLoad(Top); } // is: WordTy
void called(IRBuilder<> &B) { B.CreateLoad(Next); } // is: linkTy()
Value *next() { return Next; }
}
struct Other {
  Type *WordTy, *linkTy();
  void hidden(IRBuilder<> &B) { B.CreateLoad(cg::Top); } // open: names `WordTy`
  void moved(IRBuilder<> &B) { B.CreateLoad(cg::next()); } // open:
};
void outside(IRBuilder<> &B) { B.CreateLoad(cg::Top); } // open: names `WordTy`
// file: ptrfix.toml
[pointees]
'cg::Top' = 'WordTy'
'cg::Next' = 'linkTy()'

// case: a-name-that-is-not-declared-at-the-site
extern Value *Top;
void early(IRBuilder<> &B) { B.CreateLoad(Top); } // open:
extern Type *SlotTy;
void late(IRBuilder<> &B) { B.CreateLoad(Top); } // is: SlotTy
// file: other.cpp
extern Value *Top;
void far(IRBuilder<> &B) { B.CreateLoad(Top); } // open: names `SlotTy`
// file: ptrfix.toml
[pointees]
'Top' = 'SlotTy'

// case: a-global-with-its-qualifier-may-change
extern Type *Current;
Value *slot();
void kept(IRBuilder<> &B) { B.CreateLoad(slot()); } // is: ::Current
void changed(IRBuilder<> &B) {
  Value *P = slot();
  Current = B.getInt8Ty();
  B.CreateLoad(P); // travels: local
}
// file: ptrfix.toml
[pointees]
'slot()' = '::Current'

// case: a-hole-has-the-type-that-the-fact-was-written-for
struct Frame { Type *Ty; Value *Slot; };
struct CallFrame : Frame { FunctionType *Ty; };
struct LoopFrame : Frame {};
Value *word(bool Wide), *tuple(ArrayRef<Type *> Items);
void hidden(IRBuilder<> &B, CallFrame &F) { B.CreateLoad(F.Slot); } // open: does not fit here
void inherited(IRBuilder<> &B, LoopFrame &F) { B.CreateLoad(F.Slot); } // is: F.Ty
void flag(IRBuilder<> &B, bool Wide) { B.CreateLoad(word(Wide)); } // is: B.getIntNTy(32 << Wide)
void bits(IRBuilder<> &B, unsigned Flags) { B.CreateLoad(word(Flags & 4)); } // open: does not fit here
void single(IRBuilder<> &B, Type *Item) { B.CreateLoad(tuple(Item)); } // open: does not fit here
// file: ptrfix.toml
[pointees]
'Frame::Slot' = '{self}.Ty'
'word()' = '{builder}.getIntNTy(32 << {1})'
'tuple()' = '{1}[0]'

// case: an-enumerator-of-another-namespace
namespace rt {
enum Kind { Small, Big };
Type *lower(Kind);
Value *make();
void inside(IRBuilder<> &B) { B.CreateLoad(make()); } // is: rt::lower(Small)
}
void outside(IRBuilder<> &B) { B.CreateLoad(rt::make()); } // open: names `Small`
// file: ptrfix.toml
[pointees]
'rt::make()' = 'rt::lower(Small)'

// case: a-method-that-only-hides-another-has-none-of-its-facts
struct Base { void go(IRBuilder<> &B, Value *P, Type *T); };
struct Derived : Base { void go(IRBuilder<> &B, Value *P, Type *T) { B.CreateLoad(P); } }; // open:
// file: ptrfix.toml
[pointees]
'Base::go(P)' = '{3}'

// case: a-member-that-points-at-const
struct Frame { const Type *Ty; Value *Slot; };
void f(IRBuilder<> &B, Frame &F) { B.CreateLoad(F.Slot); } // open:
// file: ptrfix.toml
[pointees]
'Frame::Slot' = '{self}.Ty'

// case: a-local-enumerator-or-template-parameter-of-the-same-name
enum Kind { Small, Big };
Type *lower(int);
Value *make();
void plain(IRBuilder<> &B) { B.CreateLoad(make()); } // is: lower(Big)
void own(IRBuilder<> &B) { enum { Big = 7 }; B.CreateLoad(make()); } // open:
template <int Big> void generic(IRBuilder<> &B) { B.CreateLoad(make()); } // open:
// file: ptrfix.toml
[pointees]
'make()' = 'lower(Big)'

// case: a-builder-that-an-argument-holds
struct Gen { IRBuilder<> &B; Value *Top; };
struct Lazy { IRBuilder<> *B; Value *Top; };
struct Twice { IRBuilder<> &B, &Other; Value *Top; };
static Value *get(Gen &G, Value *P) { return G.B.CreateLoad(P); } // travels: parameter
void use(Gen &G) { get(G, G.Top); get(G, G.B.CreateAlloca(G.B.getInt32Ty())); }
static Value *pull(Lazy &L, Value *P) { return L.B->CreateLoad(P); } // open: cannot pass a type
void use(Lazy &L) { pull(L, L.Top); pull(L, L.B->CreateAlloca(L.B->getInt32Ty())); }
static Value *take(Twice &T, Value *P) { return T.B.CreateLoad(P); } // open: cannot pass a type
void use(Twice &T) { take(T, T.Top); take(T, T.Other.CreateAlloca(T.B.getInt32Ty())); }
static Value *lent(Gen &Host, Gen &Device, Value *P) { return Device.B.CreateLoad(P); } // open: cannot pass a type
void use(Gen &Host, Gen &Device) { Host.B.CreateRetVoid(); lent(Host, Device, Device.Top); }
void also(Gen &G) { lent(G, G, G.B.CreateAlloca(G.B.getInt32Ty())); }
struct Owner { IRBuilder<> B; Value *Top; };
static Value *peek(IRBuilder<> *B, Value *P) { return B->CreateLoad(P); } // open: cannot pass a type
IRBuilder<> *current();
void use(const std::optional<Owner> &O) { O->B.GetInsertBlock(); peek(current(), O->Top); peek(current(), current()->CreateAlloca(Type::getInt32Ty(O->Top->getContext()))); }
// file: ptrfix.toml
[pointees]
'Top' = '{builder}.getInt8Ty()'
