"""Records to events: the window, candidates, verdicts and groups."""
