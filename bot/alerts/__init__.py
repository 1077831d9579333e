"""Checks watched sites, and tells their watchers what changed."""
