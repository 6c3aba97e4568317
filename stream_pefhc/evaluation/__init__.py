"""Measures, baselines and the tables of the papers."""
