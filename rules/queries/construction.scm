; An object is made: T(a), T{a}, new T(a), T x(a) or T x{a}. @name is the whole spelling of T.
(call_expression
  function: [(identifier) (qualified_identifier)] @name
  arguments: (argument_list) @arguments) @site

(compound_literal_expression type: (_) @name value: (initializer_list) @arguments) @site

(new_expression type: (_) @name arguments: (_) @arguments) @site

; The grammar reads T x(a) as a function's declaration, unless an argument rules that out.
(declaration
  type: (_) @name
  declarator: (_
    declarator: (identifier)
    [(argument_list) (initializer_list) (parameter_list)] @arguments) @site)
