// Stands in for clang's private CodeGen headers, with the shapes that they have in release 19.
#pragma once
#include "llvm/ADT/PointerIntPair.h"
#include "llvm/IR/IRBuilder.h"

namespace clang {
class Expr;
class PointerType;
struct QualType {};
struct CharUnits {
  static CharUnits One();
};

namespace CodeGen {
class CodeGenFunction;
enum KnownNonNull_t { NotKnownNonNull, KnownNonNull };

struct RawAddress {
  RawAddress withElementType(llvm::Type *) const;
  llvm::Value *getPointer() const;
};
struct ConstantAddress : RawAddress {
  llvm::Constant *getPointer() const;
};
struct Address {
  Address(RawAddress);
  Address(llvm::Value *, llvm::Type *, CharUnits);
  llvm::Value *emitRawPointer(CodeGenFunction &) const;
  llvm::Value *getBasePointer() const;
  llvm::PointerType *getType() const;
  llvm::Type *getElementType() const;
  unsigned getAddressSpace() const;
  Address withElementType(llvm::Type *) const;
  Address withPointer(llvm::Value *, KnownNonNull_t) const;
};
struct LValue {
  llvm::Value *getPointer(CodeGenFunction &) const;
  Address getAddress() const;
};
struct AggValueSlot {
  llvm::Value *emitRawPointer(CodeGenFunction &) const;
};
struct CGBuilderTy : llvm::IRBuilder<> {
  using IRBuilder::CreateGEP;
  using IRBuilder::CreatePointerBitCastOrAddrSpaceCast;
  Address CreatePointerBitCastOrAddrSpaceCast(Address, llvm::Type *, llvm::Type *);
  Address CreateGEP(CodeGenFunction &, Address, llvm::Value *);
  Address CreateConstGEP(Address, unsigned);
  llvm::Value *CreateLoad(Address);
};
struct CodeGenTypeCache {
  llvm::IntegerType *Int8Ty, *Int32Ty;
  llvm::PointerType *VoidPtrTy;
};
struct CodeGenModule : CodeGenTypeCache {
  llvm::LLVMContext &getLLVMContext();
  ConstantAddress GetAddrOfConstantCString(const char *);
};
struct ReductionCodeGen {
  LValue getSharedLValue(unsigned) const;
};
class CodeGenFunction : public CodeGenTypeCache {
public:
  explicit CodeGenFunction(CodeGenModule &);
  CodeGenModule &CGM;
  CGBuilderTy Builder;
  llvm::LLVMContext &getLLVMContext();
  llvm::Type *ConvertTypeForMem(QualType);
  RawAddress CreateMemTemp(QualType);
  Address EmitPointerWithAlignment(const Expr *);
  llvm::Value *EmitScalarExpr(const Expr *);
  LValue EmitLValue(const Expr *);
  void keep(llvm::Value *);
  void outline(Address, const Expr *);
  llvm::Value *peek(Address) const;
};
} // namespace CodeGen
} // namespace clang
