; f<T>(a), where @name is T.
(call_expression
  function: [
    (template_function arguments: (template_argument_list . (_) @name))
    (qualified_identifier name: (template_function arguments: (template_argument_list . (_) @name)))]
  arguments: (argument_list) @arguments) @site
