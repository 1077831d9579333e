"""Categories and practices, as data."""
