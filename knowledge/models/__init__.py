"""The sentence encoder, and the classifiers that lab/ trains."""
