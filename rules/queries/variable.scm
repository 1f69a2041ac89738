; A variable or data member is named: x, a.x or a->x.
(identifier) @name @site

(field_expression argument: (_) @receiver field: (field_identifier) @name) @site
