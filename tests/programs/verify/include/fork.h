// A fork of LLVM that has dropped getPointerTo, and that never had isPointerTy.
#pragma once

namespace llvm {
struct LLVMContext;
struct Type {
  LLVMContext &getContext() const;
  bool isOpaquePointerTy() const;
};
struct PointerType : Type {
  static PointerType *get(LLVMContext &, unsigned);
  static PointerType *getUnqual(LLVMContext &);
};
} // namespace llvm
