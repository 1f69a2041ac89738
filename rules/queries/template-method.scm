; x.f<T>(a), where @name is T.
(call_expression
  function: (field_expression
    field: [
      (template_method arguments: (template_argument_list . (_) @name))
      (dependent_name (template_method arguments: (template_argument_list . (_) @name)))])
  arguments: (argument_list) @arguments) @site
