; A call such as x.f(a, b) or f(a, b), where @last is b.
(call_expression
  function: [(_ argument: (_) @receiver field: (field_identifier) @name) (identifier) @name]
  arguments: (argument_list (_) @last .) @arguments) @site
