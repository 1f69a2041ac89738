(binary_expression left: (_) @left operator: ["==" "!="] @name right: (_) @right) @site
