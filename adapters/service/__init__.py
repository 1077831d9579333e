"""The long-running processes: `serve` and its workers."""
