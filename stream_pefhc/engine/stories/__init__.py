"""Stories in the engine: their steps shared through the store, and their events."""
