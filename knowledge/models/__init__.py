"""The encoders, the cross-encoder, the classifiers that lab/ trains, and an operator's model."""
