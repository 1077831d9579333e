"""Train and measure the share statement's models, and those for who gets the data."""
