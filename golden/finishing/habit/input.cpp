#include "llvm/IR/DerivedTypes.h"
using namespace llvm;

Type *make();

Type *current(LLVMContext &C) { return PointerType::get(C, 0); }
Type *old(Type *T) { return T->getPointerTo(); }
Type *stillFine() { return make()->getPointerTo(); }
