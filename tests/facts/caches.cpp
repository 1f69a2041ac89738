// Types that are made once, in one file, and used in others.

// case: globals-in-a-namespace
#include "types.h"
void f(IRBuilder<> &B, Value *Raw) {
  B.CreateLoad(B.CreateBitCast(Raw, types::CellPtr)); // is: types::Cell
  B.CreateLoad(B.CreateBitCast(Raw, types::PairPtr)); // is: types::Pair
  B.CreateLoad(B.CreateBitCast(Raw, types::SecretPtr)); // open:
}
// file: types.h
namespace types { extern llvm::Type *Cell, *CellPtr, *Pair, *PairPtr, *SecretPtr; }
// file: types.cpp
#include "types.h"
namespace types {
Type *Cell, *CellPtr, *Pair, *PairPtr, *SecretPtr;
static Type *Secret;
void setUp(LLVMContext &C) {
  Cell = StructType::create(C);
  CellPtr = Cell->getPointerTo();
  Secret = StructType::create(C);
  SecretPtr = Secret->getPointerTo();
}
}
void setUpMore(LLVMContext &C) {
  types::Pair = StructType::create(C);
  types::PairPtr = types::Pair->getPointerTo();
}

// case: static-members
#include "types.h"
void f(IRBuilder<> &B, Value *Raw) {
  B.CreateLoad(B.CreateBitCast(Raw, Types::CellPtr)); // is: Types::Cell
  B.CreateLoad(B.CreateBitCast(Raw, Types::SecretPtr)); // open:
}
// file: types.h
class Types {
  static llvm::Type *Secret;
public:
  static llvm::Type *Cell, *CellPtr, *SecretPtr;
  static void setUp(llvm::LLVMContext &C);
};
// file: types.cpp
#include "types.h"
Type *Types::Cell, *Types::CellPtr, *Types::Secret, *Types::SecretPtr;
void Types::setUp(LLVMContext &C) {
  Cell = StructType::create(C);
  CellPtr = Cell->getPointerTo();
  Secret = StructType::create(C);
  SecretPtr = Secret->getPointerTo();
}

// case: a-function-that-is-defined-beside-its-caller
#include "types.h"
void f(IRBuilder<> &B, Value *Raw, LLVMContext &C) {
  B.CreateLoad(B.CreateBitCast(Raw, rt::wordPtr(C))); // is: rt::word(C)
  B.CreateLoad(B.CreateBitCast(Raw, rt::halfPtr(C))); // open:
}
// file: types.h
namespace rt {
llvm::Type *word(llvm::LLVMContext &C);
llvm::Type *wordPtr(llvm::LLVMContext &C);
llvm::Type *half(llvm::LLVMContext &C, long Bits);
llvm::Type *halfPtr(llvm::LLVMContext &C);
}
// file: types.cpp
#include "types.h"
namespace rt {
bool Wide;
Type *word(LLVMContext &C) { return IntegerType::get(C, Wide ? 64 : 32); }
Type *wordPtr(LLVMContext &C) { return word(C)->getPointerTo(); }
Type *half(LLVMContext &C, int Bits) { return IntegerType::get(C, Wide ? Bits : 8); }
Type *half(LLVMContext &C, long Bits) { return IntegerType::get(C, 1); }
Type *halfPtr(LLVMContext &C) { return half(C, 16)->getPointerTo(); }
}
void widen() { rt::Wide = true; }

// case: behind-a-smart-pointer
#include <memory>
struct Types {
  Type *Cell, *CellPtr;
  Types(LLVMContext &C) {
    Cell = StructType::create(C);
    CellPtr = Cell->getPointerTo();
  }
};
void f(IRBuilder<> &B, Value *Raw, std::unique_ptr<Types> T, std::unique_ptr<Types> Other) {
  Value *P = B.CreateBitCast(Raw, T->CellPtr);
  B.CreateLoad(P); // is: T->Cell
  T = std::move(Other);
  B.CreateLoad(P); // open:
}

// case: default-values-of-members
struct Types {
  LLVMContext &C;
  StructType *Cell = StructType::create(C);
  PointerType *CellPtr = Cell->getPointerTo();
  Types(LLVMContext &Given) : C(Given) {}
};
void f(IRBuilder<> &B, Value *Raw, Types &T) {
  B.CreateLoad(B.CreateBitCast(Raw, T.CellPtr)); // is: T.Cell
}
