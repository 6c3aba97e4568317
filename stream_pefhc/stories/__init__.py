"""Stories: the level above groups, which gathers all the facts of one event."""
