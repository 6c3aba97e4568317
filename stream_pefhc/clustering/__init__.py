"""The fuzzy hierarchy: verb clusters, their merging, and their division by nouns."""
