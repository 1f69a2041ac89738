/* Each letter of the argument is a statement. A lower-case one declares a variable and reads it. */
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  LLVMTypeRef type;
  LLVMValueRef slot;
} Variable;

struct Compiler {
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMTypeRef word;
  LLVMTypeRef last;
  Variable variables[26];
};

/* No proof gets through a call by a pointer. */
static LLVMValueRef same(LLVMValueRef value) { return value; }
static LLVMValueRef (*volatile hide)(LLVMValueRef) = same;

static LLVMTypeRef type_for(struct Compiler *c, char letter) {
  if (letter == 'i')
    return c->word;
  return letter == 'd' ? LLVMDoubleTypeInContext(c->context) : LLVMInt8TypeInContext(c->context);
}

static LLVMValueRef declare(struct Compiler *c, LLVMTypeRef type) {
  c->last = type;
  return hide(LLVMBuildAlloca(c->builder, type, "slot"));
}

static LLVMValueRef element_of(struct Compiler *c, LLVMTypeRef type) {
  LLVMValueRef path[2];
  path[0] = path[1] = LLVMConstNull(c->word);
  return hide(LLVMBuildGEP2(c->builder, LLVMArrayType(type, 2), declare(c, LLVMArrayType(type, 2)), path, 2, ""));
}

/* `decoy` is right for integers only, and `spare` is null. */
static void fetch(struct Compiler *c, LLVMTypeRef decoy, LLVMValueRef spare, Variable *variable) {
  LLVMTypeRef unset;
  LLVMValueRef loaded = LLVMBuildLoad(c->builder, variable->slot, "fetched");
  unset = decoy;
  if (spare)
    LLVMBuildStore(c->builder, loaded, LLVMBuildAlloca(c->builder, unset, ""));
}

static void discard(LLVMValueRef instruction) { LLVMInstructionEraseFromParent(instruction); }

/* `scratch` is gone by the time of the load, and so is `note`. */
static void peek(struct Compiler *c, LLVMValueRef address) {
  LLVMValueRef scratch = LLVMBuildAlloca(c->builder, c->word, "scratch");
  Variable *note = calloc(1, sizeof *note);
  note->slot = scratch;
  discard(scratch);
  free(note);
  LLVMBuildLoad(c->builder, address, "peeked");
}

static void never(struct Compiler *c, LLVMValueRef address) {
  LLVMBuildLoad(c->builder, address, "never");
}

static void (*volatile actions[2])(struct Compiler *, LLVMValueRef) = {peek, never};

#define COUNT(address) \
  LLVMBuildLoad(c->builder, address, "count")

static void statement(struct Compiler *c, char letter) {
  Variable *variable = &c->variables[(letter | 32) - 'a'];
  if (letter == '!')
    abort();
  variable->type = type_for(c, letter | 32);
  variable->slot = element_of(c, variable->type);
  if (letter == 'N')
    actions[1](c, variable->slot);
  else if (letter < 'a')
    actions[0](c, variable->slot);
  else
    fetch(c, c->word, NULL, variable);
}

static void finish(struct Compiler *c) {
  LLVMValueRef proved = LLVMBuildAlloca(c->builder, c->word, "proved");
  LLVMBuildLoad(c->builder, proved, "result");
  COUNT(element_of(c, c->word));
  LLVMBuildRetVoid(c->builder);
}

int main(int count, char **words) {
  static struct Compiler c;
  LLVMModuleRef module;
  LLVMValueRef function;
  const char *letter;
  char *text;
  c.context = LLVMContextCreate();
  c.builder = LLVMCreateBuilderInContext(c.context);
  c.word = LLVMInt32TypeInContext(c.context);
  module = LLVMModuleCreateWithNameInContext("calc", c.context);
  function = LLVMAddFunction(module, "f", LLVMFunctionType(LLVMVoidTypeInContext(c.context), NULL, 0, 0));
  LLVMPositionBuilderAtEnd(c.builder, LLVMAppendBasicBlockInContext(c.context, function, ""));
  for (letter = words[count - 1]; *letter; ++letter)
    statement(&c, *letter);
  finish(&c);
  text = LLVMPrintModuleToString(module);
  printf("%s; line %d\n", text, __LINE__);
  LLVMDisposeMessage(text);
  LLVMDisposeBuilder(c.builder);
  LLVMContextDispose(c.context);
  return 0;
}
