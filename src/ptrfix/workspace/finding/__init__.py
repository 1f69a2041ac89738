"""Which sources a run covers, and which header an `#include` means."""
