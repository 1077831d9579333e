"""Compares two versions of a document, and finds what changed in meaning."""
