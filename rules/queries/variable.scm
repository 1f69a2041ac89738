; A variable or data member is named: x, a.x or a->x.
(identifier) @name @site

(field_expression field: (field_identifier) @name) @site
