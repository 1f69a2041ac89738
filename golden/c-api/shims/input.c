#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR < 9
#define ANCIENT
#define LLVMBuildLoad(b, from, name) old_load(b, from, name)
#endif

LLVMValueRef counter(LLVMBuilderRef b, LLVMTypeRef word) {
  LLVMValueRef cell = LLVMBuildAlloca(b, word, "cell");
#ifdef ANCIENT
  return LLVMBuildLoad(b, cell, "");
#else
  return LLVMBuildLoad(b, cell, "count");
#endif
}
