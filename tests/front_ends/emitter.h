#pragma once
#include "llvm/IR/IRBuilder.h"
#include <map>

namespace llvm {
class Module;
}

enum class Kind { Integer, Real, Byte };

struct Symbol {
  Kind kind = Kind::Integer;
  llvm::Value *address = nullptr;
};

class Emitter {
public:
  explicit Emitter(llvm::BasicBlock *block) : builder(block), word(builder.getInt32Ty()) {}
  llvm::Type *lower(Kind kind);
  llvm::Value *reserve(llvm::Type *type);
  void fetch(const Symbol &symbol);
  void step(llvm::Value *address, llvm::Type *decoy, llvm::Type *element, llvm::Value *spare);
  void never(llvm::Value *address);
  bool alike(llvm::AllocaInst *one, llvm::AllocaInst *other) {
    return one->getType() == other->getType();
  }
  llvm::Value *counter() { return builder.CreateLoad(reserve(word), "counter"); }

  llvm::IRBuilder<> builder;

private:
  llvm::Type *word;
};
