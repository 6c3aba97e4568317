"""What a model is told of a pair. Each family names its features and computes them."""
