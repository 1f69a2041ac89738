; Any call by name: x.f(), x->f(), A::B::f(), f<T>() or f().
(call_expression
  function: [
    (field_expression argument: (_) @receiver field: (field_identifier) @name)
    (identifier) @name
    (template_function name: (identifier) @name)
    (qualified_identifier name: [
      (identifier) @name
      (template_function name: (identifier) @name)
      (qualified_identifier name: [
        (identifier) @name
        (qualified_identifier name: (identifier) @name)])])]
  arguments: (argument_list) @arguments) @site
