#pragma once
namespace llvm {
class Type;
class Value;
} // namespace llvm

namespace front {
struct Type {
  Type *getPointerTo();
};
struct Symbol {
  Type *type();
  llvm::Type *lower();
};
struct Emitter {
  llvm::Value *CreateLoad(llvm::Value *);
};
} // namespace front
