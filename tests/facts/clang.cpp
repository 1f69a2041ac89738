// case: a-block-or-an-image-has-no-source-pointee
using namespace clang;
using namespace CodeGen;
void plain(CodeGenFunction &Fn, IRBuilder<> &B, const Expr *Operand) {
  llvm::Value *P = Fn.EmitScalarExpr(Operand);
  B.CreateLoad(P); // is: Fn.ConvertTypeForMem(Operand->getType()->getPointeeType())
}
void block(CodeGenFunction &Fn, IRBuilder<> &B, const Expr *Operand) {
  assert(Operand->getType()->isBlockPointerType());
  llvm::Value *P = Fn.EmitScalarExpr(Operand);
  B.CreateLoad(P); // open:
}
void image(CodeGenFunction &Fn, IRBuilder<> &B, const Expr *Operand) {
  assert(Operand->getType()->isImageType());
  llvm::Value *P = Fn.EmitScalarExpr(Operand);
  B.CreateLoad(P); // open:
}

// case: a-load-has-the-type-of-its-address
using namespace clang;
using namespace CodeGen;
void temporary(CodeGenFunction &Fn, IRBuilder<> &B, ASTContext &C, CharUnits Align, SourceLocation At) {
  Address Slot = Fn.CreateTempAlloca(Fn.VoidPtrTy, Align);
  llvm::Value *P = Fn.EmitLoadOfScalar(Slot, false, C.getPointerType(C.IntTy), At);
  B.CreateLoad(P); // is: Fn.Int8Ty
}
void variable(CodeGenFunction &Fn, IRBuilder<> &B, ASTContext &C, const VarDecl *Formal, SourceLocation At) {
  llvm::Value *P = Fn.EmitLoadOfScalar(Fn.GetAddrOfLocalVar(Formal), false, C.getPointerType(C.IntTy), At);
  B.CreateLoad(P); // is: Fn.ConvertTypeForMem(Formal->getType()->getPointeeType())
}

// case: references-collapse
using namespace clang;
using namespace CodeGen;
void f(CodeGenFunction &Fn, IRBuilder<> &B, ASTContext &C, QualType Held, llvm::Value *R) {
  llvm::Value *P = B.CreateBitCast(R, Fn.ConvertType(C.getLValueReferenceType(Held)));
  B.CreateLoad(P); // is: Fn.ConvertTypeForMem(Held.getNonReferenceType())
}

// case: a-local-hides-a-cached-type
using namespace clang;
using namespace CodeGen;
void CodeGenFunction::f(IRBuilder<> &B, llvm::Value *R, llvm::Type *Int8PtrTy) {
  B.CreateLoad(B.CreateBitCast(R, Int8PtrPtrTy)); // is: this->Int8PtrTy
}

// case: an-lvalue-needs-its-function
using namespace clang;
using namespace CodeGen;
void f(CodeGenFunction &Fn, IRBuilder<> &B, LValue Place) {
  B.CreateLoad(Place.getPointer()); // is: Place.getAddress(Fn).getElementType()
}
