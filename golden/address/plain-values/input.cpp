#include "CodeGen.h"
using namespace clang;
using namespace CodeGen;

llvm::Value *next(CodeGenFunction &Fn, llvm::Value *Cursor) {
  return Fn.Builder.CreateConstGEP1_32(Cursor, 1);
}

llvm::Value *item(CodeGenFunction &Fn, llvm::AllocaInst *Items, llvm::Value *Index) {
  return Fn.Builder.CreateGEP(Items, Index);
}
