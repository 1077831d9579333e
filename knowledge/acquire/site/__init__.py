"""Finds a privacy policy on the live site."""
