#include "llvm/IR/DerivedTypes.h"

#define REFERENCE_TO(Kind) llvm::Type::get##Kind##PtrTy(Context)
#define SCALAR(Kind) llvm::Type::get##Kind##Ty(Context)

llvm::Type *real(llvm::LLVMContext &Context) { return SCALAR(Double); }
