"""Reads policies from public archives."""
