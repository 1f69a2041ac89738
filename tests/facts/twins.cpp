// case: braces
struct Place { Value *At; Type *Held; };
Place declare(IRBuilder<> &B, Type *T) { return {B.CreateAlloca(T), T}; }
Place view(IRBuilder<> &B, Value *R) { return {B.CreateBitCast(R, B.getInt8PtrTy()), B.getInt8Ty()}; }
Place step(IRBuilder<> &B, Place From, Value *N) { return {.At = B.CreateGEP(From.At, N), .Held = From.Held}; }
void f(IRBuilder<> &B, const Place &P) {
  B.CreateLoad(P.At); // is: P.Held
}

// case: assignments-in-either-order
struct Place { Value *at; Type *held; bool isLocal; };
void declare(IRBuilder<> &B, Place *P, Type *held) { P->at = B.CreateAlloca(held); P->isLocal = true; P->held = held; }
void view(IRBuilder<> &B, Place &P, Value *at) { P.held = B.getInt8Ty(); P.at = B.CreateBitCast(at, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Place *P) {
  B.CreateLoad(P->at); // is: P->held
}

// case: a-constructors-list
class Place {
  Value *At;
  Type *Held;
public:
  Place(IRBuilder<> &B, Value *R, Type *T) : At(B.CreateBitCast(R, T->getPointerTo())), Held(T) {}
  Value *load(IRBuilder<> &B) {
    return B.CreateLoad(At); // is: Held
  }
};

// case: one-writer-gives-another-type
struct Place { Value *At; Type *Held; };
Place view(IRBuilder<> &B, Value *R, Type *T) { return {B.CreateBitCast(R, T->getPointerTo()), T}; }
Place raw(IRBuilder<> &B, Value *R, Type *T) { return {B.CreateBitCast(R, B.getInt8PtrTy()), T}; }
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open: state Place::At
}

// case: the-type-is-changed-alone
struct Place { Value *At; Type *Held; };
Place view(IRBuilder<> &B, Value *R, Type *T) { return {B.CreateBitCast(R, T->getPointerTo()), T}; }
void widen(IRBuilder<> &B, Place &P) { P.Held = B.getInt64Ty(); }
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open:
}

// case: the-pointer-is-made-from-the-old-type
struct Place { Value *At; Type *Held; };
void next(IRBuilder<> &B, Place &P, Value *R, Type *T) { P.At = B.CreateBitCast(R, P.Held->getPointerTo()); P.Held = T; }
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open:
}

// case: another-type-on-one-path
struct Place { Value *At; Type *Held; };
void view(IRBuilder<> &B, Place &P, Value *R, Type *T, bool Wide) {
  P.Held = T;
  if (Wide) P.Held = B.getInt64Ty();
  P.At = B.CreateBitCast(R, T->getPointerTo());
}
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open:
}

// case: another-pointer-on-one-path
struct Place { Value *At; Type *Held; };
void view(IRBuilder<> &B, Place &P, Value *R, Type *T, bool Keeps) {
  P.At = B.CreateBitCast(R, T->getPointerTo());
  if (Keeps) P.At = B.CreateBitCast(R, P.Held->getPointerTo());
  P.Held = T;
}
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open:
}

// case: a-reader-runs-in-between
struct Place { Value *At; Type *Held; };
void f(IRBuilder<> &B, Place &P) {
  B.CreateLoad(P.At); // open:
}
void view(IRBuilder<> &B, Place &P, Value *R, Type *T) {
  P.At = B.CreateBitCast(R, T->getPointerTo());
  f(B, P);
  P.Held = T;
}

// case: the-local-changes-in-between
struct Place { Value *At; Type *Held; };
void view(IRBuilder<> &B, Place &P, Value *R, Type *T) {
  P.At = B.CreateBitCast(R, T->getPointerTo());
  T = T->getPointerTo();
  P.Held = T;
}
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open:
}

// case: two-objects
struct Place { Value *At; Type *Held; };
void view(IRBuilder<> &B, Place &P, Place &Q, Value *R, Type *T) { P.At = B.CreateBitCast(R, T->getPointerTo()); Q.Held = T; }
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open:
}

// case: a-private-type
class Place {
  Type *Held;
public:
  Value *At;
  void view(IRBuilder<> &B, Value *R, Type *T) { At = B.CreateBitCast(R, T->getPointerTo()); Held = T; }
};
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open:
}

// case: a-struct-that-points-at-itself
StructType *Node;
void start(IRBuilder<> &B) {
  Node = StructType::create(B.getContext(), "node");
  Node->setBody({B.getInt64Ty(), Node->getPointerTo()});
}
void f(IRBuilder<> &B, Value *R) {
  Value *Next = B.CreateLoad(B.CreateStructGEP(B.CreateBitCast(R, Node->getPointerTo()), 1));
  B.CreateLoad(Next); // is: Node
}

// case: a-struct-that-points-at-its-forerunner
StructType *Node;
void start(IRBuilder<> &B, StructType *First) { Node = First; }
void grow(IRBuilder<> &B) { Node = StructType::get(B.getInt64Ty(), Node->getPointerTo()); }
void f(IRBuilder<> &B, Value *R) {
  Value *Next = B.CreateLoad(B.CreateStructGEP(B.CreateBitCast(R, Node->getPointerTo()), 1));
  B.CreateLoad(Next); // open:
}

// case: a-derived-class-hides-the-type
struct Place { Value *At; Type *Held; };
struct Callee : Place { FunctionType *Held; };
void view(IRBuilder<> &B, Place &P, Value *R, Type *T) { P.At = B.CreateBitCast(R, T->getPointerTo()); P.Held = T; }
void f(IRBuilder<> &B, Callee *P) {
  B.CreateLoad(P->At); // open:
}

// case: a-member-that-is-made-in-between
struct Place {
  Value *At, *First;
  Type *Held;
  Value *load(IRBuilder<> &B) {
    return B.CreateLoad(At); // open:
  }
  Place(IRBuilder<> &B, Value *R, Type *T) : At(B.CreateBitCast(R, T->getPointerTo())), Held(T), First(load(B)) {}
};

// case: a-cursor-moves-on
struct Place { Value *At; Type *Held; };
struct Cursor { Place *Now; Place *operator->() { return Now; } void next() { ++Now; } };
void view(IRBuilder<> &B, Cursor C, Value *R, Type *T) { C->At = B.CreateBitCast(R, T->getPointerTo()); C.next(); C->Held = T; }
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open:
}
