"""Gets a policy from its source into the store."""
