// Code that looks like something that the analysis proves, and is not.

// case: enumerator-declared-after-the-load
Value *k(IRBuilder<> &B, Value *P) {
  Value *L = B.CreateLoad(P); // open:
  enum { W = 16 };
  return B.CreateAdd(L, ConstantInt::get(B.getIntNTy(W), 1));
}

// case: user-is-inserted-after-the-load
Value *c(IRBuilder<> &B, Value *P, LoadInst *I) {
  Value *L = B.CreateLoad(P); // open:
  B.Insert(I);
  return B.CreateICmpEQ(L, I->getFunction()->getArg(0));
}

// case: function-is-made-after-the-load
Value *a(IRBuilder<> &B, Value *P, Module &M) {
  Value *Handler = B.CreateLoad(P); // open:
  M.getOrInsertFunction("fallback", B.getVoidTy());
  return B.CreateICmpEQ(Handler, M.getFunction("fallback"));
}

// case: body-is-set-after-the-load
Value *c(IRBuilder<> &B, Value *P, StructType *S) {
  Value *L = B.CreateLoad(P); // open:
  S->setBody(fieldsOfTheNode());
  return B.CreateAdd(L, Constant::getNullValue(S->getElementType(0)));
}

// case: literal-in-wide-arithmetic
Value *mk(IRBuilder<> &B, uint64_t N = 4) {
  return B.CreateAlloca(ArrayType::get(B.getInt8Ty(), N << 30));
}
Value *f(IRBuilder<> &B) {
  Value *P = mk(B);
  return B.CreateLoad(P); // is: cast<AllocaInst>(P)->getAllocatedType()
}
Value *g(IRBuilder<> &B) {
  Value *P = mk(B, 4);
  return B.CreateLoad(P); // is: cast<AllocaInst>(P)->getAllocatedType()
}

// case: flag-after-a-pack
template <class... A> Value *mk(IRBuilder<> &B, A..., bool W = true) {
  if (W)
    return B.CreateAlloca(B.getInt64Ty());
  return B.CreateAlloca(B.getInt8Ty());
}
Value *f(IRBuilder<> &B) {
  Value *P = mk<bool, bool>(B, true, false);
  return B.CreateLoad(P); // open: the result of `mk`
}

// case: zero-that-would-be-ambiguous
Value *mk(IRBuilder<> &B, StructType *S, unsigned N = 0) {
  return B.CreateAlloca(S->getTypeAtIndex(N));
}
Value *f(IRBuilder<> &B, StructType *S) {
  Value *P = mk(B, S);
  return B.CreateLoad(P); // is: cast<AllocaInst>(P)->getAllocatedType()
}
Value *g(IRBuilder<> &B, StructType *S) {
  Value *P = mk(B, S, 0);
  return B.CreateLoad(P); // is: cast<AllocaInst>(P)->getAllocatedType()
}

// case: literal-for-a-real-number
Value *mk(IRBuilder<> &B, double W = 1) { return B.CreateAlloca(B.getIntNTy(W / 2 * 64)); }
Value *f(IRBuilder<> &B) { return B.CreateLoad(mk(B)); } // travels: local

// case: enumerator-of-another-namespace
namespace p {
enum { Small = 1, Big = 2 };
}
namespace q {
enum { Small = 2, Big = 1 };
}
namespace p {
Value *mk(IRBuilder<> &B, int K) {
  switch (K) {
  case Small:
    return B.CreateAlloca(B.getInt8Ty());
  case Big:
    return B.CreateAlloca(B.getInt64Ty());
  }
  return nullptr;
}
}
namespace q {
Value *f(IRBuilder<> &B) { return B.CreateLoad(p::mk(B, Small)); } // travels: local
}

// case: no-move-out-of-decltype
AllocaInst *slot();
Value *f(IRBuilder<> &B) {
  decltype(B.CreateLoad(slot())) V = nullptr; // open:
  return V;
}

// case: no-local-that-a-case-jumps-over
AllocaInst *slot(int);
void f(IRBuilder<> &B, int K) {
  switch (K) {
  case 0: {
    B.CreateLoad(slot(K)); // open:
    [[fallthrough]];
  case 1:
    B.CreateRetVoid();
  }
  }
}

// case: no-move-of-a-guard
struct At {
  IRBuilderBase::InsertPointGuard G;
  IRBuilder<> &B;
  At(IRBuilder<> &B, BasicBlock *BB) : G(B), B(B) { B.SetInsertPoint(BB); }
  AllocaInst *slot();
};
Value *f(IRBuilder<> &B, BasicBlock *BB) { return B.CreateLoad(At(B, BB).slot()); } // open:

// case: no-move-above-an-init-statement
AllocaInst *slot(int);
void f(IRBuilder<> &B, int K) {
  if (int J = K; B.CreateLoad(slot(J))) // open:
    B.CreateRetVoid();
}

// case: no-move-past-an-earlier-element
AllocaInst *emit(IRBuilder<> &B);
std::pair<BasicBlock *, Value *> f(IRBuilder<> &B) {
  return {B.GetInsertBlock(), B.CreateLoad(emit(B))}; // open:
}

// case: no-move-past-the-right-side
AllocaInst *slot(int &);
void f(IRBuilder<> &B, std::map<Value *, int> &M, int N) { M[B.CreateLoad(slot(N))] = N; } // open:

// case: no-move-past-the-receiver
AllocaInst *pick();
struct G {
  IRBuilder<> *B, *Entry;
  AllocaInst *top() {
    B = Entry;
    return pick();
  }
  Value *g() { return B->CreateLoad(top()); } // open:
};

// case: no-move-out-of-an-unseen-macro
AllocaInst *slot(int);
void f(IRBuilder<> &B) { DEBUG_WITH_TYPE("y", B.CreateLoad(slot(2))); } // open:

// case: no-move-out-of-a-static
AllocaInst *slot();
Value *f(IRBuilder<> &B) {
  static Value *V = B.CreateLoad(slot()); // open:
  return V;
}

// case: stepped-twice-at-once
void g(IRBuilder<> &B, Type *T, Type *U, Type *V) {
  Type *Taken[] = {T->getPointerTo(), U->getPointerTo(), V->getPointerTo()};
  Function *F = Function::Create(FunctionType::get(T, Taken, false), GlobalValue::ExternalLinkage);
  auto L = F->arg_begin();
  ++ ++L;
  B.CreateLoad(L); // open:
}

// case: owner-is-reset
struct Ty {
  Type *T;
  Ty(Type *X) { T = X; }
  ~Ty() { T = nullptr; }
};
struct G {
  std::unique_ptr<Ty> Own;
  void drop() { Own.reset(); }
  Value *f(IRBuilder<> &B, Value *P) {
    Ty *X = Own.get();
    Value *Q = B.CreateBitCast(P, X->T->getPointerTo());
    drop();
    return B.CreateLoad(Q); // travels: local
  }
};

// case: element-is-made-anew
struct Ty {
  Type *T;
  Ty(Type *X) { T = X; }
};
struct G {
  std::vector<Ty> St;
  void swapTop(Type *X) {
    St.pop_back();
    St.emplace_back(X);
  }
  Value *f(IRBuilder<> &B, Value *P) {
    Ty &X = St.back();
    Value *Q = B.CreateBitCast(P, X.T->getPointerTo());
    swapTop(B.getInt8Ty());
    return B.CreateLoad(Q); // travels: local
  }
};

// case: constructor-writes-a-static
struct Scope {
  inline static unsigned Depth = 8;
  Scope() { this->Depth++; }
};
void open() { new Scope(); }
Value *f(IRBuilder<> &B, Value *P, Scope &S) {
  Value *Q = B.CreateBitCast(P, B.getIntNTy(S.Depth)->getPointerTo());
  open();
  return B.CreateLoad(Q); // travels: local
}

// case: overload-in-the-arguments-namespace
namespace ast {
struct Node {};
struct Lit : Node {};
Value *mk(IRBuilder<> &B, Lit *) { return B.CreateAlloca(B.getInt8Ty()); }
}
Value *mk(IRBuilder<> &B, ast::Node *) { return B.CreateAlloca(B.getInt32Ty()); }
Value *f(IRBuilder<> &B, ast::Lit *C) { return B.CreateLoad(mk(B, C)); } // open:

// case: overload-on-an-operand
Value *mk(IRBuilder<> &B, Value *) { return B.CreateAlloca(B.getInt32Ty()); }
Value *mk(IRBuilder<> &B, Constant *) { return B.CreateAlloca(B.getInt8Ty()); }
Value *h(IRBuilder<> &B, Constant *C) { return B.CreateLoad(mk(B, C->getOperand(0))); } // travels: local

// case: overload-on-a-const-getter
Value *mk(IRBuilder<> &B, const Value *) { return B.CreateAlloca(B.getInt8Ty()); }
Value *mk(IRBuilder<> &B, Function *) { return B.CreateAlloca(B.getInt64Ty()); }
Value *g(IRBuilder<> &B, const CallInst *X) {
  Value *P = mk(B, X->getFunction());
  return B.CreateLoad(P); // is: cast<AllocaInst>(P)->getAllocatedType()
}
Value *h(IRBuilder<> &B, const BasicBlock *X) {
  Value *P = mk(B, X->getParent());
  return B.CreateLoad(P); // is: cast<AllocaInst>(P)->getAllocatedType()
}

// case: overload-on-a-const-element
struct N {};
struct L : N {};
Value *mk(IRBuilder<> &B, const N *) { return B.CreateAlloca(B.getInt8Ty()); }
Value *mk(IRBuilder<> &B, L *) { return B.CreateAlloca(B.getInt64Ty()); }
Value *h(IRBuilder<> &B, const std::vector<L> &X) {
  Value *P = mk(B, &X[0]);
  return B.CreateLoad(P); // is: cast<AllocaInst>(P)->getAllocatedType()
}

// case: overload-on-a-described-result
Value *mk(IRBuilder<> &B, Constant *) { return B.CreateAlloca(B.getInt32Ty()); }
Value *mk(IRBuilder<> &B, ConstantInt *) { return B.CreateAlloca(B.getInt8Ty()); }
Value *f(IRBuilder<> &B) { return B.CreateLoad(mk(B, ConstantInt::get(B.getInt32Ty(), 1))); } // travels: local
Value *g(IRBuilder<> &B) {
  return B.CreateLoad(mk(B, ConstantInt::get(B.getContext(), APInt(8, 1)))); // travels: local
}

// case: overload-in-some-builds
Value *mk(IRBuilder<> &B, Value *) { return B.CreateAlloca(B.getInt32Ty()); }
#ifdef FAST
Value *mk(IRBuilder<> &B, Constant *) { return B.CreateAlloca(B.getInt8Ty()); }
#endif
Value *f(IRBuilder<> &B, Constant *C) { return B.CreateLoad(mk(B, C)); } // travels: local

// case: overload-declared-later
Value *mk(IRBuilder<> &B, Value *) { return B.CreateAlloca(B.getInt32Ty()); }
Value *f(IRBuilder<> &B, Constant *C) { return B.CreateLoad(mk(B, C)); } // travels: local
Value *mk(IRBuilder<> &B, Constant *) { return B.CreateAlloca(B.getInt8Ty()); }

// case: lambda-with-state
Value *f(IRBuilder<> &B, Value *P) {
  auto next = [&B, N = 8u]() mutable { return B.getIntNTy(N++); };
  return B.CreateLoad(B.CreateBitCast(P, next()->getPointerTo())); // travels: local
}

// case: own-exit
struct G {
  IRBuilder<> &B;
  std::vector<Type *> Scopes;
  Type *Cur;
  void enter(Type *T) {
    Scopes.push_back(Cur);
    Cur = T;
  }
  void exit() {
    Cur = Scopes.back();
    Scopes.pop_back();
  }
  void endBlock() { exit(); }
  Value *f(Value *P) {
    Value *Q = B.CreateBitCast(P, Cur->getPointerTo());
    endBlock();
    return B.CreateLoad(Q); // travels: local
  }
};

// case: test-with-an-effect
struct Ctr {
  unsigned N;
  unsigned operator*() { return N++; }
  explicit operator bool() { return N++; }
};
static Type *next(LLVMContext &C, Ctr &K) {
  if (K)
    return Type::getIntNTy(C, 8);
  return Type::getIntNTy(C, 16);
}
Value *f(IRBuilder<> &B, Value *P, Ctr &N) {
  return B.CreateLoad(B.CreateBitCast(P, next(B.getContext(), N)->getPointerTo())); // travels: local
}

// case: parameter-with-a-destructor
struct G;
struct Guard {
  G *S;
  ~Guard();
};
struct G {
  IRBuilder<> &B;
  Type *Cur;
  void done(std::unique_ptr<Guard>) {}
  Value *f(Value *P, std::unique_ptr<Guard> U) {
    Value *Q = B.CreateBitCast(P, Cur->getPointerTo());
    done(std::move(U));
    return B.CreateLoad(Q); // travels: local
  }
};
Guard::~Guard() { S->Cur = nullptr; }

// case: assertion-with-an-effect
static int Count;
static Type *next(LLVMContext &C) {
  assert(++Count < 100);
  return Type::getIntNTy(C, 8);
}
Value *f(IRBuilder<> &B, Value *P) {
  return B.CreateLoad(B.CreateBitCast(P, next(B.getContext())->getPointerTo())); // is: B.getInt8Ty()
}

// case: thread-local-counter
static Type *next(LLVMContext &C) {
  thread_local unsigned N = 8;
  return Type::getIntNTy(C, N++);
}
Value *f(IRBuilder<> &B, Value *P) {
  return B.CreateLoad(B.CreateBitCast(P, next(B.getContext())->getPointerTo())); // travels: local
}

// case: a-helper-that-is-named-like-a-cast
template <unsigned Bits> Value *word_cast(Value *V) {
  return builder().CreateBitCast(V, lower(Bits)->getPointerTo());
}
void f(IRBuilder<> &B) {
  Value *Slot = B.CreateAlloca(B.getInt8Ty());
  B.CreateLoad(word_cast<32>(Slot)); // open:
  B.CreateLoad(unseen_cast<float>(Slot)); // open:
  B.CreateLoad(static_cast<Value *>(Slot)); // is: B.getInt8Ty()
}

// case: a-template-parameter-is-no-member
struct Gen {
  IRBuilder<> &B;
  template <unsigned Bits> Value *reg(Value *R) {
    return B.CreateBitCast(R, B.getIntNTy(Bits)->getPointerTo());
  }
  template <unsigned Bits> void pair(Value *R) {
    B.CreateLoad(reg<Bits * 2>(R)); // open: has no name outside it
  }
};

// case: a-name-out-of-sight-may-be-no-member
struct Gen {
  IRBuilder<> &B;
  Value *word(Value *R) { return B.CreateBitCast(R, B.getIntNTy(WordBits)->getPointerTo()); }
  void own(Value *R) {
    B.CreateLoad(word(R)); // is: B.getIntNTy(WordBits)
  }
};
void f(IRBuilder<> &B, Gen &G, Value *R) {
  B.CreateLoad(G.word(R)); // open: has no name outside it
}

// case: a-table-of-objects-that-convert
struct Var {
  Var();
  Var(AllocaInst *Slot);
  operator Value *() const;
};
void f(IRBuilder<> &B) {
  std::map<int, Var> Vars;
  Vars[1] = B.CreateAlloca(B.getInt32Ty());
  Value *P = Vars[1];
  B.CreateLoad(P); // open: is converted to `Var`
}

// case: an-operator-that-is-written-with-spaces
struct Slot {
  AllocaInst *operator [] (int Index) const;
  GlobalVariable *operator * () const;
};
void f(IRBuilder<> &B, Slot &S) {
  auto First = S[0];
  B.CreateLoad(First); // is: First->getAllocatedType()
  auto Whole = *S;
  B.CreateLoad(Whole); // is: Whole->getValueType()
}

// case: a-qualified-name-is-no-use-of-a-local
void f(IRBuilder<> &B, llvm::Value *Raw) {
  auto Value = B.CreateBitCast(Raw, B.getInt8Ty()->getPointerTo());
  llvm::Value *Loaded;
  Loaded = B.CreateLoad(Value); // is: B.getInt8Ty()
}

// case: a-default-argument-copies-a-global
Value *Copied, *Lent;
void set(IRBuilder<> &B) {
  Copied = B.CreateAlloca(B.getInt8Ty());
  Lent = B.CreateAlloca(B.getInt8Ty());
}
void use(Value *P = Copied);
void change(Value *&P = Lent);
void f(IRBuilder<> &B) {
  B.CreateLoad(Copied); // is: B.getInt8Ty()
  B.CreateLoad(Lent); // open: `Lent` may be changed
}

// case: a-dependent-type-is-no-member
struct Frame { Value *type; };
void set(IRBuilder<> &B, Frame &F) { F.type = B.CreateAlloca(B.getInt8Ty()); }
template <class T> void g(T *P) { take(static_cast<typename Plain<T>::type *>(P)); }
void f(IRBuilder<> &B, Frame &F) {
  B.CreateLoad(F.type); // is: B.getInt8Ty()
}

// case: the-length-of-an-array-changes-nothing
struct Frame { Value *Counted[4], *Passed[4]; };
void set(IRBuilder<> &B, Frame &F) {
  for (size_t I = 0; I < _countof(F.Counted); ++I) F.Counted[I] = B.CreateAlloca(B.getInt8Ty());
  use(sizeof(F.Counted) / sizeof(__typeof__(F.Counted[0])));
  for (size_t I = 0; I < visit(F.Passed); ++I) F.Passed[I] = B.CreateAlloca(B.getInt8Ty());
}
void f(IRBuilder<> &B, Frame &F, int I) {
  B.CreateLoad(F.Counted[I]); // is: B.getInt8Ty()
  B.CreateLoad(F.Passed[I]); // open: `Frame::Passed` may be changed
}

// case: a-method-that-is-named-like-a-class-of-the-library
struct Emitter {
  Value *LoadInst(IRBuilder<> &B, Value *P) { return B.CreateLoad(P); } // is: B.getInt8Ty()
};
bool f(IRBuilder<> &B, Emitter &E, Value *R) {
  Value *V = E.LoadInst(B, B.CreateBitCast(R, B.getInt8PtrTy()));
  llvm::LoadInst *Made = dyn_cast<llvm::LoadInst>(V);
  return Made && llvm::LoadInst::classof(Made);
}

// case: a-trait-that-is-named-like-a-member
struct Slot { Slot() {} Value *value = nullptr; };
template <class T> void check(typename Enable<!IsPointer<T>::value>::type * = 0) {
  static_assert(IsNode<T>::value, "");
}
void set(IRBuilder<> &B, Slot &S, Value *R) { S.value = B.CreateBitCast(R, B.getInt8PtrTy()); }
void f(IRBuilder<> &B, Slot &S) { B.CreateLoad(S.value); } // is: B.getInt8Ty()

// case: an-alias-that-repeats-the-one-of-a-base
struct Base { protected: using Ref = IRBuilder<> &; };
struct Gen : Base { using Ref = Ref; void f(Ref B, Type *T); };
void Gen::f(Ref B, Type *T) { B.CreateLoad(B.CreateAlloca(T)); } // is: T
