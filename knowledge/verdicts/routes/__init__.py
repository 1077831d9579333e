"""How to use a right, and whom to write to: the settings, links and addresses in a policy."""
