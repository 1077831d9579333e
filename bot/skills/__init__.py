"""One skill for each kind of request."""
