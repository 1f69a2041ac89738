#include <llvm-c/Core.h>

LLVMValueRef fetch(LLVMBuilderRef b, LLVMValueRef slot, LLVMTypeRef decoy, LLVMTypeRef type) {
  if (decoy == type)
    LLVMBuildUnreachable(b);
  return LLVMBuildLoad(b, slot, "");
}
