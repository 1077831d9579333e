"""English: set phrases, grammar, spelling and word lists."""
