"""From candidates to verdicts, pairs and groups."""
