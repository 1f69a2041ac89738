; A call with a written receiver: x.f() or x->f().
(call_expression
  function: (field_expression argument: (_) @receiver field: (field_identifier) @name)
  arguments: (argument_list) @arguments) @site
