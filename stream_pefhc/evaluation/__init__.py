"""Measures of a recogniser or a grouping against a user's own labels."""
