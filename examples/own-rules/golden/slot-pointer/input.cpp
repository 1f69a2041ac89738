#include "llvm/IR/IRBuilder.h"
#include <runtime/frame.h>

llvm::Value *first(llvm::IRBuilder<> &builder, rt::Frame &frame) {
  return frame.slotAt(0)->typedPointer(builder.getInt8Ty());
}
