#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
using namespace llvm;
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "demo"
#define PUBLIC_API
#define NO_INLINE(why)
#define BYTES(world) Type::getInt8PtrTy(world)
#define REFER(item, space)                                                     \
  (item)->getPointerTo(space)
#define PointerKind llvm::PointerType

class PUBLIC_API Tracer {
public:
  PUBLIC_API Type *slot(Type *Item) NO_INLINE("size");
  IRBuilder<> &Out;
};

PUBLIC_API Type *Tracer::slot(Type *Item) {
  Out.ClearInsertionPoint();
  LLVM_DEBUG(dbgs() << *Item->getPointerTo());
  LLVM_DEBUG(for (int Space = 0; Space < 2; ++Space) dbgs() << *Item->getPointerTo(Space););
#define LOCAL(item) item->getPointerTo()
  Item = LOCAL(REFER(Item, 1));
  return StructType::get(BYTES(Item->getContext()), PointerKind::get(Item, 0));
}
