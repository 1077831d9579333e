"""What a document says: pure functions of its sentences, their vectors and the models."""
