"""A read-only view of a stream, served live or written as one file."""
