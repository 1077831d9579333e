"""Fetching and analysing a policy. Nothing here opens the database, so it can run on a worker."""
