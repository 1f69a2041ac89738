#include <llvm-c/Core.h>

struct machine {
  LLVMBuilderRef out;
  LLVMModuleRef unit;
};

LLVMValueRef second_field(struct machine *vm, LLVMTypeRef record) {
  LLVMValueRef slot = LLVMBuildAlloca(vm->out, record, "slot");
  LLVMValueRef field = LLVMBuildStructGEP(vm->out, slot, 1, "field");
  return LLVMBuildLoad(vm->out, field, "value");
}

LLVMValueRef call_named(struct machine *vm, LLVMValueRef *arguments) {
  LLVMValueRef callee = LLVMGetNamedFunction(vm->unit, "step");
  return LLVMBuildCall(vm->out, callee,
                       arguments, 1, "");
}

LLVMValueRef reinterpret(LLVMContextRef world, LLVMBuilderRef out, LLVMValueRef raw, LLVMValueRef index) {
  LLVMValueRef words = LLVMBuildBitCast(out, raw, LLVMPointerType(LLVMInt32TypeInContext(world), 0), "");
  LLVMValueRef word = LLVMBuildGEP(out, words, &index, 1, "");
  return LLVMBuildLoad(out, word, "");
}

LLVMTypeRef stored_in(LLVMModuleRef unit, LLVMTypeRef type) {
  LLVMValueRef global = LLVMAddGlobal(unit, type, "cell");
  LLVMAddAlias(unit, LLVMPointerType(type, 0), global, "other");
  return LLVMGetElementType(LLVMTypeOf(global));
}

LLVMTypeRef lane(LLVMTypeRef type) { return LLVMGetElementType(LLVMVectorType(type, 4)); }
LLVMValueRef unknown(LLVMBuilderRef out, LLVMValueRef given) { return LLVMBuildLoad(out, given, ""); }

LLVMTypeRef inner(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    return LLVMGetElementType(type);
  switch (LLVMGetTypeKind(type)) {
  case LLVMArrayTypeKind:
    return LLVMGetElementType(type);
  case LLVMPointerTypeKind:
    return LLVMGetElementType(type);
  default:
    return type;
  }
}

LLVMTypeRef shared_label(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMPointerTypeKind:
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    return LLVMGetElementType(type);
  default:
    return type;
  }
}

LLVMTypeRef any_other_kind(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
    ;
  default:
  case LLVMVectorTypeKind:
    return LLVMGetElementType(type);
  }
}

LLVMTypeRef vector_or_slot(LLVMBuilderRef b, LLVMValueRef lanes, LLVMTypeRef item, int in_register) {
  LLVMValueRef v = in_register ? LLVMBuildAdd(b, lanes, lanes, "") : LLVMBuildAlloca(b, item, "");
  return LLVMGetElementType(LLVMTypeOf(v));
}
