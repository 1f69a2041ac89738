"""From terms to code, with the locals and parameters that have to be added for it."""
