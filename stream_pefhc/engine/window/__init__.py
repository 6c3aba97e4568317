"""The recent entries of the log: their texts and tokens, their times, and what their ids mean."""
