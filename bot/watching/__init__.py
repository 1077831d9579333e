"""Watching: who watches what, when each site is checked, and what its watchers are told."""
