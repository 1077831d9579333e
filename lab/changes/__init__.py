"""The comparison of versions: its one trained model, and its measures."""
