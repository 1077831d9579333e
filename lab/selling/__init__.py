"""The selling verdict: its training data, its model and its figures."""
