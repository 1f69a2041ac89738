- id: ptrfix
  name: ptrfix
  description: Fail on LLVM's typed-pointer APIs, and show the patch that removes them.
  entry: ptrfix apply --dry-run
  language: python
  files: '(?i)\.(c|cc|cp|cpp|cxx|c\+\+|cu|hip|ino|mm|cppm|ccm|cxxm|c\+\+m|ixx|h|hh|hp|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tpp|tcc|txx|def)$'
  require_serial: true

- id: ptrfix-apply
  name: ptrfix (apply)
  description: Rewrite LLVM's typed-pointer APIs in place.
  entry: ptrfix apply
  language: python
  files: '(?i)\.(c|cc|cp|cpp|cxx|c\+\+|cu|hip|ino|mm|cppm|ccm|cxxm|c\+\+m|ixx|h|hh|hp|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tpp|tcc|txx|def)$'
  require_serial: true
