"""Categories, practices, topics, GDPR concepts and rights, as data."""
