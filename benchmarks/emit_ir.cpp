// A compiler that does one thing: given `clang -cc1` arguments, it writes LLVM IR.
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/Support/TargetSelect.h"

int main(int count, const char **words) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  clang::CompilerInstance compiler;
  compiler.createDiagnostics();
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(),
                                                 {words + 1, words + count},
                                                 compiler.getDiagnostics()))
    return 2;
  compiler.createDiagnostics(); // again, now with the warning flags
  clang::EmitLLVMAction action;
  return compiler.ExecuteAction(action) ? 0 : 1;
}
