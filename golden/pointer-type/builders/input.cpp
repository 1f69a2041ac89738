#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <memory>

using llvm::Type;

Type *byReference(llvm::IRBuilder<> &Out) { return Out.getInt8Ty()->getPointerTo(); }

Type *byValue(llvm::BasicBlock *Block) {
  Type *Early = Block->getType()->getPointerTo(); // the builder does not exist yet
  llvm::IRBuilder<> Out(Block);
  return llvm::StructType::get(Early, Out.getInt16Ty()->getPointerTo(2));
}

Type *byPointer(llvm::IRBuilder<> *Out, llvm::Value *Item) {
  Out->CreateRet(Item);
  return Item->getType()->getPointerTo();
}

Type *maybeNull(llvm::IRBuilder<> *Out, llvm::Value *Item) {
  if (Out)
    Out->CreateRet(Item);
  return Item->getType()->getPointerTo();
}

Type *released(std::unique_ptr<llvm::IRBuilder<>> Out, llvm::Value *Item) {
  Out->CreateRet(Item);
  Out.reset();
  return Item->getType()->getPointerTo();
}

struct Handle {
  llvm::IRBuilder<> *operator->() const;
};

llvm::Value *byProxy(Handle Out, llvm::Value *Bits) {
  return Out->CreateIntToPtr(Bits, Bits->getType()->getPointerTo());
}

struct Derived : llvm::IRBuilder<> {
  Type *words() { return getInt32Ty()->getPointerTo(1); }
  Type *bytes() { return getInt8PtrTy(); }
};

struct Compatible : llvm::IRBuilder<> {
  Type *getPtrTy(Type *Pointee);
  Type *words() { return getInt32Ty()->getPointerTo(1); }
  Type *bytes() { return getInt8PtrTy(); }
};

class Base {
protected:
  llvm::IRBuilder<> Out;
};

struct Lowering : Base {
  Type *Word;
  Type *inherited() { return Word->getPointerTo(); }
  Type *constant() const { return Word->getPointerTo(); }
  static Type *unbound(Type *Item) { return Item->getPointerTo(); }
  Type *shadowed(int Out) { return Word->getPointerTo(Out); }
};

class Secretive {
  llvm::IRBuilder<> Out;

public:
  void finish() { Out.CreateRetVoid(); }
};

struct Outsider : Secretive {
  Type *Word;
  Type *locked() { return Word->getPointerTo(); }
};
