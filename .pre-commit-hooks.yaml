- id: ptrfix
  name: ptrfix
  description: Fail on LLVM's typed-pointer APIs, and show the patch that removes them.
  entry: ptrfix apply --dry-run
  language: python
  types_or: [c, c++, cuda]
  require_serial: true

- id: ptrfix-apply
  name: ptrfix (apply)
  description: Rewrite LLVM's typed-pointer APIs in place.
  entry: ptrfix apply
  language: python
  types_or: [c, c++, cuda]
  require_serial: true
