"""The practices: their training data, their models and their figures."""
