"""From a question to a policy's passages."""
