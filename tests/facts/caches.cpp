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

// case: a-name-that-looks-like-the-librarys
Value *slot(IRBuilder<> &B, Value *Raw);
static Type *LLVMWordTy;
void f(IRBuilder<> &B, Value *Raw) {
  LLVMWordTy = B.getInt8Ty();
  B.CreateLoad(slot(B, Raw)); // open:
}
// file: slot.cpp
static Type *LLVMWordTy;
void setUp(Type *Word) { LLVMWordTy = Word; }
Value *slot(IRBuilder<> &B, Value *Raw) { return B.CreateBitCast(Raw, LLVMWordTy->getPointerTo()); }

// case: a-project-inside-the-librarys-namespace
namespace llvm {
namespace host { Type *Word; Value *slot(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, Word->getPointerTo()); } }
namespace gpu { Type *Word; Value *slot(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, Word->getPointerTo()); } }
void f(IRBuilder<> &B, Value *Raw, bool OnHost) {
  B.CreateLoad(OnHost ? host::slot(B, Raw) : gpu::slot(B, Raw)); // is: OnHost ? host::Word : gpu::Word
}
}

// case: something-else-has-the-name-where-it-is-needed
#include "types.h"
#define Half B.getInt16Ty()
struct Gen {
  enum { Word };
  void f(IRBuilder<> &B, Value *Raw) {
    B.CreateLoad(word(B, Raw)); // open:
    B.CreateLoad(half(B, Raw)); // open:
    B.CreateLoad(own(B, Raw)); // open:
    B.CreateLoad(hidden(B, Raw)); // open:
    B.CreateLoad(wide(B, Raw)); // open:
    B.CreateLoad(file(B, Raw)); // is: ::sys::File
  }
};
// file: types.h
namespace llvm { class Module; }
extern llvm::Type *Word, *Half;
extern llvm::Module *Program;
namespace { llvm::Type *Own; }
namespace sys { extern llvm::Type *File; }
struct Outer {
  static llvm::Value *slot(llvm::IRBuilder<> &B, llvm::Value *R);
private:
  struct Inner { static llvm::Type *Word; };
};
llvm::Value *word(llvm::IRBuilder<> &B, llvm::Value *R);
llvm::Value *half(llvm::IRBuilder<> &B, llvm::Value *R);
llvm::Value *own(llvm::IRBuilder<> &B, llvm::Value *R);
llvm::Value *hidden(llvm::IRBuilder<> &B, llvm::Value *R);
llvm::Value *wide(llvm::IRBuilder<> &B, llvm::Value *R);
llvm::Value *file(llvm::IRBuilder<> &B, llvm::Value *R);
// file: types.cpp
#include "llvm/IR/Module.h"
#include "types.h"
Type *Word, *Half, *Outer::Inner::Word;
Value *word(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, Word->getPointerTo()); }
Value *half(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, Half->getPointerTo()); }
Value *own(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, Own->getPointerTo()); }
namespace sys { Value *slot(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, File->getPointerTo()); } }
Value *file(IRBuilder<> &B, Value *R) { return ::sys::slot(B, R); }
Value *Outer::slot(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, Inner::Word->getPointerTo()); }
Value *hidden(IRBuilder<> &B, Value *R) { return Outer::slot(B, R); }
Value *wide(IRBuilder<> &B, Value *R) {
  return B.CreateBitCast(R, Program->getDataLayout().getIntPtrType(B.getContext())->getPointerTo());
}
void setUp(Type **Given) { Word = Given[0]; Half = Given[1]; Own = Given[2]; ::sys::File = Given[3]; }

// case: a-namesake-is-no-partner
Type *Kind;
namespace first { Value *Slot; }
namespace second { Value *Slot; }
void one(IRBuilder<> &B, Value *Raw, Type *T) { Kind = T; first::Slot = B.CreateBitCast(Raw, Kind->getPointerTo()); }
void two(IRBuilder<> &B, Value *Raw, Type *T) { Kind = T; second::Slot = B.CreateBitCast(Raw, Kind->getPointerTo()); }
void f(IRBuilder<> &B) {
  B.CreateLoad(first::Slot); // open:
}

// case: a-smart-pointer-moves-between-the-two-writes
struct Scope { Type *Kind; Value *Slot; std::shared_ptr<Scope> Parent; };
void enter(IRBuilder<> &B, Value *Raw, Type *T, std::shared_ptr<Scope> S) {
  S->Kind = T;
  S = S->Parent;
  S->Slot = B.CreateBitCast(Raw, S->Kind->getPointerTo());
}
void f(IRBuilder<> &B, Scope &S) {
  B.CreateLoad(S.Slot); // open:
}

// case: a-public-namespace-has-unknown-writers
namespace jit { Value *Top; }
void make(IRBuilder<> &B, Value *Raw) { jit::Top = B.CreateBitCast(Raw, B.getInt8PtrTy()); }
void f(IRBuilder<> &B) {
  B.CreateLoad(jit::Top); // open: public
}
// file: ptrfix.toml
public = ["jit"]

// case: an-integer-type-is-asked-of-the-builder
PointerType *WordPtr, *OddPtr;
void setUp(LLVMContext &C) {
  WordPtr = IntegerType::get(C, 32)->getPointerTo();
  OddPtr = IntegerType::get(C, 24)->getPointerTo();
}
void f(IRBuilder<> &B, Value *Raw) {
  B.CreateLoad(B.CreateBitCast(Raw, WordPtr)); // is: B.getInt32Ty()
  B.CreateLoad(B.CreateBitCast(Raw, OddPtr)); // is: IntegerType::get(B.getContext(), 24)
}

// case: a-type-and-its-pointer-are-stored-from-one-local
struct Gen {
  IRBuilder<> B;
  Type *FrameTy, *LateTy, *MaybeTy, *StaleTy;
  Value *Frame, *Late, *Maybe, *Stale;
  void begin(Type *T, Value *Raw) {
    FrameTy = T;
    Frame = B.CreateBitCast(Raw, T->getPointerTo());
  }
  void beginLate(Type *T, Value *Raw, bool Keep) {
    Late = B.CreateBitCast(Raw, T->getPointerTo());
    if (Keep)
      LateTy = T;
  }
  void beginMaybe(Type *T, Value *Raw, bool Keep) {
    if (Keep)
      MaybeTy = T;
    Maybe = B.CreateBitCast(Raw, T->getPointerTo());
  }
  void beginStale(Type *T, Value *Raw) {
    StaleTy = T;
    Stale = B.CreateBitCast(Raw, T->getPointerTo());
  }
  void retype(Type *T) { StaleTy = T; }
  void f() {
    B.CreateLoad(Frame); // is: FrameTy
    B.CreateLoad(Late); // open:
    B.CreateLoad(Maybe); // open:
    B.CreateLoad(Stale); // open:
  }
};

// case: each-includer-has-its-own-constant
#include "types.h"
void f(IRBuilder<> &B, Value *Raw) {
  B.CreateLoad(box(B, Raw)); // open:
}
// file: types.h
llvm::StructType *const Box = llvm::StructType::create(context());
llvm::Value *box(llvm::IRBuilder<> &B, llvm::Value *R);
// file: types.cpp
#include "types.h"
Value *box(IRBuilder<> &B, Value *R) { return B.CreateBitCast(R, Box->getPointerTo()); }

// case: a-default-value-is-made-before-the-constructor-runs
struct Gen {
  IRBuilder<> &B;
  Value *Raw;
  Type *Kind = nullptr;
  Type *kind() { if (!Kind) return B.getInt8Ty(); return Kind; }
  Value *Slot = B.CreateBitCast(Raw, kind()->getPointerTo());
  Gen(IRBuilder<> &Builder, Value *R, Type *T) : B(Builder), Raw(R) { Kind = T; }
  void f() {
    B.CreateLoad(Slot); // open:
  }
};

// case: a-member-that-converts-the-type-is-no-name-for-it
struct Handle { Handle(Type *Given); };
struct Gen {
  IRBuilder<> B;
  void *Erased;
  Handle Wrapped;
  Value *First, *Second;
  void one(Type *T, Value *Raw) { Erased = T; First = B.CreateBitCast(Raw, T->getPointerTo()); }
  void two(Type *T, Value *Raw) { Wrapped = T; Second = B.CreateBitCast(Raw, T->getPointerTo()); }
  void f() {
    B.CreateLoad(First); // open:
    B.CreateLoad(Second); // open:
  }
};

// case: structs-that-are-made-first-and-filled-in-later
struct Class { StructType *Object, *Table; };
struct Remade { StructType *Object, *Table; };
void declare(LLVMContext &C, Class *K, Remade *R) {
  K->Object = StructType::create(C, "object");
  K->Table = StructType::create(C, "table");
  K->Object->setBody({K->Table->getPointerTo()});
  R->Object = StructType::create(C, "object");
  R->Table = StructType::create(C, "table");
  R->Object->setBody({R->Table->getPointerTo()});
  R->Table = StructType::create(C, "other");
}
void f(IRBuilder<> &B, Class *K, Remade *R, Value *Raw) {
  Value *Kept = B.CreateLoad(K->Object->getElementType(0), B.CreateStructGEP(K->Object, Raw, 0));
  B.CreateLoad(Kept); // is: K->Table
  Value *Lost = B.CreateLoad(R->Object->getElementType(0), B.CreateStructGEP(R->Object, Raw, 0));
  B.CreateLoad(Lost); // open:
}

// case: a-helper-reads-the-struct-before-its-fields-are-made
struct Gen {
  IRBuilder<> &B;
  StructType *Node = nullptr;
  Type *Word = nullptr;
  Value *asNode(Value *R) { return B.CreateBitCast(R, Node->getPointerTo()); }
  Gen(IRBuilder<> &B, unsigned Bits, Value *R) : B(B) {
    Node = StructType::create(B.getContext(), "node");
    Value *Early = asNode(R);
    Word = B.getIntNTy(Bits);
    Node->setBody({Word->getPointerTo(), Word});
    B.CreateLoad(B.CreateLoad(B.CreateStructGEP(Early, 0))); // open:
  }
};
