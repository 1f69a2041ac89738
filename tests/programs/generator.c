/* Prints a module that fills a pair and passes it on. Written for LLVM 14's C API. */
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <stdio.h>

int main(void) {
  LLVMContextRef world = LLVMContextCreate();
  LLVMModuleRef unit = LLVMModuleCreateWithNameInContext("pair", world);
  LLVMBuilderRef out = LLVMCreateBuilderInContext(world);
  LLVMTypeRef word = LLVMInt64TypeInContext(world);
  LLVMTypeRef fields[] = {word, LLVMDoubleTypeInContext(world)};
  LLVMTypeRef pair = LLVMStructTypeInContext(world, fields, 2, 0);
  LLVMTypeRef bytes = LLVMPointerType(LLVMInt8TypeInContext(world), 0);

  LLVMValueRef sink = LLVMAddFunction(unit, "sink", LLVMFunctionType(word, &bytes, 1, 0));
  LLVMValueRef fill = LLVMAddFunction(unit, "fill", LLVMFunctionType(word, &word, 1, 0));
  LLVMValueRef scale = LLVMAddGlobalInAddressSpace(unit, fields[1], "scale", 1);
  LLVMPositionBuilderAtEnd(out, LLVMAppendBasicBlockInContext(world, fill, "entry"));

  LLVMValueRef pairs = LLVMBuildArrayAlloca(out, pair, LLVMConstInt(word, 8, 0), "pairs");
  LLVMValueRef index = LLVMGetParam(fill, 0);
  LLVMValueRef chosen = LLVMBuildGEP(out, pairs, &index, 1, "chosen");
  LLVMValueRef second = LLVMBuildStructGEP(out, chosen, 1, "second");
  LLVMBuildStore(out, LLVMBuildLoad(out, scale, "factor"), second);
  LLVMBuildLoad(out, second, "again");
  LLVMValueRef raw = LLVMBuildBitCast(out, chosen, bytes, "");
  LLVMBuildRet(out, LLVMBuildCall(out, sink, &raw, 1, "result"));

  fputs(LLVMPrintModuleToString(unit), stdout);
  return LLVMVerifyModule(unit, LLVMPrintMessageAction, NULL);
}
