"""Fetches web pages: only from public addresses, at a polite pace, and within limits."""
