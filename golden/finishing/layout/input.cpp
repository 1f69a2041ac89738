#include "llvm/IR/IRBuilder.h"
using namespace llvm;

#define BYTES(C)                                                               \
  Type::getInt8PtrTy(C,                                                        \
                     3)

void use(Value *, Value * = nullptr, Type * = nullptr);

void shapes(IRBuilder<> &Builder, LLVMContext &Context, AllocaInst *Slot) {
  use(Builder.CreateBitCast(Slot,
                            Builder.getInt32Ty()->getPointerTo()),
      Slot);
  Value *Loaded = Builder.CreateLoad(Slot, /*isVolatile=*/true, "a.long.name");
  Value *Stepped = Builder.CreateInBoundsGEP(Slot, {Loaded, Loaded, Loaded},
                                             "stepped");
  use(Stepped,    Loaded,
        nullptr);
  if (Loaded && StructType::get(Type::getInt8PtrTy(Context))->isLiteral() && Slot)
    use(Slot, Slot, Loaded ? Type::getInt8PtrTy(Context) : Slot->getType());
  use(Builder.CreateLoad(Slot, // the address
                         "commented"));
  Type *Row[] = {
      Builder.getInt8Ty()->getPointerTo(), // bytes
      Builder.getInt8Ty(),                 // a byte
  };
  Value *Grown[] = {
      Builder.CreateLoad(Slot), // loaded
      Slot                      // as it is
  };
  use(Grown[0], Builder.CreateLoad(Slot, "a.name.that.fills.the.line.up")->stripPointerCasts());
  // clang-format off
  use(Slot,
      Builder.CreateBitCast(Slot, Builder.getPtrTy()), Row[0]);
  // clang-format on
}
