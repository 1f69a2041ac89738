#include "llvm/IR/DerivedTypes.h"
using namespace llvm;

constexpr unsigned Generic = 0;
void use(Type *);

void spaces(LLVMContext &C, Type *T) {
  use(T->getPointerTo());
  use(PointerType::get(T, 0));
  use(T->getPointerTo(Generic));
  use(T->getPointerTo(/*AddrSpace=*/0));
  use(FunctionType::get(T, /*isVarArg=*/false)->getPointerTo());
  use(StructType::get(C, T));
}

Type *withoutContext(Type *T) { return ArrayType::get(T, 4)->getPointerTo(); }
