#include "llvm/IR/IRBuilder.h"
using namespace llvm;

extern Type *Word;
void note(Type *Item);

// Each of these macros brings its own semicolon or body.
#define DEFINE_GETTER(name, type) Type *name() { return type; }
#define DEFINE_ACTION(name, body) void name() body
#define NOTE_TYPE(type) note(type);
#define NOTE_SCALED(kind, type, how) note(type);

DEFINE_GETTER(nearWord, Word->getPointerTo())
DEFINE_GETTER(farWord, Word->getPointerTo(1))
#define DEFINE_BYTES(name, world) DEFINE_GETTER(name, Type::getInt8PtrTy(world))
DEFINE_ACTION(noteShared, { note(Word->getPointerTo(3)); })
DEFINE_GETTER(lastWord, Word->getPointerTo(4))

void noteAll(IRBuilder<> &Out, Type *Item) {
  NOTE_TYPE(Out.getInt8PtrTy())
  note(Item);
  NOTE_SCALED(const int, Item->getPointerTo(), +)
  Type *Last = Item;
  note(Last);
}
