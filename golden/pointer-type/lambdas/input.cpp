#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;

void each(function_ref<Type *(Value *)>);

void captures(IRBuilder<> &Out) {
  each([](Value *Item) { return Item->getType()->getPointerTo(); });
  each([&](Value *Item) {
    Out.CreateRet(Item);
    return Item->getType()->getPointerTo();
  });
  // The builder may be gone by the time this one runs.
  each([&](Value *Item) { return Item->getType()->getPointerTo(); });
}

void namedCapture(IRBuilder<> &Out, Type *Cell) {
  each([&Out, Cell](Value *Item) {
    Out.CreateRet(Item);
    return Cell->getPointerTo();
  });
}

struct Owner {
  Type *Cell;
  void run(IRBuilder<> &Out) {
    each([this, &Out](Value *Item) {
      Out.CreateRet(Item);
      return Cell->getPointerTo();
    });
  }
};
