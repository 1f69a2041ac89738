// What a pointer's own operands, and the users of a load, tell.

// case: no-pointer-on-one-path
void f(IRBuilder<> &B, Type *T, Value *R, bool IsCount) {
  Value *V = IsCount ? B.CreateAdd(R, R) : B.CreateBitCast(R, T->getPointerTo());
  if (!IsCount)
    B.CreateLoad(V); // is: T
}

// case: appended-elements
void f(IRBuilder<> &B, LLVMContext &C, Type *T, Type *U, bool More) {
  std::vector<Type *> Fixed;
  Fixed.push_back(U->getPointerTo());
  Fixed.push_back(T->getPointerTo());
  Function *F = Function::Create(FunctionType::get(T, Fixed, false), GlobalValue::ExternalLinkage);
  B.CreateLoad(F->getArg(1)); // is: T
  std::vector<Type *> Varying;
  if (More)
    Varying.push_back(U->getPointerTo());
  Varying.push_back(T->getPointerTo());
  Function *G = Function::Create(FunctionType::get(T, Varying, false), GlobalValue::ExternalLinkage);
  B.CreateLoad(G->getArg(0)); // open:
}

// case: argument-iterators
void f(IRBuilder<> &B, Type *T, Type *U, Type *V, bool Skips) {
  Type *Taken[] = {T->getPointerTo(), U->getPointerTo(), V->getPointerTo()};
  Function *F = Function::Create(FunctionType::get(T, Taken, false), GlobalValue::ExternalLinkage);
  B.CreateLoad(F->arg_begin() + 2); // is: V
  auto Next = F->arg_begin();
  Value *First = &*Next++;
  B.CreateLoad(First); // is: T
  B.CreateLoad(Next); // is: U
  B.CreateLoad(++Next); // is: V
  Next = F->arg_begin();
  if (Skips)
    ++Next;
  B.CreateLoad(Next); // open:
}

// case: named-struct
void f(IRBuilder<> &B, Type *T, Type *U) {
  StructType *Pair = StructType::create("pair", U->getPointerTo(), T->getPointerTo());
  Value *Whole = B.CreateLoad(Pair, B.CreateAlloca(Pair));
  B.CreateLoad(B.CreateExtractValue(Whole, {1})); // is: T
}

// case: gep-that-is-not-folded
void f(IRBuilder<> &B, IRBuilder<InstSimplifyFolder> &Smart, IRBuilderBase &Any, AllocaInst *Slot, Value *R) {
  Value *Made = B.CreateGEP(Slot, indices());
  B.CreateLoad(Made); // is: cast<GetElementPtrInst>(Made)->getResultElementType()
  Value *MayBeConstant = B.CreateGEP(R, indices());
  B.CreateLoad(MayBeConstant); // open:
  Value *Simplified = Smart.CreateGEP(Slot, indices());
  B.CreateLoad(Simplified); // open:
  Value *Unknown = Any.CreateGEP(Slot, indices());
  B.CreateLoad(Unknown); // open:
}

// case: wanted-by-the-next-call
void f(IRBuilder<> &B, Value *P, Value *Step, Type *T, bool IsReal) {
  B.CreateAdd(B.CreateLoad(P), Step); // is: Step->getType()
  B.CreateICmpULT(ConstantInt::get(T, 4), B.CreateLoad(P)); // is: T
  Value *Old = B.CreateLoad(P); // is: B.getInt32Ty()
  B.CreateMul(Old, B.getInt32(2));
  Value *Either = B.CreateLoad(P); // open:
  if (!IsReal)
    B.CreateAdd(Either, Step);
  Value *Checked = B.CreateLoad(P); // open:
  require(Checked->getType());
  B.CreateAdd(Checked, Step);
  Value *Early = B.CreateLoad(P); // open:
  Step = unseen();
  B.CreateAdd(Early, Step);
  Value *Guarded = B.CreateLoad(P); // open:
  throwIfMissing(Step == nullptr);
  B.CreateAdd(Guarded, Step);
  B.CreateAdd(B.CreateLoad(P), B.CreateLoad(Step)); // open:
  B.CreateShl(B.CreateLoad(P), 3); // open:
}

// case: a-store-tells-nothing
void f(IRBuilder<> &B, Value *P, Value *V) {
  B.CreateStore(V, P);
  B.CreateLoad(P); // open:
}

// case: the-range-of-arguments
void f(IRBuilder<> &B, Module &M, Type *A, Type *C) {
  auto *Sig = FunctionType::get(A, {A->getPointerTo(), C->getPointerTo()}, false);
  Function *F = Function::Create(Sig, Function::ExternalLinkage, "f", M);
  B.CreateLoad(F->args().begin()); // is: A
  auto It = F->args().begin();
  Value *First = &*(It++), *Second = &*It;
  B.CreateLoad(Second); // is: C
}

// case: a-source-type-of-unknown-class
void f(IRBuilder<> &B, Value *R) {
  auto *T = unseen();
  B.CreateLoad(B.CreateConstGEP2_32(T, R, 0, 1)); // is: GetElementPtrInst::getTypeAtIndex(T, uint64_t(1))
  B.CreateLoad(B.CreateConstGEP2_32(nullptr, R, 0, 1)); // open: `R` is a parameter
}

// case: the-context-of-the-builder-that-loads
class Env {
  LLVMContext Own;
public:
  Type *wordRef() { return Type::getInt64PtrTy(Own); }
};
void f(Env &E, LLVMContext &Other, BasicBlock *Entry, Value *R) {
  IRBuilder<> B(Entry);
  B.CreateLoad(B.CreateBitCast(R, E.wordRef())); // is: B.getInt64Ty()
}

// case: zero-for-a-null-type
void f(IRBuilder<> &B, StructType *S, Value *I) {
  Value *P = B.CreateAlloca(S);
  B.CreateLoad(B.CreateStructGEP(0, P, 1)); // is: S->getElementType(1)
  B.CreateLoad(B.CreateConstGEP2_32(0, P, 0, 1)); // is: S->getElementType(1)
  B.CreateLoad(B.CreateConstGEP2_32({}, P, 0, 1)); // is: S->getElementType(1)
  B.CreateLoad(B.CreateStructGEP((Type *)0, P, 1)); // is: S->getElementType(1)
  B.CreateLoad(B.CreateGEP(nullptr, P, {I, B.getInt32(2)})); // is: S->getElementType(2)
}

// case: more-ways-to-make-a-pointer
void f(IRBuilder<> &B, Module *M, Type *T, Value *R, BasicBlock *At) {
  B.CreateLoad(B.CreateTruncOrBitCast(R, T->getPointerTo())); // is: T
  B.CreateLoad(CastInst::Create(Instruction::BitCast, R, T->getPointerTo(), "", At)); // is: T
  B.CreateLoad(CallInst::CreateMalloc(At, B.getInt64Ty(), T, R, nullptr, nullptr, "")); // is: T
  B.CreateLoad(B.Insert(new BitCastInst(R, T->getPointerTo()))); // is: T
  FunctionType *Signature = FunctionType::get(T, {B.getInt8PtrTy(), T->getPointerTo()}, false);
  auto *F = cast<Function>(M->getOrInsertFunction("f", Signature).getCallee());
  B.CreateLoad(&*std::next(F->arg_begin())); // is: T
}

// case: a-builder-that-a-macro-names-in-two-ways
#ifdef TEMPLATED
#define Emitter llvm::IRBuilder<>
#else
#define Emitter llvm::IRBuilder
#endif
void f(Emitter &B, Type *T) {
  Value *P = B.CreateAlloca(T);
  B.CreateLoad(P); // is: T
}

// case: operands-by-number
void f(IRBuilder<> &B, LoadInst *L, StoreInst *S, GetElementPtrInst *G) {
  B.CreateLoad(L->getOperand(0)); // is: L->getType()
}
void g(IRBuilder<> &B, StoreInst *S) {
  B.CreateLoad(S->getOperand(1)); // is: S->getValueOperand()->getType()
  B.CreateLoad(S->getOperand(0)); // open:
}
void h(IRBuilder<> &B, GetElementPtrInst *G) {
  B.CreateLoad(G->getOperand(0)); // is: G->getSourceElementType()
}

// case: parts-of-a-signature
void f(IRBuilder<> &B, Module *M, Type *T, Type *U, Value *R) {
  FunctionType *Shape = FunctionType::get(T->getPointerTo(), {T, U->getPointerTo()}, false);
  Function *F = Function::Create(Shape, Function::ExternalLinkage, "f", M);
  B.CreateLoad(B.CreateBitCast(R, Shape->getParamType(1))); // is: U
  B.CreateLoad(B.CreateBitCast(R, F->getFunctionType()->getParamType(1))); // is: U
  B.CreateLoad(B.CreateBitCast(R, F->getReturnType())); // is: T
  B.CreateLoad(B.CreateBitCast(R, Shape->getReturnType())); // is: T
  auto It = F->arg_begin();
  Value *Second = &*(++It);
  B.CreateLoad(Second); // is: U
}

// case: instructions-that-keep-the-pointee
void f(IRBuilder<> &B, Type *T, Value *R, Value *V) {
  Value *P = B.CreateBitCast(R, T->getPointerTo());
  B.CreateLoad(B.CreateFreeze(P)); // is: T
  B.CreateLoad(B.CreateLaunderInvariantGroup(P)); // is: T
  B.CreateLoad(SelectInst::Create(V, P, P)); // is: T
  Value *Slot = B.CreateAlloca(T->getPointerTo());
  B.CreateLoad(new LoadInst(Slot, "x", B.GetInsertBlock())); // is: T
  B.CreateLoad(ConstantExpr::getGetElementPtr(T, cast<Constant>(R), B.getInt32(1))); // is: T
  B.CreateLoad(GetElementPtrInst::Create(T, R, V)); // is: T
  B.CreateLoad(GetElementPtrInst::Create(nullptr, P, V, "x")); // is: T
}

// case: a-signature-that-nothing-shows
void f(IRBuilder<> &B, Function *F, Value *R) {
  Type *Wanted = F->getFunctionType()->getParamType(0);
  B.CreateLoad(B.CreateBitCast(R, Wanted)); // open:
}
void g(IRBuilder<> &B, Module *M) {
  B.CreateLoad(M->getFunction("main")->getArg(1)); // open: nothing tells what `M->getFunction
}

// case: an-instruction-that-is-retargeted
void f(IRBuilder<> &B, LoadInst *L, Value *Other) {
  L->setOperand(0, Other);
  B.CreateLoad(L->getOperand(0)); // open:
  B.CreateLoad(L->getPointerOperand()); // open:
}

// case: an-operand-that-is-set-in-other-ways
void byLoop(IRBuilder<> &B, LoadInst *L, Value *Other) {
  for (auto &Slot : L->operands())
    Slot = Other;
  B.CreateLoad(L->getPointerOperand()); // open: by hand
}
void bySwap(IRBuilder<> &B, LoadInst *L, LoadInst *Other) {
  L->getOperandUse(0).swap(Other->getOperandUse(0));
  B.CreateLoad(L->getPointerOperand()); // open: by hand
}
void byLambda(IRBuilder<> &B, LoadInst *L, Value *Other) {
  auto Redirect = [&] { L->setOperand(0, Other); };
  Redirect();
  B.CreateLoad(L->getPointerOperand()); // open: by hand
}

// case: an-apint-from-words
void f(IRBuilder<> &B, LLVMContext &C, StructType *S, Value *R, const uint64_t *Words) {
  Value *Zero = B.getInt32(0), *At = ConstantInt::get(C, APInt(32, 1, Words));
  B.CreateLoad(B.CreateGEP(S, R, {Zero, At})); // is: GetElementPtrInst::getIndexedType(S, ArrayRef<Value *>({Zero, At}))
  B.CreateLoad(B.CreateGEP(S, R, {Zero, ConstantInt::get(C, APInt(32, 1, true))})); // is: S->getElementType(1)
}

// case: an-operand-that-is-set-through-its-use
void f(IRBuilder<> &B, LoadInst *L, Use &U, Value *Other) {
  B.CreateLoad(L->getPointerOperand()); // is: L->getType()
  U.set(Other);
  B.CreateLoad(L->getPointerOperand()); // open: by hand
}
void g(IRBuilder<> &B, LoadInst *L, AllocaInst *A, Use &U, Value *Other) {
  U = Other;
  B.CreateLoad(L->getPointerOperand()); // open: by hand
  B.CreateLoad(A); // is: A->getAllocatedType()
}

// case: an-alloca-that-is-retyped
void f(IRBuilder<> &B, AllocaInst *A, Type *T) {
  A->mutateType(T->getPointerTo());
  B.CreateLoad(A); // open:
}

// case: a-lookup-that-a-new-linkage-defeats
void f(IRBuilder<> &B, Module &M) {
  Constant *G = M.getGlobalVariable("g");
  cast<GlobalValue>(G)->setLinkage(GlobalValue::InternalLinkage);
  B.CreateLoad(G); // is: cast<GlobalValue>(G)->getValueType()
}

// case: a-first-operand-that-is-no-type
void f(IRBuilder<> &B, Value *P, StructType *Pair) {
  B.CreateLoad(B.CreateConstGEP2_32(P, 0, 1, "second")); // open:
  B.CreateLoad(B.CreateConstGEP2_32(unseen(), 0, 1, "second")); // open:
  B.CreateLoad(B.CreateConstGEP2_32(Pair, P, 0, 1, "second")); // is: Pair->getElementType(1)
}

// case: two-indices-and-no-type
void f(IRBuilder<> &B, StructType *Pair) {
  Value *P = B.CreateAlloca(Pair);
  B.CreateLoad(B.CreateConstGEP2_32(P, 0, 1, "second")); // is: Pair->getElementType(1)
  B.CreateLoad(B.CreateConstInBoundsGEP1_32(P, 1)); // is: Pair
}

// case: an-index-that-is-converted
void f(IRBuilder<> &B, StructType *S, Value *P, size_t At) {
  B.CreateLoad(B.CreateStructGEP(S, P, unsigned(At))); // is: S->getElementType(unsigned(At))
}

// case: a-reference-to-a-sum
void f(IRBuilder<> &B, Module *M, Type *T) {
  auto *Signature = FunctionType::get(T, {T, B.getInt8PtrTy()}, false);
  Function *F = Function::Create(Signature, Function::ExternalLinkage, "f", M);
  const auto &Second = F->arg_begin() + 1;
  B.CreateLoad(Second); // is: B.getInt8Ty()
}

// case: a-character-chooses-a-case
Type *pointerFor(IRBuilder<> &B, char Code) {
  switch (Code) {
  case 'w': return B.getInt32Ty()->getPointerTo();
  case 'h': return B.getInt16Ty()->getPointerTo();
  default: return B.getInt8PtrTy();
  }
}
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(B.CreateBitCast(R, pointerFor(B, 'h'))); // is: B.getInt16Ty()
  B.CreateLoad(B.CreateBitCast(R, pointerFor(B, 'x'))); // open: has no name outside it
}

// case: other-overloads-of-a-known-name
void f(IRBuilder<> &B, StructType *S, Value *R, std::string Digits, Function *F) {
  Value *Zero = B.getInt32(0), *At = ConstantInt::get(B.getInt32Ty(), Digits, 10);
  B.CreateLoad(B.CreateGEP(S, R, {Zero, At})); // is: GetElementPtrInst::getIndexedType(S, ArrayRef<Value *>({Zero, At}))
  auto Name = unseen();
  B.CreateLoad(B.CreateConstGEP2_32(R, 0, 1, Name)); // open: `R` is a parameter
  CallInst *Made = B.CreateCall(FunctionType::get(S->getPointerTo(), false), F);
  B.CreateLoad(CallInst::Create(Made, None, Made)); // open: nothing tells
}

// case: a-handle-is-no-type
struct Handle { Type *operator->() const; };
void f(IRBuilder<> &B, Value *R, Handle H, std::shared_ptr<Type> Shared) {
  B.CreateLoad(B.CreateIntToPtr(R, H->getPointerTo())); // open:
  B.CreateLoad(B.CreateIntToPtr(R, Shared->getPointerTo())); // open:
}

// case: what-a-cause-says
#define AT(p) B.CreateBitCast(p, shape(Count++)->getPointerTo())
struct Gen {
  Type *Word;
  void set(Type *T) { Word = T; }
  Value *emit();
  Value *view(IRBuilder<> &B) { return B.CreateBitCast((set(nullptr), emit()), PointerType::getUnqual(Word)); }
  Value *other(IRBuilder<> &B, Value *R, int Count) { return AT(R); }
  void f(IRBuilder<> &B, Value *R) {
    B.CreateLoad(view(B)); // open: `Word` cannot be repeated, since it may be changed by a call in the same
    B.CreateLoad(other(B, R, 1)); // open: `shape(Count
  }
};

// case: a-context-of-unknown-class-is-no-pointee
void f(IRBuilder<> &B, Value *N) {
  auto &C = unseen().context();
  B.CreateLoad(B.CreateIntToPtr(N, PointerType::getUnqual(C))); // open: nothing tells
}

// case: an-operand-with-effects-whose-value-has-none
void note();
void f(IRBuilder<> &B, Value *R, Type *T) {
  Value *P = B.CreateBitCast(R, ArrayType::get((note(), T), 2)->getPointerTo());
  B.CreateLoad(P); // is: ArrayType::get(T, 2)
}

// case: a-string-cast
void f(IRBuilder<> &B, Value *R) { B.CreateLoad(castToCStr(R, B)); } // is: B.getInt8Ty()

// case: a-call-does-not-change-a-value-behind-a-reference
static void first(IRBuilder<> &B, Function &F) {
  F.setCallingConv(CallingConv::Fast);
  B.CreateLoad(F.getArg(0)); // is: B.getInt8Ty()
}
void f(IRBuilder<> &B, Module &M) {
  FunctionType *Takes = FunctionType::get(B.getVoidTy(), {B.getInt8PtrTy()}, false);
  Function *F = Function::Create(Takes, Function::InternalLinkage, "f", M);
  first(B, *F);
}

// case: an-address-of-a-reference
void f(IRBuilder<> &B, AllocaInst &Slot) {
  Value *P = &Slot;
  B.CreateLoad(P); // is: Slot.getAllocatedType()
}

// case: a-cast-keeps-a-reference-and-a-const
void reference(IRBuilder<> &B, Instruction &I) {
  Value &Slot = cast<AllocaInst>(I);
  B.CreateLoad(&Slot); // is: cast<AllocaInst>(I).getAllocatedType()
}
void constant(IRBuilder<> &B, Value *R, const Type *T, const Type *const U) {
  auto *S = cast<StructType>(T);
  B.CreateLoad(B.CreateBitCast(R, S->getPointerTo())); // open:
  B.CreateLoad(B.CreateBitCast(R, U->getPointerTo())); // open:
}
void constant_pointer(IRBuilder<> &B, Value *R, Type *T) {
  const auto Item = T;
  B.CreateLoad(B.CreateBitCast(R, Item->getPointerTo())); // is: Item
}

// case: a-value-that-is-retyped-under-another-name
void f(IRBuilder<> &B, Type *T, Type *U) {
  Value *Slot = B.CreateAlloca(T);
  B.CreateLoad(Slot); // is: T
  cast<AllocaInst>(Slot)->mutateType(U->getPointerTo());
  B.CreateLoad(Slot); // open: by hand
}

// case: an-index-in-braces
void f(IRBuilder<> &B, GlobalVariable *G) { B.CreateLoad(B.CreateStructGEP(G, {1})); } // open:

// case: a-value-that-a-lambda-retypes
void f(IRBuilder<> &B, Type *T, Type *U) {
  Value *Slot = B.CreateAlloca(T), *Same = Slot;
  auto retype = [Same, U] { Same->mutateType(U->getPointerTo()); };
  retype();
  B.CreateLoad(Slot); // open: by hand
}

// case: a-cast-of-the-projects-own-has-its-declared-type
namespace own { template <class T> T *cast(Value &V) { return static_cast<T *>(&V); } }
void f(IRBuilder<> &B, Value &V) {
  B.CreateLoad(own::cast<AllocaInst>(V)); // travels: local
}

// case: a-choice-with-one-const-arm
void f(IRBuilder<> &B, Type *Plain, const Type *Fixed, bool IsPlain, Value *R) {
  auto Chosen = IsPlain ? Plain : Fixed;
  B.CreateLoad(B.CreateBitCast(R, Chosen->getPointerTo())); // open:
}

// case: a-number-of-unknown-type-is-not-put-into-arithmetic
Value *tail(IRBuilder<> &B, Value *P, int Used) {
  return B.CreateBitCast(P, ArrayType::get(B.getInt8Ty(), (Used - 8) / 2 + 8)->getPointerTo());
}
Value *bytes(IRBuilder<> &B, Value *P, unsigned Count) {
  return B.CreateBitCast(P, ArrayType::get(B.getInt8Ty(), Count)->getPointerTo());
}
template <class Number> void use(IRBuilder<> &B, Value *P, Number N) {
  B.CreateLoad(tail(B, P, N)); // open: no name outside
  B.CreateLoad(bytes(B, P, N)); // is: ArrayType::get(B.getInt8Ty(), N)
}

// case: a-pack-is-not-one-operand
template <class... Rest> void use(IRBuilder<> &B, Type *T, Value *P, Rest... More) {
  B.CreateLoad(B.CreateStructGEP(T, P, More...)); // open: nothing tells
}

// case: a-bare-zero-may-be-a-list-of-values
Value *at(IRBuilder<> &B, Type *T, Value *P, uint64_t I) {
  return B.CreateBitCast(P, GetElementPtrInst::getIndexedType(T, I)->getPointerTo());
}
void use(IRBuilder<> &B, Type *T, Value *P) { B.CreateLoad(at(B, T, P, 0)); } // open: no name outside
