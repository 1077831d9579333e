"""Decides what a policy says on a question. Nothing here is worded."""
