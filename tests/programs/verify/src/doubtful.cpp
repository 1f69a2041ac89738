#include "fork.h"

struct Shape {
  void *getPointerTo();
  llvm::LLVMContext &getContext();
};

template <class T> auto first(T *items) { return items[0]; }

void *viaLLVM(llvm::Type **theirs) { return first(theirs)->getPointerTo(); }
void *viaShape(Shape **ours) { return first(ours)->getPointerTo(); }
