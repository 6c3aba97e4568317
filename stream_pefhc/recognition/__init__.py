"""Whether two sentences say the same thing: features, conflicts and the classifier."""
