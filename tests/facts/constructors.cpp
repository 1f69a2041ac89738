// case: all-constructions-agree
struct Counter {
  Value *Cell;
  Counter(Value *Cell = nullptr) : Cell(Cell) {}
  Value *read(IRBuilder<> &B) {
    return B.CreateLoad(Cell); // is: B.getInt64Ty()
  }
};
struct Twice : Counter {
  Twice(IRBuilder<> &B) : Counter(B.CreateAlloca(B.getInt64Ty())) {}
};
void f(IRBuilder<> &B, Value *R) {
  Value *P = B.CreateBitCast(R, B.getInt64Ty()->getPointerTo());
  Counter Plain(P), Braced{P}, Blank;
  Counter *Made = new Counter(P);
  std::unique_ptr<Counter> Owned = std::make_unique<Counter>(P);
}

// case: a-construction-differs
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
void g(Value *R) { new Counter(R); }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-derived-class-differs
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
struct Odd : Counter { Odd(Value *R) : Counter(R) {} };
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: an-inherited-constructor
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
struct Odd : Counter { using Counter::Counter; };
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-conversion-to-a-parameter
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
void take(const Counter &C);
void g(Value *R) { take(R); }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-conversion-to-a-result
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
Counter g(Value *R) { return R; }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-conversion-through-a-pointer
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
void g(Counter *C, Value *R) { *C = R; }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-container-constructs
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
std::vector<Counter> All;
void g(Value *R) { All.emplace_back(R); }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-member-is-constructed
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
struct Owner { Counter Own; Owner(Value *R) : Own(R) {} };
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: an-alias-constructs
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
using Other = Counter;
void g(Value *R) { new Other(R); }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-template-constructs
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
template <class T> T *make(Value *R) { return new T(R); }
void g(Value *R) { make<Counter>(R); }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-type-that-is-set-once
struct Gen {
  Type *Record = nullptr;
  Value *State;
  Gen(LLVMContext &C) { describe(C); }
  void describe(LLVMContext &C) { Record = StructType::create(C, "record"); }
  void enter(IRBuilder<> &B, Value *R) { State = B.CreateBitCast(R, Record->getPointerTo()); }
  void use(IRBuilder<> &B) {
    B.CreateLoad(State); // is: Record
  }
};

// case: a-type-that-is-set-again
struct Gen {
  Type *Record = nullptr;
  Value *State;
  Gen(LLVMContext &C) { describe(C); }
  void describe(LLVMContext &C) { Record = StructType::create(C, "record"); }
  void enter(IRBuilder<> &B, Value *R) { State = B.CreateBitCast(R, Record->getPointerTo()); }
  void use(IRBuilder<> &B) {
    B.CreateLoad(State); // open:
  }
};
void again(Gen &G, LLVMContext &C) { G.describe(C); }

// case: a-type-that-is-set-in-a-loop
struct Gen {
  Type *Record = nullptr;
  Value *State;
  Gen(IRBuilder<> &B, LLVMContext &C, Value *R) { do { describe(C); if (R) enter(B, R); } while (R = next(R)); }
  void describe(LLVMContext &C) { Record = StructType::create(C, "record"); }
  void enter(IRBuilder<> &B, Value *R) { State = B.CreateBitCast(R, Record->getPointerTo()); }
  void use(IRBuilder<> &B) {
    B.CreateLoad(State); // open:
  }
};

// case: a-type-that-two-constructors-set
struct Gen {
  Type *Record = nullptr;
  Value *State;
  Gen(LLVMContext &C) { describe(C); }
  Gen(IRBuilder<> &B, LLVMContext &C, Value *R) : Gen(C) { enter(B, R); describe(C); }
  void describe(LLVMContext &C) { Record = StructType::create(C, "record"); }
  void enter(IRBuilder<> &B, Value *R) { State = B.CreateBitCast(R, Record->getPointerTo()); }
  void use(IRBuilder<> &B) {
    B.CreateLoad(State); // open:
  }
};

// case: a-pointer-type-that-is-cached-later
struct Gen {
  Type *Record, *Node, *RecordPtr, *NodePtr;
  Gen();
  void note() { printf("ready"); }
  void peek(IRBuilder<> &B, Value *R) {
    B.CreateLoad(B.CreateBitCast(R, NodePtr)); // open:
  }
  void describe(IRBuilder<> &B, LLVMContext &C, Value *R) {
    Record = StructType::create(C, "record");
    note();
    RecordPtr = Record->getPointerTo();
    Node = StructType::create(C, "node");
    peek(B, R);
    NodePtr = Node->getPointerTo();
  }
  void use(IRBuilder<> &B, Value *R) {
    B.CreateLoad(B.CreateBitCast(R, RecordPtr)); // is: Record
  }
};

// case: a-conversion-to-a-deduced-local
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
void g(Counter *C, Value *R) { auto Copy = *C; Copy = R; }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-template-deduces-the-class
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
template <class T> T *like(T *, Value *R) { return new T(R); }
void g(Counter *C, Value *R) { like(C, R); }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-static-cast-constructs
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
void g(Value *R) { static_cast<Counter>(R); }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: braces-in-the-parentheses
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
void g(Value *R) { Counter Copy({R}); }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: decltype-constructs
struct Counter { Value *Cell; Counter(Value *Cell) : Cell(Cell) {} };
void g(std::unique_ptr<Counter> C, Value *R) { decltype(C)::element_type Other(R); }
void f(IRBuilder<> &B) {
  Counter *C = new Counter(B.CreateAlloca(B.getInt64Ty()));
  B.CreateLoad(C->Cell); // open:
}

// case: a-number-that-starts-as-zero-is-set-twice
struct Gen {
  unsigned Length = 0;
  Value *Head;
  Gen(IRBuilder<> &B, Value *R, unsigned N) {
    Head = B.CreateBitCast(R, ArrayType::get(B.getInt8Ty(), Length)->getPointerTo());
    Length = N;
  }
  void use(IRBuilder<> &B) {
    B.CreateLoad(Head); // open:
  }
};

// case: a-copy-between-the-type-and-its-pointer
struct Gen {
  Type *Kind;
  Value *Cursor;
  void save();
  void set(IRBuilder<> &B, Value *R, Type *T) { Kind = T; save(); Cursor = B.CreateBitCast(R, Kind->getPointerTo()); }
  void use(IRBuilder<> &B) {
    B.CreateLoad(Cursor); // open:
  }
};
Gen *Saved;
void Gen::save() { Saved = new Gen(*this); }

// case: a-constructor-delegates-through-an-alias
struct Gen {
  using Self = Gen;
  Type *Word;
  Value *Slot = nullptr;
  Gen(Type *T) { Word = T; }
  Gen(const Gen &Other, Type *T) : Self(Other) { Word = T; }
  void bind(IRBuilder<> &B, Value *Raw) { Slot = B.CreateBitCast(Raw, Word->getPointerTo()); }
  void read(IRBuilder<> &B) {
    B.CreateLoad(Slot); // open: `Gen::Slot`
  }
};

// case: smart-pointers-construct-nothing
struct Symbol {
  Symbol(Value *Where) : Slot(Where) {}
  Value *Slot;
};
std::map<int, std::shared_ptr<Symbol>> Symbols;
void declare(IRBuilder<> &B, int Id) { Symbols[Id] = std::make_shared<Symbol>(B.CreateAlloca(B.getInt8Ty())); }
void f(IRBuilder<> &B, std::shared_ptr<Symbol> S) {
  B.CreateLoad(S->Slot); // is: B.getInt8Ty()
}

// case: a-class-whose-definition-declares-more
LLVMContext Context;
typedef struct Named { Named(Value *P) : Ptr(P) {} Value *Ptr; } Alias;
struct Made { Made(Value *P) : Own(P) {} Value *Own; } Null(UndefValue::get(Type::getInt8PtrTy(Context)));
void f(IRBuilder<> &B) {
  Named A(B.CreateAlloca(B.getInt32Ty()));
  Alias C(B.CreateAlloca(B.getDoubleTy()));
  Made M(B.CreateAlloca(B.getInt32Ty()));
  B.CreateLoad(C.Ptr); // open: may be made where
  B.CreateLoad(Null.Own); // open: may be made where
}

// case: a-constructor-that-swaps-its-object
struct Gen {
  Gen(Type *T) { init(T); }
  Gen(Gen *Other, Type *T) { std::swap(*this, *Other); init(T); }
  void init(Type *T) { Ty = T; }
  void bind(IRBuilder<> &B, Value *R) { Ptr = B.CreateBitCast(R, Ty->getPointerTo()); }
  void get(IRBuilder<> &B) { B.CreateLoad(Ptr); } // open: `Gen::Ptr`
  Type *Ty;
  Value *Ptr = nullptr;
};
