; Any call by name: x.f(), x->f(), A::B::f(), f<T>() or f().
; Naming the inner nodes would double the time that it takes to compile this.
(call_expression
  function: [
    (_ argument: (_) @receiver field: (field_identifier) @name)
    (identifier) @name
    (_ name: [
      (identifier) @name
      (_ name: [(identifier) @name (_ name: (identifier) @name)])])]
  arguments: (argument_list) @arguments) @site
