#include "llvm/Support/raw_ostream.h"

const char *Prelude = R"(
define i32 @peek(i32* %cell) {
  %seen = load i32, i32* %cell
  ret i32 %seen
}
)";

const char *Scale = "define void @halve(double* %value) {\n"
                    "  %old = load double, double* %value\n";

void declareRuntime(llvm::raw_ostream &Out, bool Checked) {
  Out << "declare i8* @grow(i64)\n";
  Out << "declare void @shrink(i8*)\n";
  if (Checked)
    Out << "declare void @audit(i8*)\n";
}

const char *Format = "double* %s = 0;";
