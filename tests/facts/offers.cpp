// case: a-table
std::map<std::string, Value *> Vars;
void local(IRBuilder<> &B, std::string N, Type *T) { Vars[N] = B.CreateAlloca(T); }
void alias(IRBuilder<> &B, std::string N, Value *R, Type *T) { Vars[N] = B.CreateBitCast(R, T->getPointerTo()); }
void f(IRBuilder<> &B, std::string N) {
  B.CreateLoad(Vars[N]); // open: state Vars[]
}

// case: a-member-and-not-its-writers-type
struct Place { Value *At; };
Place declare(IRBuilder<> &B, Type *T) { return {B.CreateAlloca(T)}; }
Place field(IRBuilder<> &B, Place Of, unsigned N) { return {B.CreateStructGEP(Of.At, N)}; }
void f(IRBuilder<> &B, Place P) {
  B.CreateLoad(P.At); // open: state Place::At
}

// case: the-base-of-a-field
Value *field(IRBuilder<> &B, Value *Object, unsigned N) {
  return B.CreateLoad(B.CreateStructGEP(Object, N)); // open: which is public; state field(Object)
}
void f(IRBuilder<> &B, GlobalVariable *G) { field(B, G, 0); }
// file: ptrfix.toml
public = ['field']

// case: the-helper-around-a-type-that-cannot-be-repeated
Type *made();
Value *asText(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, made()->getPointerTo()); }
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(asText(B, R)); // open: state asText()
}

// case: no-wrapper-that-only-passes-the-pointer-on
Value *checked(Value *P) { return P; }
void f(IRBuilder<> &B, CallInst *Call) {
  B.CreateLoad(checked(Call->getArgOperand(0))); // open: state nothing
}

// case: no-parameter-that-other-callers-have-proved
void get(IRBuilder<> &B, Value *P) {
  B.CreateLoad(P); // open: state nothing
}
void f(IRBuilder<> &B, CallInst *Call, Type *T) {
  get(B, B.CreateAlloca(T));
  get(B, Call->getArgOperand(0));
}

// case: no-static-that-another-file-has-too
static Value *Top;
void set(CallInst *Call, Value *&Out) { std::swap(Top, Out); }
void f(IRBuilder<> &B) {
  B.CreateLoad(Top); // open: state nothing
}
// file: other.cpp
static Value *Top;

// case: a-member-whose-writers-fail-for-several-reasons
Value *fromLibrary(), *fromPlugin();
struct Visitor {
  Value *Result;
  void name() { Result = fromLibrary(); }
  void call() { Result = fromPlugin(); }
  void f(IRBuilder<> &B) {
    B.CreateLoad(Result); // open: state Visitor::Result
  }
};
