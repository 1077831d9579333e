"""Opt-out choices: where a policy offers them, who offers each, and what it stops."""
