# Six of ptrfix's rewrites, as far as syntax alone can express them.
id: pointer-to
language: cpp
rule:
  pattern:
    context: auto result = $POINTEE->getPointerTo();
    selector: call_expression
fix: llvm::PointerType::get($POINTEE->getContext(), 0)
---
id: pointer-to-in-space
language: cpp
rule:
  pattern:
    context: auto result = $POINTEE->getPointerTo($SPACE);
    selector: call_expression
fix: llvm::PointerType::get($POINTEE->getContext(), $SPACE)
---
id: byte-pointer
language: cpp
rule:
  pattern:
    context: auto result = $BUILDER.getInt8PtrTy($$$SPACE);
    selector: call_expression
fix: $BUILDER.getPtrTy($$$SPACE)
---
id: element-cast
language: cpp
rule:
  pattern:
    context: auto result = $BUILDER.CreateElementBitCast($ADDRESS, $ELEMENT);
    selector: call_expression
fix: $ADDRESS.withElementType($ELEMENT)
---
id: raw-pointer-in-method
language: cpp
rule:
  pattern:
    context: auto result = $ADDRESS.getPointer();
    selector: call_expression
  inside:
    stopBy: end
    kind: function_definition
    has:
      field: declarator
      regex: '^\W*CodeGenFunction::'
fix: $ADDRESS.emitRawPointer(*this)
---
id: raw-pointer-elsewhere
language: cpp
rule:
  pattern:
    context: auto result = $ADDRESS.getPointer();
    selector: call_expression
  not:
    inside:
      stopBy: end
      kind: function_definition
      has:
        field: declarator
        regex: '^\W*CodeGenFunction::'
fix: $ADDRESS.emitRawPointer(CGF)
