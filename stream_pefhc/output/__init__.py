"""Events to files: JSON Lines, CSV and Parquet, and the safe replacement of a file."""
