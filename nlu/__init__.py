"""Text to intent, taxonomy categories and sites."""
