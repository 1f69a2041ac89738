// Each letter of the argument declares a variable and uses it.
#include "emitter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

// No proof gets through a call by a pointer.
static Value *same(Value *value) { return value; }
static Value *(*volatile hide)(Value *) = same;

Type *Emitter::lower(Kind kind) {
  if (kind == Kind::Integer)
    return word;
  return kind == Kind::Real ? builder.getDoubleTy() : builder.getInt8Ty();
}

Value *Emitter::reserve(Type *type) {
  Type *row = ArrayType::get(type, 2);
  return hide(builder.CreateConstGEP2_32(row, builder.CreateAlloca(row), 0, 1));
}

void Emitter::fetch(const Symbol &symbol) { builder.CreateLoad(symbol.address, "fetched"); }

// `decoy` is right for integers only, and `spare` is null.
void Emitter::step(Value *address, Type *decoy, Type *element, Value *spare) {
  Type *unset;
  auto advance = [&] { return builder.CreateGEP(hide(address), ConstantInt::get(decoy, element->isIntegerTy()), "next"); };
  Value *next = advance();
  unset = next->getType();
  if (spare)
    builder.CreateAlloca(unset);
}

void Emitter::never(Value *address) { builder.CreateLoad(hide(address), "never"); }

int main(int count, char **words) {
  LLVMContext context;
  Module module("emitter", context);
  FunctionType *signature = FunctionType::get(Type::getVoidTy(context), false);
  Function *function = Function::Create(signature, Function::ExternalLinkage, "f", module);
  Emitter emitter(BasicBlock::Create(context, "", function));
  AllocaInst *first = emitter.builder.CreateAlloca(emitter.builder.getInt32Ty());
  for (char letter : StringRef(words[count - 1])) {
    Symbol symbol;
    symbol.kind = letter == 'i' ? Kind::Integer : letter == 'd' ? Kind::Real : Kind::Byte;
    Type *type = emitter.lower(symbol.kind);
    symbol.address = emitter.reserve(type);
    emitter.fetch(symbol);
    emitter.step(symbol.address, emitter.builder.getInt32Ty(), type, nullptr);
    if (letter == 'N')
      emitter.never(symbol.address);
    errs() << emitter.alike(first, emitter.builder.CreateAlloca(type));
  }
  emitter.counter();
  emitter.builder.CreateLoad(first, "proved");
  emitter.builder.CreateRetVoid();
  outs() << module << "; line " << __LINE__ << "\n";
}
