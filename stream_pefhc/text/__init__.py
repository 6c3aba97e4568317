"""Text to analysed sentences: cleaning, tokens, tags, senses and vectors."""
