"""Sites, documents, versions and analyses in SQLite."""
