// A field that is chosen by an enumerator.

// case: values
enum Field { Count, Bytes, Words = 2 };
namespace abi { enum class Slot { Bytes = 2, Words }; }
StructType *record(IRBuilder<> &B) {
  return StructType::get(B.getInt64Ty(), B.getInt8PtrTy(), B.getInt16Ty()->getPointerTo(),
                         B.getInt32Ty()->getPointerTo());
}
Value *read(IRBuilder<> &B, Value *R, unsigned At) {
  return B.CreateLoad(B.CreateStructGEP(record(B), R, At));
}
struct Gen {
  enum { First = 1 };
  void f(IRBuilder<> &B, Value *R) {
    B.CreateLoad(read(B, R, Bytes)); // is: B.getInt8Ty()
    B.CreateLoad(read(B, R, (unsigned)Field::Words)); // is: B.getInt16Ty()
    B.CreateLoad(read(B, R, static_cast<int>(abi::Slot::Words))); // is: B.getInt32Ty()
    B.CreateLoad(read(B, R, First)); // is: B.getInt8Ty()
  }
};

// case: the-name-is-kept
enum Field { Count, Bytes };
void trace();
struct Gen {
  void f(IRBuilder<> &B, StructType *S, Value *R) {
    Value *P = B.CreateStructGEP(S, R, Bytes);
    trace();
    B.CreateLoad(P); // is: S->getElementType(Bytes)
  }
};

// case: values-that-are-not-known
#define MORE Extra, Other
enum Guarded { G0,
#ifdef TRACED
  Trace,
#endif
  G1 };
enum Expanded { E0, MORE, E1 };
enum Computed { C0 = sizeof(int), C1 };
enum Outer { Zero, Shadowed };
StructType *record(IRBuilder<> &B) { return StructType::get(B.getInt64Ty(), B.getInt8PtrTy()); }
Value *read(IRBuilder<> &B, Value *R, unsigned At) {
  return B.CreateLoad(B.CreateStructGEP(record(B), R, At));
}
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(read(B, R, G1)); // open:
  B.CreateLoad(read(B, R, E1)); // open:
  B.CreateLoad(read(B, R, C1)); // open:
  B.CreateLoad(read(B, R, Unseen::Shadowed)); // open:
}
void g(IRBuilder<> &B, Value *R) {
  enum { Shadowed = 3 };
  B.CreateLoad(read(B, R, Shadowed)); // open:
}
namespace lexer { enum Token { End, Elsewhere }; }
template <unsigned Shadowed> void generic(IRBuilder<> &B, Value *R) {
  B.CreateLoad(read(B, R, Shadowed)); // open:
  B.CreateLoad(read(B, R, Elsewhere)); // open:
}
struct Gen : UnseenBase {
  void h(IRBuilder<> &B, Value *R) {
    B.CreateLoad(read(B, R, Shadowed)); // open:
  }
};

// case: a-number-that-passes-through-a-bool
static Value *field(IRBuilder<> &B, StructType *Record, Value *P, bool IsSecond) {
  return B.CreateStructGEP(Record, P, IsSecond);
}
void f(IRBuilder<> &B, StructType *Record, Value *P) {
  B.CreateLoad(field(B, Record, P, 2)); // open:
}

// case: a-qualified-label-of-another-namespace
namespace ir {
struct K { enum { Word, Byte }; };
Value *view(IRBuilder<> &B, Value *R, int Kind) {
  switch (Kind) {
  case K::Byte: return B.CreateBitCast(R, B.getInt8PtrTy());
  default: return B.CreateBitCast(R, B.getInt64Ty()->getPointerTo());
  }
}
}
namespace ast {
struct K { enum { Byte }; };
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(ir::view(B, R, K::Byte)); // open:
}
}

// case: an-overloaded-sum
enum Field { Tag, TagHigh, Length, LengthHigh };
Field operator+(Field First, int Pairs);
void f(IRBuilder<> &B, Value *R) {
  StructType *Header = StructType::get(B.getInt8Ty(), B.getInt16Ty(), B.getInt32Ty());
  B.CreateLoad(B.CreateStructGEP(Header, R, Tag + 1)); // open:
}

// case: an-enumerator-in-the-librarys-namespace-is-still-a-sources-own
namespace llvm { Value *scoped(IRBuilder<> &B, Value *R), *unnamed(IRBuilder<> &B, Value *R); }
void f(IRBuilder<> &B, Value *R) {
  B.CreateLoad(scoped(B, R)); // open: no name outside
  B.CreateLoad(unnamed(B, R)); // open: no name outside
}
// file: widths.cpp
namespace llvm {
enum class Width : unsigned { Tag = 16 };
enum { TagBits = 16 };
Value *scoped(IRBuilder<> &B, Value *R) {
  return B.CreateBitCast(R, B.getIntNTy(unsigned(Width::Tag))->getPointerTo());
}
Value *unnamed(IRBuilder<> &B, Value *R) {
  return B.CreateBitCast(R, B.getIntNTy(llvm::TagBits)->getPointerTo());
}
}
