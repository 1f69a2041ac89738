#include "CodeGen.h"

llvm::Value *bytes(clang::CodeGen::CodeGenFunction &Fn, clang::CodeGen::Address Cell, llvm::Value *P) {
  return Cell.withPointer(P).getPointer();
}

using namespace clang;
using namespace CodeGen;

// A temporary is a RawAddress, and so is what its own withElementType gives.
Address scratch(CodeGenFunction &Fn, Address Given, QualType Kind, bool Fresh) {
  Address Plain = Fn.Builder.CreateElementBitCast(Fn.CreateMemTemp(Kind), Fn.Int8Ty);
  auto Deduced = Fn.Builder.CreateElementBitCast(Fn.CreateMemTemp(Kind), Fn.Int8Ty);
  Deduced = Plain;
  Fn.keep(Fn.Builder.CreateElementBitCast(Fn.CreateMemTemp(Kind), Fn.Int8Ty).getPointer());
  return Fresh ? Fn.Builder.CreateElementBitCast(Fn.CreateMemTemp(Kind), Fn.Int8Ty) : Given;
}

// The test decides whether the element type is set.
Address retyped(CodeGenFunction &Fn, Address Cell, llvm::Type *Want) {
  if (Cell.getType() != Want->getPointerTo())
    Cell = Fn.Builder.CreateBitCast(Cell, Want->getPointerTo());
  Fn.keep(Fn.Builder.CreateLoad(Cell));
  return Cell;
}

// The operand's source type has a pointee only where the test holds.
void operand(CodeGenFunction &Fn, const Expr *Operand, Address Other, bool Swap) {
  llvm::Value *V = Fn.EmitScalarExpr(Operand);
  if (Swap)
    V = Other.getPointer();
  if (V->getType()->isPointerTy())
    Fn.keep(Fn.Builder.CreateLoad(Address(V, CharUnits::One())));
}

// Each of these deduces the class.
llvm::Value *deduced(CodeGenFunction &Fn, Address Given, QualType Kind) {
  auto Raw = Fn.CreateMemTemp(Kind);
  auto Twice = Fn.Builder.CreateElementBitCast(Fn.Builder.CreateElementBitCast(Raw, Fn.Int32Ty), Fn.Int8Ty);
  auto Direct(Fn.Builder.CreateElementBitCast(Raw, Fn.Int8Ty));
  Fn.keep(Direct.getPointer());
  for (Address Each : {Fn.Builder.CreateElementBitCast(Raw, Fn.Int8Ty), Given})
    Fn.keep(Fn.Builder.CreateLoad(Each));
  return Twice.getPointer();
}

// The builder gives an address for a raw one too, so the second cast sets an element type.
Address word(CodeGenFunction &Fn, QualType Kind) {
  auto Bytes = Fn.Builder.CreateBitCast(Fn.CreateMemTemp(Kind), Fn.Int8Ty->getPointerTo());
  Address Word = Fn.Builder.CreateBitCast(Bytes, Fn.Int32Ty->getPointerTo());
  return Word;
}
