"""What is particular to each language that people write in."""
