"""What the user asked for: options, `ptrfix.toml` and rule folders."""
