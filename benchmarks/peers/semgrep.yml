# The Address rewrites, with semgrep's typed metavariables.
rules:
  - id: address-in-method
    message: Address::getPointer() needs a CodeGenFunction
    severity: INFO
    languages: [cpp]
    fix: $OBJECT.emitRawPointer(*this)
    patterns:
      - pattern-inside: $RESULT CodeGenFunction::$METHOD(...) { ... }
      - pattern: (Address $OBJECT).getPointer()
  - id: address-elsewhere
    message: Address::getPointer() needs a CodeGenFunction
    severity: INFO
    languages: [cpp]
    fix: $OBJECT.emitRawPointer(CGF)
    patterns:
      - pattern-not-inside: $RESULT CodeGenFunction::$METHOD(...) { ... }
      - pattern: (Address $OBJECT).getPointer()
  - id: lvalue-in-method
    message: LValue::getPointer() needs a CodeGenFunction
    severity: INFO
    languages: [cpp]
    fix: $OBJECT.getPointer(*this)
    patterns:
      - pattern-inside: $RESULT CodeGenFunction::$METHOD(...) { ... }
      - pattern: (LValue $OBJECT).getPointer()
  - id: lvalue-elsewhere
    message: LValue::getPointer() needs a CodeGenFunction
    severity: INFO
    languages: [cpp]
    fix: $OBJECT.getPointer(CGF)
    patterns:
      - pattern-not-inside: $RESULT CodeGenFunction::$METHOD(...) { ... }
      - pattern: (LValue $OBJECT).getPointer()
