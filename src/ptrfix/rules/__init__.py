"""The rule language: schema, loader, matching, conditions and templates."""
