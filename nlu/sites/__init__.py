"""Finds the sites that a message names."""
