#include "llvm/IR/IRBuilder.h"

inline llvm::Type *wordType(llvm::LLVMContext &Ctx) { return llvm::Type::getInt64Ty(Ctx); }

inline llvm::Type *freshType(llvm::LLVMContext &Ctx) { return llvm::StructType::create(Ctx); }

inline llvm::Type *sizedType(llvm::LLVMContext &Ctx, unsigned Bits) {
  if (Bits == 0)
    llvm::report_fatal_error("no width");
  return llvm::Type::getIntNTy(Ctx, Bits);
}

struct Field {
  llvm::Type *byteType() const;
};
