#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <memory>

class Compiler {
  llvm::LLVMContext *World;
  std::unique_ptr<llvm::IRBuilder<>> Out;
  llvm::Type *Cell, *Table;

public:
  void start() {
    Cell = llvm::Type::getInt64Ty(*World);
    Table = Cell->getPointerTo()->getPointerTo(); // Out is still null
    Out = std::make_unique<llvm::IRBuilder<>>(*World);
    Table = Cell->getPointerTo(1);
  }
  llvm::Value *row(llvm::Value *At) { return Out->CreateLoad(Cell->getPointerTo(), At); }
  llvm::Type *anyTime() { return Cell->getPointerTo(); }
};
