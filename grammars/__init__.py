"""The grammar of an instruction, and its word lists."""
