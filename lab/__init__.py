"""Training, evaluation and benchmarks. Not installed."""
