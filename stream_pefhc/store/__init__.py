"""The record of a stream, in memory or in Redis, behind one interface."""
