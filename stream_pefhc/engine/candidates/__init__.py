"""The inverted index, and the earlier sentences that it offers as possible matches."""
