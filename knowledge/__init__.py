"""Policies: finding, reading, analysing and storing them. It knows nothing of chat."""
