[(string_literal) (raw_string_literal)] @name @site
