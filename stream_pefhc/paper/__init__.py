"""The tables and baselines of the two papers, for `pefhc reproduce`."""
