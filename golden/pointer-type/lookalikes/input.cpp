#include "front.h"
#include "llvm/IR/IRBuilder.h"

namespace front {
Type *refer(Type *Item) { return Item->getPointerTo(); }
Type *declared(Symbol &Name) { return Name.type()->getPointerTo(); }
llvm::Type *lowered(Symbol &Name) { return Name.lower()->getPointerTo(); }

// With a rival in sight, the name alone proves nothing.
template <class T> auto *generic(T *Item) { return Item->getPointerTo(); }

template <class T> auto valueLike(T Shape) { return Shape.getElementType(); }

llvm::Value *CreateGEP(llvm::Value *Base, llvm::Value *Index);
llvm::Value *fetch(Emitter &Builder, llvm::Value *Base) {
  return Builder.CreateLoad(CreateGEP(Base, Base));
}
} // namespace front

const char *Advice = "call getPointerTo() no more"; // nor T->getPointerTo()

// An argument is no template argument, even if a class has its name.
struct Shape {
  int getPointerTo();
};
template <class T> T *same(T *Item);
namespace llvm {
int shadowed(Shape *Type) { return same(Type)->getPointerTo(); }
} // namespace llvm
