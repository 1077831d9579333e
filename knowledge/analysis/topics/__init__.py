"""Which of Sun's topics a policy covers, and its grade."""
